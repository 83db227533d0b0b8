"""Writers print a document as LaTeX, Typst, HTML or text. None of them decides what it says."""

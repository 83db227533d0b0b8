"""The two PDF engines: pdfLaTeX where TeX is installed, and Typst, which comes with the package."""

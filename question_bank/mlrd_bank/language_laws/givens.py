"""Data and laws that are printed where no earlier part has supplied them."""

from mlrd_author.authoring import Script, given

from .case import Case


@given("passage")
def passage(case: Case, p: Script) -> None:
    p.ask("Here is an extract, whose punctuation is to be ignored.")
    p.display("*{passage}*")


@given("zipf_law")
def zipf_law(case: Case, p: Script) -> None:
    opening = "Zipf's law gives the frequency $f$ of the word of rank $r$ as "
    if case.mentions_shift:
        p.ask(opening + r"$f = k/(r + @{shift_symbol:tex})^\alpha$, where $@{shift_symbol:tex}$ is the rank shift.")
    else:
        p.ask(opening + r"$f = k/r^\alpha$.")


@given("zipf_fit", needs=["zipf_law"])
def zipf_fit(case: Case, p: Script) -> None:
    p.ask(
        r"A fit to the middle ranks of the corpus{unshifted} gives $k = @{zipf.k}$ and $\alpha = @{zipf.alpha}$.",
        unshifted=", with no shift," * case.mentions_shift,
    )


@given("heaps_law")
def heaps_law(case: Case, p: Script) -> None:
    p.ask(r"Heaps' law gives the number of types in $N$ tokens as $|V| = KN^\beta$.")


@given("heaps_fit", needs=["heaps_law"])
def heaps_fit(case: Case, p: Script) -> None:
    p.ask(r"For this corpus, $K = @{heaps.k}$ and $\beta = @{heaps.beta}$.")


@given("vocabulary")
def vocabulary(case: Case, p: Script) -> None:
    p.ask("The whole corpus has {corpus.types} types, of which {corpus.hapaxes} occur only once.")

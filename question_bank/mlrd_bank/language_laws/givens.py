"""Data and laws that are printed where no earlier part has supplied them.

A law and its given parameters share a paragraph, to keep the question on one page.
"""

from mlrd_author.authoring import Script, given

from .case import Case

_HEAPS_FIT = r"A fit to the growth of this corpus's vocabulary gives $K = @{heaps.k}$ and $\beta = @{heaps.beta}$."


def zipf_statement(case: Case) -> str:
    shifted = r"$f = k/(r + @{shift_symbol:tex})^\alpha$, where $@{shift_symbol:tex}$ is the rank shift. "
    law = shifted if case.mentions_shift else r"$f = k/r^\alpha$. "
    return "Zipf's law gives the frequency of the word of rank $r$ as " + law


def _zipf_fit(case: Case, law: str) -> str:
    unshifted = ", with no shift," * case.mentions_shift
    values = r"$k = @{zipf.k}$ and $\alpha = @{zipf.alpha}$"
    return f"Fitting {law} to the corpus's middle ranks{unshifted} gives {values}."


@given("passage")
def passage(case: Case, p: Script) -> None:
    p.ask("Here is an extract, whose punctuation is to be ignored.")
    p.display("*{passage}*")


@given("zipf_law")
def zipf_law(case: Case, p: Script) -> None:
    p.ask(zipf_statement(case) + _zipf_fit(case, "it") * (case.zipf_source == "given"))


@given("zipf_fit", needs=["zipf_law"])
def zipf_fit(case: Case, p: Script) -> None:
    if p.earlier("zipf_law"):
        p.ask(_zipf_fit(case, "Zipf's law"))


@given("heaps_law")
def heaps_law(case: Case, p: Script) -> None:
    law = r"Heaps' law gives the number of types in $N$ tokens as $|V| = KN^\beta$. "
    p.ask(law + _HEAPS_FIT * (case.heaps_source == "given"))


@given("heaps_fit", needs=["heaps_law"])
def heaps_fit(case: Case, p: Script) -> None:
    if p.earlier("heaps_law"):
        p.ask(_HEAPS_FIT)


@given("vocabulary")
def vocabulary(case: Case, p: Script) -> None:
    """The stem prints these counts, beside the number of tokens."""

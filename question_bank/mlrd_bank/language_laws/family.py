"""The family: how a question's corpus is drawn, and how the question opens."""

from mlrd_author.authoring import Brief, Family, Script, load_scenarios
from mlrd_solvers.language_laws import Base

from . import calculate, critique, extend, givens, setup
from .case import Archive, Case, Source
from .corpus import draw_corpus, draw_passage, jitter

_ZIPF_SOURCES: dict[str, Source] = {
    "zipf_table": "two points",
    "zipf_plot": "plot",
    "zipf_squares": "least squares",
    "zipf_fit": "given",
}
_HEAPS_SOURCES: dict[str, Source] = {"heaps_samples": "two points", "heaps_plot": "plot", "heaps_fit": "given"}


def _source(brief: Brief[Archive], sources: dict[str, Source]) -> Source:
    return next((source for name, source in sources.items() if brief.wants(name)), "unused")


def _ranks(brief: Brief[Archive]) -> tuple[int, ...]:
    # For least squares, the logs of the ranks have a mean of 2, and are spread widely so that rounding matters little.
    if brief.wants("zipf_squares"):
        four = [(10, 50, 200, 1000), (10, 20, 500, 1000)]
        return brief.shape.pick(brief.by_difficulty(four, four, [(10, 20, 100, 500, 1000)]))
    tens = [(10, 100, 1000)]
    return brief.shape.pick(
        brief.by_difficulty(tens, [*tens, (20, 100, 2000), (10, 200, 1000)], [(20, 80, 1000), (10, 50, 500)])
    )


def draw(brief: Brief[Archive]) -> Case:
    shape, data = brief.shape, brief.data
    thousands = shape.pick(brief.by_difficulty([1000], [500, 1000, 2000], [800, 2000, 4000]))
    corpus = draw_corpus(1000 * thousands, data)
    start = corpus.tokens // shape.pick(brief.by_difficulty([100], [100, 50], [40, 100]))
    length = brief.by_difficulty(2, 3, 4)
    bases: list[Base] = ["10", "e"]
    return Case(
        scenario=brief.scenario,
        corpus=corpus,
        passage=draw_passage(brief.scenario.sentences, length, data) if brief.wants("passage") else "",
        observed=tuple((rank, jitter(data, corpus.frequency(rank), 4)) for rank in _ranks(brief)),
        sample=(start, jitter(data, corpus.vocabulary(start), 2)),
        zipf_source=_source(brief, _ZIPF_SOURCES),
        heaps_source=_source(brief, _HEAPS_SOURCES),
        heaps_base=shape.pick(brief.by_difficulty(bases[:1], bases, bases[1:])),
        mentions_types=brief.wants("vocabulary"),
        mentions_shift=brief.wants("state_zipf", "shift"),
        # Both laws call a parameter beta, so the shift gives way when they meet.
        shift_symbol=r"\rho" if brief.wants("heaps_law") else r"\beta",
    )


def stem(case: Case, p: Script) -> None:
    types = " and {corpus.types} types, of which {corpus.hapaxes} occur only once" * case.mentions_types
    p.ask(case.scenario.story + " The corpus has {corpus.tokens} tokens" + types + ".")


FAMILY = Family(
    scenarios=load_scenarios(__file__, Archive),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=54,
)

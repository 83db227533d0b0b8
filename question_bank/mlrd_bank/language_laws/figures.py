"""Log–log plots, for the questions and for `solve`."""

import math
from collections.abc import Sequence

from mlrd_author.authoring import Stream, maths, say
from mlrd_author.figures.plot import Axis, Line, Plot, Points
from mlrd_author.maths.to_text import text_of
from mlrd_solvers.language_laws import LogLine, log_symbol
from mlrd_solvers.working import Node

from .case import Case
from .corpus import Corpus, jitter

Spot = tuple[float, float]
_MOST_PLOTTED = 60
_CLEARANCE = 0.03  # Of the width of a plot.


def _ends(line: LogLine, axis: Axis) -> list[Spot]:
    return [(x, float(line.slope) * x + float(line.intercept)) for x in (axis.low, axis.high)]


def _curve(corpus: Corpus) -> list[Spot]:
    """Ranks spread evenly along a log axis, each with its frequency."""
    ranks = dict.fromkeys(round(corpus.types ** (index / 32)) for index in range(33))
    return [(rank, corpus.frequency(rank)) for rank in ranks]


def _marked_line(x: Axis, y: Axis, spots: list[Spot], line: LogLine, marked: Sequence[tuple[Node, Node]]) -> Plot:
    (x1, y1), (x2, y2) = marked
    alt = (
        f"A plot of {text_of(y.label)} against {text_of(x.label)}, with a straight line through"
        f" A = ({float(x1):g}, {float(y1):.2f}) and B = ({float(x2):g}, {float(y2):.2f})."
    )
    # A and B lie on the line and are not data, so no dot may sit under them.
    clear = [spot for spot in spots if all(abs(x.share(spot[0]) - x.share(float(at))) > _CLEARANCE for at in (x1, x2))]
    series = Points(clear), Line(_ends(line, x)), Points(marked, "cross", [maths("A"), maths("B")])
    return Plot(x, y, series, alt, width=76, height=36)


def zipf_plot(case: Case) -> Plot:
    spots = [(math.log10(rank), math.log10(frequency)) for rank, frequency in _curve(case.corpus)]
    x, y = Axis(maths(r"\log_{10} r"), 0, 5, range(6)), Axis(maths(r"\log_{10} f"), 0, 6, range(7))
    return _marked_line(x, y, spots, case.zipf_line, (case.zipf_logs[0], case.zipf_logs[-1]))


def heaps_plot(case: Case, data: Stream) -> Plot:
    base, lg = math.e if case.heaps_base == "e" else 10, log_symbol(case.heaps_base)
    sizes = [case.corpus.tokens / 1.8**halvings for halvings in range(9)]
    spots = [(math.log(size, base), math.log(jitter(data, case.corpus.vocabulary(size), 4), base)) for size in sizes]
    across, up = (range(8, 17), range(6, 13)) if case.heaps_base == "e" else (range(3, 8), range(2, 6))
    x, y = Axis(maths(f"{lg} N"), across[0], across[-1], across), Axis(maths(f"{lg} |V|"), up[0], up[-1], up)
    return _marked_line(x, y, spots, case.heaps_line, case.heaps_logs)


def whole_curve(corpus: Corpus) -> Plot:
    line = [(rank, corpus.line(rank)) for rank in (1, 10**5)]
    alt = (
        "Frequency against rank on logarithmic axes. The counts follow a falling straight line from about rank 10"
        " to rank 3000. They lie below it at the first few ranks, and again at the last, where they end in a flat"
        " run at frequency 1."
    )
    series = Points(_curve(corpus)), Line(line, "dashed")
    return Plot(Axis("rank", 1, 10**5, log=True), Axis("frequency", 0.5, 10**6, log=True), series, alt, height=38)


def fitted(points: Sequence[Spot], line: LogLine, across: str, up: str) -> Plot:
    """A user's data and its line. Of many points, those kept are spread evenly along the axis."""
    unit = 1 if line.base == "e" else math.log(int(line.base))
    spots = [(math.log(x) / unit, math.log(y) / unit) for x, y in points]
    x, y = (
        Axis(maths(f"{log_symbol(line.base)} {symbol}"), math.floor(min(values)), math.floor(max(values)) + 1)
        for symbol, values in zip((across, up), zip(*spots, strict=True), strict=True)
    )
    kept = list({round(x.share(spot[0]) * _MOST_PLOTTED): spot for spot in reversed(spots)}.values())
    caption = say("{kept} of the {all} points", kept=len(kept), all=len(spots)) if len(kept) < len(spots) else ""
    return Plot(x, y, (Points(kept), Line(_ends(line, x))), "The logs of the data, and the fitted line.", caption)

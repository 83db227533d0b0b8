"""The components over the data, the responsibilities, and the likelihood by iteration."""

import math
from collections.abc import Sequence

from mlrd_author.authoring import maths
from mlrd_author.blocks import Dash
from mlrd_author.figures.plot import Axis, Bars, Line, Marker, Plot, Points, Series
from mlrd_solvers.em.steps import Bells
from mlrd_solvers.working import Node

from .case import Case

_STYLES: tuple[tuple[Dash, Marker], ...] = (("solid", "dot"), ("dashed", "ring"), ("dotted", "square"))


def _across(case: Case) -> Axis:
    margin = 0.7 * case.scenario.unit
    return Axis(maths("x"), case.values[0] - margin, case.values[-1] + margin, ticks=case.values)


def _expected(case: Case, weight: float, centre: float) -> list[tuple[float, float]]:
    """How many items one component expects at each value; for a Gaussian, between the values too."""
    size, start, axis = case.n * weight, case.start, _across(case)
    if not isinstance(start, Bells):
        m = start.trials
        return [(x, size * math.comb(m, x) * centre**x * (1 - centre) ** (m - x)) for x in case.values]
    peak = size * case.scenario.unit * math.sqrt(math.log(2) / (math.pi * start.spread))
    places = (axis.low + (axis.high - axis.low) * index / 40 for index in range(41))
    return [(x, peak * 2 ** (-((x - centre) ** 2) / start.spread)) for x in places]


def components(case: Case, weight: Node, parameters: Sequence[Node], caption: str) -> Plot:
    """The frequencies as bars, under each component's share of them."""
    weights = float(weight), 1 - float(weight)
    curves = [_expected(case, share, float(centre)) for share, centre in zip(weights, parameters, strict=True)]
    bars: list[tuple[float, float]] = list(zip(case.values, case.frequencies, strict=True))
    series: list[Series] = [Bars(bars, 0.88, 0.7 * case.scenario.unit, "data")]
    for name, curve, (dash, marker) in zip("AB", curves, _STYLES, strict=False):
        series.append(Line(curve, dash, name=maths(name)))
        series += [Points(curve, marker)] if case.m else []
    tallest = max(height for points in (bars, *curves) for _, height in points)
    return Plot(
        _across(case),
        Axis(case.scenario.items, 0, 1.1 * tallest),
        series,
        alt=f"Bars of the data, with the counts that each component expects. A lies to the "
        f"{'right' if case.a_is_high else 'left'} of B, and they overlap.",
        caption=caption,
        width=48,
        height=30,
        grid=False,
    )


def responsibilities(case: Case) -> Plot:
    """Each value's bar, split between the components."""
    width = 0.7 * case.scenario.unit
    return Plot(
        _across(case),
        Axis("responsibility", 0, 1, ticks=(0, 0.5, 1)),
        [
            Bars([(x, 1) for x in case.values], 1.0, width, maths("B")),
            Bars(list(zip(case.values, case.r, strict=True)), 0.6, width, maths("A")),
        ],
        alt=f"The responsibility of A {'rises' if case.a_is_high else 'falls'} steadily as x increases.",
        caption="How each value is shared",
        width=48,
        height=30,
        grid=False,
    )


def _listed(run: Sequence[float]) -> str:
    texts = [f"{value:.6g}" for value in run]
    return ", ".join(texts if len(texts) <= 10 else [*texts[:8], "…", texts[-1]])


def progress(runs: Sequence[Sequence[float]], names: Sequence[str] = ("",)) -> Plot:
    """Log-likelihoods from iteration 0, for up to three runs."""
    low, high = min(map(min, runs)), max(map(max, runs))
    margin = max((high - low) / 12, abs(low) / 1000, 0.01)
    last = len(runs[0]) - 1
    series: list[Series] = []
    for run, name, (dash, marker) in zip(runs, names, _STYLES, strict=False):
        points = list(enumerate(run))
        series += [Line(points, dash), Points(points if last <= 30 else [], marker, name=name)]
    readings = (f"{name or 'The run'}: {_listed(run)}." for name, run in zip(names, runs, strict=True))
    return Plot(
        Axis("iteration", 0, last, ticks=range(0, last + 1, math.ceil(last / 10))),
        Axis("log-likelihood", low - margin, high + margin),
        series,
        alt=f"Log-likelihood by iteration. {' '.join(readings)}",
        height=34,
    )

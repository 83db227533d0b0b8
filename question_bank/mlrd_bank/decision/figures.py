"""ROC plots, and the expected loss of each action against the posterior."""

from collections.abc import Sequence

from mlrd_author.authoring import maths
from mlrd_author.figures.plot import Axis, Datum, Line, Plot, Points, Region, Series
from mlrd_solvers.decision.bayes import Stakes
from mlrd_solvers.working import Node

_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_DESCRIBED = 12  # Points; a longer curve gets no dots, and only its ends are described.


def roc_plot(series: Sequence[Series], alt: str, size: float = 50) -> Plot:
    return Plot(Axis("FPR", 0, 1, _TICKS), Axis("TPR", 0, 1, _TICKS), series, alt, width=size, height=size)


def curve_plot(curve: Sequence[Datum], *extras: Series, about: str = "", size: float = 50) -> Plot:
    """A curve with a dot at each point. `about` describes the extras."""
    few = len(curve) <= _DESCRIBED
    through = ", ".join(f"({float(x):.3g}, {float(y):.3g})" for x, y in (curve if few else (curve[0], curve[-1])))
    series = [Line(curve, bold=True), Points(curve if few else []), *extras]
    return roc_plot(series, f"An ROC curve through {through}. {about}".strip(), size)


def area_plot(curve: Sequence[Datum]) -> Plot:
    chance = Line([(0, 0), (1, 1)], "dotted", name="guessing")
    return curve_plot(curve, Region([*curve, (1, 0)]), chance, about="The area beneath it is shaded.")


def iso_risk(through: Datum, slope: Node, *, least: bool = True) -> Line:
    """The line of equal risk through a point. Lines other than the best are grey, and are not in the key."""
    x, y = map(float, through)
    ends = [(edge, y + float(slope) * (edge - x)) for edge in (0, 1)]
    return Line(ends, "dashed", name="equal risk") if least else Line(ends, "dashed", grey=0.55)


def cap_line(cap: Node) -> Line:
    return Line([(cap, 0), (cap, 1)], "dotted", name="cap")


def chosen(point: Datum, name: str = "best rule") -> Points:
    return Points([point], "halo", name=name)


def referral_plot(stakes: Stakes, fee: Node) -> Plot:
    alarm, miss = float(stakes.alarm), float(stakes.miss)
    return Plot(
        Axis(maths("p"), 0, 1, _TICKS),
        Axis("expected loss", 0, 1.2 * min(alarm, miss)),
        [
            Line([(0, 0), (1, miss)], name="pass"),
            Line([(0, alarm), (1, 0)], "dashed", name="flag"),
            Line([(0, fee), (1, fee)], "dotted", name="refer"),
        ],
        alt="The loss of passing rises with p, that of flagging falls, and the level fee is lowest in between.",
        height=30,
    )

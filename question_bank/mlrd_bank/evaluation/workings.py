"""Tables, figures and lines of working that the questions and `solve` both print."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mlrd_author.authoring import Script, maths, table
from mlrd_author.blocks import Tabular
from mlrd_author.figures.plot import Axis, Bars, Plot, Region
from mlrd_solvers.evaluation.metrics import FN, FP, TP, Outcomes
from mlrd_solvers.evaluation.permutation import PermutationTest, light_subsets
from mlrd_solvers.evaluation.sign import SignTest
from mlrd_solvers.working import Node, Step, choice, dec, decide, num


def matrix_table(labels: Sequence[str], matrix: Sequence[Sequence[Any]], system: str = "Predicted") -> Tabular:
    rows = [[label, *row] for label, row in zip(labels, matrix, strict=True)]
    return table([system, *labels], rows, over="Gold label")


def counts_table(corner: str, labels: Sequence[str], classes: Sequence[Outcomes]) -> Tabular:
    rows = [[label, each.tp, each.fp, each.fn] for label, each in zip(labels, classes, strict=True)]
    return table([corner, *map(maths, (TP, FP, FN))], rows)


def verdict(p_value: Node, level: Node) -> Step:
    return choice(r"\text{significant}", decide(dec(p_value), "<=", level))


def binomial_plot(n: int, shaded: Sequence[int], label: str, caption: Any, *, win: float = 0.5) -> Plot:
    """The distribution of the number of wins in n trials, with some of its bars shaded."""
    bars = [(wins, math.comb(n, wins) * win**wins * (1 - win) ** (n - wins)) for wins in range(n + 1)]
    top = max(height for _, height in bars) * 1.1
    # A far tail's bars are too low to see, so a pale band stands behind them.
    bands = [Region([(x - 0.5, 0), (x + 0.5, 0), (x + 0.5, top), (x - 0.5, top)]) for x in shaded]
    plain, dark = [bar for bar in bars if bar[0] not in shaded], [bars[wins] for wins in shaded]
    return Plot(
        Axis(label, -0.7, n + 0.7, ticks=range(0, n + 1, 1 if n <= 18 else 5)),
        Axis("probability", 0, top),
        [*bands, Bars(plain), Bars(dark, fill=0.35)],
        alt=f"A binomial distribution over 0 to {n}. The shaded bars are {', '.join(map(str, shaded))}.",
        caption=caption,
        width=95,
        height=28,
        grid=False,
    )


def tails_plot(p: Script, test: SignTest, tails: int, *, upwards: bool = False) -> Plot:
    """The null distribution. With `upwards`, the one tail runs up from k, as when a prediction has failed."""
    n, k = int(test.n), int(test.k)
    shaded = [wins for wins in range(n + 1) if wins <= k or (tails == 2 and wins >= n - k)]
    region = r"X \le @k" + (r"$ and $X \ge @upper" if tails == 2 else "")
    if upwards:
        shaded, region = list(range(k, n + 1)), r"X \ge @k"
    caption = p.say(f"The null distribution, with ${region}$ shaded.", k=k, upper=n - k)
    return binomial_plot(n, shaded, "value of X", caption)


def list_extremes(p: Script, test: PermutationTest, unit: str, *, both_tails: bool) -> int:
    """Show the arrangements that lean at least as far as the observed one, on its side. Returns their number."""
    sizes = [abs(difference) for difference in test.differences]
    whole, observed = sum(sizes, Fraction()), sum(test.differences, Fraction())
    limit = (whole - abs(observed)) / 2
    direction, against = (1, "negative") if observed > 0 else (-1, "positive")
    p.explain(
        """A swap changes the sign of a difference. The sizes of the differences add up to {whole:dec}, and those
        that are {against} add up to {limit:dec}. An arrangement leans at least as far this way exactly when its
        {against} differences add up to at most {limit:dec} in size:""",
        whole=num(whole),
        limit=num(limit),
        against=against,
    )
    rows = []
    for chosen in light_subsets(sizes, limit):
        weight = sum(sizes[position] for position in chosen)
        names = ", ".join(str(position + 1) for position in chosen) or "none"
        rows.append([names, dec(num(weight)), dec(num(direction * (whole - 2 * weight)))])
    p.exhibit(table([f"{unit} with a {against} difference", "their total size", "sum of differences"], rows))
    if both_tails:
        p.explain("Swapping every pair gives each of these a mirror image in the other tail, which doubles the count.")
    return len(rows)

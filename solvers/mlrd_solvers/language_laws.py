"""Word counts, and the laws of Zipf and Heaps: fitting them and predicting from them."""

import math
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeAlias

from mlrd_solvers.decimals import to_figures
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import (
    Node,
    Operand,
    Step,
    count,
    dec,
    exp,
    ln,
    log,
    mean,
    num,
    probability,
    quiet,
    step,
    total,
)

Base: TypeAlias = Literal["10", "2", "e"]
Pair: TypeAlias = tuple[Operand, Operand]
SUFFIXES = ("ing", "ed", "s")
SHORTEST_STEMMED = 5
MOST_EXACT_POINTS = 24
EULER = num("0.577")
_BISECTIONS = 52


def tokenise(text: str, *, keep_case: bool = False) -> list[str]:
    """Runs of letters, accents and digits. An apostrophe or a hyphen inside a word stays in it."""
    text = unicodedata.normalize("NFC", text if keep_case else text.lower()).replace("’", "'")
    accents = "".join(sorted(mark for mark in set(text) if unicodedata.category(mark)[0] == "M"))
    return re.findall(rf"[\w{accents}]+(?:['-][\w{accents}]+)*", text.replace("_", " "))


def stem(word: str) -> str:
    """A toy stemmer that a candidate can run by eye: a long enough word loses one suffix."""
    endings = [suffix for suffix in SUFFIXES if len(word) >= SHORTEST_STEMMED and word.endswith(suffix)]
    return word.removesuffix(endings[0]) if endings else word


@dataclass(frozen=True)
class Tally:
    """`ranked` runs from the commonest word down. Tied words keep the order of their first use."""

    ranked: tuple[tuple[str, int], ...]
    tokens: Step
    types: Step
    hapaxes: Step


def tally(words: Iterable[str], prime: str = "") -> Tally:
    """`prime` is LaTeX to follow each symbol, which tells one tally of a text from another."""
    ranked = tuple(Counter(words).most_common())
    if not ranked:
        raise Unsolvable("there are no words to count")
    frequencies = [frequency for _, frequency in ranked]
    return Tally(
        ranked,
        count(f"N{prime}", sum(frequencies)),
        count(f"|V{prime}|", len(ranked)),
        count(f"n_1{prime}", frequencies.count(1)),
    )


def spectrum_totals(spectrum: Mapping[int, int]) -> tuple[Step, Step]:
    """Tokens and types, from the number of types that have each frequency."""
    tokens = count("N", total(num(frequency) * types for frequency, types in spectrum.items()), r"\sum_f f\,n_f")
    return tokens, count("|V|", total(spectrum.values()), r"\sum_f n_f")


def as_decimal(expression: Operand) -> Node:
    """The same working, to be quoted as a decimal. A fit that happens to be 631/580 tells a reader nothing."""
    node = num(expression)
    if node.op in ("num", "step", "quiet"):
        return node
    is_simple = isinstance(node.result, Decimal) or node.result.q < 10 or to_figures(node.approx, 6) == node.approx
    quoted = Node(node.op, node.args, node.result if is_simple else node.approx)
    quoted.in_decimals = True
    return quoted


def positive(symbol: str, expression: Operand, formula: str = "") -> Step:
    return step(symbol, as_decimal(expression), formula, domain="positive")


def logarithm(value: Operand, base: Base) -> Node:
    return ln(value) if base == "e" else log(value, int(base))


def antilog(value: Operand, base: Base) -> Node:
    return exp(value) if base == "e" else int(base) ** num(value)


def log_symbol(base: Base) -> str:
    return r"\ln" if base == "e" else rf"\log_{{{base}}}"


@dataclass(frozen=True)
class Zipf:
    """f = k / (r + shift)^alpha."""

    k: Node
    alpha: Node
    shift: Node | None = None
    shift_symbol: str = r"\beta"

    def frequency(self, rank: Operand) -> Step:
        at = num(rank).result
        if self.shift is None:
            return positive(f"f({at})", self.k / num(rank) ** self.alpha, r"\frac{k}{r^\alpha}")
        formula = rf"\frac{{k}}{{(r + {self.shift_symbol})^\alpha}}"
        return positive(rf"f_{self.shift_symbol}({at})", self.k / (rank + self.shift) ** self.alpha, formula)

    def rank(self, frequency: Operand) -> Step:
        """The rank, not rounded, at which the law falls to a frequency."""
        root, formula = (self.k / frequency) ** (1 / self.alpha), r"(k/f)^{1/\alpha}"
        if self.shift is None:
            return positive("r", root, formula)
        return step("r", root - self.shift, f"{formula} - {self.shift_symbol}")

    def shift_matching(self, top_frequency: Operand) -> Step:
        """The shift that makes the law exact at rank 1."""
        return step(
            self.shift_symbol, (self.k / top_frequency) ** (1 / self.alpha) - 1, r"(k/f_\text{top})^{1/\alpha} - 1"
        )


@dataclass(frozen=True)
class Heaps:
    """|V| = K N^beta."""

    k: Node
    beta: Node

    def types(self, tokens: Operand, symbol: str = "|V|") -> Step:
        return positive(symbol, self.k * num(tokens) ** self.beta, r"KN^\beta")

    def tokens(self, types: Operand) -> Step:
        return positive("N", (types / self.k) ** (1 / self.beta), r"(|V|/K)^{1/\beta}")

    def growth_needed(self, factor: Operand) -> Step:
        """How many times larger a corpus must be for its vocabulary to grow by a factor."""
        return positive(r"N'/N", num(factor) ** (1 / self.beta), r"(|V'|/|V|)^{1/\beta}")

    def new_word_rate(self, tokens: Operand) -> Step:
        """The law's derivative: the chance that the next token is of a new type."""
        return probability("p", self.k * self.beta * num(tokens) ** (self.beta - 1), r"K\beta N^{\beta - 1}")

    def crossing(self, other: "Heaps") -> Step:
        """The corpus size at which two laws predict the same vocabulary."""
        size = (self.k / other.k) ** (1 / (other.beta - self.beta))
        return positive("N", size, r"(K/K')^{1/(\beta' - \beta)}")


def _log_drop(upper: Operand, lower: Operand, base: Base) -> Node:
    return logarithm(upper, base) - logarithm(lower, base)


def zipf_two_point(first: Pair, second: Pair, base: Base = "10") -> tuple[Step, Step]:
    """k and alpha, with no shift, through two points (rank, frequency)."""
    (r1, f1), (r2, f2), lg = first, second, log_symbol(base)
    formula = rf"\frac{{{lg} f_1 - {lg} f_2}}{{{lg} r_2 - {lg} r_1}}"
    alpha = positive(r"\alpha", _log_drop(f1, f2, base) / _log_drop(r2, r1, base), formula)
    return positive("k", f1 * num(r1) ** alpha, r"f_1 r_1^\alpha"), alpha


def heaps_two_point(first: Pair, second: Pair, base: Base = "10") -> tuple[Step, Step]:
    """K and beta through two points (tokens, types)."""
    (n1, v1), (n2, v2), lg = first, second, log_symbol(base)
    formula = rf"\frac{{{lg} |V_2| - {lg} |V_1|}}{{{lg} N_2 - {lg} N_1}}"
    beta = positive(r"\beta", _log_drop(v2, v1, base) / _log_drop(n2, n1, base), formula)
    return positive("K", v1 / num(n1) ** beta, r"\frac{|V_1|}{N_1^\beta}"), beta


@dataclass(frozen=True)
class LogLine:
    """y = mx + c, where x and y are logs. `sums` are those behind a least-squares fit."""

    slope: Step
    intercept: Step
    base: Base
    sums: tuple[Step, ...] = ()

    def _scale(self, symbol: str) -> Step:
        return positive(symbol, antilog(self.intercept, self.base), f"{self.base}^c")

    def zipf(self) -> tuple[Step, Step]:
        """k and alpha, where x is log rank and y is log frequency."""
        return self._scale("k"), positive(r"\alpha", -self.slope, "-m")

    def heaps(self) -> tuple[Step, Step]:
        """K and beta, where x is log tokens and y is log types."""
        return self._scale("K"), positive(r"\beta", self.slope, "m")


def line_through(first: Pair, second: Pair, base: Base) -> LogLine:
    """The points are already logs."""
    (x1, y1), (x2, y2) = first, second
    slope = step("m", as_decimal((num(y2) - y1) / (num(x2) - x1)), r"\frac{y_2 - y_1}{x_2 - x_1}")
    return LogLine(slope, step("c", as_decimal(y1 - slope * x1), "y_1 - mx_1"), base)


def _regression(x_bar: Step, y_bar: Step, across: Node, both: Node, base: Base) -> LogLine:
    if across <= 0:
        raise Unsolvable("a line needs points at two different places")
    s_xx = positive("S_{xx}", across, r"\sum_i (x_i - \bar{x})^2")
    s_xy = step("S_{xy}", both, r"\sum_i (x_i - \bar{x})(y_i - \bar{y})")
    slope = step("m", as_decimal(s_xy / s_xx), r"\frac{S_{xy}}{S_{xx}}")
    intercept = step("c", as_decimal(y_bar - slope * x_bar), r"\bar{y} - m\bar{x}")
    return LogLine(slope, intercept, base, (x_bar, y_bar, s_xx, s_xy))


def least_squares(points: Sequence[Pair], base: Base) -> LogLine:
    """The points are already logs."""
    x_bar, y_bar = step(r"\bar{x}", mean([x for x, _ in points])), step(r"\bar{y}", mean([y for _, y in points]))
    offsets = [(quiet(x - x_bar), quiet(y - y_bar)) for x, y in points]
    return _regression(x_bar, y_bar, total(dx**2 for dx, _ in offsets), total(dx * dy for dx, dy in offsets), base)


def _measured(value: float) -> Node:
    return Node("num", (), Decimal(repr(value))) if value else num(0)


def fit_logs(points: Sequence[Pair], base: Base = "10") -> LogLine:
    """Least squares on the logs of the points. Past `MOST_EXACT_POINTS` the sums are in floating point."""
    if len(points) <= MOST_EXACT_POINTS:
        return least_squares([(dec(logarithm(x, base)), dec(logarithm(y, base))) for x, y in points], base)
    unit = 1 if base == "e" else math.log(int(base))
    xs, ys = ([math.log(value) / unit for value in column] for column in zip(*points, strict=True))
    x_bar, y_bar = statistics.mean(xs), statistics.mean(ys)
    across = math.fsum((x - x_bar) ** 2 for x in xs)
    both = math.fsum((x - x_bar) * (y - y_bar) for x, y in zip(xs, ys, strict=True))
    means = step(r"\bar{x}", _measured(x_bar)), step(r"\bar{y}", _measured(y_bar))
    return _regression(*means, _measured(across), _measured(both), base)


def zipf_likeliest(points: Sequence[tuple[int, float]]) -> Step:
    """The alpha of greatest likelihood, when each token takes one of these ranks with weight r^-alpha.

    It has no closed form. It equates the model's mean log rank with the data's, and is found by bisection.
    """
    symbol, frequencies = r"\hat{\alpha}", [frequency for _, frequency in points]
    if min(frequencies) == max(frequencies):
        return step(symbol, 0)
    first = min(rank for rank, _ in points)
    logs = [math.log1p((rank - first) / first) for rank, _ in points]
    observed = statistics.fmean(logs, frequencies)

    def too_flat(alpha: float) -> bool:
        return statistics.fmean(logs, [math.exp(-alpha * each) for each in logs]) > observed

    low, high = 0.0, 1.0
    while too_flat(high):
        low, high = high, 2 * high
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if too_flat(middle) else (low, middle)
    return step(symbol, _measured(high))


def harmonic(symbol: str, ranks: Operand) -> Step:
    """1 + 1/2 + ... + 1/n, by the approximation that questions print."""
    return positive(symbol, ln(ranks) + EULER)

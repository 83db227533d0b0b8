"""`solve sign-test` and `solve permutation-test`."""

from fractions import Fraction
from typing import Any, Literal

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.columns import key
from mlrd_author.solving.method import Input, Number, Results, at_most, check, method
from mlrd_author.solving.tables import Sheet
from mlrd_solvers.evaluation import permutation, sign
from mlrd_solvers.working import Step, dec, num

from .workings import list_extremes, tails_plot, verdict

MOST_TRIALS, MOST_PAIRS, MOST_SUMS = 50_000, 5_000, 3_000_000
_PLOTTED, _LISTED = 60, 20
_DIFFERENCES = ("difference", "differences", "diff", "sign")
_TIE_RULES: dict[sign.TieRule, tuple[str, str]] = {
    "share": ("ties_split_course", "each side is given half of the ties, rounded up"),
    "drop": ("ties_dropped", "the ties are dropped"),
    "fixed-n": ("ties_fixed_n", "the ties are shared, and an odd one goes to the winner"),
}
_SIDES: dict[permutation.Alternative, str] = {
    "two-sided": "at least as far from zero as",
    "greater": "at least as large as",
    "less": "at least as small as",
}


class Paired(Input):
    a: list[Number] | None = None
    b: list[Number] | None = None
    level: Number | None = None


class Signs(Paired):
    plus: int | None = None
    minus: int | None = None
    ties: int | None = None
    tie_rule: sign.TieRule = "share"
    tails: Literal[1, 2] = 2


class Swaps(Paired):
    differences: list[Number] | None = None
    paired: bool = True
    alternative: permutation.Alternative = "two-sided"


def _paired_table(sheet: Sheet) -> dict[str, Any]:
    """Columns headed A and B, or else the two columns of scores in that order."""
    sheet.take(*_DIFFERENCES)
    a, b = sheet.take_each(A=("a", "systema", "modela", "scorea"), B=("b", "systemb", "modelb", "scoreb"))
    return {"a": a.numbers("system A"), "b": b.numbers("system B")}


def _signs_table(sheet: Sheet) -> dict[str, Any]:
    sheet.split()
    if not {"plus", "minus"} <= {key(column.heading) for column in sheet.columns}:
        return _paired_table(sheet)
    check(len(sheet.columns[0].cells) == 1, "the table", "needs just one row under plus, minus and ties")
    found = {"plus": sheet.take("plus"), "minus": sheet.take("minus"), "ties": sheet.take("ties", "tie", "null")}
    return {field: column.counts(field)[0] for field, column in found.items() if column}


def _swaps_table(sheet: Sheet) -> dict[str, Any]:
    sheet.split()
    sheet.take_names(2)
    if len(sheet.columns) == 1:
        return {"differences": sheet.columns[0].numbers("the differences, A less B")}
    return _paired_table(sheet)


def _pairs(data: Paired, limit: int, instead: str) -> tuple[list[Number], list[Number]]:
    a, b = data.a or [], data.b or []
    check(a, "a", f"is missing or empty: give the scores a and b, or {instead}")
    check(len(a) == len(b), "b", f"has {len(b)} scores, and a has {len(a)}")
    at_most(len(a), limit, "a", "pairs")
    return a, b


def _level(data: Paired) -> Fraction:
    level = Fraction(1, 20) if data.level is None else Fraction(data.level)
    check(0 < level < 1, "level", "must lie between 0 and 1, such as 0.05")
    return level


def _conclude(p: Script, p_value: Step, level: Fraction) -> bool:
    p.explain("At the {level:%} level:", level=num(level))
    p.work(verdict(p_value, dec(level)), box=True)
    if p_value <= level <= p_value:
        p.remark("The $p$-value equals the level exactly, which is counted as significant.")
    return p_value <= level


def _sign_counts(data: Signs) -> tuple[int, int, int]:
    if (data.plus, data.minus, data.ties) == (None, None, None):
        return sign.tally(*_pairs(data, MOST_TRIALS, "the counts plus, minus and ties"))
    check(data.a is None and data.b is None, "the input", "needs scores or counts, not both")
    for field in ("plus", "minus"):
        check(getattr(data, field) is not None, field, "is missing")
    counts = data.plus or 0, data.minus or 0, data.ties or 0
    for field, number in zip(("plus", "minus", "ties"), counts, strict=True):
        check(number >= 0, field, "cannot be negative")
    check(sum(counts), "the input", "has no trials")
    at_most(sum(counts), MOST_TRIALS, "the input", "trials")
    return counts


@method(
    "sign-test",
    example="""
# The two systems' scores on each item; higher is better. Or give the counts plus, minus and ties.
a = [7, 9, 6, 8, 8, 5, 9, 7, 6, 8, 9, 7]
b = [5, 8, 6, 6, 7, 6, 7, 7, 4, 5, 8, 6]
tie_rule = "share"  # half to each side, rounded up; or "drop"; or "fixed-n", where an odd tie goes to the winner
tails = 2           # 1 tests in the direction of whichever system wins more often
level = 0.05
""",
    from_table=_signs_table,
)
def sign_test(data: Signs, p: Script) -> Results:
    (plus, minus, ties), level = _sign_counts(data), _level(data)
    tests = {rule: sign.sign_test(plus, minus, ties, rule) for rule in _TIE_RULES}
    test = tests[data.tie_rule]
    p.explain("The null hypothesis is that each system is as likely as the other to score higher on an item.")
    p.exhibit(table(["A higher (plus)", "B higher (minus)", "ties"], [[plus, minus, ties]], stub=False))
    if not plus + minus:
        p.remark("""Every pair is tied, so nothing favours either system and no result can be significant. Dropping
            the ties would leave no trials at all, for which $p$ is taken to be 1.""")
    elif plus == minus:
        p.remark("The systems win equally often, so nothing favours either.")
    elif data.tails == 1:
        p.remark(
            "One tail is valid only if {winner} was predicted to be better before the data was seen.",
            winner="A" if plus > minus else "B",
        )
    p.explain(
        r"""The test is {tails:words}-tailed, and {rule}. With $n$ trials, of which $k$ go to the side that has fewer,
        $X \sim \mathrm{Bin}(n, \frac{1}{2})$.""",
        tails=data.tails,
        rule=_TIE_RULES[data.tie_rule][1] if ties else "there are no ties",
    )
    p.work(test.n, test.k)
    if int(test.n) > sign.MOST_WRITTEN_OUT:
        p.explain(
            r"The tail $2^{-@n}\sum_{i=0}^{@k}\binom{@n}{i}$ is added up exactly; its terms are not shown.",
            n=test.n,
            k=test.k,
        )
    p.work(test.p(data.tails), box=True)
    if 0 < int(test.n) <= _PLOTTED:
        p.exhibit(tails_plot(p, test, data.tails))
    significant = _conclude(p, test.p(data.tails), level)
    if ties:
        p.explain("The rules for ties compare as follows.")
        rows = [
            [rule, each.n, each.k, *(p.say("{x:sf}", x=each.p(tails)) for tails in (1, 2))]
            for rule, each in tests.items()
        ]
        p.exhibit(table(["Rule", maths("n"), maths("k"), "one tail", "two tails"], rows))
        if any((each.p(data.tails) <= level) != significant for each in tests.values()):
            p.remark("The verdict depends on the rule for ties.")
    by_rule = {
        _TIE_RULES[rule][0]: {"n": each.n, "k": each.k, "p_one_sided": each.one_tailed, "p_two_sided": each.two_tailed}
        for rule, each in tests.items()
    }
    return {"plus": plus, "minus": minus, "ties": ties, **by_rule, "p": test.p(data.tails), "significant": significant}


def _differences(data: Swaps) -> list[Fraction]:
    check(data.paired, "paired", "only the paired test is offered")
    if data.differences is None:
        return [x - y for x, y in zip(*_pairs(data, MOST_PAIRS, "their differences"), strict=True)]
    check(data.a is None and data.b is None, "the input", "needs scores or differences, not both")
    check(data.differences, "differences", "is empty")
    at_most(len(data.differences), MOST_PAIRS, "differences", "pairs")
    return [Fraction(difference) for difference in data.differences]


@method(
    "permutation-test",
    example="""
# The two systems' scores on each item or fold. Or give their differences, a minus b, as `differences`.
a = [91, 88, 93, 90, 87, 92, 89]
b = [88, 89, 89, 88, 82, 89, 85]
alternative = "two-sided"  # or "greater" (a is higher), or "less"
level = 0.05
""",
    from_table=_swaps_table,
)
def permutation_test(data: Swaps, p: Script) -> Results:
    differences, level = _differences(data), _level(data)
    check(
        permutation.counting_cost(differences) <= MOST_SUMS,
        "the input",
        f"an exact count would pass the limit of {MOST_SUMS} partial sums: round the scores, or give fewer pairs",
    )
    test = permutation.permutation_test([dec(difference) for difference in differences])
    p.explain(
        """Under the null hypothesis the two scores of a pair are interchangeable, so all $2^{@n}$ ways to swap within
        pairs are equally likely. The statistic is the mean of the differences, A minus B.""",
        n=len(differences),
    )
    p.work(test.mean_difference, box=True)
    if not any(differences):
        p.remark("Every pair is tied, so all arrangements are alike and $p$ is 1.")
    elif zeros := differences.count(Fraction(0)):
        p.remark(
            "Swapping a tied pair changes nothing, but counts as an arrangement. Tied pairs: {zeros}.", zeros=zeros
        )
    few = max(len(differences), int(test.extreme[data.alternative])) <= _LISTED
    toward = "greater" if test.mean_difference > 0 else "less"
    if few and test.mean_difference.result and data.alternative in ("two-sided", toward):
        list_extremes(p, test, "Pairs", both_tails=data.alternative == "two-sided")
    p.explain(
        "Let $s$ count the arrangements whose mean is {side} the observed one, which is itself among them.",
        side=_SIDES[data.alternative],
    )
    p.work(test.extreme[data.alternative], test.p[data.alternative], box=True)
    return {
        "mean_difference": test.mean_difference,
        "arrangements": test.arrangements,
        **{"p_" + side.replace("-", "_"): value for side, value in test.p.items()},
        "p": test.p[data.alternative],
        "significant": _conclude(p, test.p[data.alternative], level),
    }

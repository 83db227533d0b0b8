"""`solve` for confusion matrices, the sign test and the paired permutation test."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.method import (
    Input,
    Name,
    Number,
    Results,
    Rows,
    at_most,
    check,
    check_distinct,
    check_shape,
    is_numeric,
    method,
    numeric_table,
)
from mlrd_solvers.evaluation import metrics, permutation, sign
from mlrd_solvers.names import in_order
from mlrd_solvers.working import Step, dec, frac, num, probability, tex, total

from .workings import counts_table, list_extremes, matrix_table, tails_plot, verdict

MOST_CLASSES, MOST_ITEMS, MOST_TRIALS, MOST_PAIRS, MOST_SUMS = 200, 500_000, 50_000, 5_000, 3_000_000
_ROWS, _WORKED_CLASSES, _LINE, _PLOTTED, _LISTED = 24, 5, 60, 60, 20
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


class Confusion(Input):
    labels: list[Name] | None = None
    matrix_rows_predicted: list[list[int]] | None = None
    matrix_rows_gold: list[list[int]] | None = None
    gold: list[Name] | None = None
    predicted: list[Name] | None = None


def _confusion_table(rows: Rows) -> dict[str, Any]:
    head = [cell.lower() for cell in rows[0]]
    if "gold" in head and "predicted" in head:
        return {field: [row[head.index(field)] for row in rows[1:]] for field in ("gold", "predicted")}
    is_matrix = abs(len(rows) - len(head)) <= 1 and is_numeric(rows[-1][-1])
    check(is_matrix, "the table", "must be a square matrix of counts, or have columns headed gold and predicted")
    has_corner = head[0].startswith(("gold", "true", "actual"))
    columns, stubs, body = numeric_table([["", *rows[0][1:]], *rows[1:]] if has_corner else rows)
    check(not (columns and stubs) or columns == stubs, "the table", "needs the same labels, in order, on both axes")
    return {"labels": columns or stubs or None, "matrix_rows_gold" if has_corner else "matrix_rows_predicted": body}


def _short(label: str) -> str:
    return label if len(label) <= 24 else label[:21] + "..."


def _from_labels(data: Confusion) -> tuple[Sequence[str], list[list[int]]]:
    gold, predicted = data.gold or [], data.predicted or []
    check(gold, "gold", "is missing or empty")
    check(len(predicted) == len(gold), "predicted", f"has {len(predicted)} labels, and gold has {len(gold)}")
    at_most(len(gold), MOST_ITEMS, "gold", "items")
    labels = data.labels or in_order(dict.fromkeys(gold + predicted))
    at_most(len(labels), MOST_CLASSES, "labels", "classes")
    for field, used in (("gold", gold), ("predicted", predicted)):
        for label in dict.fromkeys(used):
            check(label in labels, field, f"{label!r} is not among the labels")
    return labels, metrics.tabulate(labels, gold, predicted)


def _read_matrix(data: Confusion) -> tuple[Sequence[str], list[list[int]]]:
    """The labels, and the matrix with a row for each prediction."""
    forms = data.matrix_rows_predicted, data.matrix_rows_gold, data.gold or data.predicted
    check(
        sum(form is not None for form in forms) == 1,
        "the input",
        "needs exactly one of matrix_rows_predicted, matrix_rows_gold, or gold with predicted",
    )
    if data.labels is not None:
        check_distinct(data.labels, "labels")
    if forms[2] is not None:
        return _from_labels(data)
    field = "matrix_rows_gold" if data.matrix_rows_predicted is None else "matrix_rows_predicted"
    rows: list[list[int]] = getattr(data, field)
    labels = data.labels or [str(number + 1) for number in range(len(rows))]
    at_most(len(labels), MOST_CLASSES, field, "classes")
    check_shape(rows, field, len(labels), len(labels))
    check(all(0 <= cell < 10**12 for row in rows for cell in row), field, "counts must lie between 0 and 10^12")
    return labels, rows if data.matrix_rows_gold is None else [list(column) for column in zip(*rows, strict=True)]


def _show_classes(p: Script, labels: Sequence[str], classes: Sequence[metrics.Outcomes]) -> None:
    names = [_short(label) for label in labels]
    p.explain("Each class is scored against all the others.")
    if len(classes) <= _WORKED_CLASSES:
        p.exhibit(counts_table("Class", names, classes))
        for score in ("precision", "recall", "f1"):
            p.work(*(getattr(each, score) for each in classes), box=True)
        return
    rows = [
        [name, each.tp, each.fp, each.fn, *(p.say("{x:sf}", x=x) for x in (each.precision, each.recall, each.f1))]
        for name, each in zip(names, classes, strict=True)
    ]
    for start in range(0, len(rows), _ROWS):
        p.exhibit(table(["Class", "TP", "FP", "FN", *map(maths, ("P", "R", "F_1"))], rows[start : start + _ROWS]))


@method(
    "confusion-metrics",
    example="""
labels = ["clear", "leafy", "oily"]
# A row for each predicted label, and a column for each gold one. For the other way round, use matrix_rows_gold.
matrix_rows_predicted = [[70, 4, 3], [6, 12, 1], [1, 0, 3]]
# Or give each item's two labels in place of a matrix:
# gold = ["clear", "leafy", "oily", "clear"]
# predicted = ["clear", "clear", "oily", "clear"]
""",
    from_table=_confusion_table,
)
def confusion_metrics(data: Confusion, p: Script) -> Results:
    labels, matrix = _read_matrix(data)
    classes = metrics.per_class(matrix, [tex(_short(label)) for label in labels])
    size = sum(map(sum, matrix))
    p.explain("There are {size} item{size:s}. Predictions are taken as rows, and gold labels as columns.", size=size)
    widths = [max(len(label), len(str(size))) + 2 for label in labels]
    if sum(widths) + max(9, *widths) <= _LINE:
        p.exhibit(matrix_table(labels, matrix))
    _show_classes(p, labels, classes)
    for why, empty in (
        ("never predicted, so precision", [not (each.tp + each.fp).result for each in classes]),
        ("never the gold label, so recall", [not (each.tp + each.fn).result for each in classes]),
    ):
        if names := [label for label, lacks in zip(labels, empty, strict=True) if lacks]:
            p.remark("{names}: {why} is undefined, and is counted as 0.", names=names, why=why)
    scores = {name: [getattr(each, name) for each in classes] for name in ("precision", "recall", "f1")}
    symbols = {"precision": "P", "recall": "R", "f1": "F_1"}
    macros = {name: metrics.macro(rf"\text{{macro-}}{symbols[name]}", steps) for name, steps in scores.items()}
    p.explain("A macro-average is the mean of the classes' scores, so every class counts the same.")
    p.work(*macros.values(), box=True)
    p.explain("Some authors mean instead the harmonic mean of macro-precision and macro-recall:")
    rival = metrics.f_measure("F_1'", macros["precision"], macros["recall"])
    p.work(rival)
    pool = metrics.pooled(classes, r"\text{micro}")
    accuracy = probability(r"\text{accuracy}", frac(total(each.tp for each in classes), size))
    p.explain("A micro-average pools the counts first. With one label for each item, all three equal the accuracy.")
    p.work(pool.precision, pool.recall, pool.f1, accuracy, box=True)
    return {
        "labels": list(labels),
        "matrix_rows_predicted": matrix,
        **scores,
        "accuracy": accuracy,
        **{f"macro_{name}": average for name, average in macros.items()},
        "f1_of_macro_p_and_r": rival,
        **{f"micro_{name}": getattr(pool, name) for name in scores},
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


def _score_columns(rows: Rows) -> list[list[str]]:
    """The columns of scores, without a first column of names or one that is headed as a numbering."""
    if rows[0][0].lower() in ("id", "item", "fold", "pair", "#") and len(rows[0]) > 1:
        rows = [row[1:] for row in rows]
    return [list(column) for column in zip(*numeric_table(rows)[2], strict=True)]


def _signs_table(rows: Rows) -> dict[str, Any]:
    head = [cell.lower() for cell in rows[0]]
    if len(rows) == 2 and {"plus", "minus"} <= set(head):
        return dict(zip(head, rows[1], strict=True))
    columns = _score_columns(rows)
    check(len(columns) == 2, "the table", f"needs two columns of scores, and has {len(columns)}")
    return dict(zip("ab", columns, strict=True))


def _swaps_table(rows: Rows) -> dict[str, Any]:
    columns = _score_columns(rows)
    check(len(columns) in (1, 2), "the table", "needs two columns of scores, or one of differences")
    return {"differences": columns[0]} if len(columns) == 1 else dict(zip("ab", columns, strict=True))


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
    if (
        len(differences) <= _LISTED
        and min(int(test.extreme["greater"]), int(test.extreme["less"])) <= _LISTED
        and sum(differences)
    ):
        list_extremes(p, test, "Pairs")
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

"""`solve confusion-metrics`."""

from collections.abc import Sequence
from typing import Any

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.abridged import shortened
from mlrd_author.solving.columns import key
from mlrd_author.solving.method import Input, Name, Results, at_most, check, check_distinct, check_shape, method
from mlrd_author.solving.tables import Sheet, across
from mlrd_solvers.evaluation import metrics
from mlrd_solvers.names import in_order
from mlrd_solvers.working import frac, probability, tex, total

from .workings import counts_table, matrix_table

MOST_CLASSES, MOST_ITEMS = 200, 500_000
_ROWS, _WORKED_CLASSES, _LINE = 24, 5, 60


class Confusion(Input):
    labels: list[Name] | None = None
    matrix_rows_predicted: list[list[int]] | None = None
    matrix_rows_gold: list[list[int]] | None = None
    gold: list[Name] | None = None
    predicted: list[Name] | None = None


_GOLD = ("gold", "true", "actual", "truth", "ytrue", "goldlabel", "truelabel", "label")
_PREDICTED = ("predicted", "prediction", "pred", "ypred", "predictedlabel", "system")


def _confusion_table(sheet: Sheet) -> dict[str, Any]:
    """Columns of gold and predicted labels, or a matrix whose corner may say that its rows are gold."""
    head = {key(cell) for cell in sheet.rows[0]}
    sheet.split(*_GOLD[:3], *_PREDICTED[:3])
    if head.intersection(_GOLD) and head.intersection(_PREDICTED) and not sheet.is_crossed:
        gold, predicted = sheet.take_each(gold=_GOLD, predicted=_PREDICTED)
        spellings: dict[str, str] = {}
        return {"gold": gold.labels("gold", spellings), "predicted": predicted.labels("predicted", spellings)}
    is_matrix = any(column.is_numeric for column in sheet.columns)
    check(is_matrix, "the table", "must be a square matrix of counts, or have columns headed gold and predicted")
    labels = sheet.square()
    is_gold = any(key(cell).startswith(_GOLD[:3]) and cell not in (labels or ()) for cell in sheet.rows[0])
    counts = across(column.counts("predictions" if is_gold else "gold classes") for column in sheet.columns)
    return {"labels": labels, "matrix_rows_gold" if is_gold else "matrix_rows_predicted": counts}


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
    labels: Sequence[str] = data.labels or [Name(number + 1) for number in range(len(rows))]
    at_most(len(labels), MOST_CLASSES, field, "classes")
    check_shape(rows, field, len(labels), len(labels))
    check(all(0 <= cell < 10**12 for row in rows for cell in row), field, "counts must lie between 0 and 10^12")
    return labels, rows if data.matrix_rows_gold is None else [list(column) for column in zip(*rows, strict=True)]


def _show_classes(p: Script, labels: Sequence[str], classes: Sequence[metrics.Outcomes]) -> None:
    names = [shortened(label) for label in labels]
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
    classes = metrics.per_class(matrix, [tex(shortened(label)) for label in labels])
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

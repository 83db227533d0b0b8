"""Cohen's and Fleiss' kappa on a user's own annotations."""

from collections.abc import Sequence
from typing import Any, Literal

from mlrd_author.authoring import Script, say, table
from mlrd_author.solving.abridged import shortened
from mlrd_author.solving.columns import is_missing, mostly_numbers
from mlrd_author.solving.method import (
    LONGEST_NAME,
    Input,
    Name,
    Results,
    at_most,
    check,
    check_distinct,
    check_shape,
    method,
)
from mlrd_author.solving.tables import TOTALS, Sheet, across
from mlrd_solvers.agreement import Kappa, PairTable, Panel, count_votes, cross_tabulate
from mlrd_solvers.names import in_order
from mlrd_solvers.working import Step

from .workings import ACCEPTABLE, BANDS, OWN_MODEL, POOLED_MODEL, STRONG, explain_pairs, pair_table

MOST_ITEMS, MOST_CATEGORIES, MOST_CELLS, GREATEST_COUNT = 20_000, 100, 500_000, 10**12
MOST_ANNOTATORS = 10_000
_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS = 20, 6, 36
_MISSING = ("", "-", "–", "?", "NA", "N/A")
_ANNOTATORS = ("annotator", "rater", "coder", "worker", "judge")
Ratings = list[list[int | str | None]]


class CohenInput(Input):
    table: list[list[int]] | None = None
    ratings: Ratings | None = None
    categories: list[Name] | None = None
    chance: Literal["own", "pooled"] = "own"


class FleissInput(Input):
    counts: list[list[int]] | None = None
    ratings: Ratings | None = None
    categories: list[Name] | None = None
    average: Literal["items", "pairs"] = "items"


def _categories(listed: Sequence[str]) -> list[str]:
    check_distinct(listed, "categories")
    at_most(len(listed), MOST_CATEGORIES, "categories", "categories")
    return list(map(str, listed))


def _check_size(rows: Sequence[Sequence[object]], field: str) -> None:
    at_most(len(rows), MOST_ITEMS, field, "rows")
    at_most(sum(map(len, rows)), MOST_CELLS, field, "entries")


def _read_counts(rows: list[list[int]], listed: list[Name] | None, field: str) -> list[str]:
    """Checks a table of counts, and returns the names of its columns."""
    _check_size(rows, field)
    check_shape(rows, field, width=len(listed) if listed else None)
    for number, row in enumerate(rows, 1):
        check(min(row) >= 0, field, f"row {number} has a negative count")
        check(max(row) <= GREATEST_COUNT, field, f"row {number} has a count past the limit of {GREATEST_COUNT}")
    return _categories([str(number + 1) for number in range(len(rows[0]))] if listed is None else listed)


def _read_ratings(rows: Ratings, listed: list[Name] | None) -> tuple[list[list[str]], list[str]]:
    """Each item's labels, less the missing ones, and the categories."""
    _check_size(rows, "ratings")
    missing = [mark for mark in _MISSING if mark not in (listed or ())]
    texts = ([" ".join(str(label).split()) for label in row if label is not None] for row in rows)
    ratings = [[label for label in row if label not in missing] for row in texts]
    used = in_order(dict.fromkeys(label for row in ratings for label in row))
    check(used, "ratings", "holds no labels")
    for label in used:
        check(label.isprintable() and len(label) <= LONGEST_NAME, "ratings", f"{label[:30]!r} cannot be a label")
        check(listed is None or label in listed, "ratings", f"{label!r} is not one of the categories")
    return ratings, _categories(used if listed is None else listed)


def _fits_across(labels: Sequence[str]) -> bool:
    return len(labels) <= _MOST_COLUMNS and sum(map(len, labels)) + max(map(len, labels)) <= _MOST_LETTERS


def _exhibit_rows(p: Script, head: list[Any], rows: list[list[Any]], count: int, things: str) -> None:
    """`rows` are the first of `count`."""
    p.exhibit(table(head, rows))
    if count > len(rows):
        p.explain("The table shows the first {n} of the {all} {things}.", n=len(rows), all=count, things=things)


def _exhibit_labels(p: Script, labels: Sequence[str], head: list[str], *columns: Sequence[Any]) -> None:
    stubs = map(shortened, labels)
    rows = [list(row) for row in zip(stubs, *columns, strict=True)][:_MOST_ROWS]
    _exhibit_rows(p, ["Label", *map(say, head)], rows, len(labels), "labels")


def _conclude(p: Script, result: Kappa) -> dict[str, Step | None]:
    p.work(result.observed, result.chance, box=True)
    results: dict[str, Step | None] = {"p_a": result.observed, "p_e": result.chance, "kappa": None}
    if result.chance >= 1:
        p.remark(r"""Every label given is the same, so $P(E) = 1$ and $\kappa$ is $0/0$, which is undefined. The
            annotators agree, but these items cannot show that they could tell one category from another.""")
        return results
    kappa = result.value
    p.work(kappa, box=True)
    band = BANDS[0 if kappa > STRONG else 1 if kappa > ACCEPTABLE else 2]
    p.explain("Taking above 0.8 as strong and above 0.6 as acceptable, this agreement is {band}.", band=band)
    if kappa < 0:
        p.remark(r"$\kappa$ is negative: the annotators agree less often than chance predicts.")
    elif result.observed > STRONG and kappa <= ACCEPTABLE:
        p.remark(r"Raw agreement is high but $\kappa$ is not, because one label dominates and makes $P(E)$ high.")
    return results | {"kappa": kappa}


def _ratings_from(sheet: Sheet) -> dict[str, Any]:
    """A row an item, under a row that names the annotators. A first column that names the items is dropped."""
    sheet.split(headed=True)
    sheet.take_index()
    sheet.take(*TOTALS)
    for column in sheet.columns:
        check(
            is_missing(column.heading) or column.heading not in column.cells,
            f"row {sheet.lines[0]}",
            f"{column.title} is one of the labels; the table needs a first row that names the annotators",
        )
    check(len(sheet.columns) > 1, "the table", "needs a column for each annotator, or for each category")
    firsts, *others = (column.cells for column in sheet.columns)
    if len(set(firsts)) == len(firsts) > 2 and len(others) > 1 and all(map(set(firsts).isdisjoint, others)):
        del sheet.columns[0]
    spellings: dict[str, str] = {}
    ratings = [column.labels("annotators", spellings, gaps=True) for column in sheet.columns]
    if gaps := sum(labels.count("") for labels in ratings):
        sheet.notes.append(f"Labels missing: {gaps}.")
    signs = ["+", "-"] if set(spellings) == {"+", "-"} else None
    return {"ratings": across(ratings), "categories": signs}


def _holds_counts(sheet: Sheet) -> bool:
    """Numbers are counts, unless the headings say that they are annotators' labels."""
    if sheet.is_crossed:
        return True
    by_annotator = sum(cell.lower().startswith(_ANNOTATORS) for cell in sheet.rows[0]) > 1
    columns = [cells for cells in across(sheet.rows[1:] or sheet.rows) if any(cells)]
    # Names and notes are seldom repeated, as labels are.
    repeating = [
        cells for cells in columns if not mostly_numbers(cells) and len({*cells} - {""}) < sum(map(bool, cells))
    ]
    return not by_annotator and len(repeating) < 2 <= sum(map(mostly_numbers, columns))


def _cohen_table(sheet: Sheet) -> dict[str, Any]:
    if not _holds_counts(sheet):
        return _ratings_from(sheet)
    sheet.split()
    check(
        len(sheet.columns[0].cells) <= len(sheet.columns) or sheet.is_crossed,
        "the table",
        "has too many rows for a square of counts; if its numbers are labels, head the columns rater 1 and rater 2",
    )
    categories = sheet.square()
    counts = across(column.counts("the second annotator's categories") for column in sheet.columns)
    return {"table": counts, "categories": categories}


def _fleiss_table(sheet: Sheet) -> dict[str, Any]:
    if not _holds_counts(sheet):
        return _ratings_from(sheet)
    sheet.split()
    sheet.take(*TOTALS)
    sheet.take_names()
    counts = across(column.counts("counts of each category") for column in sheet.columns)
    return {"counts": counts, "categories": [column.heading for column in sheet.columns] if sheet.is_headed else None}


def _pair_from(data: CohenInput, p: Script) -> PairTable:
    check((data.table is None) != (data.ratings is None), "table", "give either this or ratings")
    if data.table is not None:
        labels = _read_counts(data.table, data.categories, "table")
        check_shape(data.table, "table", height=len(labels))
        return PairTable(labels, data.table)
    check_shape(data.ratings or [], "ratings", width=2)
    ratings, labels = _read_ratings(data.ratings or [], data.categories)
    complete = [row for row in ratings if len(row) == 2]
    if left_out := len(ratings) - len(complete):
        p.remark("Leaving out {n} item{n:s} that did not get a label from both annotators.", n=left_out)
    return PairTable(labels, cross_tabulate(complete, labels))


@method(
    "cohen-kappa",
    from_table=_cohen_table,
    example="""
# Rows are the first annotator's labels, and columns the second's.
categories = ["calm", "rough", "stormy"]  # optional
table = [[18, 3, 0], [1, 12, 6], [0, 2, 8]]
# Or, in place of the table, a pair of labels for each item:
# ratings = [["calm", "calm"], ["rough", "stormy"]]
chance = "own"  # or "pooled", which gives Fleiss' kappa for two (Scott's pi)
""",
)
def cohen_kappa(data: CohenInput, p: Script) -> Results:
    pair, is_pooled = _pair_from(data, p), data.chance == "pooled"
    p.explain(
        r"""Two annotators labelled $N = @n$ item{n:s}. The first used label $c$ for $r_c$ of them, and the second for
        $s_c$. The model of chance is {whose}: {model}.""",
        n=pair.size,
        whose="Fleiss'" if is_pooled else "Cohen's",
        model=POOLED_MODEL if is_pooled else OWN_MODEL,
    )
    if _fits_across(pair.labels) and pair.size < 10**5:
        p.exhibit(pair_table(pair, ["First", "Second"], totals=True))
    else:
        agreed = [row[index] for index, row in enumerate(pair.cells)]
        _exhibit_labels(p, pair.labels, ["Agreed", "$r_c$", "$s_c$"], agreed, pair.first, pair.second)
    if is_pooled:
        p.explain("The pooled proportions are $p_c = (r_c + s_c)/2N$.")
        _exhibit_labels(p, pair.labels, ["$p_c$"], pair.shares)
    results = _conclude(p, pair.pooled if is_pooled else pair.cohen)
    return {"categories": pair.labels, "first_totals": pair.first, "second_totals": pair.second, **results}


def _panel_from(data: FleissInput) -> Panel:
    check((data.counts is None) != (data.ratings is None), "counts", "give either this or ratings")
    if data.counts is not None:
        labels = _read_counts(data.counts, data.categories, "counts")
        at_most(max(map(sum, data.counts)), MOST_ANNOTATORS, "counts", "labels for one item")
        return Panel(labels, data.counts)
    ratings, labels = _read_ratings(data.ratings or [], data.categories)
    at_most(len(ratings) * len(labels), MOST_CELLS, "ratings", "combinations of item and category")
    return Panel(labels, count_votes(ratings, labels))


def _exhibit_items(p: Script, panel: Panel) -> None:
    shown = len(panel.labels) if _fits_across(panel.labels) and max(panel.totals) < 10**5 else 0
    rows = [
        [index + 1, *row[:shown], sum(row), panel.agreeing.get(index, "–"), panel.item_agreement.get(index, "–")]
        for index, row in enumerate(panel.counts[:_MOST_ROWS])
    ]
    head = ["Item", *panel.labels[:shown], *map(say, ("$n_i$", "$a_i$", "$P_i$"))]
    _exhibit_rows(p, head, rows, len(panel.counts), "items")


@method(
    "fleiss-kappa",
    from_table=_fleiss_table,
    example="""
# A row for each item, with the labels that it was given. "-" is a missing label.
ratings = [
    ["rim", "rim", "rim", "foot"],
    ["wall", "wall", "-", "wall"],
    ["foot", "-", "foot", "rim"],
    ["wall", "wall", "wall", "wall"],
    ["-", "rim", "-", "-"],
]
categories = ["rim", "wall", "foot"]  # optional
# Or, in place of ratings, how many annotators chose each category for each item:
# counts = [[3, 0, 1], [0, 3, 0]]
average = "items"  # or "pairs", so that an item with more labels weighs more
""",
)
def fleiss_kappa(data: FleissInput, p: Script) -> Results:
    panel = _panel_from(data)
    p.explain("The model of chance is Fleiss': {model}.", model=POOLED_MODEL)
    explain_pairs(p)
    p.explain(r"An item with $n_i$ labels has agreement $P_i = a_i / \binom{n_i}{2}$.")
    _exhibit_items(p, panel)
    if left_out := len(panel.counts) - len(panel.pairs):
        p.remark(
            "$P(A)$ leaves out {n} item{n:s} with fewer than two labels, so $N = @kept$. $P(E)$ uses every label.",
            n=left_out,
            kept=len(panel.pairs),
        )
    by_pairs = data.average == "pairs"
    if not panel.is_even:
        p.remark(
            "The items have different numbers of labels. $P(A)$ gives each {unit} the same weight.",
            unit="pair of labels" if by_pairs else p.say("of the $N = @n$ items", n=len(panel.pairs)),
        )
    if data.counts is not None and len(panel.pairs) > 1 and not panel.is_even:
        p.remark("These numbers were read as counts of annotators. If they are labels, give them as `ratings`.")
    p.explain("Each label's share of all {n} labels is its pooled proportion, $p_c$.", n=sum(panel.totals))
    _exhibit_labels(p, panel.labels, ["Times used", "$p_c$"], panel.totals, panel.shares)
    return {
        "categories": panel.labels,
        "item_agreement": [panel.item_agreement.get(index) for index in range(len(panel.counts))],
        "category_proportion": panel.shares,
        **_conclude(p, Kappa(panel.over_pairs, panel.fleiss.chance) if by_pairs else panel.fleiss),
    }

"""`solve zipf-heaps`: counts a text, fits either law, or predicts from given parameters."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from mlrd_author.authoring import Script, table
from mlrd_author.solving.abridged import shortened
from mlrd_author.solving.columns import key
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_shape, method, read_number
from mlrd_author.solving.tables import Sheet, across
from mlrd_solvers import language_laws as laws
from mlrd_solvers.language_laws import Base, Heaps, LogLine, Zipf
from mlrd_solvers.working import Node, Step, frac, num, probability

from .figures import fitted
from .workings import heaps_in_logs, zipf_in_logs

MOST_POINTS, MOST_CHARACTERS, LARGEST_EXPONENT = 200_000, 10_000_000, 20
_LISTED, _WIDEST_WORD = 20, 30
Point = tuple[Fraction, Fraction]

EXAMPLE = """
# One of: count, zipf-predict, zipf-two-point, zipf-fit, heaps-predict, heaps-two-point, heaps-fit.
task = "heaps-two-point"
tokens_types = [[20000, 3900], [2000000, 41000]]  # [tokens, types] for each sample; heaps-fit takes more than two
predict_tokens = 10000000                         # optional, as is predict_types
base = 10                                         # of the logs in the working: 10, 2 or "e"

# The other tasks take these fields instead.
# count:          text = "The cat saw the dog."; optionally keep_case, stop_words, stem
# zipf-predict:   k, alpha, and rank or frequency; optionally beta, the rank shift
# zipf-two-point: rank_frequency = [[10, 9200], [1000, 71]]; optionally predict_rank, predict_frequency
# zipf-fit:       frequencies = [620, 300, 190, 160], or rank_frequency; the same options
# heaps-predict:  k, beta, and tokens or types
"""


class Data(Input):
    task: Literal[
        "count", "zipf-predict", "zipf-two-point", "zipf-fit", "heaps-predict", "heaps-two-point", "heaps-fit"
    ]
    text: str | None = None
    keep_case: bool | None = None
    stop_words: list[Name] | None = None
    stem: bool | None = None
    k: Number | None = None
    alpha: Number | None = None
    beta: Number | None = None
    rank: Number | None = None
    frequency: Number | None = None
    tokens: Number | None = None
    types: Number | None = None
    frequencies: list[Number] | None = None
    rank_frequency: list[list[Number]] | None = None
    tokens_types: list[list[Number]] | None = None
    predict_rank: Number | None = None
    predict_frequency: Number | None = None
    predict_tokens: Number | None = None
    predict_types: Number | None = None
    base: Name | None = None


def _positive(data: Data, field: str) -> Node:
    value: Number = getattr(data, field)
    check(value is not None, field, f"is needed for the task {data.task}")
    check(value > 0, field, "must be above zero")
    return value.node


def _exponent(data: Data, field: str) -> Node:
    value = _positive(data, field)
    check(value <= LARGEST_EXPONENT, field, f"is past the limit of {LARGEST_EXPONENT}")
    return value


def _base(data: Data) -> Base:
    bases: dict[str, Base] = {"10": "10", "2": "2", "e": "e"}
    check((data.base or "10") in bases, "base", 'must be 10, 2 or "e"')
    return bases[data.base or "10"]


def _points(data: Data, field: str) -> list[Point]:
    """Positive pairs in order of their first members, which are whole and all different."""
    rows: list[list[Number]] = getattr(data, field)
    check(rows is not None, field, f"is needed for the task {data.task}")
    check_shape(rows, field, 2 if data.task.endswith("two-point") else None, 2)
    at_most(len(rows), MOST_POINTS, field, "points")
    check(len(rows) > 1, field, "a line needs at least two points")
    check(all(x > 0 and y > 0 for x, y in rows), field, "every number must be above zero, to have a log")
    check(all(x.denominator == 1 for x, _ in rows), field, "the first number of each pair must be whole")
    points: list[Point] = sorted((x, y) for x, y in rows)
    for (x, _), (following, _) in pairwise(points):
        check(x != following, field, f"{x} is listed twice")
    return points


def _count(data: Data, p: Script) -> Results:
    check(data.text is not None, "text", "is needed for the task count")
    text, keep_case = data.text or "", bool(data.keep_case)
    at_most(len(text), MOST_CHARACTERS, "text", "characters")
    stops = set(laws.tokenise(" ".join(data.stop_words or ())))
    words = [word for word in laws.tokenise(text, keep_case=keep_case) if word.lower() not in stops]
    check(words, "text", "has no words to count")
    tally = laws.tally(map(laws.stem, words) if data.stem else words)
    p.explain(
        "A token is a run of letters or digits, with any apostrophes and hyphens inside it. Case is {case}."
        + " Stop words are removed." * bool(stops)
        + " Each word of five or more letters loses one final *-ing*, *-ed* or *-s*." * bool(data.stem),
        case="kept" if keep_case else "ignored",
    )
    rows = [
        [rank, shortened(word, _WIDEST_WORD), times] for rank, (word, times) in enumerate(tally.ranked[:_LISTED], 1)
    ]
    caption = f"The first {_LISTED} ranks" if len(tally.ranked) > _LISTED else ""
    p.exhibit(table(["Rank", "Word", "Frequency"], rows, stub=False, align="rlr", caption=caption))
    p.explain("There are $N$ tokens and $|V|$ types, of which $n_1$ occur once (the hapax legomena).")
    ratio = probability("|V|/N", frac(tally.types, tally.tokens))
    p.work(tally.tokens, tally.types, tally.hapaxes, ratio, box=True)
    if len({times for _, times in tally.ranked}) < len(tally.ranked):
        p.remark("Words of tied frequency take consecutive ranks, in the order of their first use.")
    counts = {"tokens": tally.tokens, "types": tally.types, "hapaxes": tally.hapaxes}
    return counts | {"type_token_ratio": ratio, "frequencies": dict(tally.ranked)}


def _zipf_predictions(data: Data, p: Script, law: Zipf, prefix: str) -> dict[str, Step]:
    found = {}
    if getattr(data, prefix + "rank") is not None:
        rank = _positive(data, prefix + "rank")
        check(rank >= 1 and rank.result.q == 1, prefix + "rank", "must be a whole number, 1 or more")
        found["frequency"] = law.frequency(rank)
    if getattr(data, prefix + "frequency") is not None:
        check(law.alpha > 0, prefix + "frequency", "has no rank, as the fitted law is flat")
        found["rank"] = law.rank(_positive(data, prefix + "frequency"))
    p.work(*found.values(), box=True)
    if "rank" in found and found["rank"] < 1:
        p.remark("The rank is below 1: the law gives no word so high a frequency.")
    return found


def _heaps_predictions(data: Data, p: Script, law: Heaps, prefix: str) -> dict[str, Step]:
    found, sizes = {}, []
    if getattr(data, prefix + "tokens") is not None:
        tokens = _positive(data, prefix + "tokens")
        found["types"] = law.types(tokens)
        sizes.append(found["types"] > tokens)
    if getattr(data, prefix + "types") is not None:
        check(law.beta > 0, prefix + "types", "is never reached, as the fitted vocabulary does not grow")
        types = _positive(data, prefix + "types")
        found["tokens"] = law.tokens(types)
        sizes.append(types > found["tokens"])
    p.work(*found.values(), box=True)
    if any(sizes):
        p.remark("The law gives more types than tokens, which is impossible: it does not hold at this size.")
    if not 0 < law.beta < 1:
        p.remark("The exponent is not between 0 and 1, as it is for natural language.")
    return found


def _zipf_predict(data: Data, p: Script) -> Results:
    check(data.rank is not None or data.frequency is not None, "rank", "give a rank, a frequency or both")
    check(data.beta is None or data.beta > -1, "beta", "the rank shift must be above -1")
    law = Zipf(_positive(data, "k"), _exponent(data, "alpha"), data.beta.node if data.beta else None)
    p.explain(
        r"Zipf's law is $f = k/(r + \beta)^\alpha$, with $k = @{law.k}$, $\alpha = @{law.alpha}$ and $\beta = @b$.",
        law=law,
        b=law.shift or 0,
    )
    return _zipf_predictions(data, p, law, "")


def _heaps_predict(data: Data, p: Script) -> Results:
    check(data.tokens is not None or data.types is not None, "tokens", "give the tokens, the types or both")
    law = Heaps(_positive(data, "k"), _exponent(data, "beta"))
    p.explain(r"Heaps' law is $|V| = KN^\beta$, here with $K = @{law.k}$ and $\beta = @{law.beta}$.", law=law)
    return _heaps_predictions(data, p, law, "")


def _ranked(data: Data, p: Script) -> list[Point]:
    if data.frequencies is None:
        check(data.rank_frequency is not None or data.task != "zipf-fit", "frequencies", "is needed, or rank_frequency")
        points = _points(data, "rank_frequency")
        check(all(a[1] >= b[1] for a, b in pairwise(points)), "rank_frequency", "a frequency rises with the rank")
        return points
    check(data.rank_frequency is None, "frequencies", "give this or rank_frequency, and not both")
    at_most(len(data.frequencies), MOST_POINTS, "frequencies", "frequencies")
    check(len(data.frequencies) > 1, "frequencies", "a line needs at least two points")
    ordered = sorted(data.frequencies, key=float, reverse=True)
    check(ordered[-1] > 0, "frequencies", "every frequency must be above zero, to have a log")
    if ordered != data.frequencies:
        p.remark("The frequencies have been sorted, so that the highest has rank 1.")
    if any(a == b for a, b in pairwise(ordered)):
        p.remark("Tied frequencies take consecutive ranks.")
    return [(Fraction(rank), frequency) for rank, frequency in enumerate(ordered, 1)]


def _samples(data: Data) -> list[Point]:
    points = _points(data, "tokens_types")
    check(all(v <= n for n, v in points), "tokens_types", "a sample has more types than tokens; give tokens first")
    check(all(a[1] <= b[1] for a, b in pairwise(points)), "tokens_types", "the types fall as the tokens grow")
    return points


def _typed(point: Point) -> tuple[Node, Node]:
    x, y = (value.node if isinstance(value, Number) else num(value) for value in point)
    return x, y


def _regress(p: Script, points: Sequence[Point], base: Base, across: str, up: str) -> LogLine:
    line = laws.fit_logs(points, base)
    p.explain(
        "Fit it by least squares to the {n} points, equally weighted, with $x = @{x:tex}$ and $y = @{y:tex}$."
        + " With so many, the sums are taken in floating point." * (len(points) > laws.MOST_EXACT_POINTS),
        n=len(points),
        x=f"{laws.log_symbol(base)} {across}",
        y=f"{laws.log_symbol(base)} {up}",
    )
    p.exhibit(fitted([(float(x), float(y)) for x, y in points], line, across, up))
    p.work(*line.sums, line.slope, line.intercept)
    return line


def _zipf_fit(data: Data, p: Script) -> Results:
    base = _base(data)
    p.explain(r"Zipf's law is fitted with no rank shift, as $f = k/r^\alpha$.")
    points = _ranked(data, p)
    zipf_in_logs(p, base)
    if data.task == "zipf-two-point":
        k, alpha = laws.zipf_two_point(_typed(points[0]), _typed(points[1]), base)
        p.work(alpha, k, box=True)
        return {"alpha": alpha, "k": k} | _zipf_predictions(data, p, Zipf(k, alpha), "predict_")
    k, alpha = _regress(p, points, base, "r", "f").zipf()
    p.work(alpha, k, box=True)
    predictions = _zipf_predictions(data, p, Zipf(k, alpha), "predict_")
    likeliest = laws.zipf_likeliest([(int(rank), float(frequency)) for rank, frequency in points])
    p.explain(r"""Maximum likelihood is another convention, which weights every token equally. If each token takes one
        of the listed ranks with probability proportional to $r^{-\alpha}$, the likeliest exponent makes the expected
        log rank equal to the observed mean. It is found numerically.""")
    p.work(likeliest, box=True)
    return {"alpha_loglog": alpha, "k_loglog": k, "alpha_mle": likeliest} | predictions


def _heaps_fit(data: Data, p: Script) -> Results:
    points, base = _samples(data), _base(data)
    p.explain(r"Heaps' law is $|V| = KN^\beta$, for $|V|$ types in $N$ tokens.")
    heaps_in_logs(p, base)
    if data.task == "heaps-two-point":
        k, beta = laws.heaps_two_point(_typed(points[0]), _typed(points[1]), base)
    else:
        k, beta = _regress(p, points, base, "N", "|V|").heaps()
    p.work(beta, k, box=True)
    return {"beta": beta, "k": k} | _heaps_predictions(data, p, Heaps(k, beta), "predict_")


class Task(NamedTuple):
    work: Callable[[Data, Script], Results]
    fields: tuple[str, ...]


_ZIPF_FIELDS = ("rank_frequency", "predict_rank", "predict_frequency", "base")
_HEAPS_FIT = Task(_heaps_fit, ("tokens_types", "predict_tokens", "predict_types", "base"))
_TASKS = {
    "count": Task(_count, ("text", "keep_case", "stop_words", "stem")),
    "zipf-predict": Task(_zipf_predict, ("k", "alpha", "beta", "rank", "frequency")),
    "zipf-two-point": Task(_zipf_fit, _ZIPF_FIELDS),
    "zipf-fit": Task(_zipf_fit, ("frequencies", *_ZIPF_FIELDS)),
    "heaps-predict": Task(_heaps_predict, ("k", "beta", "tokens", "types")),
    "heaps-two-point": _HEAPS_FIT,
    "heaps-fit": _HEAPS_FIT,
}


def _from_table(sheet: Sheet) -> dict[str, Any]:
    """One column of numbers is frequencies. Two are (rank, frequency) if the second falls, else (tokens, types)."""
    sheet.split("rank", "frequency", "tokens", "types", of_words=True)
    rank, frequency = sheet.take("rank"), sheet.take("frequency", "freq", "count")
    sheet.take_index()
    sheet.columns = [column for column in sheet.columns if column.is_numeric and key(column.heading) != "word"]
    tokens, types = sheet.take("tokens", "token"), sheet.take("types", "type", "vocabulary")
    if frequency or (len(sheet.columns) == 1 and not (tokens or types)):
        frequency = frequency or sheet.columns.pop()
        rank = rank or sheet.take("r", "position")
        if rank is None:
            return {"task": "zipf-fit", "frequencies": frequency.numbers("frequencies")}
    found = [rank or tokens, frequency or types]
    check(
        all(found) or len(sheet.columns) == found.count(None),
        "the table",
        "needs one column of frequencies, or two of numbers; head them rank and frequency, or tokens and types",
    )
    x, y = (column or sheet.columns.pop(0) for column in found)
    ends = sorted(across(map(read_number, column.numbers("")[:50]) for column in (x, y)))
    if rank or (not (tokens or types) and ends[0][1] > ends[-1][1]):
        return {"task": "zipf-fit", "rank_frequency": across([x.text("ranks"), y.text("frequencies")])}
    return {"task": "heaps-fit", "tokens_types": across([x.text("tokens"), y.text("types")])}


@method("zipf-heaps", example=EXAMPLE, from_table=_from_table)
def zipf_heaps(data: Data, p: Script) -> Results:
    task = _TASKS[data.task]
    for field in data.__struct_fields__:
        unused = field not in ("task", *task.fields) and getattr(data, field) is not None
        check(not unused, field, f"is not used by the task {data.task}, which takes {', '.join(task.fields)}")
    return task.work(data, p)

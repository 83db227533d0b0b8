"""What `solve naive-bayes` reads, and how it becomes training data."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import field

from mlrd_author.solving.method import (
    Input,
    Name,
    Number,
    Rows,
    at_most,
    check,
    check_distinct,
)
from mlrd_solvers.naive_bayes import Document, Training, from_counts, from_documents

MOST_CLASSES, MOST_ESTIMATES, MOST_TEST_TOKENS, MOST_COUNT = 25, 200_000, 2_000, 10**12
MOST_BERNOULLI_ESTIMATES = 20_000  # Every word gives a factor, so exact scores grow with the vocabulary.
MOST_FACTORS = 12_000
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LONGEST_WORD = 60
_CLASS_HEADINGS = ("class", "label", "category", "sentiment")
_UNLABELLED = ("", "?")


class NaiveBayesInput(Input):
    model: Literal["multinomial", "bernoulli"] = "multinomial"
    alpha: Number = Number(1)
    train: list[tuple[Name, list[Name]]] = field(default_factory=list)
    texts: list[tuple[Name, str]] = field(default_factory=list)
    documents: dict[Name, int] = field(default_factory=dict)
    counts: dict[Name, dict[Name, int]] = field(default_factory=dict)
    tokens: dict[Name, int] = field(default_factory=dict)
    vocabulary_size: int | None = None
    test: list[Name] = field(default_factory=list)
    test_text: str = ""
    prior: Literal["counts", "smoothed", "uniform"] = "counts"
    unseen: Literal["drop", "smooth"] = "drop"
    log_base: int | None = None


def tokenised(text: str) -> list[str]:
    """Lower-case words, without punctuation."""
    return [word[:_LONGEST_WORD] for word in _WORD.findall(text.lower())]


def _is_whole(cell: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,13}", cell))


def _from_count_table(rows: Rows) -> Mapping[str, Any]:
    """Words down and classes across, with a row of documents, and perhaps one of tokens and a column for the test."""
    (_, *heads), *body = rows
    check_distinct(heads, "the headings")
    check_distinct([row[0] for row in body], "the first column")
    for row in body:
        check(
            all(_is_whole(cell or "0") for cell in row[1:]), f"the row {row[0]!r}", "needs whole numbers, zero or more"
        )
    table = {row[0]: {head: int(cell or 0) for head, cell in zip(heads, row[1:], strict=True)} for row in body}
    classes = [head for head in heads if head.lower() != "test"]
    fields: dict[str, Any] = {}
    for name in list(table):
        if name.lower() in ("(documents)", "(tokens)"):
            row_counts = table.pop(name)
            fields[name.lower().strip("()")] = {c: row_counts[c] for c in classes}
    check("documents" in fields, "the table", "needs a row headed (documents), with the size of each class")
    times = {word: n for word, cells in table.items() for head, n in cells.items() if head not in classes}
    at_most(sum(times.values()), MOST_TEST_TOKENS, "test", "tokens")
    counts = {c: {word: cells[c] for word, cells in table.items()} for c in classes}
    return {**fields, "counts": counts, "test": [word for word, n in times.items() for _ in range(n)]}


def from_table(rows: Rows) -> Mapping[str, Any]:
    """Either a table of counts, or a class and a text on each row, with ? for the class of the test."""
    check(len(rows[0]) >= 2, "the table", "needs a class and a text on each row, or a column of counts for each class")
    if len(rows[0]) > 2:
        return _from_count_table(rows)
    if rows[0][1].lower() in _CLASS_HEADINGS:
        rows = [row[::-1] for row in rows]
    body = rows[rows[0][0].lower() in _CLASS_HEADINGS :]
    tests = [text for label, text in body if label in _UNLABELLED]
    check(len(tests) <= 1, "the table", f"has {len(tests)} rows with no class, and only one can be the test")
    return {"texts": [row for row in body if row[0] not in _UNLABELLED], "test_text": "".join(tests)}


def _from_counts(data: NaiveBayesInput) -> Training:
    sizes = {str(c): n for c, n in data.documents.items()}
    counts = {str(c): {str(word): n for word, n in row.items()} for c, row in data.counts.items()}
    tokens = {str(c): n for c, n in data.tokens.items()}
    check(sizes.keys() == counts.keys(), "documents", "must give the size of each class in counts, and of no other")
    check(not tokens or tokens.keys() == counts.keys(), "tokens", "must give a total for each class in counts")
    for c, row in counts.items():
        check(0 < sizes[c] <= MOST_COUNT, f"documents.{c}", f"must be from 1 to {MOST_COUNT}")
        for word, n in row.items():
            check(0 <= n <= MOST_COUNT, f"counts.{c}.{word}", f"must be from 0 to {MOST_COUNT}")
            check(
                data.model != "bernoulli" or n <= sizes[c],
                f"counts.{c}.{word}",
                f"is {n}, but the Bernoulli model counts documents and the class has only {sizes[c]}",
            )
        if tokens:
            check(sum(row.values()) <= tokens[c], f"tokens.{c}", "is less than the sum of the class's counts")
            at_most(tokens[c], MOST_COUNT, f"tokens.{c}", "tokens")
    if data.vocabulary_size is not None:
        listed = len({word for row in counts.values() for word in row})
        check(data.vocabulary_size >= listed, "vocabulary_size", f"is less than the {listed} words listed")
        at_most(data.vocabulary_size, MOST_COUNT, "vocabulary_size", "words")
    return from_counts(sizes, counts, data.model, tokens, data.vocabulary_size)


def training_of(data: NaiveBayesInput) -> Training:
    """The training data, once the input has been checked."""
    check(data.alpha >= 0, "alpha", "must not be negative")
    check(data.log_base is None or data.log_base >= 2, "log_base", "must be 2 or more; leave it out for natural logs")
    sources = [name for name in ("train", "texts", "counts") if getattr(data, name)]
    check(len(sources) == 1, "the input", "needs exactly one of train, texts and counts, and it must not be empty")
    check(data.counts or not data.documents, "documents", "goes with counts only")
    for name in ("tokens", "vocabulary_size"):
        applies = data.counts and data.model == "multinomial"
        check(applies or not getattr(data, name), name, "goes with counts and the multinomial model only")
    if data.counts:
        training = _from_counts(data)
    else:
        documents: list[Document] = [(str(c), [str(word) for word in words]) for c, words in data.train]
        training = from_documents(documents or [(str(c), tokenised(text)) for c, text in data.texts], data.model)
    check(len(training.classes) >= 2, sources[0], "needs at least two classes")
    at_most(len(training.classes), MOST_CLASSES, sources[0], "classes")
    limit = MOST_BERNOULLI_ESTIMATES if data.model == "bernoulli" else MOST_ESTIMATES
    at_most(len(training.classes) * len(training.outcomes), limit, sources[0], "likelihoods (words times classes)")
    return training


def item_of(data: NaiveBayesInput, classes: int) -> list[str]:
    """The words to classify."""
    check(not (data.test and data.test_text), "test_text", "cannot be given as well as test")
    words = [str(word) for word in data.test] or tokenised(data.test_text)
    at_most(len(words), MOST_TEST_TOKENS, "test", "tokens")
    at_most(len(set(words)) * classes, MOST_FACTORS, "test", "factors (distinct words times classes)")
    return words

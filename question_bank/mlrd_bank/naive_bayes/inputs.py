"""What `solve naive-bayes` reads, and how it becomes training data."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import field

from mlrd_author.solving.columns import key, mostly_numbers
from mlrd_author.solving.method import Input, Name, Number, at_most, check, check_distinct
from mlrd_author.solving.tables import CLASSES, TOTALS, Sheet, across
from mlrd_solvers.naive_bayes import Document, Training, from_counts, from_documents

MOST_CLASSES, MOST_ESTIMATES, MOST_TEST_TOKENS, MOST_COUNT = 25, 200_000, 2_000, 10**12
MOST_BERNOULLI_ESTIMATES = 20_000  # Every word gives a factor, so exact scores grow with the vocabulary.
MOST_FACTORS = 12_000
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LONGEST_WORD = 60
_CLASS_HEADINGS = (*CLASSES, "sentiment")
_TEXT_HEADINGS = ("text", "review", "message", "sentence", "words", "document", "comment")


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


def _from_count_table(sheet: Sheet) -> Mapping[str, Any]:
    """Words down and classes across, with a row of documents, and perhaps one of tokens and a column for the test."""
    sheet.split(headed=True, of_words=True)
    named, test = sheet.take("word", "words", "token", "term"), sheet.take("test")
    sheet.take(*TOTALS)
    named = named or sheet.take_names() or sheet.columns.pop(0)
    sheet.take_index()
    words = [word.lower() if word.lower() in ("(documents)", "(tokens)") else word for word in named.text("the words")]
    check_distinct(words, named.title)
    check_distinct([column.heading for column in sheet.columns], "the headings")
    check("(documents)" in words, "the table", "needs a row headed (documents), with the size of each class")
    counts = {c.heading: dict(zip(words, c.counts("classes", gaps=True), strict=True)) for c in sheet.columns}
    fields = {
        name: {c: column.pop(f"({name})") for c, column in counts.items()}
        for name in ("documents", "tokens")
        if f"({name})" in words
    }
    times = dict(zip(words, test.counts("the test", gaps=True), strict=True)) if test else {}
    times = {word: n for word, n in times.items() if word not in ("(documents)", "(tokens)")}
    at_most(sum(times.values()), MOST_TEST_TOKENS, "test", "tokens")
    return {**fields, "counts": counts, "test": [word for word, n in times.items() for _ in range(n)]}


def from_table(sheet: Sheet) -> Mapping[str, Any]:
    """Either a table of counts, or a class and a text on each row, with ? for the class of the test."""
    if sum(map(mostly_numbers, across(sheet.rows[1:]))) > 1 and not any(
        key(c) in _CLASS_HEADINGS for c in sheet.rows[0]
    ):
        return _from_count_table(sheet)
    sheet.split(*_CLASS_HEADINGS, *_TEXT_HEADINGS)
    classes, texts = sheet.take_each(**{"class": _CLASS_HEADINGS, "text": _TEXT_HEADINGS})
    labels = classes.labels("the class", gaps=True)
    tests = [index for index, label in enumerate(labels) if not label]
    for index in tests:
        if index != tests[0] or classes.cells[index] not in ("", "?"):
            classes.refuse(index, "is not a class; type one, or '?' for the one text to classify")
        sheet.notes.append(f"Row {classes.lines[index]} is the test.")
    rows = across([labels, texts.text("the text")])
    return {"texts": [row for row in rows if row[0]], "test_text": texts.cells[tests[0]] if tests else ""}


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

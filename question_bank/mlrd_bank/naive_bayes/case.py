"""A scenario's words, one question's data, and the working that its parts share."""

import itertools
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Literal

import msgspec

from mlrd_author.authoring import Scenario
from mlrd_solvers.naive_bayes import Classifier, Training, Verdict
from mlrd_solvers.working import Node


class Attribute(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    values: tuple[str, ...]
    leans: tuple[str, ...]


class Task(Scenario, frozen=True):
    """docs/topics/naive-bayes.md says what each field holds."""

    form: Literal["documents", "counts", "features"]
    story: str
    item: str
    items: str
    classes: tuple[str, ...]
    alarm: str
    miss: str
    false_alarm: str
    newcomer: str
    arrival: str
    correlated: str
    sampling: str
    drift: str
    split: tuple[str, ...] = ()
    reversal: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    forms_class: str = ""
    conflated: str = ""
    lexicon_gap: str = ""
    tests: tuple[str, ...] = ()
    cues: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    phrases: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    attributes: tuple[Attribute, ...] = ()
    protected: str = ""
    proxy: str = ""


def has_documents(task: Task) -> bool:
    return task.form == "documents"


def has_table(task: Task) -> bool:
    return task.form != "documents"


def has_text(task: Task) -> bool:
    return task.form != "features"


def has_attributes(task: Task) -> bool:
    return task.form == "features"


def has_protected(task: Task) -> bool:
    return bool(task.protected)


def has_two_classes(task: Task) -> bool:
    return len(task.classes) == 2


@cache
def wordings(pattern: str) -> tuple[str, ...]:
    """Every phrase that a pattern such as "top|bottom gate jammed" allows."""
    pieces = [piece.split("|") for piece in re.split(r"([ ,]+)", pattern)]
    return tuple("".join(chosen) for chosen in itertools.product(*pieces))


def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(phrase.replace(",", "").split())


@dataclass(frozen=True)
class Sample:
    """Training data and an item to classify. `phrase` is the item as printed, if it is text."""

    training: Training
    test: tuple[str, ...]
    phrase: str = ""
    documents: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Case:
    """`is_scored` says whether any part runs Naive Bayes on the test item.

    `twins` are two items that differ only in the protected attribute, and are classified differently.
    """

    scenario: Task
    sample: Sample
    omega: Node
    is_scored: bool
    twins: tuple[tuple[str, ...], ...] = ()

    @property
    def training(self) -> Training:
        return self.sample.training

    @property
    def classes(self) -> tuple[str, ...]:
        return self.training.classes

    @property
    def is_text(self) -> bool:
        return has_text(self.scenario)

    @property
    def feature(self) -> str:
        """What the question calls one feature."""
        return "word" if self.is_text else "value"

    @cached_property
    def evidence(self) -> list[str]:
        """The test item's distinct features that training met."""
        return list(dict.fromkeys(self.training.known(self.sample.test)))

    @property
    def dropped(self) -> list[str]:
        return [word for word in dict.fromkeys(self.sample.test) if word not in self.evidence]

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier(self.training)

    @cached_property
    def unsmoothed(self) -> Classifier:
        return Classifier(self.training, 0, "_0")

    @cached_property
    def verdict(self) -> Verdict:
        return self.classifier.classify(self.sample.test)

    @property
    def groups(self) -> tuple[str, ...]:
        """The values of the protected attribute."""
        return next(each.values for each in self.scenario.attributes if each.name == self.scenario.protected)

    @property
    def favoured(self) -> str:
        """The group that succeeded more often in training."""

        def success(group: str) -> Fraction:
            seen = {c: self.training.seen(group, c) for c in self.classes}
            return Fraction(seen[self.scenario.alarm], sum(seen.values()))

        return max(self.groups, key=success)

    def attribute_of(self, value: str) -> Attribute:
        return next(attribute for attribute in self.scenario.attributes if value in attribute.values)

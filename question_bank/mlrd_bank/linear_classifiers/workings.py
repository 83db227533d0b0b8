"""Printing that several parts share."""

from collections.abc import Sequence

from mlrd_author.authoring import Prose, maths, table
from mlrd_author.blocks import Tabular
from mlrd_solvers.linear_classifiers.separators import Example


def label_text(label: int) -> Prose:
    return maths(f"{label:+}")


def log_multiple(multiple: int, base: int) -> str:
    return {1: "", -1: "-"}.get(multiple, str(multiple)) + rf"\ln {base}"


def examples_table(heading: Prose, examples: Sequence[Example], features: Sequence[str] = ("x_1", "x_2")) -> Tabular:
    rows = [[maths(symbol), *(each.x[axis] for each in examples)] for axis, symbol in enumerate(features)]
    labels = [maths("y"), *(label_text(each.y) for each in examples)]
    return table([heading, *(each.name for each in examples)], [*rows, labels], align="l" + "r" * len(examples))

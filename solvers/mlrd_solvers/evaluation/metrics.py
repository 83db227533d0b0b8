"""Precision, recall and their relatives, for one class and averaged over several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.working import Node, Operand, Step, frac, mean, num, probability, step, total

TP, FP, FN, TN = (rf"\mathrm{{{cell}}}" for cell in ("TP", "FP", "FN", "TN"))


def _share(part: Operand, whole: Node) -> Node:
    """A ratio with nothing to divide by counts as 0."""
    return frac(part, whole) if whole.result else num(0)


def f_measure(symbol: str, precision: Node, recall: Node, beta: Operand = 1) -> Step:
    """The harmonic mean of precision and recall, in which recall counts `beta` times as much."""
    weight = num(beta)
    if weight.result == 1:
        return probability(symbol, _share(2 * precision * recall, precision + recall), r"\frac{2PR}{P + R}")
    weighted = _share((1 + weight**2) * precision * recall, weight**2 * precision + recall)
    return probability(symbol, weighted, r"\frac{(1 + \beta^2)PR}{\beta^2 P + R}")


@dataclass(frozen=True)
class Outcomes:
    """One class against the rest. `tag` is the LaTeX subscript of each step's symbol."""

    tag: str
    tp: Node
    fp: Node
    fn: Node
    tn: Node

    @cached_property
    def precision(self) -> Step:
        return probability(f"P_{{{self.tag}}}", _share(self.tp, self.tp + self.fp), rf"\frac{{{TP}}}{{{TP} + {FP}}}")

    @cached_property
    def recall(self) -> Step:
        return probability(f"R_{{{self.tag}}}", _share(self.tp, self.tp + self.fn), rf"\frac{{{TP}}}{{{TP} + {FN}}}")

    @cached_property
    def f1(self) -> Step:
        return f_measure(f"F_{{1,{self.tag}}}", self.precision, self.recall)

    @cached_property
    def f1_from_counts(self) -> Step:
        """The same value as `f1`, by a shorter route."""
        value = _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)
        return probability(f"F_{{1,{self.tag}}}", value, rf"\frac{{2{TP}}}{{2{TP} + {FP} + {FN}}}")

    @cached_property
    def accuracy(self) -> Step:
        size = sum(int(cell) for cell in (self.tp, self.fp, self.fn, self.tn))
        value = _share(self.tp + self.tn, num(size))
        return probability(rf"\text{{accuracy}}_{{{self.tag}}}", value, rf"\frac{{{TP} + {TN}}}{{N}}")

    @cached_property
    def false_alarm_rate(self) -> Step:
        return probability(f"f_{{{self.tag}}}", _share(self.fp, self.fp + self.tn), rf"\frac{{{FP}}}{{{FP} + {TN}}}")

    def precision_at(self, prevalence: Node) -> Step:
        """The precision where that share of items is positive, if the rates within each class stay the same."""
        found = self.recall * prevalence
        value = _share(found, found + self.false_alarm_rate * (1 - prevalence))
        return probability(f"P'_{{{self.tag}}}", value, r"\frac{R\pi}{R\pi + f(1 - \pi)}")


def tabulate(labels: Sequence[str], gold: Sequence[str], predicted: Sequence[str]) -> list[list[int]]:
    """The confusion matrix, with a row for each predicted label and a column for each gold one."""
    pairs = Counter(zip(predicted, gold, strict=True))
    return [[pairs[row, column] for column in labels] for row in labels]


def per_class(matrix: Sequence[Sequence[int]], tags: Sequence[str]) -> tuple[Outcomes, ...]:
    """Each class against the rest, from a matrix whose rows are predictions."""
    size = sum(map(sum, matrix))
    if not size:
        raise Unsolvable("the confusion matrix counts no items")
    classes = []
    for index, tag in enumerate(tags):
        tp = matrix[index][index]
        fp, fn = sum(matrix[index]) - tp, sum(row[index] for row in matrix) - tp
        classes.append(Outcomes(tag, num(tp), num(fp), num(fn), num(size - tp - fp - fn)))
    return tuple(classes)


def macro(symbol: str, scores: Sequence[Node]) -> Step:
    """The mean of the classes' scores: every class counts the same."""
    return probability(symbol, mean(scores))


def pooled(classes: Sequence[Outcomes], tag: str) -> Outcomes:
    """The classes' counts added up. Its scores are the micro-averages: every item counts the same."""
    cells = zip(*((each.tp, each.fp, each.fn, each.tn) for each in classes), strict=True)
    return Outcomes(tag, *(num(sum(map(int, column))) for column in cells))


@dataclass(frozen=True)
class Spread:
    mean: Step
    squares: Node
    variance: Step


def spread(scores: Sequence[Operand], tag: str) -> Spread:
    """The mean and variance of scores over folds. The variance divides by their number."""
    if not scores:
        raise Unsolvable("there are no scores to average")
    centre = step(rf"\mu_{{{tag}}}", mean(scores), r"\frac{1}{K}\sum_i x_i")
    squares = total((num(score) - centre) ** 2 for score in scores)
    variance = step(rf"\sigma^2_{{{tag}}}", squares / len(scores), r"\frac{1}{K}\sum_i (x_i - \mu)^2")
    return Spread(centre, squares, variance)

"""A scenario's words, one question's annotations, and the working that its parts share."""

from dataclasses import dataclass
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.agreement import Confusion, Kappa, PairTable, Panel

Ratings = tuple[tuple[str | None, ...], ...]
LABEL_PAIRS = ((0, 1), (0, 2), (1, 2))

# What the calculations give. Every question holds exactly one of them.
PAIR_PARTS = ("cohen_kappa", "pooled")
PANEL_PARTS = ("fleiss_kappa", "partial")


class Project(Scenario, frozen=True):
    story: str
    owner: str
    role: str
    item: str
    items: str
    labels: tuple[str, str, str]
    commonest: str
    close: tuple[int, int]
    merged: str
    boundary: str
    loss: str
    rare: str
    miss: str
    shared_error: str
    rule: str
    crowd_risk: str
    order: str


@dataclass(frozen=True)
class Case:
    """`ratings` has a row an item and a column an annotator. It is empty if only counts are printed."""

    scenario: Project
    names: tuple[str, ...]
    data: PairTable | Panel
    ratings: Ratings
    is_pooled: bool

    @property
    def pair(self) -> PairTable:
        assert isinstance(self.data, PairTable)
        return self.data

    @property
    def panel(self) -> Panel:
        assert isinstance(self.data, Panel)
        return self.data

    @property
    def size(self) -> int:
        return self.data.size if isinstance(self.data, PairTable) else len(self.data.counts)

    @property
    def result(self) -> Kappa:
        if isinstance(self.data, Panel):
            return self.data.fleiss
        return self.data.pooled if self.is_pooled else self.data.cohen

    @property
    def close_labels(self) -> list[str]:
        return [self.scenario.labels[index] for index in self.scenario.close]

    @cached_property
    def confusion(self) -> Confusion:
        """Splits between the scenario's two closest labels."""
        return self.splits(*self.scenario.close)

    def splits(self, x: int, y: int) -> Confusion:
        """Splits between the labels at positions `x` and `y`, under the question's model of chance."""
        if isinstance(self.data, Panel):
            return self.data.confusion(x, y)
        return self.data.confusion(x, y, pooled=self.is_pooled)

"""Cross-validation: the rounds of a rotation, and items dealt into folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlrd_author.blocks import Figure
from mlrd_author.figures.canvas import NORMAL, THICK, Canvas
from mlrd_author.figures.geometry import Box

_HELD_OUT = 0.82


@dataclass(frozen=True)
class Rounds:
    """A row for each round, in which one fold is tested and the rest train. Up to ten folds fit a page."""

    folds: int
    caption: Any = ""

    def layout(self) -> Figure:
        canvas, width, height, pitch = Canvas(), 11.0, 4.6, 5.4
        for fold in range(self.folds):
            canvas.label(((fold + 0.5) * width, height + 2.6), f"fold {fold + 1}", small=True)
        for turn in range(self.folds):
            bottom = -turn * pitch
            canvas.label((-2, bottom + height / 2), f"round {turn + 1}", "right", small=True)
            for fold in range(self.folds):
                cell = Box(fold * width, bottom, (fold + 1) * width, bottom + height)
                canvas.rectangle(cell, fill=_HELD_OUT if fold == turn else None)
                centre = (cell.left + width / 2, bottom + height / 2)
                canvas.label(centre, "test" if fold == turn else "train", small=True)
        alt = f"{self.folds} rounds of cross-validation. Round i tests on fold i and trains on all the other folds."
        return canvas.finish(alt, self.caption)


@dataclass(frozen=True)
class Dealt:
    """Folds side by side, with a lettered cell for each item. About twenty cells fit a page.

    `marked` holds the (fold, position) of each cell to shade and outline, both counted from 0.
    """

    folds: Sequence[Sequence[str]]
    marked: Sequence[tuple[int, int]] = ()
    caption: Any = ""

    def describe(self) -> str:
        def cells(fold: int) -> str:
            letters = enumerate(self.folds[fold])
            return ", ".join(letter + " (marked)" * ((fold, place) in self.marked) for place, letter in letters)

        return " ".join(f"Fold {fold + 1}: {cells(fold)}." for fold in range(len(self.folds)))

    def layout(self) -> Figure:
        canvas, side, gap, left = Canvas(), 5.8, 3.0, 0.0
        for fold, letters in enumerate(self.folds):
            canvas.label((left + len(letters) * side / 2, side + 2.8), f"fold {fold + 1}", small=True)
            # Marked cells go last, so that no neighbour covers their outline.
            for marked, place in sorted(((fold, place) in self.marked, place) for place in range(len(letters))):
                cell = Box(left + place * side, 0, left + (place + 1) * side, side)
                canvas.rectangle(cell, THICK * 0.7 if marked else NORMAL, fill=_HELD_OUT if marked else None)
                canvas.label((cell.left + side / 2, side / 2), letters[place], small=True)
            left += len(letters) * side + gap
        return canvas.finish(self.describe(), self.caption)

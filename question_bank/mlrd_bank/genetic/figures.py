"""A roulette wheel unrolled into a bar, chromosomes with their crossover cut, and a Pareto front."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlrd_author.blocks import Figure
from mlrd_author.figures.canvas import NORMAL, THICK, Canvas
from mlrd_author.figures.geometry import Box
from mlrd_author.figures.plot import Axis, Line, Plot, Points
from mlrd_author.maths.to_text import text_of
from mlrd_author.prose import phrase, say
from mlrd_solvers.genetic.search import Scores
from mlrd_solvers.genetic.selection import Wheel
from mlrd_solvers.working import Node

_BAR_WIDTH, _BAR_HEIGHT = 120, 7
_CELL, _ROW, _GENE_GAP = 5.5, 7, 2.4
_SHADE = 0.85
NARROWEST_SLICE = 0.035  # Of the bar; a narrower one has no room for a letter.


@dataclass(frozen=True)
class RouletteBar:
    wheel: Wheel
    spins: Sequence[Node] = ()

    def layout(self) -> Figure:
        canvas, left = Canvas(), 0.0
        canvas.label((0, -3.2), 0, small=True)
        for index, (member, end) in enumerate(self.wheel.ends.items()):
            right = float(end) * _BAR_WIDTH
            canvas.rectangle(Box(left, 0, right, _BAR_HEIGHT), fill=_SHADE if index % 2 else 1.0)
            canvas.label(((left + right) / 2, _BAR_HEIGHT / 2), member)
            canvas.line([(right, 0), (right, -1)])
            canvas.label_among([(right, -3.2), (right, -7.2)], say("{end:dec}", end=end))
            left = right
        for number in self.spins:
            x = float(number) * _BAR_WIDTH
            canvas.arrow([(x, _BAR_HEIGHT + 4.5), (x, _BAR_HEIGHT + 0.2)])
            canvas.label_among([(x, _BAR_HEIGHT + 6.8), (x, _BAR_HEIGHT + 10.8)], number)
        ends = ", ".join(
            text_of(say("{member} up to {end:dec}", member=m, end=end)) for m, end in self.wheel.ends.items()
        )
        arrows = "".join(f" An arrow marks {text_of(phrase(number))}." for number in self.spins)
        return canvas.finish(f"A bar from 0 to 1, divided among the members: {ends}.{arrows}")


@dataclass(frozen=True)
class Strand:
    """A chromosome. Positions count from 1: `shaded` ones came from the second parent, `heavy` ones have flipped."""

    label: str
    bits: str
    shaded: Sequence[int] = ()
    heavy: Sequence[int] = ()


@dataclass(frozen=True)
class Strands:
    """Chromosomes one above another, parted into genes, with a dashed cut after position `cut`."""

    strands: Sequence[Strand]
    genes: Sequence[range]
    cut: int
    caption: str = ""

    def layout(self) -> Figure:
        canvas = Canvas()
        lefts = [at * _CELL + number * _GENE_GAP for number, span in enumerate(self.genes) for at in span]
        for at, left in enumerate(lefts, 1):
            canvas.label((left + _CELL / 2, _CELL + 2.3), at, small=True)
        for row, strand in enumerate(self.strands):
            bottom = -row * _ROW
            canvas.label((-2, bottom + _CELL / 2), strand.label, "right")
            cells = {at: Box(left, bottom, left + _CELL, bottom + _CELL) for at, left in enumerate(lefts, 1)}
            for (at, cell), bit in zip(cells.items(), strand.bits, strict=True):
                canvas.rectangle(cell, NORMAL, fill=_SHADE if at in strand.shaded else 1.0)
                canvas.label((cell.left + _CELL / 2, bottom + _CELL / 2), bit)
            for at in strand.heavy:
                canvas.rectangle(cells[at], THICK)
        x = (lefts[self.cut - 1] + _CELL + lefts[self.cut]) / 2
        foot = -(len(self.strands) - 1) * _ROW - 2.5
        canvas.line([(x, _CELL + 4), (x, foot)], THICK * 0.7, "dashed")
        canvas.label((x, foot - 2), "cut", small=True)
        listed = "; ".join(f"{strand.label} is {strand.bits}" for strand in self.strands)
        return canvas.finish(
            f"Chromosomes, with bits numbered from 1 at the left, cut after bit {self.cut}: {listed}.", self.caption
        )


def front_plot(scores: Scores, front: Sequence[str], chord: Sequence[str]) -> Plot:
    """`chord` names two members to join, or none."""
    rest = [member for member in scores if member not in front]
    return Plot(
        Axis(say("$t$"), 0, 60),
        Axis(say("$s$"), 0, 70),
        [
            *([Line([scores[member] for member in chord], "dashed")] if chord else []),
            Points([scores[member] for member in front], "dot", front, "Pareto front"),
            Points([scores[member] for member in rest], "cross", rest, "dominated"),
        ],
        alt=f"The costs t and s of each configuration. The Pareto front is {', '.join(front)}.",
        height=44,
    )

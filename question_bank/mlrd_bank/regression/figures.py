"""Plots of a model's capacity and of a radial basis fit."""

import math
from collections.abc import Sequence

from mlrd_author.authoring import maths
from mlrd_author.figures.plot import Axis, Line, Plot, Points


def loss_curves(training: Sequence[float], validation: Sequence[float]) -> Plot:
    """The two losses against the degree, from 1."""
    fitted, held_out = list(enumerate(training, 1)), list(enumerate(validation, 1))
    readings = "; ".join(f"degree {d}: {a:.1f} and {b:.1f}" for (d, a), b in zip(fitted, validation, strict=True))
    return Plot(
        Axis("degree", 0.5, len(training) + 0.5, ticks=range(1, len(training) + 1)),
        Axis("loss", 0, math.ceil(max(validation) * 1.05)),
        [
            Line(fitted, "dashed"),
            Line(held_out),
            Points(fitted, "ring", name="training"),
            Points(held_out, name="validation"),
        ],
        alt=f"Training and validation loss. {readings.capitalize()}.",
        height=32,
    )


def bumps(centres: Sequence[int], width: int, weights: Sequence[int], marked: Sequence[int]) -> Plot:
    """A sum of radial basis functions, with dots where x is in `marked`."""

    def fitted(x: float) -> tuple[float, float]:
        return x, sum(w * 2 ** -(((x - centre) / width) ** 2) for w, centre in zip(weights, centres, strict=True))

    low, high = centres[0] - 3 * width, centres[-1] + 3 * width
    curve = [fitted(low + (high - low) * i / 70) for i in range(71)]
    heights = [y for _, y in curve]
    return Plot(
        Axis(maths("x_1"), low, high),
        Axis(maths("h"), math.floor(min(0, *heights)) - 1, math.ceil(max(0, *heights)) + 1),
        [Line(curve), Points([fitted(x) for x in marked])],
        alt="The fitted curve passes through both records and the prediction, and dies away to zero on either side.",
        height=30,
    )

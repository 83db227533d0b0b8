"""The sum-product algorithm. A message is a pair: its value for true, then for false."""

from collections.abc import Sequence

from mlrd_solvers.working import Node, Step, probability, product, total, vector

Pair = Sequence[Node]


def message(symbol: str, link: Sequence[Pair], incoming: Sequence[Pair], formula: str = "") -> Step:
    """What a node sends on. `link[i][j]` is the table entry that joins the receiver's value i to the sender's j."""
    sums = (total(product([row[j], *(pair[j] for pair in incoming)]) for j in (0, 1)) for row in link)
    return vector(symbol, sums, formula)


def belief(symbol: str, incoming: Sequence[Pair], formula: str = "") -> Step:
    """The chance that a node is true: the product of all that it receives, normalised."""
    true, false = (product(pair[j] for pair in incoming) for j in (0, 1))
    return probability(symbol, true / total([true, false]), formula)

"""The operations of working that act on names, paths, sets and partitions."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from mlrd_solvers.names import in_order, natural

Kind = Literal["number", "vector", "choice", "path", "set", "edge", "edges", "arcs", "partition"]
Partition = tuple[tuple[str, ...], ...]
YES, NO = "yes", "no"


def as_partition(blocks: Sequence[Sequence[str]]) -> Partition:
    """The one form that every ordering of the same blocks shares."""
    return tuple(sorted((in_order(block) for block in blocks if block), key=lambda block: natural(block[0])))


def _group(values: Sequence[str], names: Sequence[str]) -> Partition:
    blocks: dict[str, list[str]] = {}
    for name, value in zip(names, values, strict=True):
        blocks.setdefault(value, []).append(name)
    return as_partition(list(blocks.values()))


# Each takes the values of its arguments, then the names that the node carries.
OPERATIONS: dict[str, Callable[[Sequence[Any], Sequence[str]], Any]] = {
    "name": lambda _, names: names[0],
    "sequence": lambda values, _: tuple(values),
    "item": lambda values, names: values[0][int(names[0])],
    "members": lambda values, names: in_order(n for n, v in zip(names, values, strict=True) if v == YES),
    "contains": lambda values, names: YES if names[0] in values[0] else NO,
    "same": lambda values, _: YES if values[0] == values[1] else NO,
    "group": _group,
}

"""Building discrete working: decisions, paths, sets and partitions, and what depends on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from mlrd_solvers import discrete
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.working.nodes import Node, Operand, Step, num

Relation = Literal["<", "<=", ">", ">="]


def _build(op: str, args: Iterable[Node], names: Iterable[str] = ()) -> Node:
    nodes, labels = tuple(args), tuple(names)
    return Node(op, nodes, discrete.OPERATIONS[op]([node.result for node in nodes], labels), labels)


def _node(value: Node | str) -> Node:
    return _build("name", (), (value,)) if isinstance(value, str) else value


def name(value: str) -> Node:
    """A fixed name, such as a class or a node."""
    return _node(value)


def argmax(scores: Mapping[str, Operand]) -> Node:
    """The name with the greatest score. Of tied names the first wins; see `tied`."""
    nodes = {label: num(score) for label, score in scores.items()}
    return Node("argmax", tuple(nodes.values()), max(nodes, key=nodes.__getitem__), tuple(nodes))


def argmin(scores: Mapping[str, Operand]) -> Node:
    nodes = {label: num(score) for label, score in scores.items()}
    return Node("argmin", tuple(nodes.values()), min(nodes, key=nodes.__getitem__), tuple(nodes))


def tied(best: Node) -> tuple[str, ...]:
    """Every name that shares the winning score of an `argmax` or `argmin`, or of a step that names one."""
    while best.source is not best:
        best = best.source
    winner = best.args[best.names.index(best.result)]
    return tuple(label for label, score in zip(best.names, best.args, strict=True) if winner <= score <= winner)


def decide(left: Operand, relation: Relation, right: Operand, then: str = YES, otherwise: str = NO) -> Node:
    """`then` if the relation holds, else `otherwise`."""
    a, b = num(left), num(right)
    holds = {"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[relation]
    return Node("decide", (a, b), then if holds else otherwise, (relation, then, otherwise))


def same(first: Node | str, second: Node | str) -> Node:
    """Yes if two discrete values are equal, else no."""
    return _build("same", (_node(first), _node(second)))


def switch(on: Node, cases: Mapping[str, Operand], default: "Operand | None" = None) -> Node:
    """The case that a choice selects. A candidate who chose otherwise is followed into their case."""
    branches = [num(case) for case in cases.values()] + ([] if default is None else [num(default)])
    if on.result not in cases and default is None:
        raise KeyError(on.result)
    node = Node("switch", (on, *branches), None, tuple(cases))
    node.result, node.in_decimals = node.source.result, node.source.in_decimals
    return node


def when(on: Node, equals: str, term: Operand) -> Node:
    """`term` if the choice is `equals`, else 0. A printed sum leaves out the terms that are off."""
    return switch(on, {equals: term}, 0)


def item(of: Node, index: int) -> Node:
    """One element of a path."""
    return _build("item", (of,), (str(index),))


def contains(members: Node, member: str) -> Node:
    """Yes if a set holds the member, else no."""
    return _build("contains", (members,), (member,))


def members(tests: Mapping[str, Node] | Iterable[str]) -> Node:
    """A set: the names whose test is yes, or simply the names listed."""
    if not isinstance(tests, Mapping):
        tests = dict.fromkeys(tests, _node(YES))
    return _build("members", tests.values(), tests)


def choice(symbol: str, value: Node | str, options: Iterable[str] = (), formula: str = "") -> Step:
    """A step whose value is one name. `argmax`, `argmin`, `decide` and `same` supply their own options."""
    node = _node(value)
    own = {"argmax": node.names, "argmin": node.names, "decide": node.names[1:], "same": (YES, NO)}
    return Step(symbol, node, formula, kind="choice", options=tuple(options) or own[node.op])


def path(symbol: str, stops: Iterable[Node | str], options: Iterable[str], formula: str = "") -> Step:
    """A step whose value is a sequence of names, each one of `options`."""
    return Step(symbol, _build("sequence", map(_node, stops)), formula, kind="path", options=options)


def name_set(symbol: str, value: Node | Iterable[str], options: Iterable[str], formula: str = "") -> Step:
    """A step whose value is a set of names, drawn from `options`."""
    return Step(symbol, value if isinstance(value, Node) else members(value), formula, kind="set", options=options)


def edge(symbol: str, value: Node | str, nodes: Iterable[str], formula: str = "") -> Step:
    """A step whose value is one undirected edge, spelt as `edge_name` spells it."""
    return Step(symbol, _node(value), formula, kind="edge", options=nodes)


def edge_set(symbol: str, value: Node | Iterable[str], nodes: Iterable[str], *, directed: bool = False) -> Step:
    """A step whose value is a set of edges, spelt as `edge_name` spells them."""
    node = value if isinstance(value, Node) else members(value)
    return Step(symbol, node, kind="arcs" if directed else "edges", options=nodes)


def grouping(blocks: Mapping[str, Node | str] | Sequence[Iterable[str]]) -> Node:
    """A partition, from each name's group or from a list of blocks."""
    if not isinstance(blocks, Mapping):
        blocks = {member: str(index) for index, block in enumerate(blocks) for member in block}
    return _build("group", map(_node, blocks.values()), blocks)


def partition(symbol: str, value: Node | Mapping[str, Node | str] | Sequence[Iterable[str]]) -> Step:
    """A step whose value is a partition. The order of its blocks never matters."""
    node = value if isinstance(value, Node) else grouping(value)
    return Step(symbol, node, kind="partition", options=[member for block in node.result for member in block])

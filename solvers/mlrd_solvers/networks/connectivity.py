"""What holds a graph together: components, bridges and strong orientations."""

from mlrd_solvers.discrete import Partition, as_partition
from mlrd_solvers.networks.graph import Graph, Link


def components(graph: Graph) -> Partition:
    """Connected components; strongly connected ones if the graph is directed."""
    blocks: list[list[str]] = []
    placed: set[str] = set()
    for node in graph.nodes:
        if node not in placed:
            reached = list(graph.search(node).distance)
            blocks.append([other for other in reached if not graph.directed or node in graph.searches[other].distance])
            placed.update(blocks[-1])
    return as_partition(blocks)


def largest_component(graph: Graph) -> tuple[str, ...]:
    """Of equally large components, the first."""
    return max(components(graph), key=len)


def local_bridges(graph: Graph) -> list[Link]:
    """Edges whose ends share no neighbour. Every bridge is one."""
    return [edge for edge in graph.edges if not graph.common(*edge)]


def _depth_first(graph: Graph) -> Graph:
    """Tree edges point away from the root, and all others back towards it (Robbins's construction)."""
    arcs: dict[frozenset[str], Link] = {}
    seen: set[str] = set()
    for root in graph.nodes:
        stack = [] if root in seen else [(root, iter(graph.neighbours[root]))]
        while stack:
            node, others = stack[-1]
            seen.add(node)
            if (other := next(others, None)) is None:
                stack.pop()
                continue
            arcs.setdefault(frozenset((node, other)), (node, other))
            if other not in seen:
                stack.append((other, iter(graph.neighbours[other])))
    return Graph(graph.nodes, tuple(arcs.values()), directed=True)


def bridges(graph: Graph) -> list[Link]:
    """Edges on no cycle, which are those that a depth-first orientation leaves between strong components."""
    block = {node: index for index, nodes in enumerate(components(_depth_first(graph))) for node in nodes}
    return [(u, v) for u, v in graph.edges if block[u] != block[v]]


def orientation(graph: Graph) -> Graph:
    """Directions that keep every component strongly connected, with only the bridges left two-way."""
    both_ways = [arc for u, v in bridges(graph) for arc in ((u, v), (v, u))]
    return Graph.of([*_depth_first(graph).edges, *both_ways], graph.nodes, directed=True)


def sources_and_sinks(graph: Graph) -> tuple[Partition, Partition]:
    """The strong components that no edge enters, and those that no edge leaves."""
    blocks = components(graph)
    home = {node: block for block in blocks for node in block}
    between = [(home[u], home[v]) for u, v in graph.edges if home[u] != home[v]]
    left, entered = {start for start, _ in between}, {end for _, end in between}
    return tuple(b for b in blocks if b not in entered), tuple(b for b in blocks if b not in left)


def closure_violations(graph: Graph, strong: Graph) -> dict[str, list[Link]]:
    """For each node that breaks strong triadic closure, the unjoined pairs to which it has strong ties."""
    found = {
        node: [pair for pair in graph.among(strong.neighbours[node]).pairs() if not graph.joins(*pair)]
        for node in graph.nodes
    }
    return {node: pairs for node, pairs in found.items() if pairs}

"""Names, tables and worked calculations that the questions and `solve` print alike."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from mlrd_author.authoring import Prose, Script, bold, maths, plain, say, table
from mlrd_author.blocks import Tabular, joined
from mlrd_solvers.networks.betweenness import Share, routes_of
from mlrd_solvers.networks.graph import Graph, Link, Route
from mlrd_solvers.working import frac, tex

DEPENDENCY = r"$\delta(v) = \sum_{w} \frac{\sigma(v)}{\sigma(w)}\,(1 + \delta(w))$"
_MOST_ROWS = 10


def link(edge: Link, directed: bool = False) -> Prose:
    # Spaces set off long or hyphenated names, and let a line break between them.
    gap = " " if max(map(len, edge)) > 3 else ""
    return plain(edge[0] + gap) + (maths(r"\to") if directed else plain("–")) + plain(gap + edge[1])


def links(edges: Iterable[Link], directed: bool = False) -> list[Prose]:
    return [link(edge, directed) for edge in edges]


def braced(nodes: Iterable[str]) -> Prose:
    return plain("{" + ", ".join(nodes) + "}")


def blocks(groups: Iterable[Iterable[str]]) -> list[Prose]:
    return [braced(group) for group in groups]


def centrality(of: str | Link, prime: str = "") -> str:
    """The symbol for the betweenness of a node or an edge."""
    return f"C_B{prime}({tex(of if isinstance(of, str) else '–'.join(of))})"


def by_node(nodes: Sequence[str], rows: Mapping[str, Iterable[Any]]) -> Tabular:
    """A column for each node, and a row for each heading, which is a template."""
    return table(["Node", *nodes], [[say(heading), *cells] for heading, cells in rows.items()])


def _uses(route: Route, of: str | Link) -> bool:
    return of in route if isinstance(of, str) else any(set(hop) == set(of) for hop in pairwise(route))


def list_shares(p: Script, graph: Graph, of: str | Link, shares: Sequence[Share]) -> None:
    """Each contributing pair with its shortest paths. In a long list, pairs with one path share a sentence."""
    separator = "" if all(len(node) == 1 and node.isalpha() for node in graph.nodes) else " – "
    p.let(of=of if isinstance(of, str) else link(of))

    def written(share: Share) -> Prose:
        routes = [(separator.join(route), _uses(route, of)) for route in routes_of(graph, share)]
        return joined(", ", [bold(plain(text)) if used else plain(text) for text, used in routes])

    sole = [share for share in shares if share.paths == 1]
    if len(shares) > _MOST_ROWS and len(sole) > 1:
        shares = [share for share in shares if share.paths > 1]
        p.explain(
            "These {count} paths use {of}, and each is the only shortest path between its ends, so counts 1: {paths}.",
            count=len(sole),
            paths=[plain(separator.join(routes_of(graph, share)[0])) for share in sole],
        )
    if shares:
        rows = [
            [link(share.pair, graph.directed), written(share), 1 if share.through == share.paths else say(
                "$@{share:working}$", share=frac(share.through, share.paths))]
            for share in shares
        ]  # fmt: skip
        p.exhibit(
            table(
                ["Pair", p.say("Shortest paths (bold if they use {of})"), "Share"],
                rows,
                align="lpc" if separator else "llc",
            )
        )

"""Arguments about paths, in words. Questions and `solve` share them."""

from itertools import pairwise

from mlrd_author.authoring import Prose, maths, plain, say
from mlrd_author.blocks import joined
from mlrd_solvers.bayes_nets.graph import Statement, Trail
from mlrd_solvers.bayes_nets.inference import Network

RULE = """A path is blocked by an observed node that is not a collider (where arrows meet head to head), or by a
    collider that is unobserved and has no observed descendant. Two variables are d-separated if every path between
    them is blocked."""


def claim_tex(network: Network, claim: Statement) -> str:
    pair = r" \perp ".join(network.spelt([node], {}) for node in (claim.first, claim.second))
    return pair + (r" \mid " + network.spelt(claim.observed, {}) if claim.observed else "")


def names(network: Network, nodes: tuple[str, ...]) -> list[Prose]:
    return [maths(network.spelt([node], {})) for node in nodes]


def active_trails(network: Network, claim: Statement) -> list[Trail]:
    trails = network.dag.trails(claim.first, claim.second)
    return sorted((trail for trail in trails if not network.dag.blockers(trail, claim.observed)), key=len)


def _drawn(network: Network, trail: Trail) -> Prose:
    links = (
        (r" \to " if last in network.dag.parents[node] else r" \leftarrow ") + network.spelt([node], {})
        for last, node in pairwise(trail)
    )
    return maths(network.spelt(trail[:1], {}) + "".join(links))


def _blocked(network: Network, trail: Trail, observed: tuple[str, ...]) -> Prose:
    node = network.dag.blockers(trail, observed)[0]
    why = "an observed non-collider" if node in observed else "a collider with nothing observed at or below it"
    return say("{path} is blocked at {node}, {why}", path=_drawn(network, trail), node=names(network, (node,)), why=why)


def _active(network: Network, trail: Trail, observed: tuple[str, ...]) -> Prose:
    dag, reasons = network.dag, []
    colliders = dag.colliders(trail)
    for node in colliders:
        below = tuple(seen for seen in observed if node in dag.ancestry([seen]))[:1]
        text = "the collider {node} " + ("is observed" if node in observed else "has the observed descendant {below}")
        reasons.append(say(text, node=names(network, (node,)), below=names(network, below)))
    if others := tuple(node for node in trail[1:-1] if node not in colliders):
        text = "the non-collider{others:s} {others} {verb} unobserved"
        reasons.append(say(text, others=names(network, others), verb="are" if others[1:] else "is"))
    return say("{path} is active, as {reasons}", path=_drawn(network, trail), reasons=reasons or "it is a single arrow")


def argument(network: Network, claim: Statement) -> Prose:
    """One active path, or else what blocks every path. It has no full stop."""
    if active := active_trails(network, claim):
        return _active(network, active[0], claim.observed)
    blocked = [_blocked(network, trail, claim.observed) for trail in network.dag.trails(claim.first, claim.second)]
    return joined("; ", blocked) if blocked else plain("no path joins them")

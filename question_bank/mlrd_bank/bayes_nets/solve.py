"""`solve bayes-net`."""

import math
from itertools import islice
from typing import Any

import msgspec

from mlrd_author.authoring import Script, maths, plain, table
from mlrd_author.blocks import Point
from mlrd_author.figures import layout
from mlrd_author.figures.metrics import measure
from mlrd_author.solving.columns import BLANKS, spelt_as
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, method
from mlrd_author.solving.tables import Sheet, across
from mlrd_solvers.bayes_nets.graph import Dag, Statement
from mlrd_solvers.bayes_nets.inference import Event, Network, Row, eliminated, elimination_order, enumerated, rows
from mlrd_solvers.working import Node, Step, count, dec, probability, total

from .figures import diagram
from .workings import RULE, active_trails, argument, claim_tex, names

MOST_NODES, MOST_PARENTS, MOST_QUERIES, MOST_PRODUCTS = 100, 8, 100, 400_000
_WORKED_NODES, _WORKED_HIDDEN, _WORKED_EDGES, _WORKED_PATHS, _LISTED_NODES, _LONGEST_LABEL = 8, 3, 14, 6, 12, 10
_EXAMPLE = """
# Each query asks for the probability of some values (1 is true, 0 is false), given others.
queries = [
  { query = { Frost = 1 }, given = { Dim = 1 } },
  { query = { Frost = 1 }, given = { Dim = 1, Trip = 1 } },
]
# Is x d-separated from y, given these variables?
independences = [{ x = "Frost", y = "Trip", given = ["Dim"] }]

# p1 is the probability that the variable is 1, keyed by its parents' values in order.
[nodes]
Frost = { p1 = { "" = 0.3 } }
Trip = { p1 = { "" = 0.1 } }
Low = { parents = ["Frost", "Trip"], p1 = { "11" = 0.9, "10" = 0.5, "01" = 0.8, "00" = 0.1 } }
Dim = { parents = ["Low"], p1 = { "1" = 0.7, "0" = 0.2 } }
"""


class Table(Input):
    p1: dict[str, Number]
    parents: list[Name] = msgspec.field(default_factory=list)


class Query(Input):
    query: dict[Name, bool]
    given: dict[Name, bool] = msgspec.field(default_factory=dict)


class Independence(Input):
    x: Name
    y: Name
    given: list[Name] = msgspec.field(default_factory=list)


class BayesNet(Input):
    nodes: dict[Name, Table]
    queries: list[Query] = msgspec.field(default_factory=list)
    independences: list[Independence] = msgspec.field(default_factory=list)


def _key(row: Row) -> str:
    return "".join(f"{value:d}" for value in row)


def _from_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each variable: its name, its parents, then its probabilities from all parents 1 down to all 0."""
    sheet.split("node", "variable", "parents")
    named, above = sheet.take("node", "variable", "name"), sheet.take("parents", "parent")
    sheet.take_index()
    check(len(sheet.columns) > (named is None), "the table", "each row needs a variable, its parents and probabilities")
    named = named or sheet.columns.pop(0)
    if above is None and not sheet.columns[0].is_numeric:
        above = sheet.columns.pop(0)
    check(sheet.columns, "the table", "needs each variable's probabilities after its parents")
    names = named.labels("the variables")
    lists = above.text("their parents") if above else [""] * len(names)
    table = across(column.numbers("probabilities", gaps=True) for column in sheet.columns)
    nodes: dict[str, Any] = {}
    for index, (name, listed, cells) in enumerate(zip(names, lists, table, strict=True)):
        typed = [listed] if listed in names else listed.replace(",", " ").replace(";", " ").split()
        parents, chances = (
            [spelt_as(each, names) or each for each in typed if each not in BLANKS],
            [*filter(None, cells)],
        )
        at_most(len(parents), MOST_PARENTS, name, "parents")
        if name in nodes:
            named.refuse(index, "is listed twice; keep one row")
        if len(chances) != 2 ** len(parents):
            named.refuse(index, f"has {len(chances)} probabilities, and needs {2 ** len(parents)}")
        nodes[name] = {"parents": parents, "p1": dict(zip(map(_key, rows(len(parents))), chances, strict=True))}
    return {"nodes": nodes}


def _check_names(data: BayesNet, used: list[Name], field: str) -> None:
    for index, name in enumerate(used):
        check(name in data.nodes, field, f"{name!r} is not one of the nodes")
        check(name not in used[:index], field, f"{name!r} appears twice")


def _network(data: BayesNet) -> Network:
    check(data.nodes, "nodes", "is empty")
    at_most(len(data.nodes), MOST_NODES, "nodes", "variables")
    tables: dict[str, dict[Row, Node]] = {}
    for name, node in data.nodes.items():
        at_most(len(node.parents), MOST_PARENTS, f"nodes.{name}.parents", "parents")
        _check_names(data, node.parents, f"nodes.{name}.parents")
        keys, field = {_key(row): row for row in rows(len(node.parents))}, f"nodes.{name}.p1"
        for key, chance in node.p1.items():
            check(key in keys, field, f"the key {key!r} should be a 0 or 1 for each parent, like {next(iter(keys))!r}")
            check(0 <= chance <= 1, field, f"the probability for {key!r} is not between 0 and 1")
        for key in keys:
            check(key in node.p1, field, f"has no probability for {key!r}")
        tables[name] = {row: node.p1[key].node for key, row in keys.items()}
    numbered = max(map(len, tables)) > _LONGEST_LABEL
    labels = {name: f"V{number}" for number, name in enumerate(tables, 1) if numbered}
    return Network(Dag({name: tuple(node.parents) for name, node in data.nodes.items()}), tables, labels=labels)


def _places(network: Network) -> dict[str, Point] | None:
    """Where to draw the nodes, if the graph can be drawn cleanly."""
    dag = network.dag
    radius = max(layout.NODE_RADIUS, *(math.hypot(*measure(label)) / 2 + 0.9 for label in names(network, dag.nodes)))
    at = layout.arranged(dag.nodes, dag.edges, radius) if dag.edges else None
    return at if at and not diagram(network, at).layout().faults else None


def _describe(network: Network, at: dict[str, Point] | None, p: Script) -> Step:
    dag = network.dag
    p.explain("Each variable is 1 (true) or 0 (false), and is independent of its non-descendants given its parents.")
    if network.labels:
        p.explain("For short, {key}.", key=[plain(f"{label} is {name}") for name, label in network.labels.items()])
    if at:
        p.exhibit(diagram(network, at))
    if len(dag.nodes) <= _LISTED_NODES:
        p.line(maths(f"P({network.spelt(dag.nodes, {})}) = {network.factors(dag.nodes, {})}"))
    if at and len(dag.nodes) <= _WORKED_NODES and max(map(len, dag.parents.values())) <= 3:
        p.exhibit(
            *(
                table(
                    [*names(network, dag.parents[node]), maths(network.symbol({node: True}))],
                    [[*map(int, row), chance] for row, chance in chances.items()],
                    stub=False,
                )
                for node, chances in network.tables.items()
            )
        )
    parameters = count(r"\text{free parameters}", total(map(len, network.tables.values())))
    p.work(parameters, box=True)
    return parameters


def _chance(network: Network, event: Event, order: tuple[str, ...], p: Script) -> Step:
    if len(order) <= _WORKED_HIDDEN and len(order) + len(event) <= _WORKED_NODES:
        return enumerated(network, event)
    if order:
        p.explain(
            "Variable elimination sums out {n} variable{n:s}, starting with {first}.",
            n=len(order),
            first=names(network, order[:6]),
        )
    value = eliminated(network, event, order)
    in_decimals = any(chance.in_decimals for chances in network.tables.values() for chance in chances.values())
    return probability(network.symbol(event), dec(value) if in_decimals else value)


def _answers(network: Network, queries: list[tuple[Event, Event]], p: Script) -> list[Step]:
    events = {
        frozenset(event.items()): event for query, given in queries for event in ({**query, **given}, given) if event
    }
    plans = {key: elimination_order(network, event) for key, event in events.items()}
    at_most(sum(cost for _, cost in plans.values()), MOST_PRODUCTS, "queries", "products in variable elimination")
    known: dict[frozenset[tuple[str, bool]], Step] = {}

    def chance(event: Event, box: bool = False) -> Step:
        if (key := frozenset(event.items())) not in known:
            known[key] = _chance(network, event, plans[key][0], p)
        p.work(known[key], box=box)
        return known[key]

    answers = []
    for index, (query, given) in enumerate(queries):
        p.explain("**Query {n}.** Find {symbol}.", n=index + 1, symbol=maths(network.symbol(query, given)))
        if not given:
            answers.append(chance(query, box=True))
            continue
        joint, evidence = chance({**query, **given}), chance(given)
        check(evidence > 0, f"queries[{index}].given", "has probability 0, so nothing can be conditioned on it")
        answers.append(probability(network.symbol(query, given), joint / evidence))
        p.work(answers[-1], box=True)
    return answers


def _separated(network: Network, claim: Statement, at: dict[str, Point] | None, p: Script) -> bool:
    dag, holds = network.dag, network.dag.separates(claim)
    verdict = "holds, by d-separation" if holds else "is not guaranteed by the graph"
    p.let(claim=maths(claim_tex(network, claim)), verdict=verdict)
    if len(dag.edges) > _WORKED_EDGES or any(islice(dag.trails(claim.first, claim.second), _WORKED_PATHS, None)):
        p.explain("{claim} **{verdict}**. The graph is searched without listing its paths.")
        return holds
    p.explain("{claim} **{verdict}**: {why}.", why=argument(network, claim))
    if at:
        ends, active = (claim.first, claim.second), active_trails(network, claim)
        caption = "Observed nodes are shaded, and active paths have heavy arrows."
        p.exhibit(diagram(network, at, observed=claim.observed, ringed=ends, active=active, caption=caption))
    return holds


@method("bayes-net", example=_EXAMPLE, from_table=_from_table)
def bayes_net(data: BayesNet, p: Script) -> Results:
    network = _network(data)
    at_most(len(data.queries), MOST_QUERIES, "queries", "queries")
    at_most(len(data.independences), MOST_QUERIES, "independences", "claims")
    queries: list[tuple[Event, Event]] = []
    for index, each in enumerate(data.queries):
        check(each.query, f"queries[{index}].query", "is empty")
        _check_names(data, [*each.query, *each.given], f"queries[{index}]")
        queries.append((dict(each.query.items()), dict(each.given.items())))
    for index, asked in enumerate(data.independences):
        _check_names(data, [asked.x, asked.y, *asked.given], f"independences[{index}]")
    at = _places(network)
    parameters = _describe(network, at, p)
    if not queries and not data.independences:
        p.remark("Nothing was asked, so each variable's own probability is found.")
        queries = [({node: True}, {}) for node in network.dag.nodes]
    answers = _answers(network, queries, p)
    if data.independences:
        p.explain(RULE)
    claims = (Statement(each.x, each.y, tuple(each.given)) for each in data.independences)
    separated = [_separated(network, claim, at, p) for claim in claims]
    return {"answers": answers, "separated": separated, "parameters": parameters}

"""Fills a scenario's tables with short decimals, so that every cause raises the chance of its effect."""

from mlrd_author.authoring import Brief, Stream
from mlrd_solvers.bayes_nets.inference import Network, rows
from mlrd_solvers.working import hundredths

from .case import Case, Site, Variable, graph_of


def _column(variable: Variable, level: int, data: Stream) -> list[int]:
    """Percentages, with all parents true first. Two causes overlap enough for one to explain the other away."""
    if not variable.parents:
        low, high = variable.tenths
        return [data.pick(range(10 * low, 10 * high + 1, 5 if level == 2 else 10))]
    if len(variable.parents) == 1:
        return [data.pick([60, 70, 80, 90]), data.pick([10, 20, 30])]
    alone = data.sample([40, 50, 60, 70, 80], 2)
    together = data.pick([value for value in (80, 90, 95)[: 3 if level else 2] if value > max(alone)])
    return [together, *alone, data.pick([5, 10] if level else [10])]


def draw(brief: Brief[Site]) -> Case:
    site, level = brief.scenario, brief.by_difficulty(easy=0, standard=1, hard=2)
    tables = {
        variable.name: dict(
            zip(rows(len(variable.parents)), map(hundredths, _column(variable, level, brief.data)), strict=True)
        )
        for variable in site.variables
    }
    dag = graph_of(site)
    cause, rival = brief.shape.shuffled(dag.parents[site.effect])
    return Case(site, level, Network(dag, tables, lettered=True), cause, rival, brief.wants("tables"))

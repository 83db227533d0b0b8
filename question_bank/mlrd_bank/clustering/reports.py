"""What `solve` prints of a run or of scores: in full for small data, and abridged for large."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from mlrd_author.authoring import Prose, Script, maths, say, table
from mlrd_author.solving.method import Number
from mlrd_solvers.clustering import kmeans, lloyd
from mlrd_solvers.clustering.silhouette import Silhouette
from mlrd_solvers.working import Node, dec, step

from .figures import axes_around
from .workings import distance_table, exhibit_iterations

MOST_ROWS, MOST_COLUMNS, _TIES_LISTED = 24, 5, 5


def rounded(value: Node | Fraction | None) -> Prose | str:
    return "–" if value is None else say("{value:sf}", value=value)


def exhibit_first(p: Script, head: Sequence[Any], rows: Sequence[Sequence[Any]], things: str) -> None:
    p.exhibit(table(head, rows[:MOST_ROWS]))
    if rows[MOST_ROWS:]:
        p.explain(
            "These are the first {shown} of {count} {things}; the JSON has all.",
            shown=MOST_ROWS,
            count=len(rows),
            things=things,
        )


def remark_on_run(p: Script, found: lloyd.Trace, names: Sequence[str]) -> None:
    for tie in found.ties[:_TIES_LISTED]:
        p.remark(
            "In assignment {tie.turn}, point {name} is tied between clusters {tied}. It goes to the first of them.",
            tie=tie,
            name=names[tie.point],
            tied=[cluster + 1 for cluster in tie.clusters],
        )
    if more := found.ties[_TIES_LISTED:]:
        p.remark("The same rule settles {count} further tie{count:s}.", count=len(more))
    for cluster in range(len(found.final.centroids)):
        if turns := [turn for turn, state in enumerate(found.states, 1) if cluster not in state.labels]:
            p.remark(
                """Cluster {number} is empty after assignment {turn}. It has no mean, so its centroid stays where it is.
                {ending}""",
                number=cluster + 1,
                turn=turns[0],
                ending="It gains points later."
                if cluster in found.final.labels
                else "It ends empty: try another start.",
            )


def work_run(p: Script, points: kmeans.Points, start: list[list[Number]], count: int) -> list[dict[str, Any]]:
    centres = [[value.node for value in centre] for centre in start]
    run = kmeans.run(points, centres, count)
    p.work(*run[0].assignment.centroids)
    for turn, iteration in enumerate(run, 1):
        p.exhibit(distance_table(iteration.assignment, f"Assignment {turn}"))
        p.work(*iteration.centroids, box=turn == count)
        p.work(*iteration.scatters)
        p.work(iteration.wcss, box=turn == count)
    p.exhibit(distance_table(run[-1].following, f"Assignment {count + 1}"))
    p.explain("This assignment changes nothing, so the algorithm has converged.")
    p.work(*run[-1].clusters, box=True)
    if len(centres[0]) == 2 and (axes := axes_around([*points.values(), *centres])):
        exhibit_iterations(p, run, axes)
    return [{"centroids": iteration.centroids, "wcss": iteration.wcss} for iteration in run]


def summarise_run(p: Script, found: lloyd.Trace) -> list[dict[str, Any]]:
    final, states = found.final, found.states
    p.explain("The working is abridged. Assignment {count} changes nothing.", count=len(states) + 1)
    moves = [sum(a != b for a, b in zip(old.labels, new.labels, strict=True)) for old, new in pairwise(states)]
    rows = [
        [turn, moved, rounded(state.wcss)]
        for turn, (moved, state) in enumerate(zip(["–", *moves], states, strict=True), 1)
    ]
    exhibit_first(p, ["Iteration", "Points moved", "WCSS"], rows, "iterations")
    sizes, shown = Counter(final.labels), min(len(final.centroids[0]), MOST_COLUMNS)
    rows = [[index + 1, sizes[index], *map(rounded, centre[:shown])] for index, centre in enumerate(final.centroids)]
    p.explain(
        "The final clusters, with {what} of their centroids:",
        what="the coordinates" if shown == len(final.centroids[0]) else "the first coordinates",
    )
    exhibit_first(p, ["Cluster", "Points", *(maths(f"x_{axis + 1}") for axis in range(shown))], rows, "clusters")
    p.work(step(r"\mathrm{WCSS}", dec(final.wcss)), box=True)
    return [{"centroids": state.centroids, "wcss": state.wcss} for state in states]


def remark_on_scores(p: Script, scores: Mapping[str, Silhouette]) -> None:
    def tied(found: Silhouette) -> bool:
        return sum(found.b >= each for each in found.means.values()) > 1

    notes = {
        "A point alone in its cluster has no $a$, and scores 0": [name for name, s in scores.items() if s.a is None],
        "Where $a = b = 0$ the score is taken as 0": [
            name for name, s in scores.items() if s.a and not (s.a.result or s.b.result)
        ],
        "Two clusters are tied for nearest, which leaves $b$ the same": [name for name, s in scores.items() if tied(s)],
    }
    for note, names in notes.items():
        if names:
            p.remark(
                note + ": {names:commas}{more}.",
                names=names[:_TIES_LISTED],
                more=" and others" * (len(names) > _TIES_LISTED),
            )

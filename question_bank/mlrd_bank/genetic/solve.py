"""`solve genetic-selection`."""

from collections.abc import Mapping
from typing import Any

from mlrd_author.authoring import Script, table
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_distinct, method
from mlrd_author.solving.tables import Sheet
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.genetic.selection import by_rank, roulette, spin, standings, tournament
from mlrd_solvers.working import Node, Step

from . import workings
from .figures import RouletteBar

MOST_MEMBERS, MOST_ENTRANTS, MOST_SPINS = 1000, 50, 50
_WORKED_MEMBERS, _LISTED_MEMBERS, _LONGEST_DRAWN_NAME, _NARROWEST_DRAWN = 8, 24, 2, 0.06


class Population(Input):
    fitness: list[Number]
    names: list[Name] | None = None
    tournament_size: int = 2
    replacement: bool = True
    spins: list[Number] | None = None


def _from_table(sheet: Sheet) -> dict[str, Any]:
    """A column of fitnesses, perhaps with one of names; or else a row of them."""
    sheet.split("fitness")
    fitness = sheet.take("fitness")
    if fitness is None and len(sheet.columns[0].cells) == 1:
        sheet.take_names()
        names = [column.heading for column in sheet.columns] if sheet.is_headed else None
        return {"fitness": [column.numbers("fitnesses")[0] for column in sheet.columns], "names": names}
    named = sheet.take_names()
    if fitness is None:
        check(len(sheet.columns) + bool(named) <= 2, "the table", "has several columns; head the right one 'fitness'")
        fitness = sheet.columns.pop()
    named = named or next(iter(sheet.columns), None)
    return {"fitness": fitness.numbers("fitness"), "names": named.text("names") if named else None}


def _checked(data: Population) -> dict[str, Node]:
    n, size = len(data.fitness), data.tournament_size
    check(n, "fitness", "is empty")
    at_most(n, MOST_MEMBERS, "fitness", "members")
    names = [str(name) for name in (range(1, n + 1) if data.names is None else data.names)]
    check(len(names) == n, "names", f"has {len(names)} entries, and fitness has {n}")
    check_distinct(names, "names")
    check(size >= 1, "tournament_size", "must be at least 1")
    at_most(size, MOST_ENTRANTS, "tournament_size", "entrants")
    check(data.replacement or size <= n, "tournament_size", f"is more than the {n} members, so needs replacement")
    at_most(len(data.spins or ()), MOST_SPINS, "spins", "spins")
    check(all(0 <= number < 1 for number in data.spins or ()), "spins", "each must be at least 0 and less than 1")
    return {name: value.node for name, value in zip(names, data.fitness, strict=True)}


def _work(p: Script, chances: Mapping[str, Step]) -> list[Step]:
    """Every line for a small population; for a large one, the first few."""
    steps = list(chances.values())
    p.work(*steps[: 3 if len(steps) > _WORKED_MEMBERS else None], box=True)
    return steps


def _roulette(data: Population, fitness: Mapping[str, Node], p: Script) -> dict[str, Any]:
    p.explain("**Roulette.** Each member's probability is its share of the total fitness.")
    try:
        wheel = roulette(fitness)
    except Unsolvable as reason:
        check(not data.spins, "spins", f"cannot be used, as {reason}")
        p.remark("{Reason}. Rank and tournament selection use only the order, and still apply.", reason=str(reason))
        return {}
    p.work(wheel.total)
    results: dict[str, Any] = {"roulette": _work(p, wheel.chances)}
    spins = [number.node for number in data.spins or ()]
    if all(
        len(name) <= _LONGEST_DRAWN_NAME and float(share) >= _NARROWEST_DRAWN for name, share in wheel.chances.items()
    ):
        p.exhibit(RouletteBar(wheel, spins if len(spins) <= 2 else ()))
    if spins:
        results["picked"] = [spin(wheel, number).result for number in spins]
        p.explain(
            "The members take up $[0, 1)$ in the order given, each interval including its start. So {picks}.",
            picks=[p.say("{u} picks {name}", u=u, name=name) for u, name in zip(spins, results["picked"], strict=True)],
        )
    return results


@method(
    "genetic-selection",
    example="""
fitness = [12, 3, 20, 5]  # Higher is better.
names = ["A", "B", "C", "D"]  # Optional.
tournament_size = 2
replacement = true  # Whether one member can be drawn twice for a tournament.
spins = [0.34, 0.81]  # Optional: random numbers from [0, 1), for the roulette wheel.
""",
    from_table=_from_table,
)
def solve_selection(data: Population, p: Script) -> Results:
    fitness = _checked(data)
    places = standings(fitness)
    p.explain("The population has $N = @n$ member{n:s}, and higher fitness is better.", n=len(places))
    results = _roulette(data, fitness, p)
    p.explain("**Rank.** Each probability is in proportion to the rank $r$, which is 1 for the least fit.")
    results["rank"] = _work(p, by_rank(places))
    p.explain("**Tournament** of size $k = @size$.", size=data.tournament_size)
    workings.explain_tournament(p)
    workings.state_tournament(p, replacement=data.replacement)
    if any(place.level > 1 for place in places.values()):
        p.remark("""Some fitnesses are tied. Tied members take the mean of their ranks, and share equally the
            tournaments that any of them wins.""")
    results["tournament"] = _work(p, tournament(places, data.tournament_size, replacement=data.replacement))
    schemes = [scheme for scheme in ("roulette", "rank", "tournament") if scheme in results]
    rows = [
        [name, value, places[name].rank, *(p.say("{chance:sf}", chance=results[scheme][at]) for scheme in schemes)]
        for at, (name, value) in enumerate(list(fitness.items())[:_LISTED_MEMBERS])
    ]
    p.exhibit(table(["Member", "Fitness", p.say("$r$"), *map(str.capitalize, schemes)], rows))
    if len(fitness) > _LISTED_MEMBERS:
        p.explain("The table stops after {n} members. The JSON output has them all.", n=_LISTED_MEMBERS)
    return {"names": list(fitness), **results}

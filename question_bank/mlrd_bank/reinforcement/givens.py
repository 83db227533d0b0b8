"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, table
from mlrd_solvers.reinforcement.grids import COMPASS

from .case import Case
from .figures import signed


@given("map")
def map_given(case: Case, p: Script) -> None:
    world = case.world
    walls = world.rows * world.columns - len(world.names)
    blocked = f" {'Each' if walls > 1 else 'The'} shaded square is {{obstacle}}." if walls else ""
    p.ask("A move on the map goes north (up), east, south or west into a lettered square, and never fails." + blocked)


@given("episode")
def episode_given(case: Case, p: Script) -> None:
    stops = [
        p.say("({state},~{way},~{reward})", state=move.state, way=move.action, reward=signed(int(move.reward)))
        for move in case.moves
    ]
    p.ask(
        "One episode ends at~{end}, after these steps (square, move, reward): {stops:commas}.",
        stops=stops,
        end=case.stops[-1],
    )


@given("estimates", needs=["episode"])
def estimates_given(case: Case, p: Script) -> None:
    held = [p.say("$V(@state) = @value$", state=state, value=value) for state, value in case.v.items()]
    p.ask("The initial value estimates are {held}.", held=held)


@given("q-table")
def q_table_given(case: Case, p: Script) -> None:
    p.ask("The initial estimates $Q(s, a)$ are as follows. A dash means no such move.")
    rows = [[state, *(row.get(way, "–") for way in COMPASS)] for state, row in case.q.items()]
    p.show(table(["Square", *COMPASS], rows))


@given("epsilon")
def epsilon_given(case: Case, p: Script) -> None:
    p.ask(r"""{Agent} acts $\varepsilon$-greedily, with $\varepsilon = @epsilon$. When it explores, it
        picks uniformly from all its moves, including the greedy one.""")


@given("start-value", needs=["map"])
def start_value_given(case: Case, p: Script) -> None:
    value = case.best_values[case.world.start]
    p.ask("The optimal value of square {world.start} is $@{value:symbol} = @value$.", value=value)
    p.supply(value)

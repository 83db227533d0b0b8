"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, table
from mlrd_solvers.reinforcement.grids import COMPASS

from .case import Case
from .figures import chart, signed


@given("map")
def map_given(case: Case, p: Script) -> None:
    world = case.world
    walls = world.rows * world.columns - len(world.names)
    blocked = f" {'Each' if walls > 1 else 'The'} shaded square is blocked by {{obstacle}}." if walls else ""
    p.ask(
        """The map shows the reward for *entering* each square; small penalties reflect {cost}. Moves go north (up),
        east, south or west, only into an adjacent lettered square, and always succeed."""
        + blocked
    )
    p.show(chart(world, {state: signed(reward) for state, reward in world.rewards.items()}))


@given("episode")
def episode_given(case: Case, p: Script) -> None:
    stops = [
        p.say(r"{state},~{way},~{reward};$\;$", state=move.state, way=move.action, reward=signed(int(move.reward)))
        for move in case.moves
    ]
    p.ask("One episode has these moves, each shown as square, action, reward.")
    p.display("{stops:spaces} end at {end}.", stops=stops, end=case.stops[-1])


@given("estimates", needs=["episode"])
def estimates_given(case: Case, p: Script) -> None:
    held = [p.say("$V(@state) = @value$", state=state, value=value) for state, value in case.v.items()]
    p.ask(
        "Before this episode, the value estimates are {held}. Each part starts afresh from these.",
        held=held,
    )


@given("q-table")
def q_table_given(case: Case, p: Script) -> None:
    p.ask("""Each part starts afresh from these estimates $Q(s, a)$. A dash means no such move.""")
    rows = [[state, *(row.get(way, "–") for way in COMPASS)] for state, row in case.q.items()]
    p.show(table(["Square", *COMPASS], rows))


@given("epsilon")
def epsilon_given(case: Case, p: Script) -> None:
    p.ask(r"""{Agent} acts $\varepsilon$-greedily, with $\varepsilon = @epsilon$. Exploring picks uniformly
        from all available moves, the greedy one included.""")


@given("start-value", needs=["map"])
def start_value_given(case: Case, p: Script) -> None:
    value = case.best_values[case.world.start]
    p.ask("The optimal value of square {world.start} is $@{value:symbol} = @value$.", value=value)
    p.supply(value)

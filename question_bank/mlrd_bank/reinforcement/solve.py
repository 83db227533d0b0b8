"""`solve mdp` and `solve td-learning`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import lcm
from typing import Any, Literal

from mlrd_author.authoring import Prose, Script, maths, say, table
from mlrd_author.figures.grid import GridWorld, Square
from mlrd_author.solving.columns import key
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_distinct, check_shape, method
from mlrd_author.solving.tables import Sheet, across
from mlrd_solvers.reinforcement.grids import Cell, slippery_grid
from mlrd_solvers.reinforcement.learning import Move, control, td_zero
from mlrd_solvers.reinforcement.planning import Action, Model, Optimum, evaluate, optimum, sweeps, uniform_policy
from mlrd_solvers.working import Node, dec

from . import workings

MOST_STATES, MOST_MOVES, MOST_ACTIONS, MOST_SWEEPS = 100, 1000, 50, 5
_MOST_BITS = 1100  # States times the bits of a common denominator, which sets the cost of an exact solve.
_MOST_EPISODE_BITS = 20_000  # Each update lengthens the exact estimates by the digits of alpha and gamma.
_TABLE_ROWS, _WORKED_STATES, _SAMPLE_STATES, _DRAWN_ROWS, _DRAWN_COLUMNS = 24, 6, 2, 10, 7


class Process(Input):
    gamma: Number
    rewards: list[list[Number | None]] | None = None
    rows: int | None = None
    columns: int | None = None
    terminals: list[tuple[int, int]] | None = None
    terminal_values: list[Number] | None = None
    walls: list[tuple[int, int]] | None = None
    step_reward: Number | None = None
    p_intended: Number | None = None
    sweeps: int = 3


def _short(value: Fraction | Node) -> Prose:
    return say("{value:sf}", value=value)


def _solved(p: Script, model: Model, count: int) -> Optimum:
    """Prints the first sweeps of value iteration beside the optimum."""
    check(model.actions, "the model", "has no state with a move")
    chances = (c for actions in model.actions.values() for a in actions.values() for c in a.leads.values())
    bits = lcm(*((model.gamma * chance).denominator for chance in chances)).bit_length()
    check(
        bits * len(model.actions) <= _MOST_BITS, "gamma", "with this many states, give it and p_intended fewer digits"
    )
    best, first = optimum(model), sweeps(model, count)
    p.explain(
        r"""Value iteration starts from 0, and computes each sweep wholly from the last, with $\gamma = @gamma$:""",
        gamma=dec(model.gamma),
    )
    p.line(r"$V_k(s) = \max_a\,(R(s, a) + \gamma \sum_{s'} P(s' \mid s, a)\, V_{k-1}(s'))$")
    worked = list(model.actions)[:_WORKED_STATES]
    if len(worked) < len(model.actions):
        # The states that the first sweep rates highest are those where something happens.
        worked = sorted(model.actions, key=lambda state: -first[0][state].result)[:_SAMPLE_STATES]
        p.explain("The working is shown for {n:words} of the states.", n=len(worked))
    p.work(*(latest[state] for latest in first[:2] for state in worked))
    p.explain(
        "Its limit $V^*$ is found exactly, by policy iteration. Long values are shown to three significant figures."
    )
    shown = list(model.actions)[:_TABLE_ROWS]
    rows = [
        [s, *(_short(v[s]) for v in first), say("{v:dec}", v=best.values[s]), ", ".join(best.best[s][:4])]
        for s in shown
    ]
    p.exhibit(table(["State", *(maths(f"V_{k + 1}") for k in range(count)), maths("V^*"), "Best moves"], rows))
    if len(shown) < len(model.actions):
        p.explain("The table stops at {n} states. The JSON output has them all.", n=len(shown))
    if tied := [state for state, ways in best.best.items() if len(ways) > 1]:
        p.remark("Best moves are tied in {n} state{n:s}, of which the first is {first}.", n=len(tied), first=tied[0])
    if model.gamma == 1:
        p.explain("Without discounting, $V^*$ is the best over the policies that are sure to reach a terminal state.")
    return best


def _cells(listed: list[tuple[int, int]] | None, names: Mapping[Cell, str], field: str) -> list[Cell]:
    for cell in listed or ():
        check(cell in names, field, f"{list(cell)} is not an open square of the grid; count from 0")
    if listed:
        check_distinct([names[cell] for cell in listed], field)
    return listed or []


def _grid(data: Process, p: Script) -> Results:
    height, width = data.rows or 0, data.columns or 0
    check(height > 0 and width > 0, "rows", "give rows and columns of at least 1, or else a table of rewards")
    at_most(height * width, MOST_STATES, "rows", "squares")
    names = {(row, column): f"({row}, {column})" for row, column in product(range(height), range(width))}
    for wall in _cells(data.walls, names, "walls"):
        del names[wall]
    terminals = _cells(data.terminals, names, "terminals")
    prizes = [Number(0)] * len(terminals) if data.terminal_values is None else data.terminal_values
    check(len(prizes) == len(terminals), "terminal_values", "needs one value for each terminal")
    intended, reward = Fraction(1 if data.p_intended is None else data.p_intended), Fraction(data.step_reward or 0)
    check(0 <= intended <= 1, "p_intended", "must lie between 0 and 1")
    ends = {names[cell]: Fraction(prize) for cell, prize in zip(terminals, prizes, strict=True)}
    model = slippery_grid(names, ends, reward, intended, Fraction(data.gamma))
    p.explain(
        """A state is a row and a column, counted from 0 at the top left. Every move earns {reward}. It goes as intended
        with probability {intended}, and otherwise to either side equally. A move into a wall or off the grid stays put.
        A terminal square keeps its given value, which is discounted like any other.""",
        reward=dec(reward),
        intended=dec(intended),
    )
    best, uniform = _solved(p, model, data.sweeps), evaluate(model, uniform_policy(model))
    if height <= _DRAWN_ROWS and width <= _DRAWN_COLUMNS:
        for values, arrows, caption in ((best.values, best.best, "Optimal"), (uniform, {}, "Uniform random")):
            squares = {c: Square("", _short(values[s]), arrows.get(s, ()), s in ends) for c, s in names.items()}
            p.exhibit(GridWorld(height, width, squares, f"{caption} policy"))

    def laid(values: Mapping[str, Any]) -> list[list[Any]]:
        return [[values.get(names.get((row, column), "")) for column in range(width)] for row in range(height)]

    return {"v": laid(best.values), "policy": laid(best.best), "v_uniform_random_policy": laid(uniform)}


def _rooms(data: Process, rewards: list[list[Number | None]], p: Script) -> Results:
    for field in ("rows", "columns", "terminals", "terminal_values", "walls", "step_reward", "p_intended"):
        check(getattr(data, field) is None, field, "belongs to a grid, and cannot go with a table of rewards")
    at_most(len(rewards), MOST_STATES, "rewards", "states")
    check_shape(rewards, "rewards", width=len(rewards))
    states = [str(index) for index in range(len(rewards))]
    moves = {
        state: {t: Action(Fraction(r), {t: Fraction(1)}) for t, r in zip(states, row, strict=True) if r is not None}
        for state, row in zip(states, rewards, strict=True)
    }
    ends = {state: Fraction(0) for state in states if not moves[state]}
    p.explain("States are numbered from 0. A move is named after the state that it reaches. One with none is terminal.")
    model = Model({state: row for state, row in moves.items() if row}, ends, Fraction(data.gamma))
    best = _solved(p, model, data.sweeps)
    q = [[best.q.get(state, {}).get(to) for to in states] for state in states]
    if len(states) <= _DRAWN_COLUMNS:
        p.explain(r"The optimal action values are $Q^*(s, s') = R(s, s') + \gamma V^*(s')$.")
        rows = [[s, *("–" if x is None else dec(x) for x in row)] for s, row in zip(states, q, strict=True)]
        p.exhibit(table(["From", *states], rows, over="To"))
    policy = [[int(to) for to in best.best.get(state, ())] for state in states]
    return {"v": [best.values[state] for state in states], "q": q, "policy": policy}


def _rewards_table(sheet: Sheet) -> dict[str, Any]:
    """A square of rewards, from the row's state to the column's, with a dash or a blank for no move."""
    sheet.split()
    if sheet.square():
        sheet.notes.append(
            "The states are numbered in the order of the " + ("columns." if sheet.is_headed else "rows.")
        )
    columns = [column.numbers("the rewards for entering each state", gaps=True) for column in sheet.columns]
    return {"rewards": [[cell or None for cell in row] for row in across(columns)]}


@method(
    "mdp",
    example="""
# A grid world. Squares are [row, column], counted from 0 at the top left.
rows = 3
columns = 4
walls = [[1, 1]]
terminals = [[0, 3], [1, 3]]
terminal_values = [10, -10]
step_reward = -1
p_intended = 0.8  # Otherwise the move goes to either side, equally.
gamma = 0.9
sweeps = 3  # Of value iteration, to show.
# Or give gamma and rewards alone, in JSON or CSV: rewards[s][t] is for the move from s to t, and null is no move.
""",
    from_table=_rewards_table,
)
def mdp(data: Process, p: Script) -> Results:
    check(0 <= data.gamma <= 1, "gamma", "must lie between 0 and 1")
    check(1 <= data.sweeps <= MOST_SWEEPS, "sweeps", f"must be from 1 to {MOST_SWEEPS}")
    return _grid(data, p) if data.rewards is None else _rooms(data, data.rewards, p)


class Episode(Input):
    states: list[Name]
    rewards: list[Number]
    alpha: Number
    gamma: Number
    algorithm: Literal["td0", "q-learning", "sarsa"] = "td0"
    actions: list[Name] | None = None
    terminal: bool = True
    v: dict[str, Number] | None = None
    q: dict[str, dict[str, Number]] | None = None
    initial: Number | None = None


def _episode_table(sheet: Sheet) -> dict[str, Any]:
    """A row for each move: its state, its action if any, and its reward. The last row may be a state alone."""
    sheet.split("state", "action", "reward")
    sheet.take("step", "t", "time")
    sheet.take_index()
    acted = sheet.take("action", "actions")
    if acted is None and len(sheet.columns) == 3 and key(sheet.columns[0].heading) in ("", "s"):
        acted = sheet.columns.pop(1)
    visited, paid = sheet.take_each(state=("state", "states", "s"), reward=("reward", "rewards", "r"))
    states, rewards = visited.labels("the state"), paid.numbers("the reward", gaps=True)
    actions = acted.labels("the action", gaps=True) if acted else []
    for column, cells in ((paid, rewards), (acted, actions)):
        if column and "" in cells[:-1]:
            column.refuse(cells.index(""), "leaves a move incomplete; fill it in, as only the last row may lack one")
    # A last row with a reward names no final state, so the episode ends after it.
    fields = {"states": states + ["(end)"] * bool(rewards[-1]), "rewards": list(filter(None, rewards))}
    return fields | ({"actions": list(filter(None, actions))} if acted else {})


def _moves(data: Episode) -> list[Move]:
    n, actions = len(data.rewards), data.actions or []
    check(n, "rewards", "is empty")
    at_most(n, MOST_MOVES, "rewards", "moves")
    check(len(data.states) == n + 1, "states", f"needs {n + 1} entries: one for each reward, then the last state")
    check(not data.terminal or data.states[-1] not in data.states[:-1], "terminal", "the last state was left earlier")
    if data.algorithm != "td0":
        needed = n + (data.algorithm == "sarsa" and not data.terminal)
        check(needed <= len(actions) <= n + 1, "actions", f"has {len(actions)} entries, and needs {needed}")
    ways = [*actions, *[""] * (n + 1)]
    afters = [*data.states[1:-1], None if data.terminal else data.states[-1]]
    return [Move(data.states[t], ways[t], dec(data.rewards[t]), afters[t], ways[t + 1]) for t in range(n)]


def _starting_q(data: Episode, states: list[Name], initial: Node) -> dict[str, dict[str, Node]]:
    listed = {state: {way: dec(value) for way, value in row.items()} for state, row in (data.q or {}).items()}
    ways = list(dict.fromkeys([*(data.actions or ()), *(way for row in listed.values() for way in row)]))
    at_most(len(ways), MOST_ACTIONS, "actions", "different actions")
    q = listed | {state: listed.get(state) or dict.fromkeys(ways, initial) for state in states}
    for state, way in zip(data.states, data.actions or (), strict=False):
        check(state not in states or way in q[state], "q", f"lists state {state!r} without its action {way!r}")
    return q


@method(
    "td-learning",
    example="""
algorithm = "q-learning"  # Or "sarsa", or "td0", which takes v = {A = 1, B = 2} and needs no actions.
states = ["A", "B", "A", "C", "end"]
actions = ["right", "left", "left", "right"]
rewards = [-1, -1, -2, 10]
terminal = true  # The last state is worth 0.
alpha = 0.5
gamma = 0.9
initial = 0  # The starting estimate for states that are not listed below.

[q]  # A listed state has just the actions listed.
A = {left = 2, right = 4}
B = {left = 1, right = 6}
""",
    from_table=_episode_table,
)
def td_learning(data: Episode, p: Script) -> Results:
    check(0 <= data.gamma <= 1, "gamma", "must lie between 0 and 1")
    check(0 < data.alpha <= 1, "alpha", "must be above 0, and at most 1")
    unused = "q" if data.algorithm == "td0" else "v"
    check(getattr(data, unused) is None, unused, f"is not used by the algorithm {data.algorithm}")
    moves, alpha, gamma, initial = _moves(data), dec(data.alpha), dec(data.gamma), dec(data.initial or 0)
    bits = (data.alpha.denominator * data.gamma.denominator).bit_length() * len(moves)
    check(bits <= _MOST_EPISODE_BITS, "alpha", "with this many moves, give it and gamma fewer digits")
    states = list(dict.fromkeys(data.states[: -1 if data.terminal else None]))
    final: dict[str, Any]
    if data.algorithm == "td0":
        final = {**dict.fromkeys(states, initial), **{state: dec(value) for state, value in (data.v or {}).items()}}
        updates = td_zero(moves, final, alpha, gamma)
        final |= {move.state: update.new for move, update in zip(moves, updates, strict=True)}
        head, rows = ["State"], [[state, value] for state, value in final.items()]
    else:
        final = _starting_q(data, states, initial)
        updates = control(moves, final, alpha, gamma, on_policy=data.algorithm == "sarsa")
        for move, update in zip(moves, updates, strict=True):
            final[move.state][move.action] = update.new
        head, rows = ["State", "Action"], [[s, way, value] for s, row in final.items() for way, value in row.items()]
    if strangers := [state for state in data.v or data.q or () if state not in states]:
        p.remark("The starting estimates given for {names} play no part in this episode.", names=strangers[:5])
    workings.update_rule(p, data.algorithm)
    p.explain(r"Here $\alpha = @a$ and $\gamma = @g$. Each update uses the latest estimates.", a=alpha, g=gamma)
    p.work(*(update.new for update in updates[:_TABLE_ROWS]), box=True)
    p.exhibit(table([*head, "Final estimate"], rows[:_TABLE_ROWS]))
    if max(len(updates), len(rows)) > _TABLE_ROWS:
        p.explain("At most {n} updates and estimates are shown. The JSON output has them all.", n=_TABLE_ROWS)
    return {"v" if data.algorithm == "td0" else "q": final, "updates": [update.new for update in updates]}

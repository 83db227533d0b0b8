"""Running the methods by hand."""

from collections.abc import Sequence

from mlrd_author.authoring import CALCULATE, Script, maths, part, require, table
from mlrd_solvers.reinforcement.grids import COMPASS
from mlrd_solvers.reinforcement.learning import Update, control, target, td_errors, td_zero, towards, traces
from mlrd_solvers.reinforcement.planning import backup, sweeps
from mlrd_solvers.working import Operand, dec, dot, maximum, mean, num, path, quiet, step, tex, total

from . import workings
from .case import Case
from .figures import chart


@part(
    "reinforcement.value-iteration",
    CALCULATE,
    marks=(4, 6),
    needs=["map"],
    excludes=["start-value", "risky_shortcut"],
    weight=1.8,
)
def value_sweeps(case: Case, p: Script) -> None:
    model, rounds = case.world.model, p.marks // 2
    found = sweeps(model, rounds)
    p.ask(
        """Starting from $V_0 = 0$, carry out {rounds:words} sweeps of value iteration. Compute each $V_k$ wholly from
        $V_{k-1}$, and give it for each of the squares A to {last}.""",
        rounds=rounds,
        last=max(model.actions),
    )
    p.explain(r"""$V_k(s) = \max_a\,(r + \gamma V_{k-1}(s'))$, with the moves taken clockwise from north. In the first
        sweep this is just the best reward next door.""")
    before: dict[str, Operand] = {**dict.fromkeys(model.actions, 0), **model.ends}
    for k, latest in enumerate(found, 1):
        asks = [f"the value of {state} after sweep {k}" for state in latest]
        p.answer(*latest.values(), marks=2, asks=asks, brief=k == 1)
        in_place = dict(before)
        for state, value in latest.items():
            actions = model.actions[state].values()
            in_place[state] = step("", maximum(backup(action, case.gamma, in_place) for action in actions))
            p.slip(value, in_place[state], "used new values within the same sweep", convention=True)
            p.slip(value, maximum(backup(action, 1, before) for action in actions), "left out the discount")
            p.slip(value, mean([backup(a, case.gamma, before) for a in actions]), "averaged over the moves")
        before = {**latest, **model.ends}
    p.exhibit(*(chart(case.world, found[k - 1], caption=maths(f"V_{k}")) for k in (rounds - 1, rounds)))


@part("reinforcement.value-iteration", CALCULATE, marks=(4, 5), needs=["map"], gives=["start-value"], weight=1.3)
def optimal_route(case: Case, p: Script) -> None:
    world, values = case.world, case.best_values
    route = path(r"\text{route}", world.route(world.start), sorted(world.names.values()))
    p.ask(
        """Working outwards from T, or otherwise, find the optimal value $V^*$ of each of the squares A to {last}.
        List the squares on the optimal route from {world.start}, including both ends.""",
        last=max(values),
    )
    p.explain(r"""$V^*(s) = \max_a\,(r + \gamma V^*(s'))$. The table gives $r + \gamma V^*(s')$ for every move, which
        confirms that no other move beats the one used below.""")
    q = world.optimum.q
    rows = [[state, *(dec(q[state][way]) if way in q[state] else "–" for way in COMPASS)] for state in q]
    p.exhibit(table(["Square", *COMPASS], rows))
    p.grid(
        ["Square", "Optimal value"],
        [[state, values[state]] for state in sorted(values)],
        marks=p.marks - 1,
        asks="the optimal value {symbol}",
        working=True,
    )
    p.answer(route, marks=1, asks="the optimal route")
    p.exhibit(chart(world, values, world.optimum.best, "Optimal values and policy"))
    for state, value in values.items():
        p.slip(value, total(world.rewards[to] for to in world.route(state)[1:]), "left out the discount")
        p.slip(value, world.rewards[state] + value.expression, "also counted the reward of the starting square")
    p.effort(int(case.pairs))


def _updates(case: Case, p: Script, updates: Sequence[Update], marks: int, method: str) -> None:
    asks = [f"the estimate that {method} updates at move {t}" for t in range(1, len(updates) + 1)]
    p.answer(*(update.new for update in updates), marks=marks, asks=asks)
    for update in updates:
        old, aim = update.old, target(update.reward, case.gamma, update.ahead)
        require(aim.result != old.result, "updates that change their estimates")
        p.slip(
            update.new, towards(old, target(update.reward, num(1), update.ahead), case.alpha), "left out the discount"
        )
        p.slip(update.new, old + case.alpha * aim, "not subtracted the old estimate from the target")


@part("reinforcement.td", CALCULATE, marks=4, needs=["estimates"], weight=1.5)
def td_updates(case: Case, p: Script) -> None:
    updates = td_zero(case.moves, case.v, case.alpha, case.gamma)
    p.ask(
        r"""Apply TD(0) to the episode, with learning rate $\alpha = @alpha$. Give the updated estimate after each
        move, always using the latest values."""
        + " State the rule that you use." * (not case.level)
    )
    workings.update_rule(p, "td0")
    _updates(case, p, updates, len(updates), "TD(0)")
    for update, move, error in zip(updates, case.moves, td_errors(case.moves, case.v, case.gamma), strict=True):
        stale = case.v[move.state] + case.alpha * error
        p.slip(update.new, stale, "used an estimate from before the episode, where it had already been updated")
    if not case.level:
        p.point("States the rule above.")
        p.point(r"Or gives it as a weighted mean, $(1 - \alpha) V(s) + \alpha\,(r + \gamma V(s'))$.")
        p.point(r"Or defines the error $\delta = r + \gamma V(s') - V(s)$, and adds $\alpha\delta$ to $V(s)$.")


@part("reinforcement.q-learning", CALCULATE, marks=(6, 7), needs=["q-table", "episode"], weight=1.3)
def q_against_sarsa(case: Case, p: Script) -> None:
    off, on = (control(case.moves, case.q, case.alpha, case.gamma, on_policy=flag) for flag in (False, True))
    second = case.moves[1]
    row = case.q[second.state]
    p.let(second=second, greedy=max(row, key=row.__getitem__), best=max(row.values()), taken=row[second.action])
    p.subpart(
        r"""Apply Q-learning to the episode, with learning rate $\alpha = @alpha$. Give the entry updated after each
        move, always using the latest estimates.""",
        marks=len(off),
    )
    workings.update_rule(p, "q-learning")
    _updates(case, p, off, len(off), "Q-learning")
    for update, other in zip(off, on, strict=True):
        p.slip(update.new, other.new.expression, "used the next action taken, as SARSA does")

    p.subpart(
        "From the same initial table, what would SARSA's first update be? Explain why the two methods differ.",
        marks=p.marks - len(off),
    )
    workings.update_rule(p, "sarsa")
    _updates(case, p, on[:1], 1, "SARSA")
    p.slip(on[0].new, off[0].new.expression, "used the best next action, as Q-learning does")
    p.point("""The move {second.action} from {second.state} was not greedy. SARSA uses its value, {taken}, and
        Q-learning uses that of {greedy}, {best}.""")
    p.point("SARSA is on-policy: it learns the value of the policy being followed, exploration included.")
    p.point("The two updates agree whenever the next action is a greedy one.")
    p.point("Q-learning is off-policy: it learns the value of acting greedily, whatever {agent} does next.")


@part(
    "reinforcement.traces", CALCULATE, marks=6, needs=["estimates"], excludes=["td_updates", "forward_view"], weight=1.6
)
def backward_view(case: Case, p: Script) -> None:
    moves, decay = case.moves, quiet(case.gamma * case.lam)
    errors = td_errors(moves, case.v, case.gamma)
    p.ask(r"""Apply TD($\lambda$), with $\lambda = @lam$ and learning rate $\alpha = @alpha$, changing the initial
        estimates only when the episode ends. Traces start at 0; each move multiplies them by $\gamma\lambda$, then adds
        1 to that of the square left.""")
    p.subpart(r"Find the temporal-difference error $\delta_t$ of each move.", marks=2)
    p.explain(r"$\delta_t = r_t + \gamma V(s') - V(s)$, for a move from $s$ to $s'$.")
    p.answer(*errors, marks=2, asks=[f"the error of move {t}" for t in range(1, len(moves) + 1)])
    for error, undiscounted in zip(errors, td_errors(moves, case.v, num(1)), strict=True):
        p.slip(error, undiscounted.expression, "left out the discount")
    p.subpart("Find the new estimates of {squares}.", marks=4, squares=list(case.v))
    held = {state: [quiet(trace) for trace in traces(moves, state, decay)] for state in case.v}
    p.explain(r"With $\gamma\lambda = @decay$, the traces $e_t$ are as follows.", decay=decay)
    p.exhibit(table(["Move", *range(1, len(moves) + 1)], [[state, *row] for state, row in held.items()]))
    p.explain(r"Each estimate gains $\alpha \sum_t e_t \delta_t$.")
    for state, row in held.items():
        terms = [trace * error for trace, error in zip(row, errors, strict=True) if trace.result]
        new = step(f"V({tex(state)})", case.v[state] + case.alpha * total(terms))
        # The square that is left first has the longest sum.
        p.answer(new, marks=1 + (state == case.stops[0]), asks=f"the new estimate of {state}")
        for wrong, why, convention in (
            (traces(moves, state, case.lam), r"decayed the traces by $\lambda$ alone", False),
            (traces(moves, state, num(0)), "credited each error only to the square just left", False),
            (traces(moves, state, decay, replacing=True), "reset a trace to 1 on a second visit", True),
        ):
            p.slip(new, case.v[state] + case.alpha * dot(wrong, errors), why, convention=convention)

"""Value iteration and policy iteration on a known model."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.matrices import solve_linear
from mlrd_solvers.working import Node, Operand, Step, dec, maximum, step, tex, total

Values = dict[str, Fraction]
_ROUGH_SWEEPS = 200


@dataclass(frozen=True)
class Action:
    """The expected reward, and the probability of each next state."""

    reward: Fraction
    leads: Mapping[str, Fraction]


@dataclass(frozen=True)
class Model:
    """`actions` holds each state that has any. `ends` holds the terminal states, with their fixed values."""

    actions: Mapping[str, Mapping[str, Action]]
    ends: Mapping[str, Fraction]
    gamma: Fraction

    def worth(self, action: Action, values: Mapping[str, Fraction]) -> Fraction:
        return action.reward + self.gamma * sum(chance * values[state] for state, chance in action.leads.items())


@dataclass(frozen=True)
class Optimum:
    """`best` lists every action that attains a state's value."""

    values: Values
    q: dict[str, Values]
    best: dict[str, tuple[str, ...]]


def backup(action: Action, gamma: Operand, values: Mapping[str, Operand]) -> Node:
    """r + γ Σ P(s′) V(s′), as working."""
    terms = (values[state] if chance == 1 else dec(chance) * values[state] for state, chance in action.leads.items())
    return dec(action.reward) + dec(gamma) * total(terms)


def sweeps(model: Model, count: int) -> list[dict[str, Step]]:
    """Synchronous value iteration, from zero in every state that is not terminal."""
    values: dict[str, Operand] = {**dict.fromkeys(model.actions, 0), **model.ends}
    found = []
    for k in range(1, count + 1):
        latest = {
            state: step(
                f"V_{{{k}}}({tex(state)})", maximum(backup(action, model.gamma, values) for action in actions.values())
            )
            for state, actions in model.actions.items()
        }
        values = {**latest, **model.ends}
        found.append(latest)
    return found


def evaluate(model: Model, policy: Mapping[str, Action]) -> Values:
    """The exact values of a policy, from its linear Bellman equations."""
    states = list(policy)
    rows = [[(s == t) - model.gamma * policy[s].leads.get(t, 0) for t in states] for s in states]
    known = {**dict.fromkeys(states, Fraction(0)), **model.ends}
    solved = solve_linear(rows, [model.worth(policy[state], known) for state in states])
    return {**dict(zip(states, solved, strict=True)), **model.ends}


def uniform_policy(model: Model) -> dict[str, Action]:
    """In each state, the even mixture of its actions."""
    policy = {}
    for state, actions in model.actions.items():
        leads: Values = {}
        for action in actions.values():
            for target, chance in action.leads.items():
                leads[target] = leads.get(target, 0) + chance / len(actions)
        policy[state] = Action(sum((action.reward for action in actions.values()), Fraction(0)) / len(actions), leads)
    return policy


def _ranked(model: Model) -> dict[str, list[Action]]:
    """Each state's actions, best first by rough values. A good first policy saves costly exact solves."""
    gamma = float(model.gamma)
    rough = {
        state: [(float(a.reward), [(t, gamma * float(p)) for t, p in a.leads.items()]) for a in actions.values()]
        for state, actions in model.actions.items()
    }
    values = dict.fromkeys(rough, 0.0) | {state: float(value) for state, value in model.ends.items()}
    worths: dict[str, list[float]] = {}
    for _ in range(min(_ROUGH_SWEEPS, 3 * len(rough))):
        for state, options in rough.items():
            worths[state] = [reward + sum(p * values[t] for t, p in leads) for reward, leads in options]
            values[state] = max(worths[state])
    return {
        state: [a for _, a in sorted(zip(worths[state], actions.values(), strict=True), key=lambda pair: -pair[0])]
        for state, actions in model.actions.items()
    }


def _first_policy(model: Model) -> dict[str, Action]:
    """Without discounting, the first policy must be sure to end."""
    ranked = _ranked(model)
    if model.gamma < 1:
        return {state: actions[0] for state, actions in ranked.items()}
    policy: dict[str, Action] = {}
    while waiting := [state for state in ranked if state not in policy]:
        exits = [
            (rank, state)
            for state in waiting
            for rank, action in enumerate(ranked[state])
            if any(target in policy or target in model.ends for target in action.leads)
        ]
        if not exits:
            raise Unsolvable(f"state {waiting[0]} cannot reach a terminal state, so gamma must be below 1")
        rank, state = min(exits)
        policy[state] = ranked[state][rank]
    return policy


def optimum(model: Model) -> Optimum:
    """Policy iteration. When γ = 1, this is the best of the policies that are sure to end."""
    policy = _first_policy(model)
    while True:
        try:
            values = evaluate(model, policy)
        except Unsolvable:
            raise Unsolvable("a cycle earns reward for ever, so gamma must be below 1") from None
        q = {s: {name: model.worth(a, values) for name, a in actions.items()} for s, actions in model.actions.items()}
        better = {s: max(row, key=row.__getitem__) for s, row in q.items() if max(row.values()) > values[s]}
        if not better:
            return Optimum(values, q, {s: tuple(a for a in row if row[a] == values[s]) for s, row in q.items()})
        policy |= {state: model.actions[state][name] for state, name in better.items()}

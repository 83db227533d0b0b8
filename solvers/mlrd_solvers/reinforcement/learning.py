"""Learning from an episode: returns, TD(0), Q-learning, SARSA, traces and ε-greedy choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlrd_solvers.working import Node, Operand, Step, maximum, num, step, tex, total

Table = Mapping[str, Mapping[str, Operand]]


@dataclass(frozen=True)
class Move:
    """`after` is None when the move ends the episode. `then` is the action taken next."""

    state: str
    action: str
    reward: Node
    after: str | None
    then: str | None = None


@dataclass(frozen=True)
class Update:
    """One estimate, moved towards `reward` + γ × `ahead`. Nothing lies ahead of a terminal state."""

    old: Node
    reward: Node
    ahead: Node | None
    new: Step


def towards(old: Operand, target: Node, alpha: Node) -> Node:
    return old + alpha * (target - old)


def target(reward: Node, gamma: Node, ahead: "Operand | None") -> Node:
    return reward if ahead is None else reward + gamma * ahead


def _update(symbol: str, old: Operand, move: Move, ahead: "Operand | None", alpha: Node, gamma: Node) -> Update:
    new = step(symbol, towards(old, target(move.reward, gamma, ahead), alpha))
    return Update(num(old), move.reward, None if ahead is None else num(ahead), new)


def q_symbol(state: str, action: str) -> str:
    return f"Q({tex(state)}, {tex(action)})"


def discounted(terms: Sequence[Operand], gamma: Node) -> Node:
    """The first term, plus γ times the second, and so on."""
    return total(term if k == 0 else (gamma if k == 1 else gamma**k) * term for k, term in enumerate(terms))


def td_zero(moves: Sequence[Move], values: Mapping[str, Operand], alpha: Node, gamma: Node) -> list[Update]:
    """One update a move, each using the latest estimates."""
    latest, updates = dict(values), []
    for move in moves:
        ahead = None if move.after is None else latest[move.after]
        updates.append(_update(f"V({tex(move.state)})", latest[move.state], move, ahead, alpha, gamma))
        latest[move.state] = updates[-1].new
    return updates


def control(moves: Sequence[Move], q: Table, alpha: Node, gamma: Node, *, on_policy: bool) -> list[Update]:
    """SARSA if `on_policy`, else Q-learning. Each update uses the latest estimates."""
    latest, updates = {state: dict(row) for state, row in q.items()}, []
    for move in moves:
        ahead: Operand | None = None
        if move.after is not None:
            ahead = latest[move.after][move.then or ""] if on_policy else maximum(latest[move.after].values())
        row = latest[move.state]
        updates.append(_update(q_symbol(move.state, move.action), row[move.action], move, ahead, alpha, gamma))
        row[move.action] = updates[-1].new
    return updates


def td_errors(moves: Sequence[Move], values: Mapping[str, Operand], gamma: Node) -> list[Step]:
    """Each move's error, with the estimates held fixed."""
    aheads = [None if move.after is None else values[move.after] for move in moves]
    return [
        step(rf"\delta_{t}", target(move.reward, gamma, ahead) - values[move.state])
        for t, (move, ahead) in enumerate(zip(moves, aheads, strict=True), 1)
    ]


def traces(moves: Sequence[Move], state: str, decay: Node, *, replacing: bool = False) -> list[Node]:
    """A state's eligibility at each move. `decay` is γλ. A visit adds 1, or with `replacing` resets it to 1."""
    found = [num(0)]
    for move in moves:
        faded = decay * found[-1]
        found.append(faded if move.state != state else num(1) if replacing else faded + 1)
    return found[1:]


def n_step_returns(moves: Sequence[Move], values: Mapping[str, Operand], gamma: Node) -> list[Step]:
    """From the first state: n rewards, then the estimate of the state reached, for each n."""
    found = []
    for n, move in enumerate(moves, 1):
        terms = [*(earlier.reward for earlier in moves[:n]), *([] if move.after is None else [values[move.after]])]
        found.append(step(f"G^{{({n})}}", discounted(terms, gamma)))
    return found


def lambda_return(returns: Sequence[Node], lam: Node) -> Node:
    """The n-step returns, weighted geometrically. The last, the full return, takes all the weight left."""
    return (1 - lam) * discounted(returns[:-1], lam) + lam ** (len(returns) - 1) * returns[-1]


def epsilon_greedy(row: Mapping[str, Operand], epsilon: Node) -> dict[str, Node]:
    """Each action's probability. Exploring picks among all the actions; of tied ones, the first is greedy."""
    greedy, share = max(row, key=lambda action: num(row[action])), epsilon / len(row)
    return {action: 1 - epsilon + share if action == greedy else share for action in row}

"""Changing the task or the learner."""

from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.reinforcement.learning import (
    discounted,
    epsilon_greedy,
    lambda_return,
    n_step_returns,
    q_symbol,
    target,
    towards,
)
from mlrd_solvers.working import (
    argmax,
    choice,
    dec,
    decide,
    frac,
    ln,
    mean,
    num,
    probability,
    quiet,
    sqrt,
    step,
    tex,
    total,
)

from .case import GOAL, HAZARD, Case
from .figures import wear_diagram


@part("reinforcement.value-iteration", EXTEND, marks=(4, 5, 6), needs=["map", "start-value"], weight=0.7)
def risky_shortcut(case: Case, p: Script) -> None:
    world = case.world
    win, lose, safe = world.rewards[GOAL], world.rewards[HAZARD], case.best_values[world.start]
    even = probability("p", frac(safe - lose, num(win) - lose))
    p.let(win=win, lose=lose, safe=safe)
    p.ask(
        """From {world.start}, {agent} could instead {shortcut}. This single move enters T with probability $p$, and X
        otherwise. Using {value}, find the least $p$ for which it is optimal. How could that be decided if $p$ were
        unknown? Is expected return the right test?""",
        value=p.source("start-value", f"value of {world.start}"),
    )
    p.explain(
        """Either outcome ends the episode, so nothing is discounted. The new move breaks even when
        $@win p - @loss (1 - p) = @safe$.""",
        loss=-lose,
    )
    p.answer(even, marks=2, asks="the break-even probability")
    p.slip(even, frac(-lose, win - lose), "compared the new move with 0, not with the best existing route")
    p.slip(even, (safe / case.gamma - lose) / (win - lose), "discounted the immediate reward")
    p.point("Model-based: estimate $p$ as the share of attempts that succeed, then run value iteration again.")
    p.point("Model-free: add the move to a table of $Q$, and let Q-learning average its outcomes.")
    p.point("The outcomes differ by {gap}, so many trials, or a decaying learning rate, are needed.", gap=win - lose)
    p.point("Real trials are costly, since {mishap}: use a simulator or a dummy.")
    p.point(
        "Expected return is blind to risk. If {lose} understates the loss, lower it, or cap the chance of entering X."
    )


@part("reinforcement.mdp", EXTEND, marks=(5, 6), weight=1.5)
def wear_and_repair(case: Case, p: Script) -> None:
    gamma, (good, worn) = case.gamma, case.scenario.conditions
    # Probabilities and gaps in reward for which the two states' values differ by a whole number.
    leads = {(n, gap): gap / (1 - case.world.gamma * Fraction(n, 10)) for n in range(2, 10) for gap in range(4, 25)}
    tenths, gap = p.data.pick([key for key, lead in leads.items() if lead.denominator == 1 and lead >= 16])
    lasts, low = dec(Fraction(tenths, 10)), p.data.integer(1, 5)
    high = low + gap
    price = round(case.world.gamma * leads[tenths, gap]) - low + p.data.pick((-1, 1)) * p.data.integer(2, 5)
    require(price > 0, "a repair that costs something")
    tired = step(f"V({tex(worn)})", low / (1 - gamma))
    fresh = step(f"V({tex(good)})", (high + gamma * quiet(1 - lasts) * tired) / (1 - gamma * lasts))
    mend = step(q_symbol(worn, case.scenario.remedy), -price + gamma * fresh)
    p.let(good=good, worn=worn, high=high, low=low, lasts=lasts, fails=1 - lasts, price=price)
    p.ask(r"""{wearing} is either {good} or {worn}. Its upkeep is the process below, discounted by $\gamma$. Each
        arrow shows an action, its outcome's probability and its reward.""")
    p.show(wear_diagram(case.scenario, lasts, high, low, price))
    p.ask(
        """For the policy of always working, find the value of each state, and $Q(@worn, @remedy)$. Does policy
        improvement change the policy?"""
        + " What cost, in place of {price}, would make the two actions equally good?" * (p.marks == 6)
    )
    p.explain("The policy's Bellman equations are")
    p.line(r"$V(@worn) = @low + @gamma\, V(@worn)$")
    p.line(r"$V(@good) = @high + @gamma\,(@lasts\, V(@good) + @fails\, V(@worn))$")
    p.answer(tired, marks=1, asks=f"the value of {worn}")
    p.answer(fresh, marks=2, asks=f"the value of {good}")
    p.slip(fresh, high / (1 - gamma * lasts), "left out what is earned after the change of state")
    p.slip(fresh, high / (1 - gamma), "ignored the chance of a change of state")
    p.answer(mend, marks=1, asks="the action value {symbol}")
    p.slip(mend, -price + fresh, "left out the discount")
    p.answer(choice(r"\text{the policy changes}", decide(mend, ">", tired)), marks=1, asks="whether the policy changes")
    if p.marks == 6:
        even = step(r"\text{cost}", gamma * fresh - tired, rf"\gamma {fresh.symbol} - {tired.symbol}")
        p.answer(even, marks=1, asks="the break-even cost, as a positive number")


@part("reinforcement.traces", EXTEND, marks=(5, 6), needs=["estimates"], weight=4)
def forward_view(case: Case, p: Script) -> None:
    returns, lam = n_step_returns(case.moves, case.v, case.gamma), case.lam
    blend = step(r"G^\lambda", lambda_return(returns, lam))
    p.let(n=len(returns), m=len(returns) - 1)
    p.ask(r"""The $n$-step return $G^{(n)}$ uses the episode's first $n$ rewards, then the initial estimate of the
        square reached. Find $G^{(1)}$ to $G^{(@n)}$ and, for $\lambda = @lam$, the $\lambda$-return""")
    p.display(r"$G^\lambda = (1 - \lambda) \sum_{n=1}^{@m} \lambda^{n-1} G^{(n)} + \lambda^{@m} G^{(@n)}.$")
    p.ask(r"Explain what $\lambda$ controls, and how eligibility traces achieve the same effect.")
    p.answer(*returns, marks=2, asks=[f"the {n}-step return" for n in range(1, len(returns) + 1)])
    for n, found in enumerate(returns[:-1], 1):
        rewards = discounted([move.reward for move in case.moves[:n]], case.gamma)
        p.slip(found, rewards, "left out the estimate of the square reached")
        p.slip(
            found,
            rewards + case.gamma ** (n - 1) * case.v[case.stops[n]],
            "discounted the estimate by one move too few",
        )
    p.answer(blend, marks=1, asks="the λ-return")
    p.slip(blend, (1 - lam) * discounted(returns, lam), r"multiplied the last term by $1 - \lambda$ too")
    p.point(r"$\lambda = 0$ gives the target of TD(0), and $\lambda = 1$ the Monte Carlo return.")
    p.point(r"A larger $\lambda$ relies less on the estimates and more on one run: less bias, more variance.")
    p.point(
        r"Each square keeps a trace, raised on a visit and decayed by $\gamma\lambda$; errors update it in proportion."
    )
    p.point("Traces need no view of the future, so {agent} can learn as it moves. Applied at the end, the two agree.")


@part("reinforcement.q-learning", EXTEND, marks=(4, 5, 6), needs=["q-table", "episode", "epsilon"])
def expected_sarsa(case: Case, p: Script) -> None:
    first, row = case.moves[0], case.q[case.stops[1]]
    chances = epsilon_greedy(row, case.epsilon)
    ahead = step(
        r"\bar{Q}", total(quiet(chances[way]) * value for way, value in row.items()), r"\sum_a P(a)\, Q(s', a)"
    )
    old = case.q[first.state][first.action]
    new = step(q_symbol(first.state, first.action), towards(old, target(first.reward, case.gamma, ahead), case.alpha))
    p.ask(r"""{Owner} finds SARSA's updates noisy, and replaces the value of the next action by $\bar{Q}$, its
        expectation under the $\varepsilon$-greedy policy. From the initial table, find $\bar{Q}$ and the updated entry
        for the episode's first move, with learning rate {alpha}. Compare this method with SARSA and Q-learning.""")
    p.explain(
        r"In {stops.1}, each move gets $\varepsilon/@n$, and the greedy one a further $1 - \varepsilon$.", n=len(row)
    )
    p.answer(ahead, marks=1 + (p.marks > 4), asks="the expected value of the next action")
    p.slip(ahead, mean(list(row.values())), "weighted the moves equally")
    p.answer(new, marks=1, asks="the updated entry")
    p.slip(new, towards(old, first.reward + ahead, case.alpha), "left out the discount")
    p.point(
        "Its target has the same mean as SARSA's, but does not swing with the next action (from {low} to {high} here).",
        low=min(row.values()),
        high=max(row.values()),
    )
    p.point("The lower variance allows a larger learning rate, for the price of a sum over the moves.")
    p.point("Unlike Q-learning, it still allows for exploration, and so stays wary of the squares next to X.")
    p.point(r"With $\varepsilon = 0$ in the expectation, $\bar{Q}$ is the maximum, and the method is Q-learning.")


@part("reinforcement.exploration", EXTEND, marks=(5, 6))
def confidence_bounds(case: Case, p: Script) -> None:
    state = case.stops[1]
    row = case.q[state]
    greedy, rival = sorted(row, key=row.__getitem__, reverse=True)[:2]
    tries = {way: p.data.integer(*((12, 30) if way == greedy else (2, 6))) for way in row}
    visits = sum(tries.values())
    # Near the weight at which the runner-up overtakes, so that either may win.
    weight = max(2, round((row[greedy] - row[rival]) * p.data.pick((0.6, 0.9, 2.2, 3))))
    scores = {way: step(f"U({tex(way)})", row[way] + weight * sqrt(ln(visits) / tries[way])) for way in row}
    asked = [way for way in row if way in (greedy, rival)]
    picked = choice(r"\text{move}", argmax({way: scores[way] for way in asked}))
    p.let(state=state, weight=weight, visits=visits)
    p.ask(
        r"""{Owner} proposes to explore by preferring the move with the greater $U = Q + @weight \sqrt{(\ln N) / n}$,
        where the move has been tried $n$ times in $N$ visits to its square. After {visits} visits to {state}, {counts}.
        {rest} Find $U$ for both. Which of the two is preferred? Compare this rule with $\varepsilon$-greedy
        exploration.""",
        rest="Other moves account for the rest." * (len(row) > 2),
        counts=[p.say("{way} has $Q = @q$ from {n} tries", way=way, q=row[way], n=tries[way]) for way in asked],
    )
    p.answer(*(scores[way] for way in asked), marks=2, asks=[f"the score of {way}" for way in asked])
    for way in asked:
        p.slip(scores[way], row[way] + weight * ln(visits) / tries[way], "left out the square root")
    p.answer(picked, marks=1, asks="the move preferred")
    p.point(r"The bonus is largest for moves that are seldom tried, whereas $\varepsilon$-greedy explores blindly.")
    p.point(r"It fades as counts grow, with no schedule to set, yet $\ln N$ ensures that no move is dropped for good.")
    p.point("A move known to be very bad is seldom repeated, which matters since {mishap}.")
    p.point(
        "But every move must be tried at least once, and the weight of {weight} must suit the scale of the rewards."
    )
    p.point("The bound assumes a fixed distribution of returns, but these shift as the rest of the policy is learnt.")

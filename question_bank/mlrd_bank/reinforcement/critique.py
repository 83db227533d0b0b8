"""What goes wrong with the model, the rewards and the learning."""

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.reinforcement.learning import epsilon_greedy, target, towards
from mlrd_solvers.working import choice, count, decide, probability, product, quiet, step, tex, total

from .case import ENDS, GOAL, HAZARD, Case


@part("reinforcement.mdp", CRITIQUE, marks=(4, 5), needs=["map"])
def hidden_state(case: Case, p: Script) -> None:
    levels = p.data.integer(3, 9)
    entries = count(r"\text{entries}", case.pairs * levels)
    p.ask(
        """{quirk} Which assumption of the model does this break, and with what effect? If the state also records
        {hidden}, on {levels:words} levels, how many state–action values are there to learn? Give a drawback of
        recording it.""",
        levels=levels,
    )
    p.explain(
        "Count the moves from {squares}; T and X have none. Each needs an entry for every level.",
        squares=list(case.world.exits),
    )
    p.work(case.pairs)
    p.answer(entries, marks=1, asks="the number of entries in the table")
    p.slip(entries, len(case.world.exits) * levels, "counted states, where state–action pairs are needed")
    p.point("The Markov property fails: the next state and reward should depend only on the current state and action.")
    p.point("Here {aliasing}.")
    p.point("One entry then averages over unlike situations, so the policy learnt need not be the best in any of them.")
    p.point(
        "The table is {levels:words} times as large, and each entry needs its own visits: learning slows.",
        levels=levels,
    )
    p.point("It also needs a sensor, and coarse levels restore the Markov property only approximately.")


@part("reinforcement.mdp", CRITIQUE, marks=(5, 6), needs=["map"])
def gamed_reward(case: Case, p: Script) -> None:
    world, gamma = case.world, case.gamma
    beside_goal = [state for state, ways in world.exits.items() if GOAL in ways.values()]
    here, there = p.data.pick([(s, to) for s in beside_goal for to in world.exits[s].values() if to not in ENDS])
    prize, back = world.rewards[GOAL], world.rewards[here]
    even = round(prize * (1 - world.gamma**2) - world.gamma * back)
    bonus = even + p.data.pick((-1, 1)) * p.data.integer(2, 4)
    require(0 < bonus < prize, "a bonus smaller than the goal's reward")
    loop = step(r"G_{\text{loop}}", (bonus + gamma * back) / (1 - gamma**2))
    verdict = choice(r"\text{shuttling is better}", decide(loop, ">", prize))
    p.let(here=here, there=there, bonus=bonus, prize=prize, even=prize * (1 - gamma**2) - gamma * back)
    p.ask("""In this part only, entering {there} earns $+@bonus$, to encourage {agent} to {treat}. Find the return
        from {here} of shuttling to {there} and back for ever. Does that beat moving straight to T? Comment on this way
        of designing rewards.""")
    p.explain(r"The same two rewards recur every two moves, which makes a geometric series with ratio $\gamma^2$.")
    p.answer(loop, marks=2, asks="the return of shuttling for ever")
    p.slip(loop, (bonus + gamma * back) / (1 - gamma), r"used the ratio $\gamma$ for a cycle of two moves")
    p.slip(loop, bonus / (1 - gamma**2), "left out the cost of coming back")
    p.answer(verdict, marks=1, asks="whether shuttling is better")
    if loop > prize:
        p.point("{Agent} maximises the reward as written, not what {owner} meant: {farce}.")
    else:
        p.point("Shuttling loses here, but any reward above {even} makes it win for {agent}: {farce}.")
    p.point("The danger is that the bonus can be collected repeatedly, whereas T pays {prize} once and ends the run.")
    p.point("Pay it on the first visit only. The state must then record whether it has been paid.")
    p.point(r"A bonus of the form $\gamma\Phi(s') - \Phi(s)$ guides learning without changing the optimal policy.")
    p.point(r"As $\gamma$ nears 1, any loop that makes a profit, however small, comes to beat finishing.")


@part("reinforcement.exploration", CRITIQUE, marks=(4, 5), needs=["q-table", "episode", "epsilon"])
def why_explore(case: Case, p: Script) -> None:
    chances = [epsilon_greedy(case.q[move.state], case.epsilon)[move.action] for move in case.moves[:3]]
    found = probability("P", product(map(quiet, chances)))
    greedy = {state: max(row, key=row.__getitem__) for state, row in case.q.items()}
    p.ask(r"""With the initial table held fixed, find the probability that {agent}, starting in {stops.0}, makes the
        first three moves of the episode. {Owner} thinks random moves wasteful, and wants $\varepsilon = 0$ from now on.
        Assess this, and suggest something better.""")
    for move, chance in zip(case.moves, chances, strict=False):
        kind = "greedy" if greedy[move.state] == move.action else "not greedy"
        p.line("Going {move.action} from {move.state} is {kind}: $@{c:working} = @c$", move=move, kind=kind, c=chance)
    p.answer(found, marks=2, asks="the probability of the first three moves")
    others = (
        1 - case.epsilon if greedy[move.state] == move.action else case.epsilon / (len(case.q[move.state]) - 1)
        for move in case.moves[:3]
        if len(case.q[move.state]) > 1  # A square's only move is certain under either convention.
    )
    p.slip(found, product(others), "explored among the other moves only", convention=True)
    p.point(
        """The estimates may be wrong, and only moves that are tried get corrected. A greedy agent would not try
        {move.action} from {move.state} while another move there looks better, however good it really is.""",
        move=case.moves[1],
    )
    p.point("Convergence to the optimal values needs every state–action pair to go on being tried.")
    p.point("{Owner} is right that exploring has a cost, since {mishap}.")
    p.point(r"Let $\varepsilon$ decay slowly towards 0, so that {agent} explores early and exploits later.")
    p.point("Or start from optimistic estimates, so that even a greedy agent is drawn to untried moves.")


@part("reinforcement.q-learning", CRITIQUE, marks=(4, 5, 6), needs=["map", "epsilon"], weight=1.4)
def near_the_edge(case: Case, p: Script) -> None:
    exits = case.world.exits
    state = p.data.pick([state for state, ways in exits.items() if HAZARD in ways.values()])
    moves = len(exits[state])
    # About as many visits as it takes to have one accident, so that the answer is not close to 0 or 1.
    visits = max(3, int(moves / case.epsilon * p.data.integer(5, 12) / 10))
    once = probability("p", case.epsilon / moves)
    ever = probability(r"P(\text{at least once})", 1 - (1 - once) ** visits, f"1 - (1 - p)^{{{visits}}}")
    p.let(state=state, visits=visits, moves=moves)
    p.ask("""The greedy move in {state} avoids X. Find the probability of entering X on one visit to {state}, and at
        least once in {visits} independent visits. How do the policies that Q-learning and SARSA learn near X differ,
        and when is each preferable?""")
    p.explain("It must explore, and pick one particular move of the {moves:words}.")
    p.answer(once, ever, marks=2, asks=["the probability on one visit", "the probability of at least once"])
    p.slip(once, case.epsilon, "taken every exploratory move to lead into X")
    p.slip(ever, visits * once, "added the probabilities of the visits")
    p.point(
        "Q-learning's target takes the best next move, so these accidents do not lower the value of entering {state}."
    )
    p.point(
        "SARSA's target takes the move really made, so the {loss} of X lowers the value of the moves into {state}.",
        loss=case.world.rewards[HAZARD],
    )
    p.point(
        "So Q-learning learns the optimal route even if it skirts X; SARSA leans to a safer one, where there is one."
    )
    p.point("SARSA is preferable while the real machine is exploring, since {mishap}.")
    p.point("Q-learning is preferable if training is simulated, and the greedy policy is then used without exploring.")
    p.point(r"If $\varepsilon$ and the learning rate decay suitably, both converge to the optimal policy.")


@part("reinforcement.td", CRITIQUE, marks=(4, 5, 6), needs=["estimates"], excludes=["forward_view"])
def monte_carlo(case: Case, p: Script) -> None:
    first = case.moves[0]
    old, whole = case.v[first.state], case.episode_return
    found = step(f"V({tex(first.state)})", towards(old, whole, case.alpha), r"V + \alpha\,(G - V)")
    p.let(first=first, end=case.stops[-1], last=case.moves[-1])
    p.ask(r"""A first-visit Monte Carlo learner moves an estimate towards the whole discounted return that followed.
        Update the initial estimate of {first.state} in this way, with learning rate $\alpha = @alpha$. Compare this
        method with TD(0) for {agent}.""")
    if not p.earlier("episode_return"):
        p.work(whole)
    p.answer(found, marks=2, asks="the Monte Carlo estimate")
    one_step = target(first.reward, case.gamma, case.v[case.stops[1]])
    p.slip(found, towards(old, one_step, case.alpha), "used the one-step target of TD(0)")
    p.slip(found, towards(old, total(move.reward for move in case.moves), case.alpha), "left out the discount")
    p.point("""Monte Carlo passes the final reward of {last.reward} back to {first.state} at once. In this episode TD(0)
        passes it only to {last.state}, and needs more episodes to carry it further.""")
    p.point("TD(0) bootstraps from other estimates, so its target is biased while they are wrong. The return is not.")
    p.point("The return depends on every later move, so it varies far more than a one-step target.")
    p.point("TD(0) learns during a run. Monte Carlo must wait for the end, and learns nothing while {agent} wanders.")
    p.point("TD(0) leans on the Markov property, so it suffers more if the square omits something that matters.")

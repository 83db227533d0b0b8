"""Defining the model, and reading first figures off it."""

from mlrd_author.authoring import SETUP, Script, part, require
from mlrd_solvers.reinforcement.learning import discounted, epsilon_greedy
from mlrd_solvers.reinforcement.planning import backup
from mlrd_solvers.working import maximum, mean, probability, step, tex, total

from .case import ENDS, Case


@part("reinforcement.mdp", SETUP, marks=(3, 4), needs=["map"], weight=0.7)
def define_process(case: Case, p: Script) -> None:
    exits = case.world.exits
    varied = [state for state in exits if len({case.world.rewards[to] for to in exits[state].values()}) > 1]
    state = p.data.pick(varied)
    way, to = p.data.pick(list(exits[state].items()))
    p.ask(
        """Describe this task as a Markov decision process, and say what a policy is. What is the expected reward of one
        move from {state} under the uniformly random policy?""",
        state=state,
    )
    rewards = [case.world.rewards[square] for square in exits[state].values()]
    expected = step("E[r]", mean(rewards))
    p.explain("The moves into {squares} are equally likely.", squares=list(exits[state].values()))
    p.answer(expected, marks=1, asks="the expected reward of one move")
    p.slip(expected, total(rewards) / 4, "divided by four, where fewer moves are available")
    p.let(state=state, way=way, to=to, reward=case.world.rewards[to], n=len(case.world.names))
    p.point("The states are the {n:words} lettered squares, of which T and X are terminal. The actions are the moves.")
    p.point(r"""The transitions $P(s' \mid s, a)$ depend only on the current square and move. Here each is 0 or 1:
        $P(@to \mid @state, @way) = 1$.""")
    p.point("The reward is that of the square entered: $R(@state, @way) = @reward$.")
    p.point("A policy gives the move, or a distribution over moves, for each square that is not terminal.")
    p.point(r"The aim is a policy with the greatest expected sum of rewards, discounted by $\gamma = @gamma$ a move.")


@part("reinforcement.mdp", SETUP, marks=(2, 3, 4), needs=["episode"], excludes=["forward_view"], weight=1.5)
def episode_return(case: Case, p: Script) -> None:
    reasons = {2: "", 3: " Give a reason for discounting.", 4: " Give two reasons for discounting."}[p.marks]
    p.ask("Calculate the return $G$ of this episode. The first reward is not discounted." + reasons)
    found, rewards = case.episode_return, [move.reward for move in case.moves]
    p.answer(found, marks=2, asks="the return of the episode")
    p.slip(found, total(rewards), "added the rewards without discounting")
    p.slip(found, case.gamma * found.expression, "discounted the first reward too", convention=True)
    p.slip(found, discounted(rewards[::-1], case.gamma), "discounted backwards from the last reward")
    if reasons:
        p.point("It makes an early reward worth more than a late one, so {agent} reaches {goal} promptly.")
        p.point("It keeps the return finite for a policy that wanders for ever, so that policies can be compared.")
        p.point(
            r"It models a chance of $1 - \gamma = @risk$ at each move that the run is cut short.", risk=1 - case.gamma
        )


@part(
    "reinforcement.value-iteration",
    SETUP,
    marks=(3, 4),
    needs=["map"],
    excludes=["value_sweeps", "start-value"],
    weight=1.3,
)
def bellman_backup(case: Case, p: Script) -> None:
    world = case.world
    inner = {s: sorted(to for to in ways.values() if to not in ENDS) for s, ways in world.exits.items()}
    state = p.data.pick([s for s in inner if len(inner[s]) > 1])
    guesses = dict(zip(inner[state], p.data.sample(range(4, 30, 2), len(inner[state])), strict=True))
    known, actions = {**guesses, **world.model.ends}, world.model.actions[state].values()
    options = [backup(action, case.gamma, known) for action in actions]
    found = step(f"V_1({tex(state)})", maximum(options))
    require(found.result, "a backup that is not zero")
    p.ask(
        """State the Bellman optimality equation for a general Markov decision process. Use it to find
        $V_1(@state)$, by one update from the guesses {held}.""",
        state=state,
        held=[p.say("$V_0(@s) = @v$", s=s, v=v) for s, v in guesses.items()],
    )
    p.line(r"$V^*(s) = \max_a \sum_{s'} P(s' \mid s, a)\,(R(s, a, s') + \gamma V^*(s'))$")
    p.explain("Each move has one outcome here. Taking {ways} in turn:", ways=list(world.exits[state]))
    p.answer(found, marks=p.marks - 2, asks="the updated value")
    p.slip(found, mean(options), "averaged over the moves, where the best is needed")
    p.slip(found, maximum(backup(action, 1, known) for action in actions), "left out the discount")
    p.point("The equation has the immediate reward plus the discounted value of the next state.")
    p.point("It takes the expectation over next states, and the maximum over actions.")
    p.point("$V^*(s)$ is defined as the greatest expected return from $s$.")


@part(
    "reinforcement.exploration",
    SETUP,
    marks=(2, 3),
    needs=["epsilon"],
    excludes=["expected_sarsa", "why_explore"],
    weight=1.5,
)
def action_chances(case: Case, p: Script) -> None:
    state = case.stops[1]
    row, epsilon = case.q[state], case.epsilon
    chances = epsilon_greedy(row, epsilon)
    greedy = max(row, key=row.__getitem__)
    asked = p.data.shuffled([greedy, p.data.pick([way for way in row if way != greedy])])
    found = {way: probability(f"P({tex(way)})", chances[way]) for way in asked}
    mean_too = " What is the expected $Q$ of its move?" * (p.marks == 3)
    p.let(state=state, asked=asked, greedy=greedy, n=len(row))
    p.ask(
        """In square {state}, the estimates $Q$ are {held}, and there is no other move. Find the probability that
        {agent} goes {asked.0}, and that it goes {asked.1}."""
        + mean_too,
        held=[p.say("{value} for {way}", value=value, way=way) for way, value in row.items()],
    )
    p.explain(
        r"Each of the {n:words} moves gets $\varepsilon/@n$, and the greedy one, {greedy}, a further $1 - \varepsilon$."
    )
    p.answer(*found.values(), marks=2, asks=[f"the probability of moving {way}" for way in asked])
    for way, chance in found.items():
        wrong = 1 - epsilon if way == greedy else epsilon / (len(row) - 1)
        p.slip(chance, wrong, "explored among the other moves only", convention=True)
    if mean_too:
        other = next(found[way] for way in asked if way != greedy)
        expected = step("E[Q]", total(found.get(way, other) * value for way, value in row.items()))
        p.answer(expected, marks=1, asks="the expected value of the move picked")
        p.slip(expected, mean(list(row.values())), "weighted the moves equally")

"""Closing parts: richer states, known rules, and new uses for the trellis."""

from mlrd_author.authoring import EXTEND, Script, part
from mlrd_solvers.hmm import inference
from mlrd_solvers.hmm.estimation import estimate_row, share, split_by_duration, successors
from mlrd_solvers.working import count, frac, num, probability, tex, total

from .calculate import answer_deltas, answer_path
from .case import EARLY, Case
from .critique import CROWD_A_TRELLIS, SPOILT_BY_A_TRELLIS
from .estimates import frequency, persistence, without_ending
from .givens import WITHOUT_RECORD
from .workings import show_products, show_sums


@part("hmm.rules", EXTEND, marks=(4, 5), needs=["record"], gives=["gap"], excludes=[*WITHOUT_RECORD, "estimate"])
def banned(case: Case, p: Script) -> None:
    state, symbol = case.last, case.symbols[0]
    seen = case.counts.visits(state)
    p.let(symbol=symbol, seen=seen)
    p.ask("{Expert} is now certain that {ban}.")
    p.subpart(
        """From the record, estimate the other emission probabilities of state {code}. Enforce the rule exactly, and
        apply add-one smoothing to the observations that it allows.""",
        code=case.code(state),
        marks=2,
    )
    allowed = {other: times for other, times in case.counts.emission[state].items() if other != symbol}
    row = estimate_row(allowed, lambda other: r"\text{new}\ " + case.notation.emission(state, other), 1)
    p.explain(
        "Hold {symbol} at 0. The state occurs {seen} times, and only {n:words} symbols now get an extra count.",
        n=len(allowed),
    )
    p.answer(*row.values(), marks=2, asks=[p.say("the new probability of {other}", other=other) for other in row])
    for other, estimate in row.items():
        p.slip(estimate, share(allowed[other], seen, len(case.symbols), 1), "kept a count for the forbidden symbol")
        p.slip(estimate, frac(allowed[other], seen), "not smoothed")
    p.effort(seen)
    p.subpart("What does the rule do to decoding, and what is the risk of building it in?", marks=p.marks - 2)
    p.point("Whenever {observed} is {symbol}, the trellis cell for {last} is 0, so no decoded path passes through it.")
    p.point("That also affects the neighbouring {step}s, whose best paths may have to change.")
    p.point("One misread observation can now force a wrong state, however strong the other evidence.")
    p.point("The record cannot confirm the rule from {seen} cases; a tiny probability would be safer than 0.")


@part("hmm.compound-states", EXTEND, marks=(5, 6), needs=["record"], weight=1.4, excludes=WITHOUT_RECORD)
def durations(case: Case, p: Script) -> None:
    state, code = case.last, case.notation.short[case.last]
    young, old = state + "1", state + "2"
    p.ask("{Expert} learns that {hidden} is never {last} for more than two {step}s running, since {reason}.")
    p.subpart("Enforce this in a first-order HMM with as few states as possible.", marks=2)
    p.let(young=p.say("$@{code}_1$", code=code), old=p.say("$@{code}_2$", code=code))
    p.point("Split the state *{last}* into {young} and {old}, for the first and second {step} of a spell.")
    p.point("A spell begins in {young}, which cannot follow itself; {old} follows only {young}, and leads to neither.")
    p.point("The two copies can share one emission distribution, and the forbidden transitions are never smoothed.")
    p.subpart(
        """Using unsmoothed estimates from the record, find the probability that a spell in state {code}, once begun,
        lasts at least three {step}s in the original model. Then find the probability that it lasts two in yours.
        Count any spell that opens {run:a}.""",
        marks=2,
        code=code,
    )
    stay, symbol = case.unsmoothed.transition[state][state], case.notation.transition(state, state)
    p.explain(
        "Of the {n} transitions from state {code}, {hits} {verb} to {code}. Without smoothing:",
        n=case.counts.departures(state),
        code=code,
        hits=(hits := case.counts.transition[state][state]),
        verb="go" if hits > 1 else "goes",
    )
    p.line("$@{symbol:tex} = @stay$", symbol=symbol, stay=stay)
    aged = [split_by_duration(route, state) for route in case.paths]
    outcomes = successors(aged, (young,))
    second = frequency(case, p, r"P(\text{second})", outcomes, old, p.say("state {young}"), p.say("{old}"))
    p.explain("The original model reaches a third {step} by staying twice, though the rule forbids it.")
    third = probability(r"P(\text{third})", stay * stay, rf"{symbol} \times {symbol}")
    asks = [p.say("the probability of a third {step}, originally"), p.say("the probability of a second, in your model")]
    p.answer(third, second, marks=2, asks=asks)
    p.slip(third, stay * stay * stay, "counted three transitions, where three steps need only two")
    p.slip(second, stay, "counted the second steps of spells as well as the first")
    longest = p.data.integer(4, 12)
    n, k = num(len(case.states)), num(longest)
    p.subpart(
        "How many states would a limit of {k:words} {step}s need{also}?",
        marks=p.marks - 4,
        k=k,
        also=", and how many transitions between them could have non-zero probability" * (p.marks == 6),
    )
    p.explain("With a limit of $k$ there are $k$ copies of state {code}.", code=code)
    p.answer(count(r"\text{states}", n - 1 + k, "|S| - 1 + k"), marks=1, asks="the number of states")
    if p.marks == 6:
        p.explain("""Each other state may go to any other state, itself or the first copy. Each copy may go to any
            other state, and all but the last to the next copy.""")
        moves = count(r"\text{transitions}", (n - 1) * n + k * (n - 1) + (k - 1), "(|S| - 1)|S| + k(|S| - 1) + (k - 1)")
        p.answer(moves, marks=1, asks="the number of possible transitions")
        p.slip(moves, (n - 1 + k) ** 2, "counted the transitions that the design forbids")


@part("hmm.compound-states", EXTEND, marks=(5, 6), needs=["record"], weight=1.5, excludes=[*WITHOUT_RECORD, "estimate"])
def phases(case: Case, p: Script) -> None:
    p.let(early=EARLY)
    p.ask(
        "{Expert} points out that {drift}. Call the first {early:words} {step}s the *early* phase, and the rest *late*."
    )
    p.subpart(
        """From the record, estimate the probability that {hidden}, if {focus} {during} an early {step}, is still
        {focus} {during} the next. Do the same for a late {step}. Use no smoothing{ending}.""",
        marks=2,
        ending=without_ending(case),
    )
    spans = {"early": range(1, EARLY + 1), "late": range(EARLY + 1, case.entries)}
    name = case.notation.state(case.focus)
    estimates = [
        frequency(
            case,
            p,
            rf"P({name} \mid {name}, {tex(phase)})",
            successors(case.paths, (case.focus,), times),
            case.focus,
            p.say("{phase:a} {code}", phase=phase, code=case.code(case.focus)),
        )
        for phase, times in spans.items()
    ]
    p.answer(*estimates, marks=2, asks=[f"the probability of staying, when {phase}" for phase in spans])
    p.subpart("How can a single first-order HMM be made aware of the phase, and at what cost?", marks=p.marks - 3)
    p.point("Use compound states that pair each state with a phase, such as ({focus}, early), and relabel the record.")
    p.point("Sequences open in an early state, and no late state leads back to an early one.")
    p.point("The same {entries} entries are spread over twice as many states, so each estimate is less reliable.")
    p.point("To change phase after exactly {early} {step}s, the state must hold the {step}'s number too.")
    k, n = num(p.data.integer(3, 12)), num(len(case.states))
    p.subpart(
        """With {k:words} phases, each leading only to itself or the next, how many transitions between emitting
        states could have non-zero probability?""",
        marks=1,
        k=k,
    )
    p.explain("With $k$ phases there is a block of $|S|^2$ within each phase, and one from each phase to the next.")
    moves = count(r"\text{transitions}", (2 * k - 1) * n**2, "(2k - 1)|S|^2")
    p.answer(moves, marks=1, asks="the number of possible transitions")
    p.slip(moves, (k * n) ** 2, "counted the transitions that the design forbids")
    p.slip(moves, k * n**2, "left out the transitions from one phase to the next")


def _pair_states(case: Case, p: Script) -> None:
    p.ask("{Memory}. {Expert} therefore wants each state to depend on the *two* before it.")
    p.subpart("Show how to do this with a first-order HMM, so that Viterbi still applies.", marks=2)
    p.point("Take ordered pairs (previous state, present state) as the states, such as ({other}, {focus}).")
    p.point(r"The pair $(i, j)$ can move only to a pair $(j, k)$, with probability $P(k \mid i, j)$.")
    p.point("A pair emits as its second member does, and a dummy previous state opens each {run}.")


def _cost_of_memory(case: Case, p: Script, marks: int) -> None:
    k, n = num(p.data.integer(3, 9)), num(len(case.states))
    p.subpart(
        """If each state depended on the previous {k:words}, how many states would you need, and how many
        transitions could have non-zero probability? Ignore how {run:a} starts and ends.""",
        marks=marks,
        k=k,
    )
    p.explain("A state is a history of $k$ states, and only its newest member is open to choice at each move.")
    states = count(r"\text{states}", n**k, "|S|^k")
    moves = count(r"\text{transitions}", states * n, r"|S|^k \times |S|")
    p.answer(states, moves, marks=marks, asks=["the number of states", "the number of possible transitions"])
    p.slip(states, n * k, "multiplied by the length of the history, in place of raising to its power")
    p.slip(moves, states**2, "counted transitions between histories that do not overlap")


@part("hmm.second-order", EXTEND, marks=(5, 6), needs=["record"], weight=1.3, excludes=WITHOUT_RECORD)
def second_order(case: Case, p: Script) -> None:
    _pair_states(case, p)
    persistence(case, p)
    _cost_of_memory(case, p, p.marks - 4)


@part("hmm.second-order", EXTEND, marks=(4, 5), excludes=["assumptions", "markov_check"], weight=1.2)
def longer_memory(case: Case, p: Script) -> None:
    _pair_states(case, p)
    _cost_of_memory(case, p, 2)
    if p.marks == 5:
        p.subpart("Why might the longer memory decode less accurately in practice?", marks=1)
        p.point("Most long histories occur rarely or never in training, so their estimates are mostly noise.")
        p.point("More labelled {runs} would be needed, but {costly}.")
        p.point("With so many parameters, the model overfits the {runs} that it was trained on.")


@part(
    "hmm.viterbi",
    EXTEND,
    marks=(5, 6),
    needs=["decoded"],
    weight=1.5,
    excludes=[*SPOILT_BY_A_TRELLIS, *CROWD_A_TRELLIS],
)
def revision(case: Case, p: Script) -> None:
    longer = inference.viterbi(case.model, [case.arrival], after=case.decoding)
    p.ask(
        "Suppose that the {run} lasts one more {step}{ending}, and that {observed} is then {arrival}.",
        ending=" before it ends" * case.has_end,
    )
    p.subpart(
        r"Extend {source} to give each $\delta_j(@t)$, and the most probable sequence of all {t:words} states.",
        marks=3,
        source=p.source("decoded", "trellis"),
        t=case.length + 1,
    )
    show_products(p, longer, longer.columns[-1:])
    answer_deltas(p, longer, longer.columns[-1:], 2)
    answer_path(p, longer, [*case.observations, case.arrival], "the most probable sequence, with the further step")
    p.subpart(
        """{Urgent}. Why is Viterbi awkward to use as the observations arrive, and what would you do about
        it?""",
        marks=p.marks - 3,
    )
    kept = longer.path.result[:-1] == case.decoding.path.result
    p.point(
        "A new observation can change the best states for earlier {step}s, {outcome}.",
        outcome="although here it does not" if kept else "as it does here",
    )
    p.point("Once the backpointers from every current state meet, all that comes before is final and can be reported.")
    p.point("Or report after a fixed delay of a few {step}s, trading promptness against accuracy.")
    p.point("For the present state alone, normalise the forward probabilities, which allow for every path.")


@part(
    "hmm.forward",
    EXTEND,
    marks=(5, 6),
    needs=["decoded"],
    weight=1.5,
    excludes=[*SPOILT_BY_A_TRELLIS, *CROWD_A_TRELLIS],
)
def confidence(case: Case, p: Script) -> None:
    trellis, best = case.likelihood, case.decoding.probability
    p.ask(r"{Expert} wants to know how far to trust $\hat{X}$, the most probable state sequence for $O$.")
    p.subpart(r"Adapt the Viterbi recurrence to find $P(O)$. Hence find $P(\hat{X} \mid O)$.", marks=4)
    p.explain("Replace each maximum by a sum: this is the forward algorithm.")
    show_sums(p, trellis, trellis.columns[1:])
    p.answer(trellis.probability, marks=3, asks="the probability of the observations")
    p.slip(trellis.probability, total(case.decoding.finals.values()), "summed the last column of the Viterbi trellis")
    posterior = probability(r"P(\hat{X} \mid O)", best / trellis.probability, r"\frac{P(\hat{X}, O)}{P(O)}")
    p.answer(posterior, marks=1, asks="the probability of the best sequence, given the observations")
    p.slip(posterior, best, "given the joint probability, without dividing by $P(O)$")
    p.subpart(
        "Why is this a poor measure of trust for a long {run}?" + " Suggest a better one." * (p.marks == 6),
        marks=p.marks - 4,
    )
    p.point("The number of paths grows exponentially, so even the best has a tiny share though most of it is right.")
    p.point("It gives no credit to a sequence that is wrong in just one {step}, nor says which {step}s are in doubt.")
    p.point(
        r"It is better to report $P(X_t = j \mid O)$ for each {step}, by summing over all the paths through that state."
    )
    p.point("The figure assumes that the model is right; accuracy on held-out labelled {runs} does not.")


@part(
    "hmm.forward",
    EXTEND,
    marks=(4, 5, 6),
    needs=["forwarded"],
    excludes=["fitted", "smoothing", "estimate", "draw_diagram"],
)
def forecast(case: Case, p: Script) -> None:
    model, time = case.model, case.length + 1
    belief = inference.filtered(case.likelihood)
    p.ask("Answers are wanted before the {run} is over, since {urgent}.")
    p.subpart(
        "Using {source}, find the probability of each state at $t = @length$, given $O$.",
        marks=2 - (p.marks == 4),
        source=p.source("forwarded", "forward probabilities"),
    )
    p.answer(*belief.values(), marks=2 - (p.marks == 4), asks=[f"the probability of {state} now" for state in belief])
    for state, now in belief.items():
        p.slip(now, case.likelihood.columns[-1].cells[state], "given the joint probability, without normalising")
    p.subpart(
        "Under the same model, how probable is it, given $O$, that {observed} is {arrival} {during} the next {step}?",
        marks=3,
    )
    ahead = inference.predicted(model, belief, time)
    p.explain("Move the belief on by one transition, then weight each state's emission by it.")
    p.work(*ahead.values())
    emitted = {state: model.emission[state][case.arrival] for state in case.states}
    expected = probability(
        rf"P(o_{time} = {tex(case.arrival)} \mid O)", total(ahead[state] * emitted[state] for state in ahead)
    )
    p.answer(expected, marks=3, asks="the probability of that next observation")
    p.slip(expected, total(belief[state] * emitted[state] for state in belief), "left out the transition")
    if p.marks == 6:
        p.subpart("What happens to such forecasts as they reach further ahead, and why?", marks=1)
        p.point("They settle to fixed values, given by the chain's stationary distribution.")
        p.point("They stop depending on $O$, since each transition mixes the states further.")
        p.point("They tend to the long-run frequency of each observation under the model.")

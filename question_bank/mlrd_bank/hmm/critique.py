"""What is wrong with the model, its data or a short cut, in this scenario."""

from mlrd_author.authoring import CRITIQUE, Script, part, ringed, table, worked
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.hmm import inference
from mlrd_solvers.working import choice, frac, num, probability

from .calculate import NEEDS, answer_joint, the_model, with_ending
from .case import Case
from .estimates import emission_slips, persistence

# A printed trellis would give away a model that the candidate has been asked to find, or a forward table.
SPOILT_BY_A_TRELLIS = ["fitted", "forward"]


@part("hmm.assumptions", CRITIQUE, marks=(4, 6), excludes=["phases", "second_order"], weight=2)
def assumptions(case: Case, p: Script) -> None:
    p.ask(
        """State {n:words} assumptions that this HMM makes about how states and observations arise. For each, give a
        concrete reason why it may fail here.""",
        n=p.marks // 2,
    )
    p.explain("In each point, one mark is for the assumption and one for a failure that belongs to this setting.")
    p.point(
        r"""First-order Markov: the next state depends only on the present one,
        $P(X_t \mid X_1, \ldots, X_{t-1}) = P(X_t \mid X_{t-1})$. But {memory}.""",
        marks=2,
    )
    p.point(
        """Output independence: an observation depends only on the state at that time, and on no other state or
        observation. But {echo}.""",
        marks=2,
    )
    p.point("Stationarity: the same probabilities hold at every {step}. But {drift}.", marks=2)
    p.point("There is exactly one state at a time, from a small fixed set. But {coarse}.", marks=2)


@part("hmm.assumptions", CRITIQUE, marks=(4, 5), needs=["record"], excludes=["second_order", "durations"], weight=1.6)
def markov_check(case: Case, p: Script) -> None:
    p.subpart(
        """From the record, estimate without smoothing the probability that {hidden} is {focus} in the next {step},
        given that the last two states were ({focus}, {focus}); and given that they were ({other}, {focus}). Count
        only pairs that another {step} follows.""",
        marks=2,
    )
    stayed, arrived = persistence(case, p)
    p.subpart(
        "Which assumption of the HMM does this test? What can be concluded, and what would you expect here?",
        marks=p.marks - 2,
    )
    p.point("The first-order Markov assumption, under which the two probabilities are equal.")
    p.point("The estimates differ ({a:sf} against {b:sf}), which suggests a longer memory.", a=stayed, b=arrived)
    p.point("Each rests on a handful of cases, so the gap could easily be chance: more {runs} are needed.")
    p.point("A longer memory is plausible, since {memory}.")


@part("hmm.greedy", CRITIQUE, marks=(5, 6), needs=NEEDS, weight=1.3)
def greedy(case: Case, p: Script) -> None:
    route, scores = inference.greedy(case.model, case.observations)
    p.ask(
        r"""A *greedy* decoder first chooses the state $j$ that maximises $@{opening:tex}\, b_j(o_1)$. At each later
        time it chooses the $j$ that maximises $a_{ij}\, b_j(o_t)$, where $i$ is its previous choice.""",
        opening=r"a_{\text{start},j}" if case.has_end else r"\pi_j",
    )
    p.subpart(
        "Using {source}, find the sequence $G$ that it chooses for $O$, and $P(G, O)${ending}.",
        marks=3,
        source=the_model(p),
        ending=with_ending(case),
    )
    rows = [
        [time, *(ringed(worked(score)) if state == chosen else worked(score) for state, score in row.items())]
        for time, (row, chosen) in enumerate(zip(scores, route.result, strict=True), 1)
    ]
    p.exhibit(table(["Time", *case.states], rows))
    p.answer(route, marks=2, asks="the greedy sequence")
    found = answer_joint(case, p, route, 1, "its joint probability with the observations")
    p.subpart(
        "Explain why this decoder can miss the most probable sequence, how Viterbi avoids that, and at what cost.",
        marks=p.marks - 3,
    )
    best = case.decoding.path.result
    time = next(time for time, (a, b) in enumerate(zip(route.result, best, strict=True)) if a != b)
    p.point(
        """It commits before seeing later observations. Here it takes {taken} at $t = @t$, but the best sequence is
        ({best:commas}), with {most:sf} against {found:sf}.""",
        taken=route.result[time],
        t=time + 1,
        best=best,
        most=case.decoding.probability,
        found=found,
    )
    p.point("Viterbi keeps the best path into *every* state, and chooses among them only at the end.")
    p.point("That is enough because, by the Markov assumption, the future depends only on the present state.")
    p.point("Viterbi takes $O(|S|^2 T)$ time against $O(|S| T)$, and must store backpointers and wait for the end.")


@part("hmm.greedy", CRITIQUE, marks=(4, 5), needs=["decoded"], excludes=SPOILT_BY_A_TRELLIS, weight=2.5)
def column_maxima(case: Case, p: Script) -> None:
    decoding = case.decoding
    route = decoding.column_maxima("M")
    p.ask(
        r"To save memory, a programmer drops the backpointers and reports the state of greatest $\delta$ at each $t$."
    )
    p.subpart(
        "Using {source}, give the sequence $M$ that this reports, and find $P(M, O)${ending}.",
        marks=2,
        source=p.source("decoded", "trellis"),
        ending=with_ending(case),
    )
    p.answer(route, marks=1, asks="the sequence of column maxima")
    found = answer_joint(case, p, route, 1, "its joint probability with the observations")
    p.subpart("Is the programmer's method sound? Explain, with reference to this trellis.", marks=p.marks - 2)
    best = decoding.path.result
    time = max(time for time in range(1, case.length) if route.result[time - 1] != best[time - 1])
    p.point(
        "No: $M$ has probability {found:sf}, against {most:sf} for ({best:commas}).",
        found=found,
        most=decoding.probability,
        best=best,
    )
    p.point(
        "At $t = @t$ the greatest value is for {top}, but the best path's next state, {after}, points back to {back}.",
        t=time,
        top=route.result[time - 1],
        after=best[time],
        back=best[time - 1],
    )
    p.point(r"$\delta_j(t)$ takes no account of the observations after time $t$, which can favour another state.")
    p.point("Neighbouring maxima may lie on different paths, and could even be joined by an impossible transition.")


@part("hmm.shortcomings", CRITIQUE, marks=(4, 5), needs=["record"], excludes=["define", "parameters"], weight=1.3)
def shortcomings(case: Case, p: Script) -> None:
    p.ask("""{Expert} means to rely on an HMM estimated from the three labelled {runs} alone. Leaving aside the HMM's
        independence assumptions, discuss the shortcomings of this data and of the choice of states and symbols.""")
    rarest = min(case.states, key=case.counts.visits)
    p.point(
        """There is very little data: {entries} entries in all, and only {n} for {rarest}, so one changed entry
        moves an estimate a long way.""",
        marks=2,
        n=case.counts.visits(rarest),
        rarest=rarest,
    )
    p.point("Counting needs the true state beside each observation, and that is hard to get: {costly}.", marks=2)
    p.point("The states are coarse: {coarse}.", marks=2)
    p.point("The distribution of the first state rests on just three cases.")
    p.point("Reducing {observed} to {n:words} symbols throws away detail.", n=len(case.symbols))
    p.point("No labelled {run} is held out, so there is no fair way to measure how well the model decodes.")


@part("hmm.smoothing", CRITIQUE, marks=(4, 5), needs=["record"], gives=["gap"], excludes=["estimate"], weight=2.5)
def zeros(case: Case, p: Script) -> None:
    assert case.gap
    state, symbol = case.gap
    seen, scale = case.counts.visits(state), p.data.pick([5, 10, 20, 25, 50])
    p.let(state=state, symbol=symbol, seen=seen, scale=scale)
    p.ask("In the record, {observed} is never {symbol} while {hidden} is {state}.")
    p.subpart(
        """Give the add-one estimate of that emission's probability. What would it be if every count in the record
        were {scale} times as large?""",
        marks=2,
    )
    now = case.estimator(1).emissions(state)[symbol]
    larger = probability(now.symbol + r"\text{, larger record}", frac(1, scale * num(seen) + len(case.symbols)))
    p.explain("The state {state} occurs {seen} times, and there are {n:words} symbols.", n=len(case.symbols))
    p.answer(now, larger, marks=2, asks=["the add-one estimate", "the estimate from the larger record"])
    emission_slips(case, p, state, {symbol: now}, 1)
    p.effort(seen)
    p.subpart("Discuss the harm done by leaving it unsmoothed, and by smoothing it in this way.", marks=p.marks - 2)
    p.point("Unsmoothed, one {symbol} observation rules out every path through {state} then, whatever else is seen.")
    p.point("With so few cases, add-one gives {now:%} to an event never seen, at the expense of those seen.", now=now)
    p.point("If the event really is impossible, smoothing lets the decoder return an impossible sequence.")
    p.point("Adding less than 1, by an amount tuned on held-out {runs}, distorts less; so does having more data.")


# A rule, whether parameters alone can express it, and why.
_RULES = (
    ("{Ban}.", YES, "Set $b_{@lastcode}(@lowest) = 0$, and share that row among the other symbols."),
    (
        "{Hidden} is always {first} in the first {step}.",
        YES,
        "Set the probability of starting in the state {first} to 1.",
    ),
    (
        "{Hidden} is never {first} straight after being {last}.",
        YES,
        "Set $a_{@lastcode,@firstcode} = 0$: the rule involves only two neighbouring states.",
    ),
    (
        "{Observed} is {highest} only when {hidden} is {last}.",
        YES,
        "Set $b_j(@highest) = 0$ for every state $j$ but {last}.",
    ),
    (
        "{Limit}.",
        NO,
        "A state does not record how long it has lasted: if {last} can follow itself once, it can do so again.",
    ),
    (
        "Whatever the states, {observed} is never {highest} in two {step}s running.",
        NO,
        "An emission depends on the present state alone, and cannot see the previous observation.",
    ),
    (
        "{Hidden} is never {last} after the {late:nth} {step}.",
        NO,
        "The same transition probabilities hold at every time, so the model cannot count {step}s.",
    ),
    (
        "{Hidden} changes from {first} to {last} at most once in any {run}.",
        NO,
        "The present state does not record whether that change has already happened.",
    ),
)


@part("hmm.rules", CRITIQUE, marks=(4, 5), excludes=["banned", "durations"], weight=1.3)
def rules(case: Case, p: Script) -> None:
    short = case.notation.short
    p.let(lowest=case.symbols[0], highest=case.symbols[2], firstcode=short[case.first], lastcode=short[case.last])
    p.let(late=p.data.integer(4, 8))
    p.ask("""Take each of these proposed rules on its own, whether or not any data supports it. Can the HMM enforce it
        exactly, forbidding nothing else, just by a choice of probabilities? Say how, or why not.""")
    possible, impossible = ([rule for rule in _RULES if rule[1] == verdict] for verdict in (YES, NO))
    how_many = p.marks - 1
    allowed = p.data.integer(1, how_many - 1)
    chosen = p.data.shuffled(p.data.sample(possible, allowed) + p.data.sample(impossible, how_many - allowed))
    verdicts = []
    for number, (rule, verdict, _) in enumerate(chosen, 1):
        p.bullet("Rule {number}: {rule}", number=number, rule=p.say(rule))
        verdicts.append(choice(rf"\text{{Rule {number}}}", verdict, (YES, NO)))
    p.answer(*verdicts, marks=1, asks="whether {symbol} can be enforced", brief=True)
    for number, (_, _, why) in enumerate(chosen, 1):
        p.point("Rule {number}: {why}", number=number, why=p.say(why))
    p.point("In general, probabilities can constrain only the first state, one transition or one emission at a time.")

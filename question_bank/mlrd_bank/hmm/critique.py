"""What is wrong with the model, its data or a short cut, in this scenario."""

from mlrd_author.authoring import CRITIQUE, Script, part, ringed, table
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.hmm import inference
from mlrd_solvers.working import choice, frac, num, probability

from .calculate import NEEDS, answer_joint, the_model
from .case import Case
from .estimates import emission_slips, persistence
from .givens import WITHOUT_RECORD
from .workings import compared

# A printed trellis would give away a model that the candidate has been asked to find, or a forward table.
SPOILT_BY_A_TRELLIS = ["fitted", "forward"]
# These leave no room on the page for work on a trellis.
CROWD_A_TRELLIS = ["rivals", "smoothing", "estimate", "draw_diagram"]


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


@part(
    "hmm.assumptions",
    CRITIQUE,
    marks=(4, 5),
    needs=["record"],
    excludes=[*WITHOUT_RECORD, "second_order", "durations", "fit"],
    weight=4,
)
def markov_check(case: Case, p: Script) -> None:
    stayed, arrived = persistence(case, p)
    p.subpart(
        "Which assumption of the HMM does this comparison test? Do you believe that it holds here?", marks=p.marks - 2
    )
    p.point("The first-order Markov assumption, under which the two probabilities are equal.")
    p.point("The estimates differ ({a:sf} against {b:sf}), which suggests a longer memory.", a=stayed, b=arrived)
    p.point("Each rests on a handful of cases, so the gap could easily be chance: more {runs} are needed.")
    p.point("A longer memory is plausible, since {memory}.")


@part("hmm.greedy", CRITIQUE, marks=(5, 6), needs=NEEDS, weight=1.3, excludes=["fit", "estimate", "draw_diagram"])
def greedy(case: Case, p: Script) -> None:
    route, scores = inference.greedy(case.model, case.observations, "Z")
    p.ask(
        r"""A *greedy* decoder first chooses the state $j$ that maximises $@{opening:tex}\, b_j(o_1)$. At each later
        time it chooses the $j$ that maximises $a_{ij}\, b_j(o_t)$, where $i$ is its previous choice.""",
        opening=r"a_{\text{start},j}" if case.has_end else r"\pi_j",
    )
    p.subpart(
        "Using {source}, find the sequence $Z$ that it chooses for $O$, and $P(Z, O)$.", marks=3, source=the_model(p)
    )
    rows = [
        [time, *(ringed(compared(score)) if state == chosen else compared(score) for state, score in row.items())]
        for time, (row, chosen) in enumerate(zip(scores, route.result, strict=True), 1)
    ]
    p.exhibit(table(["Time", *case.states], rows))
    p.answer(route, marks=2, asks="the greedy sequence")
    found = answer_joint(case, p, route, 1, "its joint probability with the observations")
    p.subpart(
        "Why can this decoder miss the most probable sequence? How does Viterbi avoid that, and at what cost?",
        marks=p.marks - 3,
    )
    best = case.decoding.path.result
    time = next(time for time, (a, b) in enumerate(zip(route.result, best, strict=True)) if a != b)
    p.point(
        """It commits without regard to what follows. Here it takes {taken} at $t = @t$, but the best sequence is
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


@part(
    "hmm.greedy",
    CRITIQUE,
    marks=(4, 5),
    needs=["decoded"],
    weight=2.5,
    excludes=[*SPOILT_BY_A_TRELLIS, *CROWD_A_TRELLIS],
)
def column_maxima(case: Case, p: Script) -> None:
    decoding = case.decoding
    route = decoding.column_maxima("Z")
    p.ask(
        r"To save memory, a programmer drops the backpointers and reports the state of greatest $\delta$ at each $t$."
    )
    p.subpart(
        "Using {source}, give the sequence $Z$ that this reports, and find $P(Z, O)$.",
        marks=2,
        source=p.source("decoded", "trellis"),
    )
    p.answer(route, marks=1, asks="the sequence of column maxima")
    found = answer_joint(case, p, route, 1, "its joint probability with the observations")
    p.subpart("Is the programmer's method sound? Explain, with reference to this trellis.", marks=p.marks - 2)
    best = decoding.path.result
    time = max(time for time in range(1, case.length) if route.result[time - 1] != best[time - 1])
    p.point(
        "No: $Z$ has probability {found:sf}, against {most:sf} for ({best:commas}).",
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


@part("hmm.shortcomings", CRITIQUE, marks=(4, 5), needs=["record"], weight=1.3, excludes=WITHOUT_RECORD)
def shortcomings(case: Case, p: Script) -> None:
    p.ask("""Discuss the shortcomings of these three {runs} as training data, and of the choice of states and
        observation symbols.""")
    rarest = min(case.states, key=case.counts.visits)
    p.point(
        """There is very little data: {entries} entries in all, {n} of them in state {rarest}, so one
        changed entry moves an estimate a long way.""",
        marks=2,
        n=case.counts.visits(rarest),
        rarest=case.code(rarest),
    )
    p.point("Counting needs the true state beside each observation, and that is hard to get: {costly}.", marks=2)
    p.point("The states are coarse: {coarse}.", marks=2)
    p.point("The distribution of the first state rests on just three cases.")
    p.point("Describing {observed} with only {n:words} symbols throws away detail.", n=len(case.symbols))
    p.point("No labelled {run} is held out, so there is no fair way to measure how well the model decodes.")


@part(
    "hmm.smoothing",
    CRITIQUE,
    marks=(4, 5),
    needs=["record"],
    gives=["gap"],
    excludes=[*WITHOUT_RECORD, "estimate", "second_order"],
    weight=4.5,
)
def zeros(case: Case, p: Script) -> None:
    assert case.gap
    state, symbol = case.gap
    seen, scale = case.counts.visits(state), p.data.pick([5, 10, 20, 25, 50])
    p.let(state=state, symbol=symbol, seen=seen, scale=scale)
    p.ask("Consider the probability that {observed} is {symbol}, given that {hidden} is {state}.")
    p.subpart(
        """Estimate it from the record with add-one smoothing. What would that estimate become if every count in the
        record were {scale} times as large?""",
        marks=2,
    )
    now = case.estimator(1).emissions(state)[symbol]
    larger = probability(now.symbol + r"\text{, larger record}", frac(1, scale * num(seen) + len(case.symbols)))
    p.explain(
        "State {code} occurs {seen} times, never with {symbol}, and there are {n:words} symbols.",
        code=case.code(state),
        n=len(case.symbols),
    )
    p.answer(now, larger, marks=2, asks=["the add-one estimate", "the estimate from the larger record"])
    emission_slips(case, p, state, {symbol: now}, 1)
    p.effort(seen)
    p.subpart(
        "What harm can come of leaving this probability unsmoothed, and of smoothing it like this?", marks=p.marks - 2
    )
    p.point("Unsmoothed, {hidden} is never decoded as {state} when {observed} is {symbol}, whatever else is seen.")
    p.point("With so few cases, add-one gives {now:%} to an event never seen, at the expense of those seen.", now=now)
    p.point("If the event really is impossible, smoothing lets the decoder return an impossible sequence.")
    p.point("Adding less than 1, by an amount tuned on held-out {runs}, distorts less; so does having more data.")


# A rule, whether parameters alone can express it, and why.
_RULES = (
    ("{Ban}.", YES, "Set $b_{@lastcode}(@lowest) = 0$, and share that row among the other symbols."),
    (
        "{Hidden} is always {first} {during} the first {step}.",
        YES,
        "Set the probability of starting in state {firstcode} to 1.",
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
        "{Hidden} is never {last} for more than two {step}s running.",
        NO,
        "A state does not record how long it has lasted: if {last} can follow itself once, it can do so again.",
    ),
    (
        "{Observed} is never {highest} for two {step}s running.",
        NO,
        "An emission depends on the present state alone, and cannot see the previous observation.",
    ),
    (
        "{Hidden} is never {last} after the {late:nth} {step}.",
        NO,
        "The same transition probabilities hold at every time, so the model cannot count {step}s.",
    ),
    (
        "{Hidden} goes from {first} to {last} at most once in any {run}.",
        NO,
        "The present state does not record whether that change has already happened.",
    ),
)


@part("hmm.rules", CRITIQUE, marks=(4, 5), weight=1.3, excludes=["banned", "durations", "estimate", "draw_diagram"])
def rules(case: Case, p: Script) -> None:
    short = case.notation.short
    p.let(lowest=case.symbols[0], highest=case.symbols[2], firstcode=short[case.first], lastcode=short[case.last])
    p.let(late=p.data.integer(4, 8))
    p.ask("""Which of these rules, true or not, could the HMM enforce by a suitable choice of probabilities,
        without forbidding anything else? Taking each alone, say how, or why not.""")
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

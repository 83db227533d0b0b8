"""Changed needs: more causes, decisions, time, rival graphs and the limits of explaining away."""

from functools import cache

from mlrd_author.authoring import EXTEND, Script, maths, part, require
from mlrd_solvers.bayes_nets.graph import Dag, Statement
from mlrd_solvers.bayes_nets.inference import Network
from mlrd_solvers.bayes_nets.messages import belief, message
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.working import choice, components, count, hundredths, minimum, num, probability, quiet, step

from .case import Case, Site, both, graph_of
from .givens import recall_effect_chance
from .workings import argument, claim_tex


@part("bayes-nets.factorise", EXTEND, marks=(5, 6), needs=["tables"])
def noisy_or(case: Case, p: Script) -> None:
    causes, absent = p.data.integer(5, 10), {case.scenario.effect: False}
    neither, first, second = (quiet(1 - case.strength(*row)) for row in ((False, False), (True, False), (False, True)))
    failures = [
        probability(f"q_{node}", alone / neither, case.network.symbol(absent, {node: True, other: False}) + " / q_0")
        for node, other, alone in ((case.cause, case.rival, first), (case.rival, case.cause, second))
    ]
    predicted = probability(
        case.network.symbol({case.scenario.effect: True}, {case.cause: True, case.rival: True}),
        1 - neither * failures[0] * failures[1],
        f"1 - q_0 q_{case.cause} q_{case.rival}",
    )
    full, compact = count(r"\text{full table}", num(2) ** causes), count(r"\text{noisy-OR}", num(causes) + 1)
    p.let(**case.words, causes=causes, neither=neither, predicted=predicted, listed=case.strength(True, True))
    p.ask("""{Owner} wants to give $@E$ more parents, such as {other_cause}. In a *noisy-OR* table, the probability
        that $@E$ is false is a constant $q_0$, times a factor $q_X$ for each parent $X$ that is true.""")
    p.subpart(
        r"""Fit a noisy-OR to the three rows of the table for $@E$ in which at most one parent is true. Give $q_@A$,
        $q_@B$ and the value that it predicts for $P(@e \mid @a, @b)$.""",
        marks=3,
    )
    p.explain("With neither parent true, $q_0 = @neither$. A row with one parent $X$ true gives $q_0 q_X$.")
    p.answer(*failures, predicted, marks=3, asks=["the factor {symbol}"] * 2 + ["the predicted probability {symbol}"])
    p.explain("The table itself has {listed}.")
    for found, alone in zip(failures, (first, second), strict=True):
        p.slip(found, alone, "not divided by $q_0$")
    p.slip(predicted, 1 - failures[0] * failures[1], "left out $q_0$")
    p.subpart(
        """With {causes:words} parents in all, how many free parameters would a full table for $@E$ need, and how
        many would a noisy-OR? What does the saving assume?""",
        marks=p.marks - 3,
    )
    p.answer(full, compact, marks=1, asks=["the parameters of a full table", "the parameters of a noisy-OR"])
    p.slip(compact, causes, "left out $q_0$")
    p.point("""Each cause succeeds or fails on its own: if {a_means}, the chance that this brings about $@e$ is the same
        whether or not {b_means}.""")
    p.point("So it cannot express causes that matter only together, or one that cancels another.")
    p.point("All the causes that are not modelled act as one constant background, $1 - q_0$.")


@part("bayes-nets.inference", EXTEND, marks=(5, 6), needs=["tables"], excludes=["diagnosis"])
def worth_looking(case: Case, p: Script) -> None:
    site, loss = case.scenario, p.data.pick([200, 300, 400, 500])
    cost = p.data.pick(range(loss // 50 * 10, loss * 7 // 10, 10))
    chance = case.effect_chance
    blind = step("K_0", minimum([cost, loss * chance]), domain="positive")
    shares, risks, branches = (case.sign_chance, 1 - case.sign_chance), [], []
    for value, share in zip((True, False), shares, strict=True):
        symbol = case.symbol({site.effect: True, site.sign: value})
        risks.append(probability(symbol, case.reading(value)[0] * chance))
        branches.append((cost * share, loss * risks[-1]))
    (act, wait), (act_anyway, stay) = branches
    require(act < wait and stay < act_anyway, "a sign that changes the decision")
    informed = step("K_1", minimum([act, wait]) + minimum([act_anyway, stay]), domain="positive")
    require(blind - informed > blind / 12, "a saving that survives rounding")
    p.let(**case.words, cost=cost, loss=loss, saving=blind - informed)
    p.let(one=p.say("one of the {these}" if case.context else "a single {occasion}"))
    p.ask("""Consider {one}. {Remedy} costs £{cost} and removes all risk, whereas doing nothing
        costs £{loss} if {e_means}, and is otherwise free.
        Find the least expected cost, $K_0$, if the choice is made with no further
        evidence, and the least expected cost, $K_1$, if $@S$ will be observed before the choice is made. Explain why
        $K_1$ cannot exceed $K_0$, whatever the tables, and say when the two would be equal.""")
    recall_effect_chance(case, p)
    p.explain("With no evidence, take the cheaper of acting and waiting.")
    p.answer(blind, marks=1, asks="the least expected cost with no evidence, in pounds")
    p.explain("Otherwise choose for each value of $@S$, weighting both costs by the chance of that value.")
    p.work(*[case.sign_chance] * (not p.earlier("marginals")), *risks)
    p.answer(informed, marks=p.marks - 3, asks="the least expected cost when $@S$ is observed, in pounds")
    p.explain("So act exactly when {s_means}. Looking is worth £{saving:2dp} on average.")
    p.slip(informed, act, "left out the losses when $@S$ is false")
    p.point("{Owner} could ignore $@S$ and act as before, at an expected cost of $K_0$.")
    p.point("Choosing the best action for each value of $@S$ does at least as well as that, term by term.")
    p.point("The costs are equal when the same action is best for both values: evidence pays only if it can change it.")


@part("bayes-nets.messages", EXTEND, marks=(5, 6), needs=["tables"], difficulties=["standard", "hard"])
def over_time(case: Case, p: Script) -> None:
    site = case.scenario
    first, stays, starts = (hundredths(p.data.pick(options)) for options in ([20, 30, 40], [60, 70, 80], [10, 20, 30]))
    seen = [p.data.chance() for _ in range(3)]
    readings, onward = [case.reading(value) for value in seen], [both(stays), both(starts)]
    effect, sign = site.effect, site.sign.lower()
    shown = [r"\neg " * (not value) + f"{sign}_{time}" for time, value in enumerate(seen, 1)]
    forward = message(
        r"\alpha",
        list(zip(*onward, strict=True)),
        [both(first), readings[0]],
        rf"\sum_{{{effect}_1}} P({effect}_2 \mid {effect}_1) P({effect}_1) P({shown[0]} \mid {effect}_1)",
    )
    backward = message(
        r"\beta",
        onward,
        [readings[2]],
        rf"\sum_{{{effect}_3}} P({effect}_3 \mid {effect}_2) P({shown[2]} \mid {effect}_3)",
    )
    before, after = components(forward), components(backward)
    posterior = belief(rf"P({effect.lower()}_2 \mid {', '.join(shown)})", [before, readings[1], after])
    p.let(**case.words, first=first, stays=stays, starts=starts, shown=[maths(each) for each in shown])
    p.ask(
        r"""A new model links three successive {occasion}s in a chain $@{E}_1 \to @{E}_2 \to @{E}_3$, with
        $P(@{e}_1) = @first$, $P(@{e}_{i+1} \mid @{e}_i) = @stays$ and $P(@{e}_{i+1} \mid \neg @{e}_i) = @starts$. Each
        $@{E}_i$ also has a child $@{S}_i$, with the table for $@S$. Find the messages
        $\alpha = P(@{E}_2, @{shown.0})$ and $\beta = P(@{shown.2} \mid @{E}_2)$ that reach $@{E}_2$, as pairs (true,
        false), and hence $@{posterior:symbol}$. {closing}""",
        posterior=posterior,
        closing="Why is this better than enumeration for a long chain?" if p.marks == 6 else "",
    )
    p.answer(forward, marks=2, asks="the forward message, as (true, false)")
    p.answer(backward, marks=1, asks="the backward message, as (true, false)")
    p.explain(
        r"Multiply $\alpha$, the middle reading's message $P(@{shown.1} \mid @{E}_2)$ and $\beta$, and normalise."
    )
    p.answer(posterior, marks=2, asks="the posterior probability for the middle {occasion}")
    p.slip(forward, message("", onward, [both(first), readings[0]]), "read the transition table the wrong way round")
    p.slip(posterior, belief("", [before, readings[1]]), "ignored the later reading")
    p.slip(posterior, belief("", [before, after]), "left out the middle reading")
    if p.marks == 6:
        p.point("The work grows linearly with the chain's length, where enumeration doubles with each {occasion}.")
        p.point("One pass in each direction gives the posterior for every {occasion}, as messages are reused.")
        p.point("A new reading needs only the last forward message, so the history need not be kept.")


@cache
def _reversible(site: Site) -> dict[bool, list[tuple[str, str]]]:
    """The arrows whose reversal makes no cycle, by whether it keeps every independence."""
    dag = graph_of(site)
    free = [(u, v) for u, v in dag.edges if u not in dag.ancestry(other for other in dag.parents[v] if other != u)]
    return {covered: [edge for edge in free if dag.is_covered(*edge) == covered] for covered in (True, False)}


@cache
def _witness(dag: Dag, start: str, end: str) -> tuple[Dag, Statement]:
    """The graph with an arrow reversed, and a simplest claim on which the two disagree."""
    turned = dag.turned(start, end)
    return turned, next(each for each in dag.statements(3) if dag.separates(each) != turned.separates(each))


@part("bayes-nets.d-separation", EXTEND, marks=(4, 5), when=lambda site: _reversible(site)[True], weight=1.5)
def reversal(case: Case, p: Script) -> None:
    network, pools = case.network, _reversible(case.scenario)
    covered = [p.data.pick(pools[True])] * p.data.chance(0.8)
    arrows = p.data.shuffled(covered + p.data.sample(pools[False], 2 - len(covered)))
    p.let(arrows=[maths(rf"{start} \to {end}") for start, end in arrows])
    p.ask("""Two rival networks are proposed: the first reverses only the arrow {arrows.0}, and the second only
        {arrows.1}. Does each imply the same independences as the original? If so, explain why; if not, give
        an independence on which it and the original disagree. How could {owner} find out which way an arrow should
        point?""")
    verdicts = [
        choice(rf"\text{{{place} rival}}", YES if arrow in covered else NO, (YES, NO))
        for place, arrow in zip(("first", "second"), arrows, strict=True)
    ]
    asks = [f"whether the {place} rival implies the same independences" for place in ("first", "second")]
    p.answer(*verdicts, marks=p.marks - 3, asks=asks, brief=True)
    p.effort(12)
    for place, (start, end) in zip(("First", "Second"), arrows, strict=True):
        p.let(place=place, U=maths(start), V=maths(end))
        if (start, end) in covered:
            p.point(
                r"""{place}: no collider is made or lost, and $P(@U) P(@V \mid @U) = P(@V) P(@U \mid @V)$, so the two
                graphs allow exactly the same distributions."""
            )
            continue
        turned, claim = _witness(case.dag, start, end)
        holds = case.dag.separates(claim)
        p.point(
            "{place}: for example, {claim} holds only in the {holder}. In the {other}, {why}.",
            claim=maths(claim_tex(network, claim)),
            holder="original" if holds else "rival",
            other="rival" if holds else "original",
            why=argument(Network(turned, {}, lettered=True) if holds else network, claim),
        )
    p.point("Records can test a disputed independence, but cannot choose between graphs that agree on all.")
    p.point("Intervene, where that is practicable: set one end by hand. The other responds only if it is the effect.")


@part("bayes-nets.explaining-away", EXTEND, marks=(4, 5, 6), needs=["tables"])
def no_rivalry(case: Case, p: Script) -> None:
    together, first, second = (case.strength(*row) for row in ((True, True), (True, False), (False, True)))
    effect = {case.scenario.effect: True}
    entry = {
        row: case.network.symbol(effect, dict(zip((case.cause, case.rival), row, strict=True)))
        for row in ((True, True), (True, False), (False, True))
    }
    balance = probability(
        r"\theta",
        first * second / together,
        rf"\frac{{{entry[True, False]} {entry[False, True]}}}{{{entry[True, True]}}}",
    )
    p.let(**case.words, ratio=together / second, first=first)
    p.ask(r"""Causes outside the model, such as {other_cause}, become more common. Suppose that this raises
        $\theta = P(@e \mid \neg @a, \neg @b)$ and changes no other entry. By considering the odds on $@a$, find the
        $\theta$ at which $P(@a \mid @e, @b@ctx) = P(@a \mid @e, \neg @b@ctx)$. What happens if $\theta$ is larger
        still, and does the equality contradict d-separation?""")
    p.explain(
        "Given $@e$ and a value of $@B$, the odds on $@a$ are its prior odds times a likelihood ratio. Equate these:"
    )
    p.line(r"""$\frac{P(@e \mid @a, @b)}{P(@e \mid \neg @a, @b)} = \frac{P(@e \mid @a, \neg @b)}{\theta}$""")
    p.answer(balance, marks=2 if p.marks == 4 else 3, asks=r"the value of $\theta$")
    p.slip(balance, first + second - together, "equated the differences between rows, not their ratios")
    p.slip(balance, first * second, r"not divided by $P(@e \mid @a, @b)$")
    p.point(r"""With a larger $\theta$, the ratio with $\neg @b$ falls below the ratio with $@b$, {ratio:sf}, so
        given $@e@ctx$, learning $@b$ makes $@a$ *more* likely.""")
    p.point("Explaining away is thus a property of the numbers: a collider alone does not fix the direction.")
    p.point("There is no contradiction: an active path permits dependence, but does not force it for every table.")
    p.point(r"This independence is given $@e@ctx$; given $\neg @e@ctx$ the causes are in general still dependent.")

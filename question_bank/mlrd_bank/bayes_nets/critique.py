"""What goes wrong: reversed conditionals, selected records, missing arrows, thin data and shared faults."""

from mlrd_author.authoring import CRITIQUE, Script, maths, part, require
from mlrd_solvers.bayes_nets.messages import belief
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.working import choice, dec, frac, hundredths, num, probability, product, sqrt, step

from .case import Case, both
from .givens import recall_effect_chance


@part("bayes-nets.inference", CRITIQUE, marks=(5, 6), needs=["tables"], gives=["diagnosis"], weight=1.5)
def transposed(case: Case, p: Script) -> None:
    site, (hit, false_alarm) = case.scenario, case.reading()
    effect, sign = {site.effect: True}, {site.sign: True}
    posterior = probability(
        case.symbol(effect, sign),
        hit * case.effect_chance / case.sign_chance,
        rf"\frac{{{case.network.symbol(sign, effect)} {case.effect_chance.symbol}}}{{{case.sign_chance.symbol}}}",
    )
    require(abs(posterior - hit) > num("0.08"), "a posterior well away from the likelihood")
    p.let(**case.words, hit=hit, false_alarm=false_alarm, posterior=posterior)
    p.let(speaker=p.say("Speaking of {these}, {owner}" if case.context else "{Owner}"))
    p.ask("""{speaker} says: "The table for $@S$ shows that if {s_means}, the chance that {e_means} is
        {hit:%}." Find the correct probability, and explain the mistake.""")
    recall_effect_chance(case, p)
    if not p.earlier("marginals"):
        p.work(case.sign_chance)
    p.answer(posterior, marks=3, asks="the correct probability")
    p.slip(posterior, hit / (hit + false_alarm), "left out the prior")
    p.slip(posterior, hit * case.effect_chance, "given the joint probability, without normalising it")
    p.point(
        r"The table gives $P(@s \mid @e)$, and the claim is about $P(@e \mid @s@ctx)$: the conditional is reversed."
    )
    p.point("The answer depends on the prior probability that {e_means}, {effect_chance:sf}, which the claim ignores.")
    p.point("It depends too on the chance, {false_alarm}, that {s_means} when $@E$ is false.")
    p.point(
        r"The two conditionals agree only if $P(@e@on) = P(@s@on)$; here the claim is too {way}.",
        way="high" if hit > posterior else "low",
    )


@part("bayes-nets.explaining-away", CRITIQUE, marks=(5, 6), needs=["tables"], gives=["rivalry"], weight=1.8)
def logbook(case: Case, p: Script) -> None:
    present, absent = case.cause_given(rival=True), case.cause_given(rival=False)
    p.let(**case.words, present=present, absent=absent, prior=case.prior(case.cause))
    p.ask("""{Owner} keeps a log of {these}, but makes an entry only when {e_means}. In the log, $@a$ is rarer with $@b$
        than without, so {owner} proposes an arrow from $@B$ to $@A$. Find $@{present:symbol}$ and $@{absent:symbol}$
        under the present network, and assess the proposal.""")
    p.explain("The probability of the value of $@B$ is common to every term, and cancels.")
    p.answer(present, absent, marks=4 if p.marks == 6 else 2, asks="the probability {symbol}")
    for found, rival in ((present, True), (absent, False)):
        strengths = (case.strength(True, rival), case.strength(False, rival))
        p.slip(found, belief("", [strengths]), "left out the prior")
    p.point("The network already predicts the pattern ({present:sf} against {absent:sf}), so no arrow is called for.")
    p.point("Logging only when $@e$ holds conditions on a collider, which makes its parents dependent: selection bias.")
    p.point("Without $@b$, something else must account for $@e$, so $@a$ is likelier; $@b$ explains it away.")
    p.point("Test the proposal on a log of all {these}: the network predicts $@a$ in {prior:%}, with $@b$ or without.")


@part("bayes-nets.d-separation", CRITIQUE, marks=(5, 6), needs=["tables"])
def missing_arrow(case: Case, p: Script) -> None:
    site, network = case.scenario, case.network
    base, differs = case.reading()[1], p.data.chance(0.6)
    # The network makes the bypass false more often than true, and the records should agree.
    sizes = [p.data.pick([50, 100]), p.data.pick([150, 200, 250])]
    # The two rates lie within a standard error of each other, or far apart.
    drift = p.data.pick([-2, 0, 2])
    gaps = (drift + p.data.pick(range(30, 51, 2) if differs else (-2, 2)), drift)
    counts = [int(size * (base + hundredths(gap))) for size, gap in zip(sizes, gaps, strict=True)]
    rates = [
        probability(
            r"\hat{P}" + network.symbol({site.sign: True}, {site.effect: False, site.bypass: value})[1:],
            frac(dec(hits), size),
        )
        for value, hits, size in zip((True, False), counts, sizes, strict=True)
    ]
    p.let(**case.words, U=maths(site.bypass), u=maths(site.bypass.lower()), rates=rates, base=base)
    p.let(counts=counts, sizes=sizes, error=sqrt(base * (1 - base) * (frac(1, sizes[0]) + frac(1, sizes[1]))))
    p.ask(r"""It is suggested that {bypass_reason}. {Owner} examines records of {occasion}s when $@E$ was false. Of the
        {sizes.0} with $@U$ true, {counts.0} had $@S$ true; of the {sizes.1} with $@U$ false, {counts.1} did. Estimate
        $P(@s \mid \neg @e, @u)$ and $P(@s \mid \neg @e, \neg @u)$. What does the graph imply about these two
        probabilities? Do the records call for a further arrow? Weigh the evidence against the cost of one.""")
    p.answer(*rates, marks=2, asks="the estimate {symbol}")
    p.answer(
        choice(r"\text{further arrow}", YES if differs else NO, (YES, NO)), marks=1, asks="whether to add an arrow"
    )
    p.explain("For reference only: if the graph is right, the gap between the two has a standard error of {error:2dp}.")
    for rate, hits in zip(rates, counts, strict=True):
        p.slip(rate, frac(dec(hits), sum(sizes)), "divided by all the records, not those that meet the condition")
    p.point(r"Observing $@E$ blocks every path from $@U$ to $@S$, so the graph makes the two equal, at {base}.")
    if differs:
        p.point("A gap of {rates.0} against {rates.1} is far beyond chance in samples of this size.")
        p.point(r"No table for the present graph can fit both, so the arrow $@U \to @S$ is needed.")
        p.point("The table for $@S$ would then have four parameters, not two; these records estimate only two.")
    else:
        p.point("A gap of {rates.0} against {rates.1} is well within chance in samples of this size.")
        p.point(r"An arrow $@U \to @S$ would give that table four parameters, not two, each fitted to fewer records.")
        p.point("The records say nothing of {occasion}s with $@E$ true, where the independence might still fail.")


@part("bayes-nets.factorise", CRITIQUE, marks=(4, 5), needs=["tables"])
def thin_data(case: Case, p: Script) -> None:
    rarest = {node: case.prior(node) <= num("0.5") for node in case.dag.parents[case.scenario.effect]}
    chance = product(case.prior(node, value) for node, value in rarest.items())
    size = p.data.pick([size for size in range(15, 121, 5) if size * chance < 4])
    priors = "".join(case.symbol({node: value}) for node, value in rarest.items())
    expected = step(r"\text{expected records}", size * chance, "n" + priors, domain="positive")
    none = probability(r"P(\text{none})", (1 - chance) ** size, rf"(1 - {priors})^n")
    effect = {case.scenario.effect: True}
    p.let(e_false=case.meaning(case.scenario.effect, False))
    p.let(**case.words, size=size, entry=maths(case.network.symbol(effect, rarest)))
    p.ask("""The table for $@E$ is to be re-estimated by counting, from records of $n = @size$ independent {these}.
        If the network is right, how many records are expected to bear on {entry}, and what is the probability that
        none does? Discuss the consequences, and suggest a remedy.""")
    p.explain("Only records with {row} bear on that entry.", row=maths(case.network.spelt(rarest, rarest)))
    p.answer(expected, none, marks=2, asks=["the expected number of records", "the probability that there are none"])
    p.slip(expected, frac(size, 4), "shared the records equally among the rows")
    matching = size * chance * case.network.entry(case.scenario.effect, effect | rarest)
    p.slip(expected, matching, "counted only the records in which $@E$ is true")
    p.point("An estimate from so few records is very noisy, and with none it is undefined.")
    p.point(
        "It could easily be exactly 1 or 0. At 1, no evidence could persuade the model that {e_false} in that case."
    )
    p.point("Smooth the counts, for instance by adding one to each, or use the present table as a prior.")
    p.point("Or give the table a form with fewer parameters, so that the commoner rows inform the rare one.")


@part("bayes-nets.messages", CRITIQUE, marks=(5, 6))
def shared_fault(case: Case, p: Script) -> None:
    size = p.shape.pick([[2], [2, 3], [3, 4]][case.level])
    prior, hit = hundredths(p.data.pick([10, 20, 30, 40])), hundredths(p.data.pick([70, 80, 90]))
    false_alarm, fault = hundredths(p.data.pick([10, 20, 30])), hundredths(p.data.pick([5, 10, 20]))
    effect, powers = case.scenario.effect, (hit**size, false_alarm**size)
    naive = belief(r"P_1", [both(prior), powers])
    likelihoods = [
        probability(rf"\mu({case.network.spelt([effect], {effect: value})})", fault + both(fault)[1] * power)
        for value, power in zip((True, False), powers, strict=True)
    ]
    wary = belief(r"P_2", [both(prior), likelihoods])
    require(naive - wary > num("0.1") and naive < num("0.99"), "a fault that matters, and room for doubt")
    p.let(**case.words, size=size, prior=prior, hit=hit, false_alarm=false_alarm, fault=fault, naive=naive, wary=wary)
    p.ask(
        """{Size:words} {sensor}s are added as children of $@E$. Each gives a warning with probability {hit} if $@E$
        is true, and {false_alarm} if not. One {occasion}, the other evidence puts the probability that {e_means} at
        {prior}; then {every} give a warning.""",
        every="both" if size == 2 else "all of them",
    )
    p.subpart("Combine their messages to find the new probability, $P_1$.", marks=2)
    p.explain("Each sends the message $(@hit, @false_alarm)$. Multiply these by the prior, and normalise.")
    p.answer(naive, marks=2, asks="the new probability, $P_1$")
    p.slip(naive, belief("", [both(prior), (hit, false_alarm)]), "used only one of the messages")
    p.slip(naive, belief("", [powers]), "left out the prior")
    p.subpart(
        """In fact {shared_fault} would set them off together. This happens with probability {fault}, independently of
        everything else; otherwise they behave as before. Find the corrected probability, $P_2$, and explain what was
        wrong with the model.""",
        marks=p.marks - 2,
    )
    p.explain("Sum out the fault, to get one message from all the warnings together.")
    p.work(*likelihoods)
    p.answer(wary, marks=2, asks="the corrected probability, $P_2$")
    separate = [(fault + both(fault)[1] * rate) ** size for rate in (hit, false_alarm)]
    p.slip(wary, belief("", [both(prior), separate]), "given each {sensor} a fault of its own")
    p.point("Multiplying messages assumes independence given $@E$; with a shared fault it counts one event many times.")
    p.point("The fault should be a hidden node that is a parent of every {sensor}.")
    p.point(
        "No number of such warnings can lift the probability above {cap:sf}: a different kind of sensor is needed.",
        cap=belief("", [both(prior), (num(1), fault)]),
    )

"""What goes wrong: bad starts, local optima, collapse, hard labels, and data that cannot decide."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, maths, part, require, table
from mlrd_solvers.em.steps import estimate
from mlrd_solvers.working import (
    argmin,
    choice,
    dec,
    dot,
    floor,
    frac,
    ln,
    minimum,
    num,
    probability,
    quiet,
    step,
    total,
)

from . import figures
from .case import Case, is_binomial, is_gaussian

# Hundredths of a nat for each item under one component, by the step between values.
_TYPICAL_LOSS = {1: (210, 250), 5: (340, 370)}


@part("em.convergence", CRITIQUE, marks=(4, 5), needs=["data"], excludes=["sample_mean"])
def identical_start(case: Case, p: Script) -> None:
    weight = dec(Fraction(p.data.pick([20, 25, 30, 35, 40, 45, 55, 60, 65, 70, 75, 80]), 100))
    common = dec(Fraction(p.data.integer(2, 8), 10)) if case.m else num(p.data.pick(case.values[1:-1]))
    r = probability("r", weight / (weight + quiet(1 - weight)))
    pooled = estimate(f"{case.letter}_A' = {case.letter}_B'", dot(case.frequencies, case.values), case.n, case.m)
    p.ask(
        r"""A colleague starts EM from $\pi = @weight$ and $@{letter:tex}_A = @{letter:tex}_B = @common$. Find the
        responsibility of kind~$A$ for each {item}, and $@{letter:tex}_A$ after one iteration. Explain what happens
        next, and what should be done.""",
        weight=weight,
        common=common,
    )
    p.explain(r"The two likelihoods are equal, and cancel in Bayes' rule, whatever $x$ is.")
    p.answer(r, marks=1, asks="the responsibility of kind A in this run")
    p.slip(r, frac(1, 2), "left out the mixing weights")
    p.explain("A constant responsibility cancels in the M-step, so both components are fitted to all the data.")
    p.answer(pooled, marks=1, asks="the parameter of kind A after one iteration")
    p.slip(pooled, common, "assumed that the parameters cannot move at all")
    p.slip(pooled, r * pooled.expression, "divided by $n$, not by the kind's expected number")
    p.point(r"The components are still identical, and $\pi$ is still {weight}, so they never separate.", weight=weight)
    p.point("This is a stationary point, but only the best fit of one component: it says nothing of the two kinds.")
    p.point("EM promises only that the likelihood never falls, not that it reaches the global maximum.")
    p.point("Start the components apart, at random or from $k$-means, and keep the likeliest of several runs.")


def _climb(start: int, end: int, rate: int) -> list[int]:
    """Seven log-likelihoods that close `rate` per cent of the gap at each iteration, and level off."""
    return [end - (end - start) * (100 - rate) ** t // 100**t for t in range(7)]


@part("em.convergence", CRITIQUE, marks=(4, 5))
def three_runs(case: Case, p: Script) -> None:
    names = "PQR"
    best, stuck, faulty = p.data.shuffled(range(3))
    top, gap = -p.data.integer(420, 860), p.data.integer(28, 40)
    depths = p.data.shuffled([70, 90, 110])
    runs = [[0]] * 3
    runs[best] = _climb(top - depths[0], top, p.data.integer(48, 58))
    runs[stuck] = _climb(top - depths[1], top - gap, p.data.integer(62, 75))
    runs[faulty] = _climb(top - depths[2], top - gap // 2, p.data.integer(55, 70))
    fall = p.data.integer(3, 4)
    runs[faulty][fall] = runs[faulty][fall - 1] - p.data.integer(22, 30)
    bug, keep = choice(r"\text{faulty}", names[faulty], names), choice(r"\text{keep}", names[best], names)
    p.let(bug=names[faulty], stuck=names[stuck], fall=fall, gap=gap)
    p.ask("""Three programs, P, Q and R, fit the same mixture of several kinds of {item} to a new survey, each from a
        different start.""")
    p.show(figures.progress(runs, names))
    p.ask("""Which run cannot be true EM, and which run's fit should be kept? Justify both answers, and explain why
        correct runs can end differently.""")
    p.answer(bug, keep, marks=1 + (p.marks > 4), asks=["the faulty run", "the run to keep"], brief=True)
    p.slip(bug, names[stuck], "taken a poor local maximum for a fault")
    p.point("The likelihood of {bug} falls at iteration {fall}, and an iteration of EM can never lower it.")
    p.point("Of the correct runs, keep the one that ends higher, as the model and the data are the same.")
    p.point("The likelihood has several local maxima, and EM climbs to one that depends on its start.")
    p.point("{Stuck} has levelled off about {gap} lower, so more iterations are unlikely to help it; restarts would.")
    p.point("It may, for instance, have spent two components on one kind of {item} and merged two other kinds.")


@part("em.convergence", CRITIQUE, marks=(4, 5), needs=["data"], when=is_gaussian)
def collapse(case: Case, p: Script) -> None:
    end, factor = -p.data.integer(0, 1), p.data.pick([2, 3, 4, 5, 10])
    gain = step(
        r"\text{rise}", case.frequencies[end] * ln(factor), r"n_x \ln(\sigma_{\text{old}} / \sigma_{\text{new}})"
    )
    p.let(x=case.values[end], factor=factor, tied=case.frequencies[end])
    p.ask(r"""{Owner} adds a third component, with a variance of its own. In one run it settles on $x = @x$, and becomes
        so narrow that it supplies almost all the density there and none at any other value. By about how much does
        the log-likelihood (to base $e$) rise when its standard deviation is then divided by {factor}? Explain
        what is wrong, and how to prevent it.""")
    p.explain(r"A Gaussian's density at its mean is proportional to $1 / \sigma$, and {tied} {items} lie there.")
    p.answer(gain, marks=2, asks="the rise in the log-likelihood")
    p.slip(gain, ln(factor), "counted only one {item}")
    p.slip(gain, gain.expression / 2, "divided the variance, not the standard deviation")
    p.point("The same gain can be had again and again, so the likelihood has no maximum: the variance goes to 0.")
    p.point("The spike is no real kind of {item}: its {tied} values coincide only because they were rounded.")
    p.point("So choosing the run with the greatest likelihood would choose this useless fit.")
    p.point("Put a floor or a prior on the variance, share one variance, or restart a component that collapses.")


@part("em.k-means", CRITIQUE, marks=(4, 5), needs=["responsibilities"])
def hard_labels(case: Case, p: Script) -> None:
    require(any(2 * r > 1 for r in case.r) and any(2 * r < 1 for r in case.r), "some items labelled with each kind")
    require(all(2 * r.result != 1 for r in case.r), "no value that is evenly shared")
    doubts = [quiet(minimum([r, 1 - r])) for r in case.r]
    wrong = step(r"\text{errors}", dot(map(dec, case.frequencies), doubts), r"\sum_x n_x \min(r(x), 1 - r(x))")
    doubtful = max(range(len(doubts)), key=lambda index: doubts[index])
    p.ask(
        """To save effort, {owner} proposes to label each {item} with its more probable kind, and to fit each component
        to its own {items} alone. According to {source}, how many labels are expected to be wrong? Criticise the
        proposal.""",
        source=p.source("responsibilities", "responsibilities"),
    )
    p.explain("A label is wrong with the probability of the less likely kind.")
    p.answer(wrong, marks=2, asks="the expected number of wrong labels")
    p.slip(wrong, total(doubts), "ignored the frequencies")
    p.slip(wrong, case.n - wrong.expression, "counted the labels that are right")
    p.point(
        """It throws away the doubt: the {count} {items} with $x = @x$ all count wholly towards one kind, though
        $r(@x) = @r$.""",
        count=case.frequencies[doubtful],
        x=case.values[doubtful],
        r=case.r[doubtful],
    )
    p.point("Each component loses its own overlapping tail, so the estimates tend to be pushed too far apart.")
    p.point("That bias does not shrink with more {items}, as the overlap remains.")
    p.point("Like $k$-means, it no longer climbs the mixture's likelihood, and suits only well-separated kinds.")


@part("em.mixture", CRITIQUE, marks=(4, 5), when=is_binomial)
def one_trial(case: Case, p: Script) -> None:
    tenths = p.data.pick([2, 3, 4, 6, 7, 8])
    chances = [dec(Fraction(p.data.integer(*span), 20)) for span in ((13, 17), (3, 7))]
    a, b = chances if case.a_is_high else chances[::-1]
    weight = dec(Fraction(tenths, 10))
    success = probability("P(x = 1)", weight * a + quiet(1 - weight) * b, r"\pi \theta_A + (1 - \pi) \theta_B")
    nearest = int(floor(10 * success + frac(1, 2)))
    other = dec(Fraction(nearest + p.data.integer(1, 2) * (1 if case.a_is_high else -1), 10))
    require(other.result != a.result and 0 < 2 * success - other < 1 and 0 < other < 1, "a different, possible fit")
    rival = probability(r"\theta_B", 2 * success - other, r"2 P(x = 1) - \theta_A")
    p.ask(
        r"""To cut costs, a later survey has just one {trial} for each {item}, so $m = 1$. One run of EM ends at
        $\pi = @weight$, $\theta_A = @a$ and $\theta_B = @b$. Find $P(x = 1)$. Another ends with the same likelihood, at
        $\pi = 0.5$ and $\theta_A = @other$; find its $\theta_B$. What does this show about the survey?""",
        weight=weight,
        a=a,
        b=b,
        other=other,
    )
    p.answer(success, marks=1, asks="the probability of a success")
    p.slip(success, (a + b) / 2, "weighted the two kinds equally")
    p.explain("The likelihood depends on the parameters only through $P(x = 1)$, so the second run must match it.")
    p.answer(rival, marks=1, asks="the second run's success probability for kind B")
    p.slip(rival, a + b - other, "kept the sum of the two probabilities, ignoring the weights")
    p.point("The parameters are not identifiable: the data fixes one number, and the model has three.")
    p.point("More {items} would not help, as a mixture of single trials is itself just a single trial.")
    p.point("Where EM ends is settled by where it starts, so neither run's estimates can be trusted.")
    p.point("Each {item} needs at least three {trial}s, to give three free frequencies; or some kinds must be known.")


@part("em.mixture", CRITIQUE, marks=(5, 6), excludes=["likelihood"])
def how_many_kinds(case: Case, p: Script) -> None:
    n, winner = 10 * p.data.integer(8, 12), p.data.integer(2, 3)
    fits = [-(n * p.data.integer(*_TYPICAL_LOSS[case.scenario.unit])) // 100]
    for kinds in (2, 3):
        fits.append(fits[-1] + (p.data.integer(8, 24 // (kinds - 1)) if kinds <= winner else p.data.integer(1, 2)))
    sizes = [2 * kinds - bool(case.m) for kinds in (1, 2, 3)]
    scores = [
        step(rf"\mathrm{{BIC}}_{kinds}", size * ln(n) - 2 * num(fit), r"d \ln n - 2\ell")
        for kinds, (size, fit) in enumerate(zip(sizes, fits, strict=True), 1)
    ]
    chosen = choice(r"\text{kinds}", argmin(dict(zip("123", scores, strict=True))))
    p.ask(
        r"""Mixtures of one, two and three kinds are fitted to a new survey of {size} {items}{longer}. Each model has
        $d$ free parameters, and reaches a log-likelihood~$\ell$.""",
        size=n,
        longer=p.say(", with $m = 10$" if case.m else ""),
    )
    p.show(table(["Kinds", 1, 2, 3], [[maths("d"), *sizes], [maths(r"\ell"), *fits]]))
    p.ask(
        r"""Find $\mathrm{BIC} = d \ln @size - 2\ell$ for each, and choose the model with the lowest. Why not simply
        choose by $\ell$? Must the chosen components be real kinds of {item}?""",
        size=n,
    )
    p.answer(
        *scores, marks=p.marks - 4, asks=[f"the BIC with {words}" for words in ("one kind", "two kinds", "three kinds")]
    )
    p.answer(chosen, marks=1, asks="the chosen number of kinds")
    for score, size, fit in zip(scores, sizes, fits, strict=True):
        p.slip(score, size * ln(n) - fit, "not doubled the log-likelihood")
    p.slip(chosen, "3", "chosen the greatest likelihood")
    p.point(
        r"A larger mixture contains the smaller ones, so its best $\ell$ is never lower, even if it fits only noise."
    )
    p.point("A penalty on parameters, or the likelihood of held-out {items}, guards against that.")
    p.point("No: an extra component may only patch a wrong assumption. Here, {flaw}.")
    p.point("Equally, a real kind may be too rare to earn a component: {third}, perhaps.")

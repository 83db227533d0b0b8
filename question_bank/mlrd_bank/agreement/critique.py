"""What a value of kappa does and does not show."""

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.agreement import Kappa, PairTable, pooled_chance, proportion
from mlrd_solvers.working import argmax, choice, dec, frac, members, name, name_set, num, probability, switch, total

from .answers import POOLED_INSTEAD, answer_chance_and_kappa, answer_kappa, answer_observed, gaps_as_disagreement
from .case import LABEL_PAIRS, PANEL_PARTS, Case
from .workings import ACCEPTABLE, BANDS, OWN_MODEL, STRONG, clears_thresholds, pair_table

_SMALL_SAMPLE = 60
_SECOND_PAIR = ("Farah", "Gwyn")


def is_one_sided(one_way: int, other_way: int) -> bool:
    """Whether the two directions of a confusion are more than two standard deviations from an even split."""
    return (one_way - other_way) ** 2 > 4 * (one_way + other_way)


@part("agreement.interpret", CRITIQUE, marks=(4, 5), needs=["kappa"], weight=1.3)
def interpret(case: Case, p: Script) -> None:
    kappa = case.result.value
    strong, acceptable = clears_thresholds(kappa)
    lower = switch(acceptable, {"yes": name(BANDS[1]), "no": name(BANDS[2])})
    band = choice(r"\text{agreement}", switch(strong, {"yes": name(BANDS[0]), "no": lower}), BANDS)
    p.subpart(
        r"""Agreement is often called strong if $\kappa > @strong$, acceptable if it is lower but above $@acceptable$,
        and otherwise poor. Judging by {figures}, which is it here?""",
        strong=STRONG,
        acceptable=ACCEPTABLE,
        marks=1,
        figures=p.source("kappa", "result" if p.earlier("kappa") else "figures"),
    )
    if not p.earlier("kappa"):
        p.work(kappa)
    p.explain(r"Here $\kappa$ is {result.value:sf}.")
    p.answer(band, marks=1, asks="how good the agreement is", brief=True)
    if p.shape.chance():
        claim = r"""{Owner} says: "$\kappa$ is the proportion of the labels that are correct, so it tells us how
            accurate our classifier will be." Discuss."""
        p.subpart(claim, marks=p.marks - 1)
        p.point(r"""$\kappa$ is no proportion of labels. The raw agreement is {result.observed:%}, and $\kappa$ is
            the share of the gap between chance ({result.chance:%}) and perfection that has been closed.""")
        p.point("""A classifier's accuracy also depends on its features and its training data. Human agreement only
            suggests how high a score against these labels can be meaningful.""")
    else:
        claim = r"""{Owner} hopes to conclude from $\kappa$ alone whether the labels are right, and whether one {role}
            could safely label the remaining {items}. What can and cannot be concluded?"""
        p.subpart(claim, marks=p.marks - 1)
        if kappa > STRONG:
            p.point("The labels depend little on who gives them, so one {role} with spot checks may do.")
        elif kappa > ACCEPTABLE:
            p.point("The labels still depend somewhat on who gives them, so hard cases need a second {role}.")
        else:
            p.point(
                "The labels depend too much on who gives them: improve the guidelines before relying on one {role}."
            )
        p.point("It describes these {role}s: a newcomer with only the guidelines may not share their habits.")
    p.point("It measures reliability, not truth. The {role}s can agree and be wrong: {shared_error}.", marks=2)
    if case.size <= _SMALL_SAMPLE:
        p.point("It rests on only {size:words} {items}, so another sample could give quite a different value.")
    else:
        p.point("It holds only for {items} like these {size}, with the labels in similar proportions.")
    p.point("One figure covers all three labels, and can hide one that is much less reliable than the others.")


@part("agreement.interpret", CRITIQUE, marks=(4, 5), needs=["table"], excludes=[*PANEL_PARTS, "regrouped"], weight=1.6)
def muddle(case: Case, p: Script) -> None:
    cells, labels = case.pair.cells, case.scenario.labels
    splits = {f"{labels[x]} {labels[y]}": total([cells[x][y], cells[y][x]]) for x, y in LABEL_PAIRS}
    worst = argmax(splits)
    x, y = LABEL_PAIRS[list(splits).index(worst.result)]
    if int(cells[x][y]) < int(cells[y][x]):
        x, y = y, x
    is_in = {
        label: switch(worst, {key: name("yes" if label in key.split() else "no") for key in splits}) for label in labels
    }
    confused = name_set(r"\text{most confused}", members(is_in), labels)
    disagreements = total(cells[i][j] for i in range(3) for j in range(3) if i != j)
    share = probability(r"\text{share}", switch(worst, splits) / disagreements)
    p.subpart(
        "Which two labels do {names} confuse most often, and what share of their disagreements is between those two?",
        marks=2,
    )
    p.explain("Add the two cells for each pair of labels, one on each side of the diagonal.")
    p.answer(confused, marks=1, asks="the two labels most often confused", brief=True)
    p.answer(share, marks=1, asks="their share of the disagreements")
    p.slip(share, frac(cells[x][y], disagreements), "counted the confusions in one direction only")
    p.slip(share, switch(worst, splits) / case.size, "divided by all the {items}, not by the disagreements")
    p.subpart(r"What does the table tell {owner} that a single value of $\kappa$ does not?", marks=p.marks - 2)
    p.let(x=labels[x], y=labels[y], most=cells[x][y], fewest=cells[y][x])
    if sorted((x, y)) == list(case.scenario.close):
        p.point("Where the trouble lies: between *{x}* and *{y}*, plausibly because {boundary}.")
    else:
        p.point("""Where the trouble lies: between *{x}* and *{y}*, and not between *{close_labels.0}* and
            *{close_labels.1}*, as might have been guessed.""")
    if is_one_sided(int(cells[x][y]), int(cells[y][x])):
        p.point(
            """Whether it runs one way. {names.0} says *{x}* where {names.1} says *{y}* on {most} {items}, against
            {fewest} the other way, which suggests that they draw the line in different places.""",
            marks=2,
        )
    else:
        p.point(
            """Whether it runs one way. The two directions have {most} and {fewest}, a gap that chance could
            produce, so no personal bias is shown: the boundary may just be vague to both.""",
            marks=2,
        )
    p.point("What to do next: review those {items} together, and add a rule and examples for that boundary.")


@part("agreement.cohen", CRITIQUE, marks=(4, 5), needs=["cohen_kappa"], excludes=[*PANEL_PARTS, "pooled"], weight=2.5)
def two_models(case: Case, p: Script) -> None:
    pair = case.pair
    fleiss = Kappa(pair.observed, pooled_chance(pair.shares, "P_F(E)"), "_F")
    require(pair.cohen.value - fleiss.value > num("0.004"), "chance models that visibly differ")
    p.subpart(
        r"""Fleiss' model of chance has {names} label at random with the same frequencies, found by pooling
        their labels. Calculate its chance agreement $P_F(E)$ over all three labels, and the resulting $\kappa_F$.""",
        marks=2,
    )
    p.work(*pair.shares)
    p.answer(fleiss.chance, marks=1, asks="the chance agreement with pooled labels, {symbol}")
    answer_kappa(p, fleiss, 1, "Fleiss' kappa, {symbol}")
    p.subpart(
        r"Explain why $\kappa_F$ differs from Cohen's $\kappa$ here. Which should {owner} report, and why?",
        marks=p.marks - 2,
    )
    widest = max(range(3), key=lambda label: abs(int(pair.first[label]) - int(pair.second[label])))
    p.point(
        "The two have different habits: {names.0} uses *{label}* for {first} {item_s}, and {names.1} for {second}.",
        label=pair.labels[widest],
        first=pair.first[widest],
        second=pair.second[widest],
        item_s=case.scenario.item if int(pair.first[widest]) == 1 else case.scenario.items,
    )
    p.point(r"""The square of a mean is at least the product, $((r + s)/2)^2 \ge rs$, so pooling raises chance
        agreement and lowers $\kappa$ unless their totals match.""")
    p.point("""Fleiss' suits a labelling scheme meant for any {role}: Cohen's gives this pair credit for differing
        in their habits, which is itself a kind of unreliability.""")
    p.point("Cohen's can be defended if only these two will ever label. Either way, the report must name the model.")


@part("agreement.skew", CRITIQUE, marks=(5, 6), gives=["skewed"])
def skew(case: Case, p: Script) -> None:
    size = p.shape.pick([100, 200])
    both = p.data.integer(size // 50, size // 20)
    first, second = p.data.sample(range(size // 25, size * 9 // 100), 2)
    pair = PairTable(("yes", "no"), [[both, first], [second, size - both - first - second]])
    result = pair.cohen
    require(num("0.15") < result.value < num("0.45"), "high agreement with a low kappa")
    p.ask("In a separate study, {two} say whether each of {n} {items} is {rare}.", two=_SECOND_PAIR, n=size)
    p.show(pair_table(pair, _SECOND_PAIR))
    model = "" if p.earlier("cohen_kappa") else f", whose model of chance is that {OWN_MODEL}"
    p.subpart(r"Calculate their $P(A)$, $P(E)$ and Cohen's $\kappa$" + model + ".", marks=3)
    p.exhibit(pair_table(pair, _SECOND_PAIR, totals=True))
    answer_observed(p, pair.observed)
    answer_chance_and_kappa(p, result, 2, 2, (pair.pooled.chance, POOLED_INSTEAD))
    p.subpart("{Owner} is delighted that they so seldom disagree. Is that justified? Explain.", marks=p.marks - 3)
    p.point(
        r"""No. Nearly every answer is *no*, so chance alone gives {e:%} agreement, against the {a:%} observed, and
        $\kappa$ is poor.""",
        marks=2,
        e=result.chance,
        a=result.observed,
    )
    p.point(
        "Of the {any} {items} given a *yes* by either, only {both} got it from both.",
        any=both + first + second,
        both=both,
    )
    p.point("The rare answer is the one that matters: {miss}.")
    p.point(r"With so few cases of *yes*, $\kappa$ is unstable; a sample richer in them would measure it better.")


@part("agreement.skew", CRITIQUE, marks=(4, 6), gives=["skewed"])
def two_batches(case: Case, p: Script) -> None:
    agreed = p.data.integer(86, 93)
    # A pair cannot disagree on more than twice the pooled share of the rare label.
    rare = p.data.integer((100 - agreed) * 2 // 3 + 1, 100 - agreed + 1)
    percentages = p.data.shuffled([rare, p.data.integer(30, 48)])
    observed = probability("P(A)", proportion(agreed, 100))
    shares = [dec(frac(percentage, 100)) for percentage in percentages]
    results = [
        Kappa(observed, pooled_chance([share, 1 - share], f"P_{batch}(E)"), f"_{batch}")
        for batch, share in enumerate(shares, 1)
    ]
    p.ask(
        """In a separate study, two {role}s say whether each {item} is {rare}. They see two batches, one of them
        chosen to be rich in likely cases, and agree on {a:%} of the {items} in each. Of their pooled answers,
        {shares.0:%} are *yes* in the first batch, and {shares.1:%} in the second.""",
        a=observed,
        shares=shares,
    )
    each = p.marks // 2 - 1
    p.subpart(r"Using the pooled frequencies for chance, calculate $\kappa$ for each batch.", marks=2 * each)
    for batch, result in zip(("first", "second"), results, strict=True):
        p.work(result.chance)
        answer_kappa(p, result, each, f"kappa for the {batch} batch")
        p.slip(result.value, 2 * observed - 1, "taken both answers to be equally likely")
    p.subpart("Did the {role}s work less carefully on one batch? Explain.", marks=2)
    low, high = sorted(results, key=lambda result: result.value)
    p.point(
        r"""Not necessarily: they disagree equally often. Where *yes* is rare, chance agreement is {low.chance:sf}, not
        {high.chance:sf}, so the same disagreements use up far more of the room above chance.""",
        marks=2,
        low=low,
        high=high,
    )
    p.point(r"$\kappa$ depends on the mix of {items} as well as on the {role}s, so compare it only on similar samples.")
    p.point("The low value is still a warning: in that batch a *yes* cannot be relied on, and {miss}.")


@part("agreement.partial", CRITIQUE, marks=(4, 5), needs=["patchy", "partial"], weight=3)
def gaps(case: Case, p: Script) -> None:
    complete = sum(all(row) for row in case.ratings)
    wrong = probability(r"P(A)_{\text{all pairs}}", gaps_as_disagreement(case))
    p.subpart(
        """A colleague's program counts every pair of {role}s on every {item}, and treats a pair as disagreeing unless
        both gave the same label. What observed agreement does it report, and why is that misleading?""",
        marks=2,
    )
    p.answer(wrong, marks=1, asks="the observed agreement that the program reports")
    p.point("A missing label is no opinion, and so no evidence of disagreement.")
    p.point("The figure falls from {result.observed:sf} because of how the work was shared out, not how it was done.")
    p.point("Even {role}s who never disagreed could not score 1.")
    p.subpart(
        "The colleague proposes instead to discard every {item} that anyone missed. Assess this.", marks=p.marks - 2
    )
    p.point("That keeps only {kept:words} of the {size:words} {items}, so the estimate is far noisier.", kept=complete)
    p.point("It is needless: any {item} with two labels shows agreement, and every label shows the frequencies.")
    p.point(r"If {role}s skip the {items} that they find hard, those left are easy and $\kappa$ is too high.")
    p.point("It does not scale: the more annotators share the work, the fewer {items} are seen by all.")

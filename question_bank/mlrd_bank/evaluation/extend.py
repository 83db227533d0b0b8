"""Closing parts: the evaluation is redesigned for a changed need."""

from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.evaluation.metrics import f_measure, macro, per_class, pooled
from mlrd_solvers.evaluation.permutation import sampled_p
from mlrd_solvers.evaluation.sign import chance_of_winning, lower_tail
from mlrd_solvers.working import argmax, argmin, choice, choose, count, dec, decide, num, probability, step, tex

from .calculate import each_system
from .case import SYSTEMS, Case
from .draw import COSTS, WIDE_F1_GAP, three_class_matrix
from .threads import FOLDS, SCORES
from .workings import binomial_plot, counts_table, verdict

# A reported p-value must suit the matrices: the least gap in F1, in hundredths, and a range of p, in thousandths.
_PLAUSIBLE_P = ((13, (2, 20)), (WIDE_F1_GAP, (10, 44)), (5, (58, 200)), (2, (200, 550)), (0, (550, 900)))
_NEW_SYSTEMS = ("C", "D")  # Their errors on three classes are unrelated to those of A and B on two.


@part("evaluation.design", EXTEND, marks=(5, 6), needs=["matrices"], excludes=FOLDS)
def costs(case: Case, p: Script) -> None:
    misses_matter = case.scenario.priority == "recall"
    (grave_a, slight_a), (grave_b, slight_b) = (
        (system.fn, system.fp) if misses_matter else (system.fp, system.fn) for system in case.systems
    )
    even = step("c", (slight_b - slight_a) / (grave_a - grave_b), domain="positive")
    # The cost falls on either side of the break-even point, so that the cheaper system is not always the cautious one.
    below = [weight for weight in COSTS if even > weight]
    above = [weight for weight in COSTS if even < weight]
    weight = p.data.pick(p.data.pick([below, above]))
    cost_a, cost_b = count("C_A", weight * grave_a + slight_a), count("C_B", weight * grave_b + slight_b)
    kinds = ("false negative", "false positive")[:: 1 if misses_matter else -1]
    p.let(weight=weight, grave=kinds[0], slight=kinds[1])
    p.ask("""{Owner} now puts a price on errors: a {grave} costs {weight} units, a {slight} costs 1 unit, and a correct
        decision costs nothing.""")
    p.subpart("Find the total cost of each system's errors on the test set. Which system is cheaper?", marks=2)
    p.answer(cost_a, cost_b, marks=1, asks=each_system("total cost"))
    for cost, grave, slight in ((cost_a, grave_a, slight_a), (cost_b, grave_b, slight_b)):
        p.slip(cost, grave + weight * slight, "exchanged the costs of the two kinds of error")
    cheaper = choice(r"\text{cheaper}", argmin({"A": cost_a, "B": cost_b}))
    p.answer(cheaper, marks=1, asks="the cheaper system")
    p.subpart(
        "If a {slight} still costs 1 unit, at what cost $c$ of a {grave} would the totals be equal?",
        marks=2 - p.marks % 2,
    )
    p.explain(
        "The totals are equal when $@{ga}c + @sa = @{gb}c + @sb$.", ga=grave_a, sa=slight_a, gb=grave_b, sb=slight_b
    )
    p.answer(even, marks=2 - p.marks % 2, asks="the break-even cost $c$")
    p.slip(even, 1 / even, "inverted the ratio")
    p.subpart(
        """Each system flags {item:a} when its score passes a threshold, which was set with no thought of these costs.
        Design a fairer comparison of the two systems.""",
        marks=2,
    )
    p.point("Tune each system's threshold for least cost on development data, and only then compare on the test set.")
    p.point(
        "Expect to {way} the thresholds, accepting more {slight}s in return for fewer {grave}s.",
        way="lower" if misses_matter else "raise",
    )
    p.point("Test the difference in cost, paired by {group}, with a test that uses the sizes of the differences.")


@part("evaluation.metrics", EXTEND, marks=(4, 5), needs=["matrices"], excludes=FOLDS, weight=0.8)
def f_beta(case: Case, p: Script) -> None:
    recall_matters = case.scenario.priority == "recall"
    beta = num(p.data.pick(["2", "3"] if recall_matters else ["0.5", "0.2"]))
    a, b = (f_measure(rf"F_{{\beta,{each.tag}}}", each.precision, each.recall, beta) for each in case.systems)
    p.ask(
        r"""{Owner} now adopts $F_\beta = (1 + \beta^2)PR/(\beta^2 P + R)$ with $\beta = @beta$, where $P$ is the
        precision and $R$ the recall for the class *{positive}*.""",
        beta=beta,
    )
    p.subpart(r"Calculate each system's $F_\beta$. Which system is better?", marks=3)
    if not p.earlier(SCORES[0]):
        p.work(*(each.precision for each in case.systems), *(each.recall for each in case.systems))
    p.answer(a, b, marks=2, asks=each_system(r"$F_\beta$"))
    for score, each in zip((a, b), case.systems, strict=True):
        p.slip(score, f_measure("F", each.recall, each.precision, beta), "exchanged precision and recall")
        unsquared = (1 + beta) * each.precision * each.recall / (beta * each.precision + each.recall)
        p.slip(score, unsquared, r"not squared $\beta$")
    p.answer(choice(r"\text{better}", argmax({"A": a, "B": b})), marks=1, asks=r"the better system by $F_\beta$")
    further = " Why not simply use $P$ or $R$ alone?" * (p.marks == 5)
    p.subpart(r"Why does this value of $\beta$ suit the task?" + further, marks=p.marks - 3)
    task = case.scenario
    p.point(
        "It favours {priority}, and rightly: each error that lowers {priority} means that {harm}.",
        harm=task.miss if recall_matters else task.false_alarm,
    )
    p.point(r"$F_\beta$ tends to $R$ as $\beta$ grows, and to $P$ as it falls to 0, so this value leans to {priority}.")
    trick = "flagging every {item}" if recall_matters else "flagging only the one surest {item}"
    p.point("{Priority} alone can be made perfect by " + trick + "; a harmonic mean still punishes that.")


@part("evaluation.design", EXTEND, marks=(4, 5, 6), needs=["matrices"], excludes=FOLDS)
def rarer_class(case: Case, p: Script) -> None:
    per_thousand = p.data.integer(1, min(8, 100 * case.positives // case.size)) * 5
    prevalence = dec(Fraction(per_thousand, 1000))
    a, b = (system.precision_at(prevalence) for system in case.systems)
    p.let(prevalence=prevalence)
    p.ask("{move}, where only {prevalence:%} of {items} are {positive}.")
    marks = 2 + (p.marks > 4)
    p.subpart(
        """Assume that each system flags the same proportion of {positive} {items}, and of {negative} ones, as it did on
        the test set. What precision will each have?"""
        + " How many false alarms will A raise for each correct flag?" * (marks == 3),
        marks=marks,
    )
    p.explain(
        r"Write $\pi = @prevalence$. A system flags a share $R$ of {positive} {items} and $f$ of {negative} ones."
    )
    p.work(*(system.recall for system in case.systems), *(system.false_alarm_rate for system in case.systems))
    p.answer(a, b, marks=2, asks=each_system("precision in the new setting"))
    for score, system in zip((a, b), case.systems, strict=True):
        p.slip(score, system.precision, "assumed that precision does not depend on how common the class is")
    if marks == 3:
        ratio = step(r"\text{false alarms for each find}", (1 - a) / a, r"\frac{1 - P'_A}{P'_A}", domain="positive")
        p.answer(ratio, marks=1, asks="A's false alarms for each correct flag")
    p.subpart("Why might that assumption fail? Design an evaluation that does not rely on it.", marks=p.marks - marks)
    p.explain("Full marks need both a reason and a design.")
    p.point("The data itself differs: {shift}.")
    p.point("Build a new test set from that setting, with gold labels obtained by {gold}.")
    p.point(
        "It must be large, or oversample *{positive}* and reweight: {size} {items} would hold only about {few}.",
        few=max(round(Fraction(case.size * per_thousand, 1000)), 1),
    )
    p.point("Label unflagged {items} as well as flagged ones, or recall cannot be estimated.")


@part("evaluation.averaging", EXTEND, marks=(5, 6), excludes=["leak", "pilot_matrix", "sign_test_in_full"], weight=1.1)
def averaging(case: Case, p: Script) -> None:
    labels = (case.scenario.negative, *case.scenario.kinds)
    rare = p.data.integer(6, max(case.positives // 4, 8))
    supports = (case.size - case.positives, case.positives - rare, rare)
    bold = p.data.pick(_NEW_SYSTEMS)
    matrices = {system: three_class_matrix(p.data, supports, bold=system == bold) for system in _NEW_SYSTEMS}
    classes = {
        system: per_class(matrices[system], [f"{system},{tex(label)}" for label in labels]) for system in _NEW_SYSTEMS
    }
    macros = {
        system: macro(rf"\text{{macro}}_{system}", [dec(each.f1_from_counts) for each in classes[system]])
        for system in _NEW_SYSTEMS
    }
    micros = {system: pooled(classes[system], rf"{system},\text{{micro}}").f1_from_counts for system in _NEW_SYSTEMS}
    by_macro, by_micro = argmax(macros), argmax(micros)
    require(by_macro.result == bold != by_micro.result, "averages that rank the systems differently")
    p.ask("""{Owner} now splits *{positive}* into *{kinds.0}* and *{kinds.1}*, and tests two new systems.
        Here are their true positives, false positives and false negatives.""")
    p.show(*(counts_table(f"System {system}", labels, classes[system]) for system in _NEW_SYSTEMS))
    p.subpart(
        r"""Using $F_1 = 2\mathrm{TP}/(2\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$, calculate each system's
        macro-averaged $F_1$ (the mean over classes) and its micro-averaged $F_1$ (from the pooled counts).""",
        marks=3,
    )
    p.work(*(each.f1_from_counts for system in _NEW_SYSTEMS for each in classes[system]))
    p.answer(*macros.values(), marks=2, asks=each_system("macro-averaged $F_1$", _NEW_SYSTEMS))
    p.explain("The micro-average pools the counts. Each error is one FP and one FN, so it equals the accuracy.")
    p.answer(*micros.values(), marks=1, asks=each_system("micro-averaged $F_1$", _NEW_SYSTEMS))
    for system in _NEW_SYSTEMS:
        precision = macro("P", [each.precision for each in classes[system]])
        recall = macro("R", [each.recall for each in classes[system]])
        why = "taken the $F_1$ of the mean precision and the mean recall"
        p.slip(macros[system], f_measure("F", precision, recall), why, convention=True)
        p.slip(macros[system], micros[system], "exchanged the two averages")
        p.slip(micros[system], macros[system], "exchanged the two averages")
    p.let(bold=bold, other=by_micro.result, rare=rare, found=[matrices[each][2][2] for each in (bold, by_micro.result)])
    p.subpart(
        "Which system should {owner} use if every class matters equally? Account for the rankings that you found.",
        marks=p.marks - 3,
    )
    p.answer(choice(r"\text{system}", by_macro), marks=1, asks="the system to use if every class matters equally")
    p.point("The macro-average gives each class the same weight, so one small class can decide it.")
    p.point("System {bold} finds {found.0} of the {rare} {items} in the class *{kinds.1}*, and {other} only {found.1}.")
    p.point("The micro-average weighs every {item} alike, so it rewards {other}'s fewer errors on {negative} ones.")


@part("evaluation.errors-power", EXTEND, marks=(4, 5, 6), excludes=SCORES, weight=0.9)
def power(case: Case, p: Script) -> None:
    spare = p.shape.pick([1, 2])
    n = p.data.integer(7, 11) if spare == 1 else p.data.integer(10, 14)
    win = dec(Fraction(p.data.pick([70, 75, 80, 85, 88, 90, 92, 95]), 100))
    size = probability(r"\alpha", lower_tail(num(n), num(spare)))
    specificity = probability(r"\text{specificity}", 1 - size, r"1 - \alpha")
    detected = probability(r"\text{power}", chance_of_winning(n, n - spare, win))
    p.let(n=n, least=n - spare, win=win, system=p.shape.pick(SYSTEMS))
    p.ask("""An upgrade to System {system} will be tried on {n} new {groups}, and declared better if it
        beats the original for at least {least} of them. Treat the {groups} as independent trials, with no ties.""")
    p.subpart("Find this test's Type~1 error rate and its specificity.", marks=2)
    p.explain(
        r"If the two are equally good, each trial is a fair toss; at most {spare:words} may be lost.", spare=spare
    )
    p.answer(size, specificity, marks=2, asks=["the Type 1 error rate", "the specificity"])
    p.slip(size, 2 * size, "counted both tails, though only one leads to the declaration")
    p.slip(size, choose(n, spare) / num(2) ** n, "counted exactly {least} wins, not at least {least}")
    marks = 2 + p.marks % 2
    p.subpart(
        "Find its power if the upgrade has probability {win} of winning any one trial."
        + " Does it reach the customary 0.8?" * (marks == 3),
        marks=marks,
    )
    p.answer(detected, marks=2, asks="the power")
    p.slip(detected, 1 - detected, "found the Type~2 error rate")
    p.slip(
        detected,
        choose(n, spare) * win ** (n - spare) * (1 - win) ** spare,
        "counted exactly {least} wins, not at least {least}",
    )
    caption = p.say("The upgrade's wins if it really is better. The shaded bars add up to the power.")
    p.exhibit(binomial_plot(n, range(n - spare, n + 1), "wins for the upgrade", caption, win=float(win)))
    if marks == 3:
        enough = choice(r"\text{reaches 0.8}", decide(detected, ">=", num("0.8")))
        p.answer(enough, marks=1, asks="whether the power reaches 0.8")
    if p.marks == 6:
        p.subpart("Give two ways to raise the power, and the price of each.", marks=2)
        p.point("Use more {groups}, at the price of more gold labels, which are obtained by {gold}.")
        p.point("Demand fewer than {least} wins, at the price of a Type~1 rate above {rate:sf}.", rate=size)
        p.point("Use the size of each win, as a permutation test does, at the price of sensitivity to one odd {group}.")


@part("evaluation.permutation-test", EXTEND, marks=(5, 6), excludes=FOLDS)
def devise_permutation(case: Case, p: Script) -> None:
    rounds = p.data.pick([499, 999, 1999])
    gap = abs(case.systems[0].f1 - case.systems[1].f1) * 100
    low, high = next(band for least, band in _PLAUSIBLE_P if gap >= least)
    extreme = p.data.integer(low * rounds // 1000, high * rounds // 1000)
    p_value = sampled_p(extreme, rounds)
    p.ask("{Owner} now asks whether the systems differ significantly in $F_1$, computed over the whole test set.")
    p.subpart(
        """Devise a two-tailed paired permutation test to answer this question, taking account of how the {items} were
        collected.""",
        marks=p.marks - 2,
    )
    p.explain("Full marks need the swapping of whole {groups}.")
    p.point("Null hypothesis: the systems are interchangeable, so it is arbitrary which outputs are called A's.")
    p.point("The statistic is the absolute difference between the two $F_1$ scores; compute it on the real outputs.")
    p.point(r"Make a new arrangement by swapping A's outputs with B's, independently with probability $\frac{1}{2}$.")
    p.point("Swap whole {groups}, not single {items}, because {likeness}.")
    p.point("""Recompute both scores from pooled counts for all $2^{@group_count}$ arrangements, or a random sample; the
        $p$-value is the share whose statistic is at least the observed one.""")
    p.subpart(
        """Of $r = @rounds$ random arrangements, $s = @extreme$ are at least as extreme as the observed one. Estimate
        the $p$-value, counting the observed arrangement as one more. Is the difference significant at the 5% level?""",
        marks=2,
        rounds=rounds,
        extreme=extreme,
    )
    p.answer(p_value, marks=1, asks="the estimated $p$-value")
    p.slip(p_value, num(extreme) / rounds, "left out the observed arrangement", convention=True)
    p.slip(p_value, 2 * p_value, "doubled a count that already covers both tails")
    p.answer(verdict(p_value, num("0.05")), marks=1, asks="whether the difference is significant")

"""Parts that find fault with a measure, a test or an experiment."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_author.figures.folds import Dealt
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.evaluation.sign import any_false_positive, bonferroni, lower_tail, sign_test
from mlrd_solvers.working import count, dec, decide, members, name, name_set, num, probability, switch

from .calculate import answer_accuracies
from .case import SYSTEMS, Case
from .draw import LEVELS
from .threads import FOLDS, SCORES, SIGNS
from .workings import verdict

# Each step of an experiment: done soundly, done with a leak, why that leaks, and the remedy.
_STEPS = (
    (
        "The {groups} were shuffled and split into training, development and test sets.",
        "The {items} were shuffled and split into training, development and test sets.",
        "the same {groups} are in training and test, which matters because {likeness}",
        "split by {group}, so that each lies wholly in one set",
    ),
    (
        "The features included {fair}.",
        "The features included {giveaway}.",
        "that feature is a consequence of the label, and is not known when a new {item} must be classified",
        "use only what is known at the moment of the decision",
    ),
    (
        "The {kept} features that best predict the training labels were kept.",
        "The {kept} features that best predict the labels of all three sets were kept.",
        "the test labels helped to choose the features, so chance patterns in the test set are rewarded",
        "select features on the training set alone",
    ),
    (
        "Of {tried:words} values for {setting}, the best on the development set was chosen.",
        "Of {tried:words} values for {setting}, the best on the test set was chosen.",
        "the best of {tried:words} scores on the test set is partly luck, which will not recur",
        "tune on the development set, and use the test set once",
    ),
    (
        "The system was retrained on the training and development sets, and scored on the test set.",
        "The system was retrained on all the labelled {items}, and scored on the test set.",
        "the system was scored on {items} that it was trained on, which rewards memorising them",
        "keep the test set out of all training",
    ),
)


@part(
    "evaluation.imbalance", CRITIQUE, marks=(5, 6), needs=["matrices"], gives=["accuracies"], excludes=FOLDS, weight=2
)
def baseline(case: Case, p: Script) -> None:
    a = case.systems[0]
    majority = probability(r"\text{accuracy}_{\text{baseline}}", (a.fp + a.tn) / case.size)
    beaten = members({system.tag: decide(majority, ">", system.accuracy) for system in case.systems})
    p.ask("{Owner} proposes to use the most accurate classifier.")
    p.subpart(
        """Calculate the accuracy on the test set of A, of B, and of a baseline that always chooses the commoner
        class. Which of the two systems, if either, does the baseline beat?""",
        marks=3,
    )
    answer_accuracies(case, p, 1)
    p.explain("The baseline calls every {item} {negative}, and is right on all those that are.")
    p.answer(majority, marks=1, asks="the baseline's accuracy")
    p.slip(majority, num("0.5"), "used a baseline that guesses at random")
    p.answer(name_set(r"\text{beaten}", beaten, SYSTEMS), marks=1, asks="the systems that the baseline beats")
    p.subpart("Explain why accuracy is a poor guide here, and make the case for a better measure.", marks=p.marks - 3)
    p.explain("Keep one mark for saying why the measure is better; its name alone earns nothing.")
    p.point(
        "Only {share:%} of the {items} are {positive}, so accuracy mostly measures success on the {negative} ones.",
        share=num(case.positives) / case.size,
    )
    p.point(
        "The baseline is useless: it finds none of the {positives} {positive} {items}, where A finds {a} and B {b}.",
        a=a.tp,
        b=case.systems[1].tp,
    )
    p.point("Accuracy weighs all errors alike, but a miss means that {miss}, and a false alarm that {false_alarm}.")
    p.point("Report precision, recall or an $F$-measure for *{positive}*, which ignore the true negatives.")


@part(
    "evaluation.splits",
    CRITIQUE,
    marks=(4, 5),
    excludes=["pilot_matrix", "sign_test_in_full", "permutation"],
    weight=1.3,
)
def leak(case: Case, p: Script) -> None:
    leaks = sorted(p.data.sample(range(len(_STEPS)), 2))
    p.let(kept=p.data.integer(3, 18) * 5, tried=p.data.integer(6, 12))
    p.ask(
        """A supplier claims that a third system is {claim}% accurate on {items} from unseen {groups}. The claim rests
        on this experiment, which used many {items} from each of several {groups}.""",
        claim=dec(Fraction(p.data.integer(975, 997), 10)),
    )
    for index, step in enumerate(_STEPS):
        p.bullet(f"*Step {index + 1}.* {step[index in leaks]}")
    p.ask("Which two steps inflate the estimate? Explain why each does so, and how to correct it.")
    numbers = [str(index + 1) for index in range(len(_STEPS))]
    faulty = name_set(r"\text{faulty steps}", [numbers[index] for index in leaks], numbers)
    p.answer(faulty, marks=1, asks="the numbers of the two faulty steps")
    p.explain("Full marks need an account of both steps.")
    for index in leaks:
        _, _, why, remedy = _STEPS[index]
        p.point(f"In step {index + 1}, {why}.")
        p.point(f"To correct step {index + 1}, {remedy}.")
    p.point("The supplier's test set is now spent: an honest figure needs fresh {items}, such as {owner}'s own.")


@part("evaluation.ties", CRITIQUE, marks=(5, 6), needs=["signs", "p_value"], excludes=FOLDS, weight=1.5)
def dropped_ties(case: Case, p: Script) -> None:
    dropped = sign_test(*case.signs, rule="drop", mark="'")
    lower = dropped.p(case.tails)
    turned = {
        label: switch(decide(lower, "<=", level), {YES: decide(case.p, ">", level)}, name(NO))
        for label, level in LEVELS.items()
    }
    p.ask("A colleague says that ties carry no information, and repeats the {tailed} sign test without them.")
    p.subpart(
        """Calculate the colleague's $p$-value. Compare it with {shared}: at which of the significance levels 1%, 5%
        and 10% do the two tests reach different verdicts?""",
        marks=3,
        shared=p.source("p_value", "$p$-value"),
    )
    p.work(dropped.n, dropped.k)
    p.answer(lower, marks=2, asks="the $p$-value without the ties")
    p.slip(lower, dropped.p(3 - case.tails), "used the wrong number of tails")
    p.slip(lower, case.tails * lower_tail(case.test.n, dropped.k), "taken the ties out of $k$ but left them in $n$")
    p.explain("The verdicts differ at any level between {lower:sf} and {p:sf}.", lower=lower)
    p.answer(
        name_set(r"\text{levels}", members(turned), LEVELS), marks=1, asks="the levels at which the verdicts differ"
    )
    p.subpart("Is the colleague right to discard the ties? Justify your answer.", marks=p.marks - 3)
    p.explain("Either view can earn the marks, if it is argued.")
    p.point(
        "A tie is evidence that the systems are alike; dropping ties ignores {ties} of the {group_count} {groups}.",
        ties=case.signs[2],
    )
    p.point(
        """Sharing them is the cautious course: the same lead is spread over more trials, so Type~1 errors are rarer,
        at some cost in power."""
    )
    p.point("Dropping them asks only who wins when the systems differ. That is valid, but hides how often they do.")
    p.point("The rule must be fixed beforehand: choosing the one that gives significance invalidates the test.")


@part("evaluation.sign-test", CRITIQUE, marks=(4, 5), needs=["p_value"], excludes=[*FOLDS, *SCORES], weight=2)
def misread_p(case: Case, p: Script) -> None:
    p.ask("Say what is wrong with each of these remarks on the sign test.")
    p.subpart('"The $p$-value is the probability that the null hypothesis is true."', marks=p.marks - 3)
    p.point("It is computed by assuming the null hypothesis, so it cannot be the probability of that hypothesis.")
    p.point(
        "It is the chance, if the systems are equally good, of a split at least as {far} as the one seen: {p:sf}.",
        far="uneven" if case.tails == 2 else f"favourable to {case.predicted}",
    )
    p.point("The probability of the hypothesis would need a prior, which the test does not have.")
    if p.shape.chance():
        p.subpart('"No significant difference means that either system will do."', marks=1)
        p.point("Failing to reject the null hypothesis does not establish it.")
        p.point("With only {group_count} {groups} the test has little power, so a real difference is easily missed.")
    else:
        p.subpart('"A significant result means that the winner is much better."', marks=1)
        p.point("Significance is not size: the test ignores the margin of each win.")
        p.point("With enough {groups}, a difference too small to matter becomes significant.")
    p.point("The test counts all errors alike, though a miss means that {miss}, and a false alarm that {false_alarm}.")
    p.subpart('"Each of the {size} {items} should have been a separate trial."', marks=2)
    p.point("The sign test assumes that its trials are independent.")
    p.point("These would not be, since {likeness}.")
    p.point("Both systems are right on most {items}, so nearly all those trials would be ties.")


@part("evaluation.multiple-comparisons", CRITIQUE, marks=(4, 5, 6), weight=0.7)
def many_tries(case: Case, p: Script) -> None:
    tries, level = p.data.integer(6, 30), num("0.05")
    any_false, corrected = any_false_positive(level, tries), bonferroni(level, tries)
    threshold = 500 // tries  # In ten-thousandths.
    best = p.data.integer(2, threshold - 2) if p.data.chance() else p.data.integer(threshold + 3, 3 * threshold)
    p.let(tries=tries, best=dec(Fraction(best, 10_000)), system=p.shape.pick(SYSTEMS))
    p.ask(r"""Hoping to improve System {system}, a student tries $m = @tries$ other values for {setting}. Each variant
        is compared with the original on the test set, at the level $\alpha = 0.05$. The student reports only the best,
        which has $p = @best$.""")
    p.subpart(
        r"""If no variant really differs, and the tests are independent, what is the probability that at least one
        gives a significant result? Does the reported result remain significant if $\alpha$ is divided equally among
        the $m$ tests?""",
        marks=2 + (p.marks == 6),
    )
    p.explain(r"Take each test to be significant by chance with probability $\alpha$.")
    p.answer(any_false, marks=1 + (p.marks == 6), asks="the probability of at least one significant result")
    p.slip(any_false, level * tries, "added the probabilities, which gives the expected number of false positives")
    p.slip(any_false, (1 - level) ** tries, "found the probability of no significant result")
    p.work(corrected)
    p.answer(verdict(dec(Fraction(best, 10_000)), corrected), marks=1, asks="whether it remains significant")
    p.subpart("Criticise this procedure, and propose a better one.", marks=2 + (p.marks > 4))
    p.explain("Full marks need both a criticism and a better procedure.")
    p.point("Reporting one test of {tries} hides the search: readers will take the risk of a false positive to be 5%.")
    p.point("The test set has been used for tuning, so the chosen variant's score on it is optimistic.")
    p.point("Use development data to choose {setting}, and then run a single test on untouched {items}.")
    p.point("Or report every test and correct the level (which is cautious, as the results are correlated).")


@part("evaluation.cross-validation", CRITIQUE, marks=(4, 5, 6), excludes=[*SCORES, *SIGNS], weight=2.5)
def grouped_folds(case: Case, p: Script) -> None:
    letters = iter(p.data.shuffled("JKLMNPQRSTUV"))
    sizes = [p.data.split(5, p.data.integer(2, 3)) for _ in range(4)]
    grouped = [[letter for size in fold for letter in next(letters) * size] for fold in sizes]
    shuffled = p.data.shuffled([letter for fold in grouped for letter in fold])
    dealt = [shuffled[start : start + 5] for start in range(0, 20, 5)]
    held = p.data.integer(0, 3)
    training = [letter for fold, row in enumerate(dealt) if fold != held for letter in row]
    seen = [(held, place) for place, letter in enumerate(dealt[held]) if letter in training]
    require(len(seen) >= 2, "a held-out fold that shares groups with the others")
    p.let(held=held + 1)
    p.ask("""For cross-validation, the training {items} are dealt into folds without regard to {group}. In this small
        example each cell is {item:a}, and its letter shows its {group}.""")
    p.show(Dealt(dealt))
    p.ask("""When fold {held} is held out, how many of its {items} are from {group:a} seen in training? Why may such
        folds mislead {owner} about new {groups}? Propose better folds, and give a drawback of them.""")
    p.exhibit(Dealt(dealt, seen, p.say("Shaded: held-out {items} whose {group} is also in training.")))
    p.answer(
        count(r"\text{seen in training}", len(seen)), marks=1, asks="held-out {items} from {group:a} seen in training"
    )
    p.exhibit(Dealt(grouped, caption=p.say("The same {items}, with each {group} kept in one fold.")))
    p.explain("Full marks need a reason, the better folds and a drawback.")
    p.point("The held-out {items} are not independent of the training ones: {likeness}.")
    p.point("A system can score well by recognising the {group}, so the estimate is too high for new {groups}.")
    p.point("The ranking may be wrong too, since the system that memorises more gains more.")
    p.point("Assign whole {groups} to folds, or leave out one {group} at a time.", marks=2)
    p.point(
        "Drawback: the folds may then differ in size and in their share of {positive} {items}, so scores vary more."
    )

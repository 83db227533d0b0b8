"""Opening parts: scores, sides, distances, losses and probabilities."""

from fractions import Fraction

from mlrd_author.authoring import SETUP, Script, part
from mlrd_solvers.linear_classifiers.logistic import from_odds
from mlrd_solvers.linear_classifiers.separators import Separator, hinge, signed
from mlrd_solvers.working import choice, dec, decide, dot, members, name_set, num, quiet, sqrt, step, total

from .case import LATTICE, Case, height, lattice_scores
from .figures import Boundary, Plane

BIAS_ADDED = "added $b$, where this score subtracts it"


@part("linear-classifiers.separator", SETUP, marks=(3, 4), needs=["data", "rule"], weight=1.5)
def sides(case: Case, p: Script) -> None:
    scored = list(zip(case.examples, case.rule_scores, strict=True))
    tests = {each.name: decide(signed(each.y, score), "<", 0) for each, score in scored}
    wrong = name_set(r"\text{misclassified}", members(tests), case.names)
    p.ask("Compute the score that this rule gives each training {item}. Which of them does it misclassify?")
    p.answer(*case.rule_scores, marks=p.marks - 1, asks=[f"the score of {name}" for name in case.names])
    for each, score in scored:
        p.slip(score, dot(case.rule.w, each.x) + case.rule.b, BIAS_ADDED, convention=True)
    p.explain("{Item:a} is misclassified when its score and its label differ in sign.")
    p.answer(wrong, marks=1, asks="the misclassified {items}")
    negative = members(each.name for each, score in scored if score < 0)
    p.slip(wrong, negative, "listed the negative scores, without comparing them with the labels")
    p.exhibit(Plane(case.examples, [Boundary(case.rule, "rule of thumb")], "The rule does not separate them."))


@part("linear-classifiers.separator", SETUP, marks=(3, 4))
def distance(case: Case, p: Script) -> None:
    sizes = p.data.shuffled(p.data.pick([(3, 4), (3, 4), (6, 8), (5, 12)]))
    w = tuple(sign * size for sign, size in zip(case.scenario.signs, sizes, strict=True))
    bias = p.data.pick([level for x in LATTICE if min(x) > 3 and max(x) < 7 and (level := height(w, x))])
    x = p.data.pick([x for x in LATTICE if sum(sizes) / 2 < abs(height(w, x) - bias) < 3 * sum(sizes)])
    separator = Separator.of(w, bias)
    score = step(r"f(\mathbf{x})", separator.score(x))
    verdict = choice(r"\text{class}", decide(score, ">", 0, case.scenario.positive, case.scenario.negative))
    length = sqrt(total(weight**2 for weight in separator.w))
    away = step("d", abs(score) / length, r"\frac{\lvert f(\mathbf{x}) \rvert}{\|\mathbf{w}\|}", domain="positive")
    p.let(w=w, bias=bias, x=x, factor=p.data.integer(2, 10))
    p.ask(r"""One classifier has $\mathbf{w} = (@w)$ and $b = @bias$. Give its prediction for {item:a} at
        $\mathbf{x} = (@x)$, and the distance from that point to the decision boundary. What changes if $\mathbf{w}$
        and $b$ are both multiplied by {factor}, and why?""")
    p.work(score)
    p.answer(verdict, marks=1, asks="the predicted class")
    p.answer(away, marks=1, asks="the distance to the boundary")
    p.slip(away, abs(score), r"given the size of the score, without dividing by $\|\mathbf{w}\|$")
    p.slip(away, abs(score) / separator.norm_squared, r"divided by $\|\mathbf{w}\|^2$")
    p.slip(away, abs(dot(w, x) + bias) / length, BIAS_ADDED, convention=True)
    p.point("Every score is multiplied by {factor} and keeps its sign, so no prediction changes.")
    p.point(r"The boundary is the line $f(\mathbf{x}) = 0$, which is the same line as before.")
    p.point(r"Distances are unchanged, since $\|\mathbf{w}\|$ grows by the same factor as the score.")


@part("linear-classifiers.hinge", SETUP, marks=(3, 4), gives=["hinge"], excludes=["objective_value"], weight=1.5)
def hinge_defined(case: Case, p: Script) -> None:
    tenths = p.data.shuffled([p.data.integer(11, 35), p.data.integer(1, 9), -p.data.integer(1, 25)])
    labels = p.data.shuffled([1, -1, p.data.pick([1, -1])])
    scores = [dec(Fraction(size * label, 10)) for size, label in zip(tenths, labels, strict=True)]
    margins = [signed(label, score) for label, score in zip(labels, scores, strict=True)]
    losses = [step(rf"\ell_{i}", hinge(quiet(margin))) for i, margin in enumerate(margins, 1)]
    p.ask(
        """Define the *hinge loss*, and explain why training minimises it instead of the number of errors. Three {items}
        that are {truths} get the scores {scores} respectively. Give the hinge loss of each.""",
        truths=[case.scenario.called(label) for label in labels],
        scores=scores,
    )
    p.explain("Full marks need the definition, which is the first point, and one reason.")
    p.point(r"It is $\ell = \max(0,\ 1 - y f(\mathbf{x}))$.")
    p.point("The number of errors is flat almost everywhere, so it has no gradient to follow.")
    p.point(r"The hinge loss is convex in $\mathbf{w}$ and $b$, and is at least 1 for each error.")
    p.point("It also charges for {item:a} that is right but close to the boundary, which encourages a margin.")
    p.explain(r"Their values of $y f(\mathbf{x})$ are {margins}.", margins=margins)
    p.answer(
        *losses,
        marks=p.marks - 2,
        asks=[f"the hinge loss of the {nth} {{item}}" for nth in ("first", "second", "third")],
    )
    for loss, score, margin in zip(losses, scores, margins, strict=True):
        p.slip(loss, hinge(score), "left out the label $y$")
        p.slip(loss, 1 - margin, "let the loss fall below zero")
        p.slip(loss, hinge(margin + 1), r"used the perceptron's loss, $\max(0,\ -y f)$")


@part("linear-classifiers.logistic", SETUP, marks=(3, 4), needs=["model"], excludes=["logistic_step"])
def probability_and_odds(case: Case, p: Script) -> None:
    model, axis = case.logistic, p.shape.pick([0, 1])
    x = p.data.pick([x for x, power in lattice_scores(model.multiples).items() if 0 < abs(power) < 4])
    odds = model.odds(x)
    chance = from_odds(odds)
    factor = step(
        r"\text{factor}", num(model.base) ** model.multiples.w[axis], f"e^{{w_{axis + 1}}}", domain="positive"
    )
    p.let(x=x, j=axis + 1)
    p.ask(r"""Find the probability $p$ that {item:a} at $\mathbf{x} = (@x)$ is {positive}. By what factor are the odds
        $p / (1 - p)$ multiplied when $x_@j$ is increased by 1? Why is this model called a *linear* classifier?""")
    p.work(odds)
    p.answer(chance, marks=1, asks="the probability that it is {positive}")
    p.slip(chance, 1 / (1 + odds), "lost the sign of the exponent, which gives the other class's probability")
    p.slip(chance, odds, "given the odds")
    p.answer(factor, marks=1, asks="the factor by which the odds are multiplied")
    p.slip(factor, model.parameters[axis], "given the change in the log-odds")
    p.point(r"The log-odds are $f(\mathbf{x})$, which is linear in the features.")
    p.point(r"$p > \frac{1}{2}$ exactly when $f(\mathbf{x}) > 0$, so the decision boundary is a straight line.")
    p.point("The sigmoid is monotonic, so any other threshold on $p$ gives a parallel line.")

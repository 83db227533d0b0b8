"""What goes wrong: a boundary that only just separates, one odd example, and weights that never settle."""

from fractions import Fraction
from itertools import product
from math import hypot

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_author.family import Rejected
from mlrd_solvers.linear_classifiers import algebra
from mlrd_solvers.linear_classifiers.separators import Example, Separator, hinge, score_step, signed
from mlrd_solvers.linear_classifiers.svm import Widest, hard_margin
from mlrd_solvers.matrices import fraction
from mlrd_solvers.working import (
    components,
    decide,
    frac,
    ln,
    members,
    minimum,
    name_set,
    num,
    probability,
    quiet,
    sqrt,
    step,
    tex,
    total,
    vector,
)

from .case import Case, height, lattice_scores
from .figures import Boundary, Plane
from .givens import svm_name
from .workings import examples_table


def _narrow(case: Case, p: Script) -> Separator:
    """A separator with whole weights that passes close to one example, at another angle than the SVM's."""
    signs, widest = case.scenario.signs, float(case.svm.width) / 2
    for first, second in p.data.shuffled(list(product(range(2, 10), repeat=2))):
        w = (signs[0] * first, signs[1] * second)
        top = min(height(w, each.x) for each in case.examples if each.y > 0)
        bottom = max(height(w, each.x) for each in case.examples if each.y < 0)
        slack = p.data.integer(1, 3)
        bias = p.data.pick([top - slack, bottom + slack])
        margins = sorted(each.y * (height(w, each.x) - bias) for each in case.examples)
        askew = w[0] * case.normal[1] != w[1] * case.normal[0]
        if askew and 0 < margins[0] < margins[1] and 2 * margins[0] < widest * hypot(*w):
            return Separator.of(w, bias)
    raise Rejected("a separator with a narrow margin")


@part("linear-classifiers.perceptron", CRITIQUE, marks=(5, 6), needs=["data"])
def first_fit(case: Case, p: Script) -> None:
    found = _narrow(case, p)
    margins = {each.name: step(f"m_{{{tex(each.name)}}}", found.margin(each)) for each in case.examples}
    least = minimum(margins.values())
    formula = r"\frac{\min_i m_i}{\|\mathbf{w}\|}"
    away = step("d", least / sqrt(found.norm_squared), formula, domain="positive")
    p.let(found=found, nearest=min(margins, key=margins.__getitem__), best=case.svm.width / 2)
    p.ask(r"""One run of the perceptron on the training {items} stops at $\mathbf{w} = (@{found.w})$ and
        $b = @{found.b}$. {Owner} says that this cannot be bettered, as it makes no errors.""")
    p.subpart(
        "Find the distance from this boundary to the nearest training {item}, and comment on the claim.", p.marks - 2
    )
    p.explain(r"Write $m_i = y_i f(\mathbf{x}_i)$.")
    p.work(*margins.values(), found.norm_squared)
    p.answer(away, marks=2, asks="the distance from the boundary to the nearest {item}")
    p.slip(away, least, r"given the least $y f$, without dividing by $\|\mathbf{w}\|$")
    p.slip(away, least / found.norm_squared, r"divided by $\|\mathbf{w}\|^2$")
    boundaries = Boundary(found, "perceptron"), Boundary(case.svm.separator, "widest margin", "dashed")
    p.exhibit(Plane(case.examples, boundaries, "The perceptron's boundary passes close to one of them."))
    p.point("A new {item} that differs only slightly from {nearest} could fall on the wrong side.")
    p.point("Many lines make no errors. The perceptron stops at the first that it meets, by luck of start and order.")
    p.point("A wider margin should generalise better: the widest keeps every {item} at least {best:sf} away.")
    p.point("Getting {n:words} training {items} right says little about new ones: a held-out set is needed.")
    p.subpart("What changes would turn the perceptron's update into stochastic gradient descent for an SVM?", marks=2)
    p.point(r"Update whenever $y f(\mathbf{x}) < 1$, and not only when it is at most 0: this is the hinge loss.")
    p.point(r"Shrink $\mathbf{w}$ by the factor $1 - \eta \lambda$ at every step: this is the penalty on its length.")
    p.point(r"Let the learning rate $\eta$ decay, since the updates no longer stop by themselves.")


def _intruder(case: Case, p: Script) -> tuple[Example, Widest]:
    """An example that leaves the classes separable, but by a much narrower margin with round weights."""
    taken, scores = [each.x for each in case.examples], lattice_scores(case.svm.separator)
    labels, size = [each.y for each in case.examples], fraction(case.svm.separator.norm_squared)
    options = [(x, y) for x, score in scores.items() for y in (1, -1) if -1 < y * score < 1 and x not in taken]
    for x, y in p.data.shuffled(options)[:12]:
        refit = hard_margin([*taken, x], [*labels, y])
        if not isinstance(refit, Widest) or any(entry.denominator > 5 for entry in (*refit.w, refit.b)):
            continue
        if 3 * size <= sum(entry**2 for entry in refit.w) <= 40 * size:
            return Example("Z", x, y), refit
    raise Rejected("a new example that narrows the margin")


@part("linear-classifiers.soft-margin", CRITIQUE, marks=(5, 6), needs=["machine", "hinge"], weight=1.5)
def outlier(case: Case, p: Script) -> None:
    (extra, refit), old, count = _intruder(case, p), case.svm.separator, case.n + 1
    new = Separator.of(refit.w, refit.b)
    score = score_step(old, extra)
    margin = quiet(signed(extra.y, score))
    loss = step(r"\ell_{\text{Z}}", hinge(margin), domain="positive")
    size = step(r"\|\mathbf{w}'\|^2", new.norm_squared.expression, domain="positive")
    growth = size - old.norm_squared
    formula = r"\frac{2 \ell_{\text{Z}}}{n (\|\mathbf{w}'\|^2 - \|\mathbf{w}\|^2)}"
    penalty = step(r"\lambda", 2 * loss / (count * growth), formula, domain="positive")
    cost = step("C", 1 / (count * penalty), r"\frac{1}{n \lambda}", domain="positive")
    p.let(extra=extra, new=new, count=count, truly=case.scenario.called(extra.y), old=svm_name(case, p))
    p.ask(r"""One more {item}, Z at $(@{extra.x})$, is recorded as {truly}. Retrained on all {count:words}, the
        hard-margin SVM moves to $\mathbf{w}' = (@{new.w})$ and $b' = @{new.b}$.""")
    p.subpart("Why might the old boundary still be the better one?", marks=2)
    p.point("A hard margin allows no exceptions, so Z alone has moved the boundary, however many {items} disagree.")
    p.point(
        "The margin's width has fallen from {before:sf} to {after:sf}, so small errors of measurement matter more.",
        before=case.svm.width,
        after=2 / sqrt(size),
    )
    p.point("Z may be wrongly labelled: {blunder}.")
    for j, (sign, weight) in enumerate(zip(case.scenario.signs, refit.w, strict=True), 1):
        if sign * weight < 0:
            p.point(
                "$w_@j$ has changed sign: a larger $x_@j$ now counts towards *{favoured}*, against common sense.",
                j=j,
                favoured=case.scenario.called(-sign),
            )
    both = Boundary(old, "old", margins=True), Boundary(new, "new", "dotted")
    p.exhibit(Plane([*case.examples, extra], both, "Z lies inside the old margin, and moves the boundary."))
    conversion = r"""What is the equivalent $C$, in the objective $\frac{1}{2} \|\mathbf{w}\|^2 + C H$, where $H$ is the
        total hinge loss?"""
    p.subpart(
        r"""Let $J$ be the mean hinge loss on all {count:words}, plus $\frac{\lambda}{2} \|\mathbf{w}\|^2$. Find the
        hinge loss of Z under {old}, and the $\lambda$ above which that SVM has a lower $J$ than the retrained one.
        """
        + conversion * (p.marks > 5),
        marks=p.marks - 2,
    )
    p.work(score)
    p.answer(loss, marks=1, asks="the hinge loss of Z under the old SVM")
    p.slip(loss, hinge(margin + 1), r"used the perceptron's loss, $\max(0,\ -y f)$")
    p.explain(r"""Every other hinge loss is 0, under both. With $n = @count$, the objectives are
        $\ell_{\text{Z}} / n + \frac{\lambda}{2} \|\mathbf{w}\|^2$ and $\frac{\lambda}{2} \|\mathbf{w}'\|^2$.
        Equate them.""")
    p.work(old.norm_squared, size)
    p.answer(penalty, marks=2, asks="the value of {symbol} at which the two objectives are equal")
    p.slip(penalty, 2 * loss / growth, "summed the losses, where $J$ takes their mean", convention=True)
    p.slip(penalty, loss / (count * growth), "dropped the half from the penalty")
    p.slip(penalty, 2 * loss / (case.n * growth), "left Z out of $n$")
    if p.marks > 5:
        p.derive(algebra.RESCALED_OBJECTIVE)
        p.answer(cost, marks=1, asks="the corresponding value of {symbol}")
        p.slip(cost, 1 / penalty, "left out $n$, although $C$ multiplies a total and $J$ holds a mean")


def _arrivals(case: Case, p: Script) -> list[Example]:
    """One clear of the margin, one on the right side but inside it, and one that is misclassified or on its edge."""
    taken = [each.x for each in case.examples]
    scores = {x: score for x, score in lattice_scores(case.svm.separator).items() if x not in taken}
    margins = [(x, y, y * score) for x, score in scores.items() for y in (1, -1)]
    on_edge = p.data.chance()
    kinds = [
        [(x, y) for x, y, margin in margins if 1 < margin <= 3],
        [(x, y) for x, y, margin in margins if 0 < margin < 1],
        [(x, y) for x, y, margin in margins if (margin == 1 if on_edge else -2 <= margin < 0)],
    ]
    require(all(kinds), "lattice points inside the margin")
    chosen = p.data.shuffled([p.data.pick(kind) for kind in kinds])
    require(len({x for x, _ in chosen}) == 3, "three different arrivals")
    return [Example(name, x, y) for name, (x, y) in zip("XYZ", chosen, strict=True)]


@part("linear-classifiers.svm", CRITIQUE, marks=(5, 6), needs=["machine"], weight=1.3)
def which_matter(case: Case, p: Script) -> None:
    arrivals = _arrivals(case, p)
    margins = {each.name: step(f"y f({tex(each.name)})", case.svm.separator.margin(each)) for each in arrivals}
    broken = members({name: decide(margin, "<", 1) for name, margin in margins.items()})
    upsets = name_set(r"\text{would upset it}", broken, list(margins))
    p.ask("""{Owner} believes that an SVM changes only when it is shown {item:a} that it misclassifies. Here are three
        new {items}.""")
    p.show(examples_table(p.say("New {item}"), arrivals))
    p.subpart(
        r"""Compute $y f(\mathbf{x})$ for each, under {svm_named}. Each in turn is added, on its own, to the training
        set. For which is that SVM no longer the hard-margin solution? Comment on the belief.""",
        marks=p.marks - 2,
        svm_named=svm_name(case, p),
    )
    p.answer(*margins.values(), marks=p.marks - 4, asks=[f"the label times the score, for {name}" for name in margins])
    p.answer(upsets, marks=1, asks="the new {items} that would upset the solution")
    p.slip(upsets, members(name for name, margin in margins.items() if margin < 0), "counted only misclassified points")
    p.slip(
        upsets, members(name for name, margin in margins.items() if margin <= 1), "counted a point on the margin's edge"
    )
    p.point(
        r"It is wrong: {inside} is classified correctly, but breaks the constraint $y f(\mathbf{x}) \ge 1$.",
        inside=next(name for name, margin in margins.items() if 0 < margin < 1),
    )
    p.point("A further constraint that the solution already meets cannot change it.")
    p.point("The belief suits the perceptron, which asks for no margin.")
    p.exhibit(Plane([*case.examples, *arrivals], [Boundary(case.svm.separator, margins=True)], "The SVM is drawn."))
    more = p.data.integer(8, 60)
    bound = probability(r"\text{error rate}", frac(len(case.supports), num(case.n) + more))
    p.subpart(
        """Instead, {more} other {items} are added to the original {n:words}, and none becomes a support vector. What
        bound does the number of support vectors put on the leave-one-out error rate, and why?""",
        marks=2,
        more=more,
    )
    p.explain("The SVM and its support vectors are unchanged.")
    p.answer(bound, marks=1, asks="the upper bound on the leave-one-out error rate")
    p.slip(bound, frac(len(case.supports), case.n), "left the added points out of the number of folds")
    p.point("Leaving out {item:a} that is not a support vector gives the same SVM, which classifies it correctly.")
    p.point(
        "Only the folds that leave out {listed:or} can change the boundary, and so be errors.",
        listed=[each.name for each in case.supports],
    )
    p.point(
        "The other constraints are slack, and removing a slack constraint does not move a convex problem's optimum."
    )


@part("linear-classifiers.logistic", CRITIQUE, marks=(5, 6), weight=0.6)
def runaway_weights(case: Case, p: Script) -> None:
    odds = p.data.sample([Fraction(3, 2), Fraction(5, 2), Fraction(4, 3), *map(Fraction, range(2, 10))], 3)
    factor = p.data.pick([2, 2, 3])
    before = [num(each / (1 + each)) for each in odds]
    after = [probability(f"q'_{i}", num(each) ** factor / (1 + num(each) ** factor)) for i, each in enumerate(odds, 1)]
    listed = vector(r"\mathbf{q}'", after)
    logs = total(map(ln, components(listed)))
    loss = step("L", -logs / 3, r"-\frac{1}{3} \sum_i \ln q'_i", domain="positive")
    p.let(before=before, odds=odds, factor=factor, old=-total(map(ln, before)) / 3)
    p.ask(r"""{Owner} fits a logistic regression to just three {items}, by gradient descent on the mean cross-entropy
        $L$ (in natural logs). So far the model gives their true labels the probabilities {before}.""")
    p.subpart(
        r"""Suppose that $\mathbf{w}$ and $b$ are both multiplied by {factor}. Find the three new probabilities, in
        order, and the new value of $L$.""",
        marks=3,
    )
    p.explain(r"""The odds of a true label are $e^{y f}$, at present {odds}. Multiplying $f$ by {factor} raises them to
        that power, which gives the new probabilities $q'_i$. $L$ falls from {old:sf}.""")
    p.work(*after)
    p.answer(listed, marks=2, asks="the three new probabilities, in order", brief=True)
    p.slip(listed, vector("", (factor * num(each) / (1 + factor * num(each)) for each in odds)), "multiplied the odds")
    p.slip(
        listed, vector("", (each**factor for each in before)), "raised the probabilities to the power, and not the odds"
    )
    p.answer(loss, marks=1, asks="the new mean cross-entropy")
    p.slip(loss, -logs, "summed the losses, where $L$ is their mean", convention=True)
    remedy = "Why does that matter, and how can it be prevented?" if p.marks > 5 else "How can that be prevented?"
    p.subpart(f"What will happen as training goes on? {remedy}", marks=p.marks - 3)
    p.point(r"""Every probability is above $\frac{1}{2}$, so the three are separated, and scaling up always lowers $L$.
        It has no minimum, and the weights grow without bound.""")
    p.point("The model grows far surer than three labels can justify, and one may be wrong: {blunder}.")
    p.point(r"A penalty on $\|\mathbf{w}\|^2$, or stopping early by a validation set, keeps the weights finite.")
    p.point("Scaling leaves the boundary where it is, so the lower loss does not mean a better classifier.")

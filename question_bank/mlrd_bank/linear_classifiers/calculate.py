"""The methods by hand: a perceptron's pass, the widest margin, the SVM's objective and a logistic step."""

from fractions import Fraction
from itertools import product
from math import dist

from mlrd_author.authoring import CALCULATE, Script, maths, part, table
from mlrd_author.family import Rejected
from mlrd_author.tables import worked
from mlrd_solvers.linear_classifiers import algebra, logistic, perceptron
from mlrd_solvers.linear_classifiers.separators import Example, hinge, objective, objective_gradient, signed
from mlrd_solvers.linear_classifiers.svm import canonical
from mlrd_solvers.working import (
    Node,
    Step,
    components,
    dec,
    decide,
    dot,
    ln,
    log,
    members,
    name_set,
    quiet,
    step,
    tex,
    total,
    vector,
)

from .case import Case, height, lattice_scores
from .figures import Boundary, Plane


def _start(case: Case, visited: tuple[Example, ...], p: Script) -> tuple[int, ...]:
    """Weights from which the pass meets an example on the boundary, a plain mistake and a right answer."""
    points, labels = [each.x for each in visited], [each.y for each in visited]
    for first, second, on in p.data.shuffled(list(product(range(1, 5), range(1, 5), visited))):
        w = (case.scenario.signs[0] * first, case.scenario.signs[1] * second)
        start = (*w, height(w, on.x))
        updates = perceptron.train(points, labels, list(map(Fraction, start)), Fraction(1), 1, restart=False).updates
        if 1 < len(updates) < len(visited) and [update.margin for update in updates].count(Fraction(0)) == 1:
            return start
    raise Rejected("a pass that meets every kind of example")


@part("linear-classifiers.perceptron", CALCULATE, marks=(4, 5), needs=["data"], weight=1.3)
def perceptron_pass(case: Case, p: Script) -> None:
    visited = case.examples[: p.marks]
    start = _start(case, visited, p)
    visits = perceptron.trace(visited, start)
    p.ask(
        r"""Whenever $y f(\mathbf{x}) \le 0$, the perceptron adds $y \mathbf{x}$ to $\mathbf{w}$ and subtracts $y$ from
        $b$. Starting from $(w_1, w_2, b) = (@start)$, make one pass over {items} {names.0} to {last}, in order. For
        each, give $y f(\mathbf{x})$ before any update, and $(w_1, w_2, b)$ afterwards.""",
        start=start,
        last=visited[-1].name,
    )
    for each, visit in zip(visited, visits, strict=True):
        change = [each.y * entry for entry in (*each.x, -1)]
        action = p.say("add $(@change)$", change=change) if visit.mistake.result == "yes" else "no change"
        p.line("$@{margin:symbol} = @{margin:working} = @margin$: {action}.", margin=visit.margin, action=action)
    p.grid(
        [p.say("{Item}"), p.say(r"$y f(\mathbf{x})$ before"), p.say("$(w_1, w_2, b)$ afterwards")],
        [[each.name, visit.margin, visit.after] for each, visit in zip(visited, visits, strict=True)],
        marks=p.marks,
    )
    for each, visit in zip(visited, visits, strict=True):
        if each.y < 0:
            p.slip(visit.margin, -visit.margin.expression, "given the score, without multiplying by the label")
        if visit.margin.result == 0:
            p.slip(visit.after, vector("", visit.before), "made no update for a point on the boundary", convention=True)
        if visit.mistake.result == "yes":
            moved = [*perceptron.corrected(visit.before, each)[:-1], visit.before[-1] + each.y]
            p.slip(
                visit.after,
                vector("", moved),
                "added $y$ to $b$, as if the score were $\\mathbf{w} \\cdot \\mathbf{x} + b$",
            )


def _explain_normal(case: Case, p: Script) -> None:
    if len(case.facing) == 1:
        p.explain(
            """The classes' convex hulls are closest at {lone.name} and {facing.0.name}, so the boundary is the
            perpendicular bisector of the segment between them."""
        )
    else:
        p.explain(
            """The classes' convex hulls are closest between {lone.name} and a point inside the segment
            {facing.0.name}{facing.1.name}, so the boundary is parallel to that segment, and halfway from it to
            {lone.name}."""
        )
    p.answer(case.support_set, marks=1 + (p.marks > 5), asks="the support vectors")
    p.explain(
        r"""The boundary's normal is $\mathbf{u} = (@normal)$. Scale it so that the score rises by 2 from
        $\mathbf{x}_- = (@{poles.1.x})$ to $\mathbf{x}_+ = (@{poles.0.x})$."""
    )


@part("linear-classifiers.svm", CALCULATE, marks=(5, 6, 7), needs=["data"], gives=["machine"], weight=1.5)
def widest_margin(case: Case, p: Script) -> None:
    svm, above = case.svm, case.poles[0]
    p.ask(r"""The hard-margin support vector machine (SVM) minimises $\|\mathbf{w}\|$ subject to
        $y f(\mathbf{x}) \ge 1$ for every training {item}. With the help of a sketch, name its support vectors, and find
        $\mathbf{w}$, $b$ and the width of the margin between the lines $f = -1$ and $f = +1$.""")
    p.effort(2 * case.n)
    _explain_normal(case, p)
    p.answer(svm.w, marks=2, asks="the weight vector {symbol}")
    p.slip(
        svm.w, vector("", (entry / 2 for entry in svm.w.expression.args)), "made the score rise by 1 across the margin"
    )
    p.slip(svm.w, vector("", case.normal), r"found the direction, but not scaled it to give scores of $\pm 1$")
    if len(case.facing) == 2:
        pairs = [(a, b) for a, b in product(case.examples, repeat=2) if a.y > b.y]
        a, b = min(pairs, key=lambda pair: dist(pair[0].x, pair[1].x))
        why = "used only the closest pair of opposite labels"
        p.slip(case.support_set, members([a.name, b.name]), why)
        p.slip(svm.w, canonical([i - j for i, j in zip(a.x, b.x, strict=True)], a.x, b.x).w.expression, why)
    p.answer(svm.b, marks=1, asks="the bias {symbol}")
    p.slip(svm.b, -svm.b.expression, r"given the $b$ of $\mathbf{w} \cdot \mathbf{x} + b$", convention=True)
    p.slip(svm.b, dot(components(svm.w), above.x), "put the boundary through a support vector")
    p.work(svm.separator.norm_squared)
    p.answer(svm.width, marks=1 + (p.marks > 6), asks="the width of the margin")
    p.slip(svm.width, svm.width.expression / 2, "measured from the boundary to one edge", convention=True)
    p.slip(svm.width, 2 / svm.separator.norm_squared, r"divided by $\|\mathbf{w}\|^2$")
    checks = [[each.name, quiet(svm.separator.margin(each))] for each in case.examples]
    p.exhibit(
        Plane(case.examples, [Boundary(svm.separator, margins=True)], "The margin's edges hold the support vectors."),
        table(["Check", maths(r"y f(\mathbf{x})")], checks),
    )


def _gradient(case: Case, margins: list[Step], penalty: Node, p: Script) -> None:
    tests = {name: decide(margin, "<", 1) for name, margin in zip(case.names, margins, strict=True)}
    active = name_set("A", members(tests), case.names)
    slope = objective_gradient(case.rule, case.examples, active, penalty)
    p.subpart(
        r"""Give the set $A$ of {items} whose losses contribute to the gradient of $J$, and compute that gradient with
        respect to $\mathbf{w}$.""",
        marks=3,
    )
    p.explain(
        r"The gradient of a hinge loss is $-y_i \mathbf{x}_i$ where $y_i f(\mathbf{x}_i) < 1$, and zero beyond that."
    )
    p.answer(active, marks=1, asks="the {items} that contribute to the gradient")
    errors = members(name for name, margin in zip(case.names, margins, strict=True) if margin < 0)
    why = "counted only the misclassified, as the perceptron does"
    p.slip(active, errors, why)
    p.answer(slope, marks=2, asks="the gradient with respect to the weights")
    p.slip(slope, objective_gradient(case.rule, case.examples, errors, penalty).expression, why)
    p.slip(slope, objective_gradient(case.rule, case.examples, active, dec(0)).expression, "left out the penalty")


@part("linear-classifiers.hinge", CALCULATE, marks=(4, 7), needs=["data", "rule", "hinge"], weight=2.2)
def objective_value(case: Case, p: Script) -> None:
    penalty = dec(p.data.pick(["0.1", "0.2", "0.4", "0.5"]))
    scored = list(zip(case.examples, case.rule_scores, strict=True))
    margins = [step(f"y f({tex(each.name)})", signed(each.y, score)) for each, score in scored]
    losses = [quiet(hinge(margin)) for margin in margins]
    # Most losses are 0, so marks for each would reward a guess.
    summed = step("H", total(losses), r"\sum_i \max(0,\ 1 - y_i f(\mathbf{x}_i))", domain="positive")
    size = case.rule.norm_squared
    value = objective(summed, case.n, penalty, size)
    p.let(penalty=penalty)
    lead = r"""A soft-margin support vector machine minimises $J$, the mean hinge loss plus
        $\frac{\lambda}{2} \|\mathbf{w}\|^2$. Take $\lambda = @penalty$."""
    task = r"""For the rule of thumb, find $y f(\mathbf{x})$ for each training {item}, the total hinge loss $H$, and
        $J$."""
    if p.marks > 4:
        p.ask(lead)
        p.subpart(task, marks=4)
    else:
        p.ask(f"{lead} {task}")
    scores = case.rule_scores if p.earlier("sides") else list(map(worked, case.rule_scores))
    rows = [list(row) for row in zip(case.names, scores, map(quiet, margins), losses, strict=True)]
    p.exhibit(table([p.say("{Item}"), maths(r"f(\mathbf{x})"), maths(r"y f(\mathbf{x})"), "Hinge loss"], rows))
    share = 1 if p.earlier("sides") else 2
    p.answer(*margins, marks=share, asks=[f"the label times the score, for {name}" for name in case.names], brief=True)
    p.answer(summed, marks=3 - share, asks="the total hinge loss")
    p.slip(
        summed,
        total(loss for loss, margin in zip(losses, margins, strict=True) if margin < 0),
        "charged nothing for a point that is on the right side but inside the margin",
    )
    p.slip(summed, total(1 - margin for margin in margins), "let the losses fall below zero")
    p.work(size)
    p.answer(value, marks=1, asks="the objective {symbol}")
    p.slip(value, summed + penalty / 2 * size, "summed the losses, where $J$ takes their mean", convention=True)
    p.slip(value, summed / case.n + penalty * size, "dropped the half from the penalty")
    if p.marks > 4:
        _gradient(case, margins, penalty, p)


@part("linear-classifiers.logistic", CALCULATE, marks=(5, 7), needs=["model"], weight=1.5)
def logistic_step(case: Case, p: Script) -> None:
    model, label, rate = case.logistic, p.data.pick([1, -1]), dec(p.data.pick(["0.05", "0.1", "0.2"]))
    x = p.data.pick([x for x, power in lattice_scores(model.multiples).items() if label * power in (-2, -1, 1, 2)])
    odds = model.odds(x)
    chance = logistic.from_odds(odds)
    truth, other = (chance, 1 - chance) if label > 0 else (1 - chance, chance)
    loss = logistic.cross_entropy(truth)
    slope = step(r"\frac{d\ell}{df}", signed(-label, other))
    slopes = logistic.gradient(slope, x)
    moved = logistic.descend(model.parameters, slopes, rate)
    p.let(x=x, rate=rate, truly=case.scenario.called(label))
    p.ask(r"""A new {item} at $\mathbf{x} = (@x)$ turns out to be {truly}. Its cross-entropy loss is
        $\ell = -\ln P(y \mid \mathbf{x})$.""")
    p.subpart(r"Find $p = P(y = +1 \mid \mathbf{x})$ and $\ell$.", marks=2)
    p.work(odds)
    p.answer(chance, marks=1, asks="the probability that it is {positive}")
    p.slip(chance, 1 / (1 + odds), "lost the sign of the exponent, which gives the other class's probability")
    p.answer(loss, marks=1, asks="the cross-entropy loss")
    p.slip(loss, -ln(other), "used the probability of the wrong label")
    p.slip(loss, -log(truth, 2), "taken logs to base 2", convention=True)
    fact = r"$d\ell / df = -y\, (1 - P(y \mid \mathbf{x}))$"
    p.subpart(
        (f"Show that {fact}. Hence" if p.marks > 5 else f"Given that {fact},")
        + r""" find the gradient of $\ell$ with respect to $(w_1, w_2, b)$, and the values of these parameters after one
        step of gradient descent with learning rate $\eta = @rate$.""",
        marks=p.marks - 2,
    )
    if p.marks > 5:
        p.derive(algebra.LOG_LOSS_SLOPE)
        p.explain("The proof earns two marks at most: for both of the first two points, or for the whole of the third.")
        p.point(r"Writes the loss as $\ell = \ln(1 + e^{-yf})$, and differentiates it.")
        p.point(r"Recognises $e^{-yf} / (1 + e^{-yf})$ as $1 - P(y \mid \mathbf{x})$.")
        p.point(r"Or: shows that $dP/df = y P (1 - P)$, and multiplies by $d\ell / dP = -1/P$.", marks=2)
    p.work(slope)
    p.answer(slopes, marks=2, asks="the gradient, in the order $(w_1, w_2, b)$")
    p.slip(slopes, logistic.gradient(slope, x, bias_added=True).expression, "forgotten that $f$ falls as $b$ rises")
    p.slip(slopes, logistic.gradient(-slope, x).expression, r"differentiated $\ln P$, and not $-\ln P$")
    p.answer(moved, marks=1, asks="$(w_1, w_2, b)$ after the step")
    p.slip(moved, logistic.descend(model.parameters, slopes, -rate).expression, "stepped up the gradient")

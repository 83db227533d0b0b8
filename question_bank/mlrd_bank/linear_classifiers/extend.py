"""Changed needs: curved boundaries, unequal costs, the dual, and a bound on the perceptron's mistakes."""

from mlrd_author.authoring import EXTEND, Script, maths, part, require, table
from mlrd_solvers.linear_classifiers import algebra
from mlrd_solvers.linear_classifiers.separators import Example, Separator, signed
from mlrd_solvers.matrices import cramer
from mlrd_solvers.working import (
    Node,
    Step,
    choice,
    choose,
    components,
    count,
    decide,
    dot,
    frac,
    ln,
    maximum,
    num,
    probability,
    quiet,
    step,
    tex,
    total,
    vector,
)

from .case import Case, lattice_scores
from .figures import lifted
from .givens import svm_name
from .workings import label_text


@part("linear-classifiers.feature-map", EXTEND, marks=(5, 6))
def middle_band(case: Case, p: Script) -> None:
    inside, low = case.scenario.middle, p.data.integer(3, 6)
    high, left, right = low + p.data.integer(5, 7), p.data.integer(1, 2), p.data.integer(1, 2)
    values = [low - left, low + left, high - right, high + right]
    spare = [t for t in range(1, 16) if t < values[0] or values[1] < t < values[2] or t > values[3]]
    values = sorted(values + p.data.sample(spare, 2))
    examples = [Example("", (t,), inside if low < t < high else -inside) for t in values]
    roots = [
        step(f"t_{i}", (num(root - gap) + (root + gap)) / 2)
        for i, (root, gap) in enumerate([(low, left), (high, right)], 1)
    ]
    slope = step("v", signed(inside, roots[0] + roots[1]))
    bias = step("c", signed(inside, roots[0] * roots[1]))
    p.let(sign="-" if inside > 0 else "+", trio=[low - left, low + left, high + right])
    p.ask("{band}. {Owner} tries to classify these six {items} by a new feature alone: $t$, {third}.")
    p.show(
        table([], [[maths("t"), *values], [maths("y"), *(label_text(each.y) for each in examples)]], align="lrrrrrr")
    )
    p.subpart("Prove that no linear classifier on $t$ gets all six right.", marks=2)
    p.explain("Full marks need both of the first two points, or else the whole of the third.")
    p.point("A linear score is monotonic in $t$, so its sign changes at most once.")
    p.point("The labels change twice, as at $t$ = {trio}.")
    p.point("Or: a middle value is a weighted mean of two outer ones, so its score has the sign that theirs share.", 2)
    p.subpart(
        r"""Map $t$ to $\phi(t) = (t, t^2)$. Find $v$ and $c$ such that the score $g(t) = v t @{sign:tex} t^2 - c$ is
        zero midway between neighbours with different labels. In what sense is this classifier linear"""
        + (", and what is the risk in adding ever higher powers of $t$?" if p.marks > 5 else "?"),
        marks=p.marks - 2,
    )
    p.explain("The score must be zero at $t_1$ and $t_2$, and have the sign of the middle labels between them.")
    p.work(*roots)
    p.derive(algebra.band(low, high, inside))
    p.answer(slope, bias, marks=2, asks=["the coefficient {symbol}", "the constant {symbol}"])
    p.slip(slope, -slope.expression, "lost a sign in expanding the product")
    p.slip(bias, -bias.expression, "given the constant term, although $c$ is subtracted")
    p.exhibit(*lifted(examples, Separator.of([slope, -inside], bias)))
    if p.marks > 5:
        p.point(r"It is linear in $\phi(t)$ and in its weights, so its boundary in the $(t, t^2)$ plane is straight.")
        p.point("Powers up to $t^5$ can fit any labels on six values, mistakes included, so they invite over-fitting.")
        p.point("High powers swing wildly between and beyond the values seen, so choose the degree on held-out data.")
    else:
        p.point(r"It is linear in $\phi(t)$: its boundary in the $(t, t^2)$ plane is a straight line.")
        p.point("It is linear in its weights, so the perceptron or an SVM can learn them unchanged.")
        p.point("All of the curvature is in the fixed map, which is not learnt.")


@part("linear-classifiers.feature-map", EXTEND, marks=(5, 6), difficulties=("standard", "hard"))
def kernel_trick(case: Case, p: Script) -> None:
    offset, side = p.data.integer(1, 3), p.data.pick([1, -1])
    x, *spots = p.data.sample([(a, b) for a in range(-3, 4) for b in range(-3, 4) if a or b], 4)

    def kernel(first: tuple[int, ...], second: tuple[int, ...]) -> Node:
        return (dot(first, second) + offset) ** 2

    # The kernel is never negative, so the second example is a mistake; the third is labelled to be one.
    lead = kernel(spots[0], spots[2]) - kernel(spots[1], spots[2])
    labels = side, -side, -side if lead > 0 else side
    stored = [Example(*entry) for entry in zip("EFG", spots, labels, strict=True)]
    values = [step(rf"K({tex(each.name)}, \mathbf{{x}})", kernel(each.x, x)) for each in stored]
    terms = (signed(each.y, value) for each, value in zip(stored, values, strict=True))
    score = step(r"\text{score}", total(terms), r"\sum_i y_i K(\mathbf{x}_i, \mathbf{x})")
    require(score.result and all(value.result for value in values), "a decision to which every update contributes")
    p.let(offset=offset, x=x, spots=spots, truths=list(map(label_text, labels)))
    p.ask(r"""To allow a curved boundary, {owner} centres both features and uses the kernel
        $K(\mathbf{x}, \mathbf{z}) = (\mathbf{x} \cdot \mathbf{z} + @offset)^2$.""")
    features = p.data.integer(6, 30)
    p.subpart(
        r"Find a map $\phi$ with $K(\mathbf{x}, \mathbf{z}) = \phi(\mathbf{x}) \cdot \phi(\mathbf{z})$."
        + " What is the least number of components that such a map could have with $d = @d$ features?" * (p.marks > 5),
        marks=p.marks - 3,
        d=features,
    )
    p.derive(algebra.quadratic_kernel(offset))
    p.line(
        r"$\phi(\mathbf{x}) = (x_1^2,\ x_2^2,\ \sqrt{2}\, x_1 x_2,\ @{root:tex} x_1,\ @{root:tex} x_2,\ @offset)$",
        root="2" if offset == 2 else rf"\sqrt{{{2 * offset}}}\,",
    )
    p.explain("The map earns two marks at most: for both of the first two points, or else for the whole of the third.")
    p.point(r"Expands $K$ into terms that are each a function of $\mathbf{x}$ times the same function of $\mathbf{z}$.")
    p.point("Gives all six components, in any order, with the square roots of the coefficients.")
    p.point("Or: states a correct map, and multiplies out its inner product to verify it.", marks=2)
    if p.marks > 5:
        size = count("m", choose(features + 2, 2), r"\binom{d + 2}{2}")
        p.explain("There are $d$ squares, $d(d - 1)/2$ products, $d$ linear terms and a constant.")
        p.answer(size, marks=1, asks="the number of components")
        p.slip(size, num(features + 1) ** 2, "counted each product in both orders")
    p.subpart(
        r"""A perceptron with no bias starts from zero, and adds $y_i\, \phi(\mathbf{x}_i)$ to its weights when it
        gets example $i$ wrong. It errs once each on E at $(@{spots.0})$, F at $(@{spots.1})$ and G at $(@{spots.2})$,
        whose labels are {truths}, and on nothing else. Find the kernel of each with a new point $\mathbf{x} = (@x)$,
        and hence the score of $\mathbf{x}$.""",
        marks=3,
    )
    p.answer(*values, marks=2, asks=[f"the kernel of {each.name} with the new point" for each in stored])
    for each, value in zip(stored, values, strict=True):
        p.slip(value, dot(each.x, x) ** 2, "left the constant out of the kernel")
        p.slip(value, dot(each.x, x) + offset, "not squared the bracket")
    p.explain(r"The weights are $\sum_i y_i\, \phi(\mathbf{x}_i)$, so the score needs only inner products.")
    p.answer(score, marks=1, asks="the perceptron's score")
    p.slip(score, total(values), "left out the labels")


@part("linear-classifiers.logistic", EXTEND, marks=(5, 6), needs=["model"], weight=1.3)
def unequal_costs(case: Case, p: Script) -> None:
    task, model = case.scenario, case.logistic
    ratio, dear = p.data.pick([5, 6, 7, 10, 12, 15, 20]), task.dear
    x = p.data.pick([x for x, power in lattice_scores(model.multiples).items() if -5 <= dear * power < 0])
    threshold = probability("p^*", frac(1 if dear > 0 else ratio, num(ratio) + 1))
    old, cut = model.parameters[-1], threshold / (1 - threshold)
    bias = step("b'", old + ln(cut), r"b + \ln \frac{p^*}{1 - p^*}")
    odds = model.odds(x)
    verdict = choice(r"\text{class}", decide(odds, ">", quiet(cut), task.positive, task.negative))
    p.let(ratio=ratio, x=x, missed=task.called(dear), other=task.called(-dear))
    p.ask("""{stake}. {Owner} reckons that calling {missed:a} {item} *{other}* costs {ratio} times as much as the
        opposite error.""")
    p.subpart(
        r"""Above what $P(y = +1 \mid \mathbf{x})$ does predicting *{positive}* have the lower expected cost? What
        bias $b'$ makes the sign of the logistic model's score follow that rule, with $\mathbf{w}$ unchanged? How is
        $\mathbf{x} = (@x)$ then classified?""",
        marks=4,
    )
    p.explain(
        r"""Write $p = P(y = +1 \mid \mathbf{x})$. In units of the cheaper error, predicting *{positive}* is
        expected to cost $@{yes:tex}$, and predicting *{negative}* $@{no:tex}$. These are equal at $p^*$.""",
        yes="1 - p" if dear > 0 else f"{ratio}(1 - p)",
        no=f"{ratio}p" if dear > 0 else "p",
    )
    p.answer(threshold, marks=1, asks="the threshold on the probability")
    p.slip(threshold, 1 - threshold.expression, "swapped the two costs")
    p.slip(threshold, frac(1 if dear > 0 else ratio - 1, ratio), "taken the ratio of the costs for a probability")
    p.explain(r"The score is the log-odds, so $p > p^*$ exactly when $f(\mathbf{x}) > \ln(p^* / (1 - p^*))$.")
    p.answer(bias, marks=2, asks="the new bias")
    p.slip(bias, old - ln(cut), "moved the boundary the wrong way")
    p.slip(bias, old + ln(threshold), "used the log of the probability, and not of the odds")
    p.explain("Compare the original model's odds with $p^* / (1 - p^*)$.")
    p.work(odds)
    p.answer(verdict, marks=1, asks="the class under the new rule")
    if p.marks > 5:
        p.subpart("Why would this shift be wrong for an SVM, and what could be done instead?", marks=2)
        p.point("An SVM's score is a scaled distance, and not a log-odds: the hinge loss estimates no probability.")
    else:
        p.subpart("How could an SVM be made to respect these costs?", marks=1)
    p.point("Multiply the hinge loss of each {missed} {item} by {ratio}, and retrain.")
    p.point("Fit a sigmoid to the SVM's scores on held-out {items}, and apply the same threshold to its output.")
    p.point("Tune the SVM's bias for the least total cost on held-out {items}.")


def _multipliers(case: Case, p: Script) -> Step:
    """Eliminating the lone support vector's multiplier leaves one unknown for each that faces it."""
    lone, w = case.lone, case.svm.separator.w
    gaps = [[each.y * (a - b) for a, b in zip(each.x, lone.x, strict=True)] for each in case.facing]
    symbols = {each: rf"\alpha_{{{tex(each.name)}}}" for each in case.supports}
    p.explain(
        r"The second condition gives $@{alone:tex} = @{rest:tex}$. Putting that in the first,",
        alone=symbols[lone],
        rest=" + ".join(symbols[each] for each in case.facing),
    )
    sum_tex = " + ".join(f"{symbols[each]}\\, ({a},\\ {b})" for each, (a, b) in zip(case.facing, gaps, strict=True))
    p.line("$@{left:tex} = @{svm.w}$", left=sum_tex)
    solved = cramer(list(zip(*gaps, strict=True)), w) if len(gaps) == 2 else [w[0] / gaps[0][0]]
    found = {each: step(symbols[each], value) for each, value in zip(case.facing, solved, strict=True)}
    found[lone] = step(symbols[lone], total(found.values()))
    p.work(*found.values())
    return vector(r"\boldsymbol{\alpha}", (found[each] for each in case.supports))


@part("linear-classifiers.soft-margin", EXTEND, marks=(5, 6), needs=["machine"], excludes=["outlier"], weight=1.5)
def multipliers(case: Case, p: Script) -> None:
    p.ask(r"""A hard-margin SVM has $\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$ and $\sum_i \alpha_i y_i = 0$,
        with both sums over its support vectors.""")
    p.subpart(
        r"Find the multipliers $\alpha_i$ of the support vectors of {named}, in alphabetical order.",
        marks=2,
        named=svm_name(case, p),
    )
    alphas = _multipliers(case, p)
    p.answer(alphas, marks=2, asks="the multipliers, in the alphabetical order of their {items}", brief=True)
    signs = (signed(each.y, alpha) for each, alpha in zip(case.supports, alphas.expression.args, strict=True))
    p.slip(alphas, vector("", signs), r"given $\alpha_i y_i$")
    cost = step("C", maximum(components(alphas)), r"\max_i \alpha_i", domain="positive")
    penalty = step(r"\lambda", 1 / (case.n * cost), r"\frac{1}{n C}", domain="positive")
    p.subpart(
        r"""Minimising $\frac{1}{2} \|\mathbf{w}\|^2 + C H$, where $H$ is the total hinge loss, adds the constraints
        $\alpha_i \le C$. Find the least $C$ that keeps the hard-margin solution, and the equivalent $\lambda$ in
        $J = H / n + \frac{\lambda}{2} \|\mathbf{w}\|^2$, with $n = @n$. What happens as $C$ falls further"""
        + (", and why might that be wanted?" if p.marks > 5 else "?"),
        marks=p.marks - 2,
    )
    p.answer(cost, marks=1, asks="the least value of {symbol}")
    p.slip(cost, total(components(alphas)), "added the multipliers, although each is bounded separately")
    p.derive(algebra.RESCALED_OBJECTIVE)
    p.answer(penalty, marks=1, asks="the equivalent value of {symbol}")
    p.slip(penalty, 1 / cost, "left out $n$, although $C$ multiplies a total and $J$ holds a mean")
    p.point(r"$\|\mathbf{w}\|$ shrinks, so the margin widens, and some training {items} fall inside it.")
    p.point("Each {item}'s pull is capped at $C$, which limits the harm of a wrong label: {blunder}.")
    p.point("Too small a $C$ under-fits, so it should be chosen by cross-validation.")


@part(
    "linear-classifiers.perceptron",
    EXTEND,
    marks=(5, 6),
    needs=["machine"],
    difficulties=("standard", "hard"),
    weight=1.3,
)
def mistake_bound(case: Case, p: Script) -> None:
    svm, middle = case.svm.separator, 5
    formula = r"\rho^2 \|\boldsymbol{\theta}^*\|^2"
    reach = step(r"\rho^2", 2 * num(2 * middle) ** 2 + 1)
    bound = step(r"\text{bound}", reach * (svm.norm_squared + svm.b**2), formula, domain="positive")
    p.let(top=2 * middle, middle=middle, named=svm_name(case, p))
    p.ask(r"""Write $\mathbf{z} = (x_1, x_2, -1)$ and $\boldsymbol{\theta} = (w_1, w_2, b)$. A perceptron starts from
        zero, and adds $y \mathbf{z}$ to $\boldsymbol{\theta}$ whenever
        $y\, \boldsymbol{\theta} \cdot \mathbf{z} \le 0$. Suppose that every {item} has $\|\mathbf{z}\| \le \rho$ and
        $y\, \boldsymbol{\theta}^* \cdot \mathbf{z} \ge 1$, for one fixed $\boldsymbol{\theta}^*$.""")
    p.subpart(
        r"""By bounding $\boldsymbol{\theta} \cdot \boldsymbol{\theta}^*$ and $\|\boldsymbol{\theta}\|^2$ after $k$
        updates, show that $k \le @{formula:tex}$.""",
        marks=3,
        formula=formula,
    )
    p.explain("""Full marks need all three steps: the bound on the inner product, the bound on the length, and the
        conclusion. The last two points are two forms of the conclusion, and earn one mark between them.""")
    p.point(r"""Each update adds $y\, \boldsymbol{\theta}^* \cdot \mathbf{z} \ge 1$ to
        $\boldsymbol{\theta} \cdot \boldsymbol{\theta}^*$, which is therefore at least $k$.""")
    p.point(r"""Each adds $2y\, \boldsymbol{\theta} \cdot \mathbf{z} + \|\mathbf{z}\|^2$ to $\|\boldsymbol{\theta}\|^2$.
        The first term is at most 0, or there would be no update, so $\|\boldsymbol{\theta}\|^2 \le
        k \rho^2$.""")
    p.point(r"""By Cauchy–Schwarz, $k^2 \le \|\boldsymbol{\theta}\|^2 \|\boldsymbol{\theta}^*\|^2 \le
        k \rho^2 \|\boldsymbol{\theta}^*\|^2$. Divide by $k$.""")
    p.point(r"""Only in place of Cauchy–Schwarz: the cosine of the angle between the two is at least
        $\sqrt{k} / (\rho \|\boldsymbol{\theta}^*\|)$, and cannot exceed 1.""")
    shift = "Evaluate it again with {middle} subtracted from both features, and the $b$ that keeps every score."
    p.subpart(
        r"""Evaluate $@{formula:tex}$ for {named}, with the least $\rho$ that allows both features to range from 0
        to {top}. """
        + shift * (p.marks > 5),
        formula=formula,
        marks=p.marks - 3,
    )
    p.explain(r"$\|\mathbf{z}\|$ is greatest at $(@top, @top, -1)$.")
    p.work(reach, svm.norm_squared)
    p.answer(bound, marks=2 - (p.marks > 5), asks="the bound on the number of updates")
    p.slip(bound, reach * svm.norm_squared, r"left $b$ out of $\boldsymbol{\theta}^*$")
    if p.marks > 5:
        bias = step("b'", svm.b - middle * total(svm.w), rf"b - {middle}(w_1 + w_2)")
        near = step(r"\rho'^2", 2 * num(middle) ** 2 + 1)
        centred = step(r"\text{new bound}", near * (svm.norm_squared + bias**2), domain="positive")
        p.explain(r"Moving the origin keeps $\mathbf{w}$ and every score, with this bias and a smaller $\rho$.")
        p.work(bias, near)
        p.answer(centred, marks=2, asks="the bound once the features are shifted")
        p.slip(centred, near * (svm.norm_squared + svm.b**2), "kept the old bias, which moves the boundary")

"""`solve fisher-lda` and `solve gaussian-discriminant`."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import Any, Literal

from mlrd_author.authoring import Script, maths, table
from mlrd_author.solving.method import Input, Name, Number, Results, at_most, check, check_distinct, check_shape, method
from mlrd_author.solving.tables import CLASSES, Sheet
from mlrd_solvers.discriminants.estimates import WORKED_POINTS, Sample, summed
from mlrd_solvers.discriminants.rules import Linear, distance, linear, posteriors, score
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.errors import Unsolvable
from mlrd_solvers.matrices import fraction, outer
from mlrd_solvers.working import Node, Step, argmax, components, dec, dot, ln, num, quiet, sqrt, step, tex, tied, vector

from .figures import MOST_CLASSES as PLOTTED_CLASSES
from .figures import Boundary, Cloud, Projection, Regions, log_density
from .workings import inversion, stated

MOST_POINTS, MOST_FEATURES, MOST_CLASSES = 3000, 30, 10
_PRINTED_FEATURES, _PLOTTED_POINTS, _PLOTTED_SIZES = 4, 200, (Fraction(1, 100), 10**5)
_DATA = """
# The points of each class. Every point has the same number of features.
classes = [
  [[1, 2], [2, 4], [3, 3], [2, 3]],
  [[5, 3], [7, 4], [6, 1], [6, 4]],
]
names = ["wild", "farmed"]  # Optional.
point = [4, 2]  # Optional: a point to classify.
ridge = 0  # Added to the diagonal before inverting, to repair a singular matrix.
"""


class Labelled(Input):
    classes: list[list[list[Number]]]
    names: list[Name] | None = None
    point: list[Number] | None = None
    ridge: Number | None = None


class Fisher(Labelled):
    divide_scatter_by_n: bool = False


class Gaussians(Labelled):
    model: Literal["lda", "qda", "naive"] = "lda"
    priors: list[Number] | None = None
    unbiased: bool = False


def _from_table(sheet: Sheet) -> dict[str, Any]:
    """A row is a point's features and its class. A class of "?" marks the point to classify."""
    sheet.split(*CLASSES)
    column = sheet.take_outcome(*CLASSES, is_class=True)
    sheet.take_names()
    groups: dict[str, list[list[str]]] = {}
    for index, (label, point) in enumerate(zip(column.labels("the class", gaps=True), sheet.features(), strict=True)):
        if not label and (column.cells[index] != "?" or label in groups):
            column.refuse(index, "is not a class; type one, or '?' for the one point to classify")
        groups.setdefault(label, []).append(point)
    unknown = groups.pop("", None)
    return {"classes": list(groups.values()), "names": list(groups), "point": unknown[0] if unknown else None}


def _read(data: Labelled) -> tuple[list[str], list[Sample], list[Node]]:
    """The classes' names, their points, and the point to classify, which may be empty."""
    check(len(data.classes) > 1, "classes", "needs at least two classes")
    at_most(len(data.classes), MOST_CLASSES, "classes", "classes")
    at_most(sum(map(len, data.classes)), MOST_POINTS, "classes", "points")
    for number, points in enumerate(data.classes, 1):
        check_shape(points, f"classes (class {number})", width=len(data.classes[0][0]) if number > 1 else None)
    size = len(data.classes[0][0])
    at_most(size, MOST_FEATURES, "classes", "features")
    names = list(map(str, range(1, len(data.classes) + 1) if data.names is None else data.names))
    check(len(names) == len(data.classes), "names", f"needs one name for each of the {len(data.classes)} classes")
    check_distinct(names, "names")
    check(data.point is None or len(data.point) == size, "point", f"needs one entry for each feature, {size} in all")
    check((data.ridge or 0) >= 0, "ridge", "cannot be negative")
    read = dec if any(x.in_decimals for points in data.classes for point in points for x in point) else num
    samples = [
        Sample(tex(name), [[read(x) for x in point] for point in points])
        for name, points in zip(names, data.classes, strict=True)
    ]
    return names, samples, [x.node for x in data.point or []]


def _print_steps(p: Script, size: int, *steps: Step, box: bool = False) -> None:
    """Vectors, or sums over the features, which are written out only where they are short."""
    if size <= _PRINTED_FEATURES:
        return p.work(*steps, box=box)
    p.work(*(step(each.symbol, quiet(each), each.formula) for each in steps if each.kind == "number"), box=box)


def _print_means(p: Script, samples: Sequence[Sample]) -> None:
    size = len(samples[0].points[0])
    if size > _PRINTED_FEATURES:
        p.explain("With {size} features, the means and matrices are left to the JSON output.", size=size)
    elif any(sample.n > WORKED_POINTS for sample in samples):
        p.explain("Sums over more than {most} points are exact, and are not written out.", most=WORKED_POINTS)
    _print_steps(p, size, *(sample.mean for sample in samples))


def _print_matrix(p: Script, matrix: Symmetric, *, whole: bool = True) -> None:
    if matrix.size <= 2:
        p.work(*matrix.steps)
    if whole and matrix.size <= _PRINTED_FEATURES:
        p.line(stated(matrix))


def _invertible(p: Script, matrix: Symmetric, ridge: Number | None, noun: str) -> Symmetric:
    """Print a matrix and its inverse, and return it with any ridge added."""
    _print_matrix(p, matrix, whole=matrix.size != 2)
    if ridge:
        p.explain(r"The ridge, $\lambda = @ridge$, is added to the diagonal.", ridge=ridge.node)
        matrix = matrix.regularised(rf"({matrix.symbol} + \lambda I)", ridge.node)
    if matrix.det.result == 0:
        raise Unsolvable(
            f"{noun} is singular, as there is a direction in which the points do not spread about their mean. "
            "Add points, drop a redundant feature, or set ridge above 0"
        )
    if matrix.size == 2:
        p.work(matrix.det)
        inversion(p, matrix)
    return matrix


def _plottable(samples: Sequence[Sample], point: Sequence[Node]) -> bool:
    """Whether the points are few, in the plane, and on a scale that the axes can label."""
    points = [*(each for sample in samples for each in sample.points), *([point] if point else [])]
    if len(points[0]) != 2 or len(points) > _PLOTTED_POINTS or len(samples) > PLOTTED_CLASSES:
        return False
    columns = [list(map(fraction, column)) for column in zip(*points, strict=True)]
    least, most = _PLOTTED_SIZES
    return all(max(each) - min(each) >= least and max(map(abs, each)) <= most for each in columns)


def _print_weights(p: Script, rule: Linear) -> None:
    size = rule.matrix.size
    _print_steps(p, size, rule.gap, rule.midpoint)
    _print_steps(p, size, rule.w, box=True)
    if size > _PRINTED_FEATURES:
        rows = [[j, p.say("{w:sf}", w=entry)] for j, entry in enumerate(components(rule.w), 1)]
        p.exhibit(*(table(["Feature", maths("w_j")], rows[start : start + 15]) for start in range(0, size, 15)))


def _separating(p: Script, rule: Linear, samples: Sequence[Sample]) -> list[Fraction] | None:
    """The open interval of thresholds that classify every training point correctly."""
    w = list(map(fraction, components(rule.w)))
    # Whole weights keep thousands of projections from each reducing a long fraction.
    scale = lcm(*(entry.denominator for entry in w))
    whole = [int(entry * scale) for entry in w]
    first, second = ([sum(map(mul, whole, map(fraction, x))) for x in sample.points] for sample in samples)
    low, high = Fraction(max(first), scale), Fraction(min(second), scale)
    if low >= high:
        p.explain("The projected classes overlap, so no threshold separates the training points.")
        return None
    p.explain("Any threshold strictly between {low} and {high} separates the training points.", low=low, high=high)
    return [low, high]


@method(
    "fisher-lda",
    example=_DATA + "divide_scatter_by_n = false  # true divides each class's scatter by its size.\n",
    from_table=_from_table,
)
def fisher_lda(data: Fisher, p: Script) -> Results:
    check(len(data.classes) == 2, "classes", "needs exactly two classes; gaussian-discriminant takes more")
    names, samples, point = _read(data)
    p.explain(
        r"""A class's scatter is the sum of $(\mathbf{x} - \boldsymbol{\mu})(\mathbf{x} - \boldsymbol{\mu})^\top$ over
        its points{divided}, and $S_W$ adds the two. The direction points from class {names.0} to class {names.1}.""",
        divided=", divided by their number" * data.divide_scatter_by_n,
        names=names,
    )
    _print_means(p, samples)
    scatters = [sample.covariance() if data.divide_scatter_by_n else sample.scatter for sample in samples]
    within = summed("S_W", scatters)
    for scatter in scatters:
        _print_matrix(p, scatter)
    rule = linear(_invertible(p, within, data.ridge, "the within-class scatter"), samples[0].mean, samples[1].mean)
    w, gap = components(rule.w), components(rule.gap)
    if not any(rule.gap.result):
        raise Unsolvable("the two means are equal, so no direction separates them")
    _print_weights(p, rule)
    j = step(r"J(\mathbf{w})", rule.separation, r"\mathbf{w} \cdot \mathbf{d}")
    threshold = step("t", rule.project(components(rule.midpoint)), r"\mathbf{w} \cdot \mathbf{m}")
    p.explain("Fisher's criterion, and the threshold midway between the projected means, are:")
    _print_steps(p, within.size, j, threshold, box=True)
    length = quiet(sqrt(dot(w, w)))
    results: dict[str, Any] = {
        "means": [sample.mean for sample in samples],
        "class_scatter": [scatter.rows for scatter in scatters],
        "s_w": within.rows,
        "s_b": outer(gap, gap),
        "w": rule.w,
        "unit_w": vector(r"\hat{\mathbf{w}}", (entry / length for entry in w)),
        "w_ratio": w[0] / w[1] if len(w) == 2 and w[1].result else None,
        "j": j,
        "threshold": threshold,
        "separating_thresholds": _separating(p, rule, samples),
    }
    if point:
        projected = step(r"\mathbf{w} \cdot \mathbf{x}", rule.project(point))
        _print_steps(p, within.size, projected, box=True)
        results |= {"projection": projected, "class": _announce(p, {names[0]: threshold, names[1]: projected})}
    if _plottable(samples, point):
        shown = [Cloud(name, sample.points, sample.mean) for name, sample in zip(names, samples, strict=True)]
        p.exhibit(Projection(shown, rule, rule.w, point))
    return results


def _announce(p: Script, scores: dict[str, Step]) -> str:
    winners = tied(argmax(scores))
    if winners[1:]:
        p.remark("The point lies on the boundary: classes {winners} tie, and the first is reported.", winners=winners)
    p.explain("The point is assigned to class **{winner}**.", winner=winners[0])
    return winners[0]


def _priors(data: Gaussians, samples: Sequence[Sample]) -> list[Node]:
    if data.priors is None:
        return [num(Fraction(sample.n, sum(each.n for each in samples))) for sample in samples]
    check(len(data.priors) == len(samples), "priors", f"needs one prior for each of the {len(samples)} classes")
    check(min(data.priors) > 0 and sum(data.priors) == 1, "priors", 'must be above 0 and add up to 1 (try "1/3")')
    return [prior.node for prior in data.priors]


def _covariances(p: Script, data: Gaussians, names: Sequence[str], samples: Sequence[Sample]) -> list[Symmetric]:
    if data.model == "lda":
        divisor = sum(sample.n - data.unbiased for sample in samples)
        check(divisor, "unbiased", "needs a class with at least two points")
        p.explain("LDA pools the classes' scatters about their own means, and divides by {divisor}.", divisor=divisor)
        pooled = summed(r"\Sigma", [sample.scatter for sample in samples], over=divisor)
        for sample in samples:
            _print_matrix(p, sample.scatter)
        return [_invertible(p, pooled, data.ridge, "the pooled covariance")] * len(samples)
    check(all(sample.n > data.unbiased for sample in samples), "unbiased", "needs two points in every class")
    p.explain(
        "{model} gives each class its own {kind}covariance, dividing by {divisor}.",
        model="QDA" if data.model == "qda" else "Naive Bayes",
        kind="diagonal " * (data.model == "naive"),
        divisor=maths("n_k - 1" if data.unbiased else "n_k"),
    )
    found = []
    for name, sample in zip(names, samples, strict=True):
        matrix = sample.covariance(unbiased=data.unbiased)
        if data.model == "naive":
            matrix = matrix.mapped(matrix.symbol, lambda entry, on_diagonal: entry.expression if on_diagonal else 0)
        found.append(_invertible(p, matrix, data.ridge, f"the covariance of class {name}"))
    return found


@method(
    "gaussian-discriminant",
    example=_DATA
    + """model = "qda"  # "lda" shares one covariance; "naive" keeps each class's variances alone.
priors = ["1/4", "3/4"]  # Optional: by default, the classes' shares of the points.
unbiased = false  # true divides by n - 1 in a class, or by N - K when pooling.
""",
    from_table=_from_table,
)
def gaussian_discriminant(data: Gaussians, p: Script) -> Results:
    names, samples, point = _read(data)
    priors, means, size = _priors(data, samples), [sample.mean for sample in samples], len(samples[0].points[0])
    p.explain(
        "Each class is a Gaussian, with {kind} estimates. The priors of classes {names} are {priors}.",
        kind="unbiased" if data.unbiased else "maximum-likelihood",
        names=names,
        priors=priors,
    )
    _print_means(p, samples)
    matrices = _covariances(p, data, names, samples)
    results: dict[str, Any] = {"priors": priors, "means": means, "covariances": [each.rows for each in matrices]}
    if data.model == "lda" and len(samples) == 2:
        rule = linear(matrices[0], means[0], means[1])
        formula = rf"\mathbf{{w}} \cdot \mathbf{{m}} - \ln(\pi_{{{samples[1].label}}} / \pi_{{{samples[0].label}}})"
        b = step("b", rule.project(components(rule.midpoint)) - ln(quiet(priors[1] / priors[0])), formula)
        p.explain(
            r"The log-odds of class {names.1} against class {names.0} are $\mathbf{w} \cdot \mathbf{x} - b$.",
            names=names,
        )
        _print_weights(p, rule)
        _print_steps(p, size, b, box=True)
        results |= {"w": rule.w, "b": b}
    if point:
        labels = [sample.label for sample in samples]
        found = [distance(k, point, mean, matrix) for k, mean, matrix in zip(labels, means, matrices, strict=True)]
        squared = [each.squared for each in found]
        scores = list(map(score, labels, priors, (each.det for each in matrices), squared))
        chances = posteriors(labels, scores)
        p.explain(
            r"Write $\mathbf{r}_k$ for the point less the mean of class $k$. The posteriors are the scores' softmax."
        )
        _print_steps(p, size, *(each.offset for each in found), *squared, *scores)
        p.work(*chances, box=True)
        winner = _announce(p, dict(zip(names, scores, strict=True)))
        results |= {"squared_distances": squared, "scores": scores, "posteriors": chances, "class": winner}
    if _plottable(samples, point):
        shown = list(map(Cloud, names, (sample.points for sample in samples), means, matrices))
        title = "Naive Bayes" if data.model == "naive" else data.model.upper()
        p.exhibit(Regions(shown, [Boundary(title, list(map(log_density, means, matrices, priors)))], point))
    return results

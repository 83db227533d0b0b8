"""Each classifier, worked by hand on a new point."""

from collections.abc import Sequence

from mlrd_author.authoring import CALCULATE, Script, part
from mlrd_solvers.discriminants.rules import Distance, distance, score
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.working import Node, Step, argmax, choice, components, ln, num, probability, sigmoid, step

from .case import LABELS, Case
from .figures import Projection, Regions
from .givens import LOG_ODDS, POOLED
from .pictures import boundary, clouds
from .workings import answer_weights, inversion, stated, verdict

_MODEL = ["means", "covariances", "priors"]
_CLASS = "the class of the new {item}"


@part("discriminants.lda", CALCULATE, marks=(5, 6, 7), needs=_MODEL, gives=["rule"], excludes=["direction"], weight=1.6)
def lda_rule(case: Case, p: Script) -> None:
    rule = case.lda
    evidence = rule.evidence(case.query)
    g = step(r"g(\mathbf{x})", evidence + case.prior_term)
    p.ask(
        r"""Linear discriminant analysis (LDA) gives both classes the covariance $@{form:tex}$. The log-odds of $B$
        against $A$ are then""",
        form=POOLED,
    )
    p.display("$@{form:tex}$,", form=LOG_ODDS)
    p.ask(
        r"""where $\mathbf{w} = \Sigma^{-1}(\boldsymbol{\mu}_B - \boldsymbol{\mu}_A)$ and $\mathbf{m}$ lies midway
        between the means. Find $\Sigma$ and $\mathbf{w}$. For a new {item} at $\mathbf{x} = (@query)$, find
        {wanted}.""",
        wanted=p.say(r"$g(\mathbf{x})$" + r", $P(B \mid \mathbf{x})$" * (p.marks == 7) + " and its class"),
    )
    p.answer(*case.pooled.steps, marks=1, asks="the entry {symbol} of the shared covariance")
    answer_weights(p, rule, 2)
    p.work(rule.midpoint)
    p.answer(g, marks=1 + (p.marks > 5), asks="the log-odds {symbol}")
    p.slip(g, evidence, "left out the priors")
    p.slip(g, evidence - case.prior_term, "inverted the ratio of the priors")
    p.slip(g, rule.project(case.query) + case.prior_term, "not subtracted the midpoint")
    if p.marks == 7:
        posterior = probability(r"P(B \mid \mathbf{x})", sigmoid(g), r"1 / (1 + e^{-g})")
        p.answer(posterior, marks=1, asks="the posterior probability of class $B$")
        p.slip(posterior, sigmoid(-g), "found the probability of class $A$")
    p.answer(verdict(g), marks=1, asks=_CLASS)
    shared = [case.pooled] * 2
    p.exhibit(Regions(clouds(case, shared), [boundary(case, "LDA", shared, case.priors)], case.query))


def _distances(case: Case, covariances: Sequence[Symmetric]) -> list[Distance]:
    return [distance(k, case.query, case.means[index], covariances[index]) for index, k in enumerate(LABELS)]


def _answer_scores(case: Case, p: Script, dets: Sequence[Step], found: Sequence[Distance], marks: int) -> None:
    scores = {}
    for k, prior, det, each in zip(LABELS, case.priors, dets, found, strict=True):
        scores[k] = score(k, prior, det, each.squared)
        p.slip(scores[k], ln(prior) - each.squared / 2, "left out the determinant")
        p.slip(scores[k], -(ln(det) / 2) - each.squared / 2, "left out the priors")
        p.slip(scores[k], ln(prior) - ln(det) - each.squared, "dropped the halves")
    p.answer(*scores.values(), marks=marks, asks="the score {symbol}")
    p.answer(choice(r"\text{class}", argmax(scores)), marks=1, asks=_CLASS)


_SCORE = r"""$\delta_k = \ln \pi_k - \frac{1}{2} \ln \det \Sigma_k - \frac{1}{2} D_k^2$, where
    $D_k^2 = (\mathbf{x} - \boldsymbol{\mu}_k)^\top \Sigma_k^{-1} (\mathbf{x} - \boldsymbol{\mu}_k)$."""


@part("discriminants.qda", CALCULATE, marks=(6, 8), needs=_MODEL, gives=["scores"], weight=1.4)
def qda_scores(case: Case, p: Script) -> None:
    found, dets = _distances(case, case.covariances), [each.det for each in case.covariances]
    p.ask("Quadratic discriminant analysis (QDA) gives class $k$ the score")
    p.display(_SCORE)
    p.ask(r"""For a new {item} at $\mathbf{x} = (@query)$, find $\det \Sigma_k$, $D_k^2$ and $\delta_k$ for each class,
        and classify it.""")
    p.explain(r"Write $\mathbf{r}_k$ for $\mathbf{x} - \boldsymbol{\mu}_k$. The higher score wins.")
    p.answer(*dets, marks=1, asks="the determinant {symbol}")
    for covariance, each in zip(case.covariances, found, strict=True):
        inversion(p, covariance)
        p.work(each.offset)
        (a, b, c), (x, y) = covariance.steps, components(each.offset)
        p.slip(each.squared, covariance.form((x, y)), "used the covariance, where its inverse is needed")
        p.slip(each.squared, (c * x**2 - b * x * y + a * y**2) / covariance.det, "counted the cross term only once")
    p.answer(*(each.squared for each in found), marks=p.marks - 4, asks="the squared distance {symbol}")
    _answer_scores(case, p, dets, found, 2)
    curve = boundary(case, "QDA", case.covariances, case.priors)
    p.exhibit(Regions(clouds(case, case.covariances), [curve], case.query))


@part("discriminants.naive", CALCULATE, marks=5, needs=_MODEL, gives=["scores", "independence"], weight=0.8)
def naive_scores(case: Case, p: Script) -> None:
    diagonals = [each.diagonal(f"V_{k}") for k, each in zip(LABELS, case.covariances, strict=True)]
    found = _distances(case, diagonals)
    dets = [step(rf"\det {each.symbol}", each.steps[0] * each.steps[2]) for each in diagonals]
    p.ask("A Gaussian classifier gives class $k$ the score")
    p.display(_SCORE)
    p.ask(r"""Change each $\Sigma_k$ as the Naive Bayes assumption requires. Then, for a new {item} at
        $\mathbf{x} = (@query)$, find $D_k^2$ and $\delta_k$ for each class, and classify it.""")
    p.explain("The features are taken to be independent given the class, so the off-diagonal entries become 0:")
    p.line("{a} and {b}", a=stated(diagonals[0]), b=stated(diagonals[1]))
    p.work(*(each.offset for each in found))
    p.answer(*(each.squared for each in found), marks=2, asks="the squared distance {symbol} under Naive Bayes")
    for covariance, each in zip(case.covariances, found, strict=True):
        (a, _, c), (x, y) = covariance.steps, components(each.offset)
        p.slip(each.squared, covariance.inverse_form((x, y)), "kept the off-diagonal entries")
        p.slip(each.squared, (x / a) ** 2 + (y / c) ** 2, "taken the variances for standard deviations")
    p.work(*dets)
    _answer_scores(case, p, dets, found, 2)
    p.exhibit(Regions(clouds(case, diagonals), [boundary(case, "Naive Bayes", diagonals, case.priors)], case.query))


@part(
    "discriminants.fisher",
    CALCULATE,
    marks=(6, 7),
    needs=_MODEL[:2],
    gives=["direction"],
    excludes=["rule"],
    weight=2.2,
)
def fisher_direction(case: Case, p: Script) -> None:
    rule = case.fisher
    threshold = step("t", rule.project(components(rule.midpoint)), r"\mathbf{w} \cdot \mathbf{m}")
    projected = step(r"\mathbf{w} \cdot \mathbf{x}", rule.project(case.query))
    p.ask(r"""Fisher's discriminant projects on to $\mathbf{w} = S_W^{-1} \mathbf{d}$, where
        $\mathbf{d} = \boldsymbol{\mu}_B - \boldsymbol{\mu}_A$, and the scatter $S_W$ is the sum, over all the training
        {items}, of $(\mathbf{x} - \boldsymbol{\mu}_k)(\mathbf{x} - \boldsymbol{\mu}_k)^\top$ for each one's own class
        $k$. Find $S_W$, $\mathbf{w}$ (do not rescale it) and the threshold $t$ midway between the projected means.
        Project a new {item} at $(@query)$, and classify it.""")
    p.explain(r"A class's scatter is $n$ times its covariance, so $S_W = @n (\Sigma_A + \Sigma_B)$.")
    p.answer(*rule.matrix.steps, marks=1, asks="the entry {symbol} of the scatter")
    for entry in rule.matrix.steps:
        p.slip(entry, entry.expression.args[1], "added the covariances without multiplying by $n$", convention=True)
    answer_weights(p, rule, p.marks - 4)
    p.work(rule.midpoint)
    p.answer(threshold, projected, marks=2, asks=["the threshold", "the projection of the new {item}"])
    p.slip(threshold, rule.separation / 2, "halved the difference of the projected means, where their sum is needed")
    p.explain(r"$\mathbf{w}$ points towards class $B$, which therefore lies above the threshold.")
    p.answer(verdict(projected, threshold), marks=1, asks=_CLASS)
    p.exhibit(Projection(clouds(case), rule, rule.w, case.query))


def _equally_far(own: Node, other: Node, ratio: int) -> list[Node]:
    """The solutions of ratio × (z − own) = ±(z − other), in order."""
    outside = ratio * own - other
    return sorted([(ratio * own + other) / (ratio + 1), outside if ratio == 2 else outside / (ratio - 1)])


@part("discriminants.qda", CALCULATE, marks=(4, 5), needs=["priors"], gives=["extra"], weight=0.7)
def two_thresholds(case: Case, p: Script) -> None:
    # The commoner class is wider by the ratio of the priors, so the logarithms cancel.
    narrow, wide = LABELS if case.odds > 1 else LABELS[::-1]
    ratio, sigma = int(max(case.odds, 1 / case.odds)), p.data.integer(1, 2)
    centre = case.scenario.centres[2] + p.data.integer(-3, 3)
    gap = p.data.pick([-1, 1]) * p.data.pick({2: [3, 6], 3: [2, 4, 8], 4: [3, 6]}[ratio])
    own, other = num(centre), num(centre + gap)
    roots = _equally_far(own, other, ratio)
    ends = [step(symbol, root) for symbol, root in zip(("z_1", "z_2"), roots, strict=True)]
    models = {narrow: (centre, sigma), wide: (centre + gap, sigma * ratio)}
    p.let(a=models["A"], b=models["B"], narrow=narrow, wide=wide, ratio=ratio, own=own, other=other)
    p.ask(r"""Suppose that only a third feature is used: $z$, {extra}. It is Gaussian, with mean {a.0} and standard
        deviation {a.1} in class $A$, and mean {b.0} and standard deviation {b.1} in class $B$. Find the two values
        $z_1 < z_2$ at which the classes are equally probable, and explain why there are two. Which class is chosen
        when $z_1 < z < z_2$?""")
    p.explain(r"""The classes are equally probable where $\frac{\pi_k}{\sigma_k} \exp(-(z - \mu_k)^2 / 2\sigma_k^2)$ is
        the same for both. Here $\pi_A / \sigma_A = \pi_B / \sigma_B$, so the exponents must be equal:
        $@ratio (z - @own) = \pm (z - @other)$.""")
    p.answer(*ends, marks=2, asks=["the lower value, {symbol}", "the upper value, {symbol}"])
    for end, wrong in zip(ends, _equally_far(own, other, ratio**2), strict=True):
        p.slip(end, wrong, "divided the distances by the variances, where the standard deviations are needed")
    p.explain("The interval holds the mean of the narrower class.")
    p.answer(choice(r"\text{class}", narrow, LABELS), marks=1, asks="the class chosen when $z_1 < z < z_2$")
    p.point("The variances differ, so the terms in $z^2$ do not cancel, and the log-odds are quadratic in $z$.")
    p.point("The density of the wider class, $@{wide:tex}$, falls off more slowly, so it wins in *both* tails.")
    p.point("With a shared variance the log-odds would be linear, and there would be one threshold.")

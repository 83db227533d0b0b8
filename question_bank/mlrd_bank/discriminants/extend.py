"""Changed needs, and the proofs behind the rules."""

from fractions import Fraction
from itertools import product
from math import log

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.discriminants import algebra
from mlrd_solvers.discriminants.estimates import Sample, summed
from mlrd_solvers.discriminants.rules import distance, linear
from mlrd_solvers.discriminants.symmetric import symmetric
from mlrd_solvers.working import (
    argmin,
    choice,
    components,
    dec,
    decide,
    exp,
    ln,
    num,
    probability,
    quiet,
    sqrt,
    step,
    vector,
)

from .case import LABELS, Case
from .draw import singular_trials
from .figures import Boundary, Cloud, Regions, log_density
from .givens import CRITERION, POOLED
from .layout import Point, squared_distance
from .pictures import clouds
from .workings import answer_weights, inversion, matrix_tex, verdict


@part("discriminants.qda", EXTEND, marks=(2, 3), needs=["covariances"], weight=0.7)
def blended_covariance(case: Case, p: Script) -> None:
    alpha, own = dec(Fraction(p.data.pick([2, 3, 4, 6, 7, 8]), 10)), case.covariances[1]
    blend = symmetric(
        r"\tilde{\Sigma}_B", 2, lambda i, j: alpha * own.rows[i][j] + quiet(1 - alpha) * quiet(case.pooled.rows[i][j])
    )
    p.ask(
        r"""Let $@{form:tex}$. As a compromise between sharing this and keeping the covariances separate,
        class $k$ is given the matrix
        $\tilde{\Sigma}_k = \alpha \Sigma_k + (1 - \alpha) \Sigma$. Find $\tilde{\Sigma}_B$ for $\alpha = @alpha$. How
        should $\alpha$ be chosen{more}?""",
        form=POOLED,
        alpha=alpha,
        more=", and why not by maximum likelihood" * (p.marks == 3),
    )
    p.line(r"$\Sigma = @{pooled:tex}$", pooled=matrix_tex(case.pooled.rows))
    p.answer(*blend.steps, marks=1, asks="the entry {symbol} of the blended covariance")
    p.point("Choose it by the error or the log-loss on held-out {items}, for example by cross-validation.")
    p.point(r"The training likelihood is always greatest at $\alpha = 1$, as $\Sigma_k$ is what maximises it.")
    p.point(r"It trades the bias of LDA ($\alpha = 0$) for the variance of QDA ($\alpha = 1$): more data favours QDA.")


@part("discriminants.generative", EXTEND, marks=(3, 4), needs=["means", "covariances"], weight=0.8)
def neither_class(case: Case, p: Script) -> None:
    k, percent = p.shape.integer(0, 1), p.data.pick([1, 2, 5])
    (x, y), shape = case.layout.means[k], case.layout.covariances[k]
    around = [(x + u, y + v) for u, v in product([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], repeat=2)]
    point = p.data.pick([each for each in around if 4 < squared_distance(shape, (x, y), each) < 14])
    found = distance(LABELS[k], point, case.means[k], case.covariances[k], "R")
    limit = step("c", -(2 * ln(dec(Fraction(percent, 100)))))
    p.let(k=LABELS[k], percent=percent, point=point)
    p.ask(
        r"""Some {items} may belong to neither class, so {item:a} is rejected from class $k$ if
        $R_k^2 = (\mathbf{x} - \boldsymbol{\mu}_k)^\top \Sigma_k^{-1} (\mathbf{x} - \boldsymbol{\mu}_k)$ exceeds a limit
        $c$. A true member is rejected with probability $e^{-c/2}$. Find the $c$ that makes this {percent}%. Find
        $R_@{k:tex}^2$ for {item:a} at $(@point)$: is it rejected from class $@{k:tex}$?{more}""",
        more=" Why could the posterior probabilities not serve as this test?" * (p.marks == 4),
    )
    p.answer(limit, marks=1, asks="the limit $c$")
    p.slip(limit, limit.expression / 2, "dropped the half from the exponent")
    inversion(p, case.covariances[k])
    p.work(found.offset)
    p.answer(found.squared, marks=1, asks="the value of {symbol} for this {item}")
    p.answer(choice(r"\text{rejected}", decide(found.squared, ">", limit)), marks=1, asks="whether it is rejected")
    if p.marks == 4:
        p.point("The two posteriors add up to 1, however unlikely the {item} is under both classes.")
        p.point("Far from both means, one posterior is usually very near 1, so the strangest {items} look the surest.")
        p.point(r"The test needs $p(\mathbf{x} \mid k)$ itself, whose size is lost when Bayes' rule normalises it.")


@part("discriminants.lda", EXTEND, marks=(4, 5), needs=["means", "priors", "rule"], excludes=["direction", "criterion"])
def unequal_losses(case: Case, p: Script) -> None:
    loss, shift = p.data.integer(3, 12), log(case.odds)
    points = [each for each in case.nearby if -2 * log(loss) < case.layout.evidence(each) + shift < 0]
    require(points, "a point that equal losses would put in class A")
    point = points[-1]
    threshold = step("t", -ln(loss))
    g = step(r"g(\mathbf{x})", case.lda.evidence(point) + case.prior_term)
    p.let(loss=loss, point=point)
    p.ask(r"""Assigning {item:a} of class $B$ to class $A$ is now {loss:words} times as costly as the opposite error,
        because {stakes}. Right decisions cost nothing. Derive the threshold on LDA's $g$ above which $B$ should
        be chosen. Find $g$ for {item:a} at $(@point)$, and classify it. What happens to the boundary?""")
    if not p.earlier("rule"):
        p.work(case.lda.midpoint)
    p.answer(threshold, g, marks=2, asks=["the threshold on $g$", "the log-odds of this {item}"])
    p.slip(threshold, ln(loss), "attached the greater loss to the wrong error")
    p.slip(g, case.lda.evidence(point), "left out the priors")
    p.answer(verdict(g, threshold), marks=1, asks="the class with the lower expected loss")
    p.point(r"""Choosing $A$ has expected loss $@loss P(B \mid \mathbf{x})$, and choosing $B$ has
        $P(A \mid \mathbf{x})$. So $B$ is better when the odds $e^g$ exceed $1 / @loss$.""")
    p.point(r"$\mathbf{w}$ is unchanged, so the boundary moves parallel to itself, and the region of $B$ grows.")
    p.point("The effect is that of multiplying the prior odds of $B$ by {loss:words}; nothing need be refitted.")


@part(
    "discriminants.lda",
    EXTEND,
    marks=(5, 6),
    needs=["means", "priors", "rule"],
    excludes=["direction", "criterion"],
    difficulties=["standard", "hard"],
)
def why_linear(case: Case, p: Script) -> None:
    separation = step(r"\mathbf{w} \cdot \mathbf{d}", case.lda.separation)
    share = step("s", Fraction(1, 2) - case.prior_term / separation)
    p.ask(r"""Derive LDA's formula for $g(\mathbf{x})$ from the Gaussian densities, showing where the shared covariance
        is used. The boundary $g = 0$ crosses the line of the means at
        $\boldsymbol{\mu}_A + s(\boldsymbol{\mu}_B - \boldsymbol{\mu}_A)$. Find $s$, and say why it is not a half.""")
    p.explain(r"""By Bayes' rule, $g = \ln p(\mathbf{x} \mid B) - \ln p(\mathbf{x} \mid A) + \ln(\pi_B / \pi_A)$, so""")
    p.derive(algebra.LOG_ODDS)
    p.explain(r"""On the line, $\mathbf{x} - \mathbf{m} = (s - \frac{1}{2}) \mathbf{d}$, where
        $\mathbf{d} = @{lda.gap}$ is the difference of the means.""")
    p.work(separation)
    p.answer(share, marks=2, asks="the fraction $s$ of the way from one mean to the other")
    p.slip(share, Fraction(1, 2) + case.prior_term / separation, "inverted the ratio of the priors")
    p.slip(share, -case.prior_term / separation, "measured from the midpoint")
    p.point(
        r"The log-odds are the difference of the log-densities plus $\ln(\pi_B / \pi_A)$, as $p(\mathbf{x})$ cancels."
    )
    p.point(r"The densities' constants cancel, because both have the same $\det \Sigma$.")
    p.point(r"The terms $\mathbf{x}^\top \Sigma^{-1} \mathbf{x}$ cancel too, which leaves $g$ linear in $\mathbf{x}$.")
    p.point(
        r"""The remaining terms are collected into $\mathbf{w} \cdot (\mathbf{x} - \mathbf{m})$, as $\Sigma$ is
        symmetric."""
    )
    p.point(
        "Class $@{common:tex}$ is the commoner, so the boundary is pushed towards the mean of the other.",
        common=LABELS[case.odds > 1],
    )


@part("discriminants.generative", EXTEND, marks=(4, 5, 6), needs=["means", "covariances", "priors"])
def missing_feature(case: Case, p: Script) -> None:
    value = case.nearby[-2][0]
    weights, unscaled = [], []
    for k, centre, covariance, prior in zip(LABELS, case.means, case.covariances, case.priors, strict=True):
        v = covariance.steps[0]
        bell = exp(-((value - components(centre)[0]) ** 2 / (2 * v)))
        weights.append(step(f"q_{k}", prior / sqrt(v) * bell))
        unscaled.append((prior * bell, bell / sqrt(v)))
    posterior = probability(r"P(B \mid x_1)", weights[1] / (weights[0] + weights[1]), "q_B / (q_A + q_B)")
    require(Fraction(1, 20) < posterior < Fraction(19, 20), "a point whose class is in some doubt")
    p.ask(
        r"""One {item} has $x_1 = @value$, but its $x_2$ is unknown, because {missing}. Explain how the model, with a
        separate covariance for each class, can still classify it, and find $P(B \mid x_1)$. Could a discriminative
        classifier, trained on both features, do the same?""",
        value=value,
    )
    p.explain(r"""Let $\mu$ and $v$ be a class's mean and variance of $x_1$. Its prior times its density is
        proportional to $q_k = \frac{\pi_k}{\sqrt{v}} \exp(-(x_1 - \mu)^2 / 2v)$.""")
    p.work(*weights)
    p.answer(posterior, marks=2 + (p.marks == 6), asks="the posterior probability of class $B$, given $x_1$ alone")
    for (a, b), why in zip(zip(*unscaled, strict=True), (r"the factor $1 / \sqrt{v}$", "the priors"), strict=True):
        p.slip(posterior, b / (a + b), "left out " + why)
    p.point(r"Integrate $x_2$ out of each class's density, and apply Bayes' rule to $p(x_1 \mid k)$.")
    p.point(
        r"That marginal is Gaussian, with the first entry of $\boldsymbol{\mu}_k$ and the top left one of $\Sigma_k$."
    )
    p.point("""A discriminative classifier has no model of $x_2$ to average over. It must be given a guess, or be
        trained again on $x_1$ alone.""")
    p.point("Filling in an average $x_2$ treats a guess as a measurement, and so misstates the probability.")


def _is_apart(case: Case, place: Point) -> bool:
    """Whether a third mean is distinct from the others, yet not remote."""
    return all(3 <= squared_distance(case.layout.pooled, mean, place) <= 16 for mean in case.layout.means)


@part(
    "discriminants.lda",
    EXTEND,
    marks=(5, 6),
    needs=["means", "covariances"],
    excludes=["estimates"],
    difficulties=["standard", "hard"],
)
def third_class(case: Case, p: Script) -> None:
    u, v = case.nearby[-3]
    places = [each for each in product(range(u - 3, u + 4), range(v - 3, v + 4)) if _is_apart(case, each)]
    require(places, "a distinct third class")
    place = p.data.pick(places)
    means = [*case.layout.means, place]
    point = [round(Fraction(sum(column), 3)) + p.data.integer(-1, 1) for column in zip(*means, strict=True)]
    require(tuple(point) not in means, "a point that is not a mean")
    centres = {"A": case.means[0], "B": case.means[1], "C": vector(r"\boldsymbol{\mu}_C", place)}

    found = {k: distance(k, point, centre, case.pooled, r"\Delta") for k, centre in centres.items()}
    squared = {k: each.squared for k, each in found.items()}

    p.ask(
        r"""It emerges that {item:a} may instead be {third} (class~$C$), with mean $(@place)$. Give all three classes
        equal priors and the covariance $@{form:tex}$. For {item:a} at $\mathbf{x} = (@point)$, find each
        $\Delta_k^2 = (\mathbf{x} - \boldsymbol{\mu}_k)^\top \Sigma^{-1} (\mathbf{x} - \boldsymbol{\mu}_k)$, and
        classify it. What shape are the decision regions, and why?""",
        place=place,
        point=point,
        form=POOLED,
    )
    inversion(p, case.pooled)
    p.explain(r"Write $\mathbf{r}_k$ for $\mathbf{x} - \boldsymbol{\mu}_k$.")
    p.work(*(each.offset for each in found.values()))
    p.answer(*squared.values(), marks=3, asks="the squared distance {symbol}")
    for each in found.values():
        x, y = components(each.offset)
        p.slip(each.squared, x**2 + y**2, "used the Euclidean distance")
    p.explain("The priors and determinants are equal, so the nearest mean wins.")
    p.answer(choice(r"\text{class}", argmin(squared)), marks=1, asks="the most probable of the three classes")
    shown = [*clouds(case, [case.pooled] * 2), Cloud("mean of class C", [place], centres["C"], case.pooled)]
    p.exhibit(
        Regions(shown, [Boundary("LDA", [log_density(mean, case.pooled, 1) for mean in centres.values()])], point)
    )
    p.point("The boundary between any two classes is straight, as their quadratic terms cancel.")
    p.point("Each region is an intersection of two half-planes, and so is convex.")
    p.point("The three boundaries meet at one point, unless the means lie on a line, when they are parallel.")


@part(
    "discriminants.fisher",
    EXTEND,
    marks=(4, 5),
    needs=["direction"],
    excludes=["rule", "estimates"],
    weight=2,
    gives=["criterion"],
    difficulties=["standard", "hard"],
)
def why_fisher(case: Case, p: Script) -> None:
    best = step(r"J(\mathbf{w})", case.fisher.separation, r"\mathbf{w} \cdot \mathbf{d}", domain="positive")
    p.ask(
        r"""Prove that no direction $\mathbf{v}$ has a greater value of $@{form:tex}$ than $\mathbf{w}$ has, and find
        that value. (You might write $\mathbf{v} = \mathbf{w} + \mathbf{u}$, after scaling it so that
        $\mathbf{v} \cdot \mathbf{d} = \mathbf{w} \cdot \mathbf{d}$.)""",
        form=CRITERION,
    )
    p.derive(algebra.FISHER_SPREAD)
    if not p.earlier("direction"):
        p.work(case.fisher.gap)
    p.answer(best, marks=1, asks="the greatest value of the criterion")
    p.slip(best, best.expression**2, "left out the denominator")
    p.point(r"""Scaling $\mathbf{v}$ leaves $J$ unchanged, so the numerator may be fixed. (If
        $\mathbf{v} \cdot \mathbf{d} = 0$, then $J = 0$.)""")
    p.point(r"Then $\mathbf{u} \cdot \mathbf{d} = 0$, and it remains to minimise the denominator.")
    p.point(r"On expanding it, the cross term is $2\, \mathbf{u} \cdot \mathbf{d}$, which vanishes.")
    p.point(r"""$\mathbf{u}^\top S_W \mathbf{u}$ is a sum of squared projections, and so is never negative: the
        denominator is least at $\mathbf{v} = \mathbf{w}$.""")
    p.point(
        r"""Alternatively: $\nabla J = 0$ gives $S_W \mathbf{v} \propto \mathbf{d}$ wherever $J > 0$, and $J$ must
        reach its maximum on the unit circle.""",
        marks=2,
    )


# The heaviest extension: it leaves no time for the longer parts of other stages.
@part(
    "discriminants.fisher",
    EXTEND,
    marks=(5, 6),
    excludes=["estimates", "log_loss", "qda_scores", "ignored_correlation"],
    difficulties=["standard", "hard"],
    weight=2,
)
def singular_scatter(case: Case, p: Script) -> None:
    # The trial must agree with the rest of the question on which class is the larger in each feature.
    signs = tuple(1 if b > a else -1 for a, b in zip(*case.layout.means, strict=True))
    (u, v), reach, ridge, gaps = p.data.pick(singular_trials(case.scenario.sign, signs))
    gap = p.data.pick(gaps)
    x, y = (centre + p.data.integer(-3, 3) for centre in case.scenario.centres[:2])
    pairs = [
        [(x + shift * gap[0] + side * k * u, y + shift * gap[1] + side * k * v) for side in (-1, 1)]
        for shift, k in enumerate(reach)
    ]
    samples = [Sample(k + "'", pair) for k, pair in zip(LABELS, pairs, strict=True)]
    scatter = summed("S", [sample.scatter for sample in samples])
    rule = linear(scatter.regularised("R", ridge), samples[0].mean, samples[1].mean, r"\mathbf{v}")
    p.let(a=pairs[0], b=pairs[1], ridge=ridge, null=(abs(v), -u * case.scenario.sign), entries=scatter.steps)
    p.ask(r"""A separate trial has only $(@{a.0})$ and $(@{a.1})$ in class $A$, and $(@{b.0})$ and $(@{b.1})$ in
        class $B$. Find its within-class scatter $S$, the sum of the outer products of the points' deviations from
        their class means, and explain why Fisher's direction cannot be found.""")
    p.ask(r"""One repair is to project on to $\mathbf{v} = (S + \lambda I)^{-1} \mathbf{d}$, where $\mathbf{d}$ is this
        trial's mean of $B$ less its mean of $A$. Find $\mathbf{v}$ for $\lambda = @ridge$, and say why the inverse
        exists for every $\lambda > 0$.""")
    p.explain("Primes mark the classes of this trial.")
    p.work(*(sample.mean for sample in samples))
    p.explain(
        r"The deviations are $\pm(@first)$ in class $A$ and $\pm(@second)$ in class $B$.",
        first=samples[0].deviations[1],
        second=samples[1].deviations[1],
    )
    p.answer(*scatter.steps, marks=1, asks="the entry {symbol} of the trial's scatter")
    p.explain(r"Write $R$ for $S + \lambda I$.")
    answer_weights(p, rule, 2)
    p.point(
        r"""$\det S = @{entries.0} \times @{entries.2} - @square = 0$: all the deviations are parallel, so $S$ is
        singular, and has no inverse.""",
        square=quiet(num(scatter.steps[1]) ** 2),
    )
    p.point(r"""Along $(@null)$ each class projects to a single point, so Fisher's criterion divides by zero: the
        trial is separated perfectly, by an accident of so small a sample.""")
    p.point(r"No eigenvalue of $S$ is negative, and $\lambda I$ adds $\lambda > 0$ to each, so the sum is invertible.")
    p.point("The same failure is certain whenever there are fewer points than features plus classes.")

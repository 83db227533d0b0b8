"""Where the models' assumptions fail, shown on the question's own numbers."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part
from mlrd_solvers.discriminants.rules import Linear, linear
from mlrd_solvers.working import components, count, dec, dot, num, probability, quiet, sqrt, step, vector

from .case import LABELS, Case
from .figures import Projection, Regions
from .givens import CRITERION, POOLED
from .pictures import boundary, clouds
from .workings import stated


@part(
    "discriminants.naive", CRITIQUE, marks=(4, 5, 6), needs=["means", "covariances"], gives=["independence"], weight=1.6
)
def ignored_correlation(case: Case, p: Script) -> None:
    diagonal = case.pooled.diagonal(r"\Sigma")
    rule = linear(diagonal, case.means[0], case.means[1], r"\mathbf{w}_{\text{naive}}")
    point = case.disputed
    assert point
    (a, b, c), (x, y) = case.pooled.steps, components(rule.gap)
    w = vector(rule.w.symbol, (x / a, y / c), r"(d_1 / \Sigma_{11},\ d_2 / \Sigma_{22})")
    naive = Linear(diagonal, rule.gap, rule.midpoint, w)
    g = step(r"g_{\text{naive}}", naive.evidence(point), w.symbol + r" \cdot (\mathbf{x} - \mathbf{m})")
    full = case.lda.evidence(point)
    p.let(point=point, full=full, b=b, winner=LABELS[full > 0], loser=LABELS[full < 0])
    p.ask(
        r"""With equal priors and the shared covariance $@{form:tex}$, {item:a} at $(@point)$ has log-odds of {full} for
        $B$ against $A$. Find the log-odds when Naive Bayes is applied with the same shared variances. Account for the
        difference{more}.""",
        form=POOLED,
        more=", and say when Naive Bayes might still be preferred" * (p.marks > 4),
    )
    p.explain("Naive Bayes keeps only the diagonal of {matrix}.", matrix=stated(case.pooled))
    p.work(rule.gap, rule.midpoint, w)
    p.answer(g, marks=2, asks="the log-odds under Naive Bayes")
    p.slip(g, -g.expression, "found the log-odds of $A$ against $B$")
    p.slip(g, 2 * g.expression, "dropped the half from the Gaussian's exponent")
    shared, flat = [case.pooled] * 2, [diagonal] * 2
    lines = [boundary(case, "full covariance", shared), boundary(case, "Naive Bayes", flat, dash="dashed")]
    p.exhibit(Regions(clouds(case, shared), lines, point))
    p.point(r"Naive Bayes takes the features to be independent within a class, but $\Sigma_{12} = @b$: {link}.")
    p.point("""The full model judges $x_2$ against what $x_1$ predicts for each class. Naive Bayes adds the two as
        separate evidence, which turns the boundary.""")
    p.point("This {item} lies between the two boundaries, so its class changes from $@{winner:tex}$ to $@{loser:tex}$.")
    if p.marks > 4:
        p.point("With many features and few {items}, variances can be estimated where a full matrix cannot.")
        p.point(
            "The two disagree only between their boundaries, so its decisions can be better than its probabilities."
        )


@part("discriminants.qda", CRITIQUE, marks=(3, 4, 5, 6), needs=["covariances"], weight=0.8)
def shared_or_separate(case: Case, p: Script) -> None:
    formula = r"\Sigma_{12} / \sqrt{\Sigma_{11} \Sigma_{22}}"
    entries = [each.steps for each in case.covariances]
    rhos = [step(rf"\rho_{k}", b / sqrt(a * c), formula) for k, (a, b, c) in zip(LABELS, entries, strict=True)]
    p.ask("""Find the correlation of $x_1$ with $x_2$ in each class. {Owner} argues that, since the two covariance
        matrices differ, a model that keeps both (QDA) must classify new {items} better than one that pools them (LDA).
        Assess this argument.""")
    p.answer(*rhos, marks=2 - (p.marks < 5), asks=[f"the correlation in class ${k}$" for k in LABELS])
    for rho, (a, b, c) in zip(rhos, entries, strict=True):
        p.slip(rho, b / (a * c), "left out the square root")
    lines = [boundary(case, "QDA", case.covariances), boundary(case, "LDA", [case.pooled] * 2, dash="dashed")]
    p.explain("With equal priors, the two boundaries are these.")
    p.exhibit(Regions(clouds(case, case.covariances), lines))
    p.point("If the true covariances differ, the best boundary is curved: QDA can follow it, and LDA is biased.")
    p.point(
        """Correlations of {rhos.0:sf} and {rhos.1:sf} are weak evidence: estimates from {n:words} {items} each would
        differ widely even if the true covariances were equal.""",
        rhos=rhos,
    )
    p.point("""QDA estimates six covariance entries to LDA's three, from the same data. Its boundary varies more from
        sample to sample, so with so few {items} it may well do worse.""")
    p.point("The choice should rest on held-out {items}, for example by leave-one-out cross-validation.")
    p.point("Both take each class to be Gaussian, which is doubtful: {mixture}.")


@part("discriminants.generative", CRITIQUE, marks=(4, 5), weight=0.7)
def histogram_density(case: Case, p: Script) -> None:
    d, bins, size = p.data.integer(5, 8), p.data.integer(4, 6), 50 * p.data.integer(2, 16)
    cells = count("C", num(bins) ** d, "b^d")
    share = probability("f", size / cells, "n / C")
    p.let(d=d, bins=bins, size=size)
    p.ask("""{Owner} doubts that the classes are Gaussian, and proposes to measure {d:words} features, cut each into
        {bins:words} bins, and estimate each class's density by a histogram of {size} {items}. How many cells does
        each histogram have, and at most what fraction of them can be occupied? Assess the doubt and the proposal, and
        suggest an alternative.""")
    p.explain("At best, every {item} falls in a cell of its own.")
    p.answer(cells, share, marks=2 - (p.marks == 4), asks=["the number of cells", "the greatest fraction occupied"])
    p.slip(cells, num(d) ** bins, "swapped the base and the exponent")
    p.slip(cells, num(d) * bins, "counted the bins of each feature separately")
    p.point("The doubt is fair: {mixture}, so a class may have several peaks.")
    p.point("""Many cells are empty, so a new {item} will often have an estimated density of 0 in both classes, and no
        posterior.""")
    p.point("The data needed grows exponentially: each further feature multiplies the cells by {bins:words}.")
    p.point("A mixture of a few Gaussians for each class allows several peaks, with far fewer parameters.")
    p.point("A discriminative classifier needs only the boundary, which is usually much simpler than the densities.")


@part(
    "discriminants.fisher",
    CRITIQUE,
    marks=(4, 5),
    needs=["direction"],
    excludes=["rule", "estimates"],
    gives=["criterion"],
    weight=2.5,
)
def line_of_means(case: Case, p: Script) -> None:
    rule = case.fisher
    d = components(rule.gap)
    length, spread = step(r"\mathbf{d} \cdot \mathbf{d}", dot(d, d)), rule.matrix.form(d)
    scatter = step(r"\mathbf{d}^\top S_W \mathbf{d}", spread)
    plain = step(r"J(\mathbf{d})", length**2 / scatter, domain="positive")
    best = step(r"J(\mathbf{w})", rule.separation, r"\mathbf{w} \cdot \mathbf{d}", domain="positive")
    p.ask(
        r"""{Owner} would rather project on to $\mathbf{d}$ itself, "since that keeps the means furthest apart".
        Evaluate Fisher's criterion $@{form:tex}$ for $\mathbf{d}$ and for $\mathbf{w}$. What has been overlooked,
        and when would it not matter?""",
        form=CRITERION,
    )
    if not p.earlier("direction"):
        p.work(rule.gap)
    p.work(length, scatter)
    p.explain(
        r"Since $S_W \mathbf{w} = \mathbf{d}$, the denominator of $J(\mathbf{w})$ is $\mathbf{w} \cdot \mathbf{d}$."
    )
    p.answer(plain, best, marks=2, asks=[r"the criterion for $\mathbf{d}$", r"the criterion for $\mathbf{w}$"])
    p.slip(plain, length / scatter, "not squared the numerator")
    p.explain(r"The criterion is {gain:sf} times as great for $\mathbf{w}$.", gain=best / plain)
    p.exhibit(*(Projection(clouds(case), rule, direction, side=50) for direction in (rule.gap, rule.w)))
    p.point(r"""Among unit vectors, that along $\mathbf{d}$ does keep the means furthest apart, but overlap depends on
        the spread of the projected classes as well.""")
    p.point(r"""The features are correlated within a class ({link}). $S_W^{-1}$ turns the direction away from the
        classes' long axis, giving up some distance for a greater cut in spread.""")
    p.point(r"The two agree if $S_W$ is a multiple of the identity, or whenever $\mathbf{d}$ is an eigenvector of it.")
    p.point(r"Projecting on to $\mathbf{d}$ makes the decision depend on the features' units; Fisher's does not.")


@part("discriminants.max-likelihood", CRITIQUE, marks=(4, 5), needs=["means", "covariances"])
def stray_record(case: Case, p: Script) -> None:
    n, old, before = case.n, components(case.means[0])[0], case.covariances[0].steps[0]
    value = int(old) + (n + 1) * p.data.integer(2, 3)
    mu = step(r"\mu'", (n * old + value) / (n + 1))
    moved, own = quiet(mu - old), quiet(value - mu)
    variance = step("v'", (n * (before + moved**2) + own**2) / (n + 1), domain="positive")
    p.let(value=value, before=before, factor=variance / before)
    p.ask(
        """For this part only, one more {item} joins the {n:words} of class $A$. It is recorded with $x_1 = @value$,
        because {blunder}. Find the new maximum-likelihood mean and variance of $x_1$ in that class. Why is the fit so
        sensitive, and what could be done?{more}""",
        more=" What happens to the classifier if nothing is done?" * (p.marks == 5),
    )
    p.answer(mu, marks=1, asks="the new mean of $x_1$")
    p.explain("""About the new mean, the old points have a mean squared deviation of their old variance plus the square
        of the mean's shift.""")
    p.answer(variance, marks=1, asks="the new variance of $x_1$")
    p.slip(variance, (n * before + (value - old) ** 2) / (n + 1), "measured the deviations from the old mean")
    p.slip(variance, variance.expression.args[0] / n, "divided by one less than the new count", convention=True)
    p.point("""A Gaussian's log-loss grows with the *square* of a deviation, so one distant {item} outweighs the rest:
        the variance is {factor:sf} times what it was.""")
    if p.marks == 5:
        p.point("""Class $A$ now looks shifted and wide in $x_1$, so the boundary moves, although the {item} says
            nothing about where the classes meet.""")
    p.point("Screen the records for implausible values, and correct or remove them before fitting.")
    p.point("Fit a density with heavier tails, or use robust estimates such as the median.")


@part("discriminants.naive", CRITIQUE, marks=(2, 3), weight=0.7)
def copied_feature(case: Case, p: Script) -> None:
    copies, once = p.data.integer(2, 4), dec(Fraction(p.data.pick([*range(20, 41), *range(60, 81)]), 100))
    odds = step("r", once / (1 - once))
    posterior = probability("P", odds**copies / (1 + odds**copies))
    p.ask(
        r"""With equal priors and $x_1$ alone, one {item} has $P(B \mid x_1) = @once$. By mistake, a Naive Bayes
        classifier is trained and run on {copies:words} copies of $x_1$, and nothing else. What probability does it
        give? Say what is wrong with this{more}.""",
        once=once,
        copies=copies,
        more=", and how a full covariance matrix would fare" * (p.marks == 3),
    )
    p.explain("Each copy multiplies the odds by the same likelihood ratio, $r$.")
    p.work(odds)
    p.answer(posterior, marks=1, asks="the probability of class $B$ from the copies")
    p.slip(posterior, once**copies, "raised the posterior to a power without normalising it")
    p.point("The copies add no information, but are counted as independent evidence, so the model is overconfident.")
    p.point("With equal priors the decision is unchanged, but beside other features $x_1$ would have too much weight.")
    p.point(
        "A full covariance matrix of the copies would be singular, with no inverse, which would expose the mistake."
    )


@part("discriminants.lda", CRITIQUE, marks=(2, 3), needs=["rule"], excludes=["direction", "criterion"])
def changed_units(case: Case, p: Script) -> None:
    factor, (first, second) = p.data.pick([2, 4, 5, 10]), components(case.lda.w)
    w = vector(r"\mathbf{w}'", (first / factor, second))
    p.ask(
        r"""{Owner} takes the sizes of the entries of $\mathbf{w}$ to show how important each feature is. Find
        the weights that LDA would give if a change of units multiplied every $x_1$ by {factor}. Hence assess this
        view{more}.""",
        factor=factor,
        more=", and suggest a better measure" * (p.marks == 3),
    )
    p.explain(r"The log-odds cannot depend on the units, so $w_1 x_1$ must stay the same.")
    p.answer(w, marks=1, asks="the weight vector in the new units")
    p.slip(w, vector("", (first * factor, second)), "scaled the weight in the same way as the feature")
    p.slip(w, vector("", (first / factor**2, second)), "divided the weight by the square of the factor")
    p.point("A weight's size depends on its feature's units, though no decision changes, so sizes cannot be compared.")
    p.point("A feature can also earn a large weight merely by cancelling noise in another that it is correlated with.")
    p.point("Compare each weight times its feature's standard deviation, or the held-out error without each feature.")

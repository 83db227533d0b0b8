"""Opening parts: estimates from the data, and the vocabulary of generative models."""

from fractions import Fraction

from mlrd_author.authoring import SETUP, Script, maths, part, table
from mlrd_solvers.discriminants import algebra
from mlrd_solvers.working import count, dec, mean, num, probability, quiet, step, total

from .case import Case
from .workings import stated

_UNBIASED = "divided by $n - 1$, which is unbiased but does not maximise the likelihood"


def _answer_means(case: Case, p: Script, marks: int) -> None:
    p.answer(*case.means, marks=marks, asks=["the mean of class $A$", "the mean of class $B$"])


@part("discriminants.max-likelihood", SETUP, marks=(2, 3), needs=["data"], gives=["means"])
def class_means(case: Case, p: Script) -> None:
    p.ask(
        r"""{opening} the maximum-likelihood estimates of the class means, $\boldsymbol{\mu}_A$ and
        $\boldsymbol{\mu}_B$.""",
        opening="Find" if p.marks == 2 else "Say what maximum-likelihood estimation chooses, and find",
    )
    p.explain("For a Gaussian, the estimate is the mean of the class's own points.")
    _answer_means(case, p, 2)
    if p.marks == 3:
        p.point("It chooses the parameters under which the training {items} have the greatest probability density.")
        p.point(r"Equivalently, it minimises the log-loss, $-\sum_i \ln p(\mathbf{x}_i)$.")
        p.point("The {items} are taken to be independent, so what is maximised is the product of their densities.")


@part(
    "discriminants.max-likelihood",
    SETUP,
    marks=4,
    needs=["data"],
    gives=["means", "covariances"],
    excludes=["ignored_correlation", "blended_covariance"],
    weight=2,
)
def estimates(case: Case, p: Script) -> None:
    sample, (asked, other) = case.samples[0], case.covariances
    p.ask(
        r"""Find the maximum-likelihood estimates of the means $\boldsymbol{\mu}_A$ and $\boldsymbol{\mu}_B$, and of the
        covariance matrix $\Sigma_A$. For later use, {other}.""",
        other=stated(other),
    )
    p.supply(*other.steps)
    _answer_means(case, p, 1)
    p.explain(
        r"""$\Sigma_A = \frac{1}{n} \sum_i (\mathbf{x}_i - \boldsymbol{\mu}_A)(\mathbf{x}_i - \boldsymbol{\mu}_A)^\top$,
        which is symmetric. The deviations from $\boldsymbol{\mu}_A$ are:"""
    )
    p.exhibit(table([], [[maths(f"x_{i + 1}"), *(row[i] for row in sample.deviations)] for i in range(2)]))
    p.answer(*asked.steps, marks=3, asks="the entry {symbol} of the covariance matrix")
    for entry in asked.steps:
        products = entry.expression.args[0]
        p.slip(entry, products / (case.n - 1), _UNBIASED, convention=True)
        p.slip(entry, products, "given the scatter, which is not divided by $n$")


@part("discriminants.max-likelihood", SETUP, marks=4, gives=["extra"], difficulties=["standard", "hard"], weight=0.7)
def log_loss(case: Case, p: Script) -> None:
    centre, deviations = case.scenario.centres[2] + p.data.integer(-3, 3), p.data.sample(range(-3, 4), 4)
    values = [centre + deviation for deviation in (*deviations, -sum(deviations))]
    mu = step(r"\mu", mean(values))
    squares = total(quiet(value - mu) ** 2 for value in values)
    variance = step("v", squares / len(values), r"\frac{1}{n} \sum_i (z_i - \mu)^2", domain="positive")
    p.ask(
        r"""A third feature, $z$, is {extra}. Five {items} of class $A$ have $z = @values$. Write down the log-loss of a
        Gaussian with mean $\mu$ and variance $v$ on such data, derive the $\mu$ and $v$ that minimise it, and
        evaluate them.""",
        values=values,
    )
    p.derive(algebra.LOG_LOSS)
    p.answer(mu, variance, marks=1, asks=["the best mean", "the best variance"])
    p.slip(variance, squares / (len(values) - 1), _UNBIASED, convention=True)
    p.point("The log-loss is minus the log of the likelihood, which for independent {items} is a sum over them.")
    p.point(r"Here it is $L = \frac{n}{2} \ln(2\pi v) + \frac{1}{2v} \sum_i (z_i - \mu)^2$, or that over $n$.")
    p.point(r"$\partial L / \partial \mu = -\frac{1}{v} \sum_i (z_i - \mu)$, which is zero at the sample mean.")
    p.point(r"""$\partial L / \partial v = \frac{n}{2v} - \frac{1}{2v^2} \sum_i (z_i - \mu)^2$, which is zero at
        the mean squared deviation.""")


@part("discriminants.generative", SETUP, marks=(3, 4), needs=["priors"])
def bayes_posterior(case: Case, p: Script) -> None:
    a, b = (dec(Fraction(thousandths, 1000)) for thousandths in p.data.sample(range(2, 25), 2))
    joint_a, joint_b = a * case.priors[0], b * case.priors[1]
    formula = r"\frac{p(\mathbf{x} \mid B) \pi_B}{p(\mathbf{x} \mid A) \pi_A + p(\mathbf{x} \mid B) \pi_B}"
    posterior = probability(r"P(B \mid \mathbf{x})", joint_b / (joint_a + joint_b), formula)
    p.ask(
        r"""What makes this a *generative* classifier, and how would a *discriminative* one differ? Find
        $P(B \mid \mathbf{x})$ for {item:a} with densities $p(\mathbf{x} \mid A) = @a$ and
        $p(\mathbf{x} \mid B) = @b$.""",
        a=a,
        b=b,
    )
    p.answer(posterior, marks=p.marks - 2, asks="the posterior probability of class $B$")
    p.slip(posterior, b / (a + b), "left out the priors")
    p.slip(posterior, joint_b, r"not divided by $p(\mathbf{x})$")
    p.point(r"""It models how the {items} of each class are distributed, $p(\mathbf{x} \mid k)$, with the priors, and
        turns these into a decision by Bayes' rule.""")
    p.point(r"""A discriminative classifier, such as logistic regression, fits $P(k \mid \mathbf{x})$ or the boundary
        directly, and has no model of $\mathbf{x}$.""")
    p.point("Only the generative model could be sampled, to invent the measurements of new {items}.")


@part("discriminants.naive", SETUP, marks=(3, 4))
def parameter_counts(case: Case, p: Script) -> None:
    d = num(p.data.integer(5, 30))
    full = quiet(d * (d + 1) / 2)
    counts = [
        count(r"N_{\text{full}}", 2 * d + 2 * full, r"2d + 2 \times \tfrac{1}{2} d(d + 1)"),
        count(r"N_{\text{shared}}", 2 * d + full, r"2d + \tfrac{1}{2} d(d + 1)"),
        count(r"N_{\text{naive}}", 2 * d + 2 * d, "2d + 2d"),
    ]
    p.ask(
        """Suppose that {d} features were measured. How many free parameters would the two Gaussians have in all, with a
        full covariance matrix each; with one full matrix that they share; and under Naive Bayes, with separate
        variances for each class? Do not count the priors.{more}""",
        d=d,
        more=" State the assumption that Naive Bayes makes." * (p.marks == 4),
    )
    p.explain(
        r"""Each mean has $d = @d$ entries. A covariance matrix is symmetric, so it has
        $\frac{1}{2} d(d + 1) = @full$ free entries, or $d$ if it is diagonal.""",
        d=d,
        full=full,
    )
    models = ["a full matrix each", "one shared matrix", "Naive Bayes"]
    p.answer(*counts, marks=3, asks=[f"the number of parameters with {model}" for model in models])
    for found, matrices in zip(counts, (2, 1), strict=False):
        p.slip(found, 2 * d + matrices * d**2, "counted all $d^2$ entries of a symmetric matrix")
    for found in counts:
        p.slip(found, found.expression - 2 * d, "left out the means")
    if p.marks == 4:
        p.point("The features are independent of each other *given the class*.")
        p.point(r"Equivalently, $p(\mathbf{x} \mid k) = \prod_j p(x_j \mid k)$.")
        p.point("Equivalently, for Gaussians, each class's covariance matrix is diagonal.")

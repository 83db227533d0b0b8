"""Changed needs: pairs, labels, separate variances, the hard limit, and why EM works."""

from fractions import Fraction
from itertools import combinations

from mlrd_author.authoring import EXTEND, Script, part, require
from mlrd_solvers.em import algebra
from mlrd_solvers.em.steps import estimate, from_odds, prior_odds, weighted_mean
from mlrd_solvers.working import choice, dec, decide, dot, frac, ln, mean, probability, quiet, step, total

from .case import Case, is_gaussian


def _telling(case: Case, most: int) -> list[int]:
    """The values whose likelihood ratio is a short fraction other than 1."""
    ratios = {x: case.start.ratio(x).result for x in case.values}
    return [x for x, ratio in ratios.items() if 1 < max(ratio.p, ratio.q) <= most]


@part("em.e-step", EXTEND, marks=(4, 5, 6), needs=["start"])
def pairs(case: Case, p: Script) -> None:
    options = [
        (x, y)
        for x, y in combinations(_telling(case, 64), 2)
        if y - x <= 2 * case.scenario.unit and (case.start.ratio(x) * case.start.ratio(y)).result != 1
    ]
    require(options, "two near values whose short likelihood ratios do not cancel")
    values, start = p.data.pick(options), case.start
    first, second = (step(rf"\Lambda({x})", start.ratio(x), domain="positive") for x in values)
    prior = prior_odds(start.weight)
    odds = step("o", prior * first * second, r"\frac{\pi}{1 - \pi} \Lambda(x) \Lambda(x')", domain="positive")
    both = probability(r"P(A \mid x, x')", from_odds(odds), r"\frac{o}{1 + o}")
    p.ask(
        """Two further {items}, with $x = @{two.0}$ and $x' = @{two.1}$, are known to be of the same kind, as {pair}.
        Treat their values as independent given that kind. Under the starting model, what is the probability that
        both are of kind~$A$? Explain how EM should be changed for a survey made up of such pairs.""",
        two=values,
    )
    p.explain(
        r"The prior counts once, and each value brings a likelihood ratio $\Lambda(x) = p(x \mid A) / p(x \mid B)$."
    )
    p.work(first, second, odds)
    p.answer(both, marks=2 + (p.marks == 6), asks="the probability that the pair is of kind A")
    alone = [from_odds(prior * ratio) for ratio in (first, second)]
    p.slip(both, from_odds(prior * odds), "counted the prior twice")
    p.slip(both, alone[0] * alone[1], "multiplied the two separate responsibilities")
    p.slip(both, mean(alone), "averaged the two separate responsibilities")
    p.point("There is one hidden kind for each pair, so the E-step gives each pair one responsibility, as above.")
    p.point("Both members carry that responsibility into the updates of $@{letter:tex}_A$ and $@{letter:tex}_B$.")
    p.point(r"The new $\pi$ is the mean of the responsibilities over the pairs.")
    p.point("Two values tell more than one, so the responsibilities tend to be sharper, and EM to converge sooner.")


@part("em.m-step", EXTEND, marks=(4, 5, 6), needs=["responsibilities"], excludes=["labels"])
def some_labels(case: Case, p: Script) -> None:
    known = [5 * p.data.integer(2, 9) for _ in "AB"]
    steps = len(case.values) - 1
    place = Fraction(p.data.integer(70, 82) if case.a_is_high else p.data.integer(18, 30), 100)
    added = known[0] * case.values[0] + case.scenario.unit * round(known[0] * steps * place)
    size, weighted = case.update.sizes[0], case.update.sums[0]
    weight = probability(r"\pi''", (size + known[0]) / total([case.n, *known]))
    parameter = estimate(f"{case.letter}_A''", weighted + added, size + known[0], case.m)
    p.ask(
        r"""By {reveal}, {owner} learns the kinds of a further random sample: {known.0} {items} of kind~$A$, whose
        values of $x$ add up to {added}, and {known.1} of kind~$B$. Using {source} for the original {items}, find
        $\pi$ and $@{letter:tex}_A$ after an M-step on all the data. How does the E-step change, and what is gained by
        having the labels?""",
        known=known,
        added=added,
        source=p.source("responsibilities", "responsibilities"),
    )
    p.explain("Each labelled {item} counts wholly towards its own kind, on top of the expected totals.")
    p.work(size, weighted)
    p.answer(weight, marks=1, asks="the weight of kind A from all the data")
    p.answer(parameter, marks=1 + (p.marks > 4), asks="the parameter of kind A from all the data")
    p.slip(weight, (size + known[0]) / case.n, "left the labelled {items} out of the total")
    p.slip(weight, frac(known[0], sum(known)), "used the labelled {items} alone")
    p.slip(parameter, estimate("", added, known[0], case.m), "used the labelled {items} alone")
    p.slip(parameter, estimate("", weighted + added, size, case.m), "left the labelled {items} out of the total")
    p.point("A labelled {item} keeps a responsibility of 1 or 0 throughout; the E-step is unchanged for the rest.")
    p.point("The labels settle which component means '{kinds.0}', as the two can no longer be exchanged.")
    p.point("They give a good start, and make a poor local maximum less likely.")
    p.point("They allow the components' shapes to be checked. That matters here, as {flaw}.")


@part("em.m-step", EXTEND, marks=(5, 6), when=is_gaussian)
def own_variances(case: Case, p: Script) -> None:
    values = case.values[-4:] if case.a_is_high else case.values[3::-1]
    while True:
        shares = sorted(p.data.sample(range(1, 20), 4))
        if 10 * sum(share * index for index, share in enumerate(shares)) % sum(shares) == 0:
            break
    rows = sorted(zip(values, shares, strict=True))
    xs, rs = [x for x, _ in rows], [dec(Fraction(share, 20)) for _, share in rows]
    centre = dec(weighted_mean(xs, rs).result)
    squares = [quiet(abs(x - centre)) ** 2 for x in xs]
    variance = step("v", dot(rs, squares) / total(rs), r"\frac{D_A}{N_A}", domain="positive")
    p.ask("{Owner} now gives kind~$A$ a variance $v$ of its own.")
    p.subpart(
        r"""Derive the M-step for $v$, by maximising $Q = \sum_i r_i \ln p(x_i \mid A)$ with the responsibilities $r_i$
        and the new mean $\mu_A$ held fixed.""",
        marks=p.marks - 2,
    )
    p.explain(r"""Let $N_A = \sum_i r_i$ and $D_A = \sum_i r_i (x_i - \mu_A)^2$. Up to a constant,
        $Q = -\frac{1}{2} N_A \ln v - D_A / (2v)$.""")
    p.derive(algebra.VARIANCE_SLOPE)
    p.point(r"Takes the log of the density, keeping the term $-\frac{1}{2} \ln v$ from its normalising constant.")
    p.point("Weights the terms by the responsibilities, and sums them.")
    p.point(r"Differentiates with respect to $v$, or to $\sqrt{v}$.")
    p.point("Reaches $v = D_A / N_A$, the weighted mean of the squared deviations.")
    p.point("Notes that the slope turns from positive to negative there, so this is the maximum.")
    p.subpart(
        """Evaluate $v$ for just four {items}, with $x = @xs$ and responsibilities $@rs$, for which
        $\\mu_A = @centre$.""",
        marks=2,
        xs=xs,
        rs=rs,
        centre=centre,
    )
    p.answer(variance, marks=2, asks="the variance of kind A")
    p.slip(variance, dot(rs, squares) / 4, "divided by the number of {items}, not by $N_A$")
    p.slip(variance, mean(squares), "left out the responsibilities")


@part("em.k-means", EXTEND, marks=(5, 6), needs=["start"])
def hard_limit(case: Case, p: Script) -> None:
    options = _telling(case, 9)
    require(options, "a value with a short likelihood ratio")
    x, t, start = p.data.pick(options), p.data.integer(2, 3 + case.level // 2), case.start
    ratio = step(r"\Lambda", start.ratio(x), r"\frac{p(x \mid A)}{p(x \mid B)}", domain="positive")
    prior = prior_odds(start.weight)
    odds = step("o", prior * ratio**t, r"\frac{\pi}{1 - \pi} \Lambda^t", domain="positive")
    require(frac(1, 70) < odds < 70, "a responsibility that three figures tell from its odds, and from 1")
    sharpened = probability("r", from_odds(odds), r"\frac{o}{1 + o}")
    winner = choice(r"\text{kind}", decide(ratio, ">", 1, "A", "B"))
    p.let(x=x, t=t)
    p.ask(
        r"""Suppose that the E-step raises each $p(x \mid k)$, but not $\pi$ or $1 - \pi$, to a power $t$, which is like
        {meaning}. With the starting parameters and $t = @t$, find the responsibility of $A$ for $x = @x$. To which kind
        is this value assigned as $t \to \infty$? Explain how EM in that limit is related to $k$-means.""",
        meaning=p.say(
            "seeing the same proportion of successes in $t$ times as many trials"
            if case.m
            else r"dividing $\sigma^2$ by $t$"
        ),
    )
    p.work(ratio, odds)
    p.answer(sharpened, marks=2, asks="the responsibility of kind A with the power applied")
    p.slip(sharpened, from_odds((prior * ratio) ** t), "raised the weights to the power too")
    p.slip(sharpened, from_odds(prior * ratio) ** t, "raised the responsibility to the power, without normalising")
    p.explain(r"$\Lambda^t$ grows without limit if $\Lambda > 1$, and goes to 0 if $\Lambda < 1$.")
    p.answer(winner, marks=1, asks="the kind to which the value is assigned in the limit")
    p.point("Ties apart, every responsibility becomes 0 or 1, and the weights cease to matter: a hard assignment.")
    if case.m:
        p.point(r"The M-step makes $m\theta_k$ the plain mean of the values assigned to $k$, as $k$-means does.")
        p.point("""But a value goes to the component that makes it likelier, which need not have the nearer mean: the
            binomial's log-loss takes the place of squared distance.""")
    else:
        p.point("As the variance is shared, the likelier component has the nearer mean: the assignment of $k$-means.")
        p.point(r"The M-step makes $\mu_k$ the plain mean of the values assigned to $k$: the update of $k$-means.")
    p.point("As with $k$-means, there are finitely many assignments, so it stops, perhaps at a local optimum.")


@part("em.convergence", EXTEND, marks=6, difficulties=["standard", "hard"], weight=1.3)
def lower_bound(case: Case, p: Script) -> None:
    share, scale = p.data.pick([1, 2, 8, 9]), p.data.integer(8, 45)
    a, b = (dec(Fraction(scale * tenths, 1000)) for tenths in (share, 10 - share))
    half = dec(Fraction(1, 2))
    even = step("F", half * ln(a / half) + half * ln(b / half))
    best = step(r"F_{\max}", ln(a + b), r"\ln p(x)")
    p.ask("""For one {item}, let $p(x, k)$ be the joint probability of its value and kind~$k$. For any positive $q_A$
        and $q_B$ that add up to 1, define""")
    p.display(r"$F = q_A \ln \frac{p(x, A)}{q_A} + q_B \ln \frac{p(x, B)}{q_B}.$")
    p.subpart(
        r"""Show that $F \le \ln p(x)$, with equality when each $q_k$ is the responsibility $r_k = P(k \mid x)$. Deduce
        that an iteration of EM cannot lower the likelihood. You may use $\ln u \le u - 1$.""",
        marks=4,
    )
    p.derive(algebra.BOUND)
    p.point(r"The last two terms are at most $(r_A - q_A) + (r_B - q_B) = 0$, so $F \le \ln p(x)$. (Or use Jensen.)")
    p.point(
        "With $q_k = r_k$ both terms vanish, so after the E-step the sum of $F$ over the {items} is the log-likelihood."
    )
    p.point("The M-step maximises that sum over the parameters, with each $q_k$ fixed, so the sum cannot fall.")
    p.point("The new log-likelihood is at least the new sum, which is at least the old log-likelihood.")
    p.point("Notes that any step which raises the sum would do, and that nothing promises a global maximum.")
    p.subpart(
        "For $p(x, A) = @a$ and $p(x, B) = @b$, find $F$ when $q_A = 0.5$, and the greatest value of $F$.",
        marks=2,
        a=a,
        b=b,
    )
    p.answer(even, best, marks=2, asks=["the bound with equal shares", "the greatest value of the bound"])
    p.slip(even, half * ln(a) + half * ln(b), "not divided by $q_k$ inside the logarithms")
    p.slip(best, ln(max(a, b)), "put all of $q$ on the likelier kind")

"""Opening parts: the model, what it predicts, and how easy it would be with labels."""

from mlrd_author.authoring import SETUP, Script, part, require
from mlrd_solvers.em.steps import binomial, estimate, weighted_mean
from mlrd_solvers.working import choose, count, frac, mean, num, probability, quiet, step, total

from .case import Case, is_binomial


@part("em.mixture", SETUP, marks=(3, 4), weight=1.5)
def likelihood(case: Case, p: Script) -> None:
    kinds = p.data.integer(3, 9)
    weights = num(kinds) - 1
    free = count(r"\text{parameters}", total([quiet(weights), kinds] + [1] * (not case.m)))
    p.ask(
        """Write down the log-likelihood of independent observations $x_1, \\ldots, x_n$, and say why it is hard to
        maximise directly. How many free parameters would the model have with {count:words} kinds of {item}?""",
        count=kinds,
    )
    p.point(
        r"Each component is $p(x \mid k) @{density:tex}$.",
        density=r"= \binom{m}{x} \theta_k^x (1 - \theta_k)^{m - x}"
        if case.m
        else r"\propto \sigma^{-1} \exp(-(x - \mu_k)^2 / (2\sigma^2))",
    )
    p.point(r"The log-likelihood is $\sum_i \ln(\pi\, p(x_i \mid A) + (1 - \pi)\, p(x_i \mid B))$.")
    p.point("""Each {item}'s kind is hidden, and is summed over inside the logarithm, so setting the derivatives to zero
        gives coupled equations with no closed-form solution.""")
    p.point("It is not concave, and has several maxima: exchanging $A$ and $B$ turns one into another.")
    p.explain(
        "The weights add up to 1, so one is not free. Each kind has {own}.",
        own="a success probability" if case.m else "a mean, and there is one variance",
    )
    p.answer(free, marks=1, asks="the number of free parameters")
    if case.m:
        p.explain("Credit a candidate who adds that {m:words} free frequencies could not determine so many.")
    p.slip(free, free.expression + 1, "counted every weight as free")
    if not case.m:
        p.slip(free, weights + 2 * kinds, "given each kind a variance of its own")


@part("em.mixture", SETUP, marks=(2, 3), needs=["data", "start"], gives=["sample_mean"])
def means(case: Case, p: Script) -> None:
    start = case.start
    blend = start.weight * start.a + quiet(1 - start.weight) * start.b
    crossed = (1 - start.weight) * start.a + start.weight * start.b
    formula = rf"\pi {case.letter}_A + (1 - \pi) {case.letter}_B"
    predicted = step(r"\mathbb{E}[x]", case.m * blend if case.m else blend, f"m({formula})" if case.m else formula)
    observed = step(r"\bar{x}", weighted_mean(case.values, case.frequencies), r"\frac{1}{n} \sum_x n_x x")
    p.ask(
        "Find the mean of $x$ under the starting model, and its mean in the data. {more}",
        more=p.say("Would it show that the model was right if the two agreed?" if p.marks == 3 else ""),
    )
    p.answer(predicted, observed, marks=2, asks=["the mean under the model", "the mean in the data"])
    p.slip(predicted, (case.m or 1) * crossed, "exchanged the two weights")
    p.slip(predicted, (case.m or 1) * mean([start.a, start.b]), "weighted the two kinds equally")
    p.slip(observed, mean(case.values), "averaged the values without their frequencies")
    if p.marks == 3:
        p.point("No: many settings of the parameters give the same mean.")
        p.point("No: a single component could match the mean, and still have the wrong spread and shape.")
        p.point("No: every M-step makes the two agree, however poor the fit.")


@part("em.mixture", SETUP, marks=3, needs=["start"], when=is_binomial)
def chance_of_value(case: Case, p: Script) -> None:
    start, m = case.start, case.values[-1]
    x = p.data.pick([x for x in range(1, m) if start.ratio(x).result != 1])
    a, b = (
        probability(
            rf"P({x} \mid {k})", binomial(m, x, chance), rf"\binom{{m}}{{x}} \theta_{k}^x (1 - \theta_{k})^{{m - x}}"
        )
        for k, chance in (("A", start.a), ("B", start.b))
    )
    either = probability(f"P({x})", start.weight * a + quiet(1 - start.weight) * b)
    p.ask(
        "Under the starting model, find the probability that $x = @x$ for each kind, and for {item:a} of unknown kind.",
        x=x,
    )
    p.answer(a, b, marks=2, asks=["the probability for kind A", "the probability for kind B"])
    p.explain(r"The mixture weights these by $\pi$ and $1 - \pi$.")
    p.answer(either, marks=1, asks="the probability when the kind is unknown")
    for own in (a, b):
        p.slip(own, own.expression / choose(m, x), "left out the binomial coefficient")
    p.slip(either, a + b, "added the components without their weights")
    p.slip(either, mean([a, b]), "weighted the two kinds equally")


@part("em.m-step", SETUP, marks=(3, 4), gives=["labels"])
def known_kinds(case: Case, p: Script) -> None:
    half = (len(case.values) + 1) // 2
    low, high = case.values[:half], case.values[-half:]
    sizes = p.data.sample(range(3, 7), 2)
    pools = (high, low) if case.a_is_high else (low, high)
    a, b = ([p.data.pick(pool) for _ in range(size)] for pool, size in zip(pools, sizes, strict=True))
    require(len(set(a)) > 1 and len(set(b)) > 1, "labelled values that differ")
    weight = probability(r"\hat{\pi}", frac(len(a), num(len(a)) + len(b)))
    found = [estimate(rf"\hat{{{case.letter}}}_{k}", total(own), len(own), case.m) for k, own in (("A", a), ("B", b))]
    p.ask(
        r"""In a small random sample whose kinds are known, the {items} of kind~$A$ have $x = @a$, and those of kind~$B$
        have $x = @b$. Give the maximum-likelihood estimates of $\pi$, $@{letter:tex}_A$ and $@{letter:tex}_B$ from
        this sample. {more}""",
        a=a,
        b=b,
        more=p.say("How does EM manage without the kinds?" if p.marks == 4 else ""),
    )
    p.explain(
        "With the kinds known, each component is fitted to its own {items}, by their {statistic}.",
        statistic="proportion of successes" if case.m else "mean",
    )
    p.answer(weight, *found, marks=3, asks=["the weight of A", "the estimate for kind A", "the estimate for kind B"])
    p.slip(weight, frac(sum(a), sum(a + b)), "shared out the total of $x$, where the {items} should be counted")
    for answer, own in zip(found, (a, b), strict=True):
        p.slip(answer, estimate("", sum(own), len(a + b), case.m), "divided by the size of the whole sample")
        p.slip(answer, mean(own), "not divided by the number of trials")
    if p.marks == 4:
        p.point("It replaces each unknown kind by its posterior probability under the current parameters.")
        p.point("It uses these same estimates, with each {item} counted fractionally towards both kinds.")
        p.point("It alternates between inferring the kinds and refitting, until the likelihood stops rising.")

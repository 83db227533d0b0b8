"""Running an iteration by hand, softly and with hard assignments."""

from decimal import Decimal
from fractions import Fraction
from itertools import product

from mlrd_author.authoring import CALCULATE, Script, maths, part, require, table
from mlrd_solvers.em import algebra
from mlrd_solvers.em.runs import Data, State, run
from mlrd_solvers.em.steps import Bells, binomial, estimate, from_odds, prior_odds, weighted_mean
from mlrd_solvers.working import Node, Step, count, dec, dot, floor, frac, ln, mean, num, step, total

from . import figures, workings
from .case import Case, is_binomial


@part("em.e-step", CALCULATE, marks=4, needs=["data", "start"], gives=["responsibilities"], weight=4)
def e_step(case: Case, p: Script) -> None:
    start = case.start
    p.ask(r"Carry out the E-step: find the responsibility $r(x) = P(A \mid x)$ for each value of $x$ in the table.")
    workings.odds(p, start, case.expectation)
    p.grid([maths("x"), *case.values], [[maths("r(x)"), *case.r]], marks=4, asks="the responsibility {symbol}")
    p.exhibit(
        figures.components(case, start.weight, (start.a, start.b), "At the start"), figures.responsibilities(case)
    )
    for x, odds, r in zip(case.values, case.expectation.odds, case.r, strict=True):
        p.slip(r, from_odds(start.ratio(x)), "left out the mixing weights")
        p.slip(r, 1 / (1 + odds), "given the responsibility of $B$")
        if isinstance(start, Bells):
            unsquared = 2 ** frac(abs(x - start.b) - abs(x - start.a), start.spread)
            p.slip(r, from_odds(prior_odds(start.weight) * unsquared), "not squared the distances")
        else:
            p.slip(r, from_odds(prior_odds(start.weight) * (start.a / start.b) ** x), "left out the failures")


def _shares(case: Case, p: Script) -> None:
    p.explain("Kind $A$ takes the share $r(x)$ of the {items} at each value, and $B$ takes the rest.")
    p.exhibit(table([maths("x"), *case.values], [[maths("n_x r(x)"), *case.update.shares]]))


def _new_parameter(case: Case, p: Script, k: int) -> None:
    """The answer for A's parameter or B's, with its slips."""
    update, answer = case.update, case.update.parameters[k]
    own = [1 - r if k else r for r in case.r]
    p.work(update.sums[k])
    p.answer(answer, marks=1, asks=f"the new {'success probability' if case.m else 'mean'} of kind {'AB'[k]}")
    p.slip(answer, estimate("", update.sums[k], case.n, case.m), "divided by $n$, not by the kind's expected number")
    p.slip(answer, estimate("", dot(own, case.values), total(own), case.m), "ignored the frequencies")
    p.slip(answer, update.sums[k] / update.sizes[k], "not divided by the number of trials")
    won = [n * (2 * r > 1) for n, r in zip(case.frequencies, own, strict=True)]
    if any(won):
        p.slip(answer, estimate("", dot(won, case.values), sum(won), case.m), "rounded the responsibilities to 0 or 1")


def _new_weight(case: Case, p: Script) -> None:
    p.answer(case.update.weight, marks=1, asks="the new weight of kind A")
    p.slip(case.update.weight, mean(case.r), "ignored the frequencies")


@part("em.m-step", CALCULATE, marks=4, needs=["responsibilities"], gives=["updated"], weight=2.5)
def m_step(case: Case, p: Script) -> None:
    update = case.update
    p.ask(
        r"""Carry out the M-step with {source}: find $N_A$, the expected number of {items} of kind~$A$, and the new
        values of $\pi$, $@{letter:tex}_A$ and $@{letter:tex}_B$.""",
        source=p.source("responsibilities", "responsibilities"),
    )
    _shares(case, p)
    p.answer(update.sizes[0], marks=1, asks="the expected number of kind A")
    p.slip(update.sizes[0], total(case.r), "ignored the frequencies")
    _new_weight(case, p)
    _new_parameter(case, p, 0)
    p.work(update.sizes[1])
    _new_parameter(case, p, 1)
    p.exhibit(
        figures.components(
            case, update.weight, update.parameters, "After the M-step" + ", same variance" * (not case.m)
        )
    )


@part("em.m-step", CALCULATE, marks=(6, 7), needs=["responsibilities"], gives=["updated"], weight=0.8)
def derived_m_step(case: Case, p: Script) -> None:
    p.ask(r"""Write $p(x, k)$ for the joint probability of a value and a kind. With the responsibilities held fixed, the
        M-step maximises""")
    p.display(r"$Q = \sum_x n_x \left[r(x) \ln p(x, A) + (1 - r(x)) \ln p(x, B)\right].$")
    p.subpart(
        r"""Derive the updates for $\pi$ and $@{letter:tex}_A$, in terms of $N_A = \sum_x n_x r(x)$ and
        $S_A = \sum_x n_x r(x)\, x$.""",
        marks=4,
    )
    p.explain(r"As $p(x, A) = \pi\, p(x \mid A)$, the terms in $\pi$ are $N_A \ln \pi + (n - N_A) \ln(1 - \pi)$.")
    p.derive(algebra.WEIGHT_SLOPE)
    if case.m:
        p.explain(r"The terms in $\theta_A$ are $S_A \ln \theta_A + (m N_A - S_A) \ln(1 - \theta_A)$.")
    else:
        p.explain(r"The terms in $\mu_A$ are $-(N_A \mu_A^2 - 2 S_A \mu_A) / (2\sigma^2)$, on expanding the squares.")
    p.derive(algebra.CHANCE_SLOPE if case.m else algebra.MEAN_SLOPE)
    p.point(r"Splits the logarithms, and collects the terms in $\pi$.")
    p.point(r"Sets that derivative to zero, to get $\pi' = N_A / n$.")
    p.point("Collects the terms in $@{letter:tex}_A$, and differentiates them.")
    p.point("Reaches $@{letter:tex}_A' = S_A / @{size:tex}$.", size="(m N_A)" if case.m else "N_A")
    p.point("Notes that each slope turns from positive to negative there, so these are maxima.")
    p.subpart(
        r"Use {source} to find the new values of {wanted}.",
        marks=p.marks - 4,
        source=p.source("responsibilities", "responsibilities"),
        wanted=[maths(symbol) for symbol in (r"\pi", f"{case.letter}_A", f"{case.letter}_B")[: p.marks - 4]],
    )
    _shares(case, p)
    p.work(case.update.sizes[0])
    _new_weight(case, p)
    _new_parameter(case, p, 0)
    if p.marks == 7:
        p.work(case.update.sizes[1])
        _new_parameter(case, p, 1)


def _centre(case: Case, symbol: str, members: slice) -> Step:
    return step(symbol, weighted_mean(case.values[members], case.frequencies[members]))


# Three marks cannot fill the stage, so a whole question always works some of EM too.
@part("em.k-means", CALCULATE, marks=3, needs=["data"], weight=0.7)
def k_means(case: Case, p: Script) -> None:
    unit, size = case.scenario.unit, len(case.values)
    # Centres in half steps from the least value, which leave no tie and two values or more in each cluster.
    starts = product(range(size - 1), range(size, 2 * size - 1))
    halves = p.data.pick([pair for pair in starts if sum(pair) % 4 and 0 < sum(pair) // 4 < size - 2])
    cut = sum(halves) // 4 + 1
    centres = [dec(case.values[0] + Fraction(unit * half, 2)) for half in halves]
    lower = count("n_1", total(case.frequencies[:cut]))
    low, high = _centre(case, "c_1'", slice(cut)), _centre(case, "c_2'", slice(cut, None))
    boundary = mean([low, high])
    before = dec(mean(centres))
    p.ask(
        """As a baseline, one iteration of $k$-means is run on the {n} {items}, from centres $c_1 = @{centres.0}$ and
        $c_2 = @{centres.1}$. How many {items} are assigned to $c_1$? Find both new centres.""",
        centres=centres,
    )
    p.explain("Each {item} goes wholly to the nearer centre, so $c_1$ takes those with $x < @before$.", before=before)
    p.answer(lower, marks=1, asks="the number assigned to the lower centre")
    p.slip(lower, num(cut), "counted the values, not the {items}")
    p.answer(low, high, marks=2, asks=["the new lower centre", "the new upper centre"])
    p.slip(low, mean(case.values[:cut]), "ignored the frequencies")
    p.slip(high, mean(case.values[cut:]), "ignored the frequencies")
    if case.values[cut - 1] < boundary < case.values[cut]:
        p.explain("No {item} would now change cluster, so $k$-means has converged.")


def _thousandths(case: Case, weight: Node, a: Node, b: Node) -> list[Node]:
    """A binomial mixture's probabilities to three places, with the largest taking up the rounding."""
    m = case.values[-1]
    exact = (weight * binomial(m, x, a) + (1 - weight) * binomial(m, x, b) for x in case.values)
    rounded = [int(floor(1000 * each + frac(1, 2))) for each in exact]
    rounded[rounded.index(max(rounded))] += 1000 - sum(rounded)
    return [dec(Fraction(each, 1000)) for each in rounded]


@part("em.convergence", CALCULATE, marks=4, needs=["data"], excludes=["chance_of_value"], when=is_binomial, weight=1.5)
def likelihood_rises(case: Case, p: Script) -> None:
    start, update = case.start, case.update
    rows = [_thousandths(case, start.weight, start.a, start.b), _thousandths(case, update.weight, *update.parameters)]
    before, after = (
        step(rf"\ell_{t}", dot(case.frequencies, map(ln, row)), r"\sum_x n_x \ln P(x)") for t, row in enumerate(rows)
    )
    proportions = [frac(n, case.n) for n in case.frequencies]
    ceiling = step(r"\ell_{\max}", dot(case.frequencies, map(ln, proportions)), r"\sum_x n_x \ln(n_x / n)")
    require(before + 5 < after and after + 2 < ceiling, "log-likelihoods that three figures tell apart")
    p.ask("The mixture gives these probabilities $P(x)$ at the start of EM, and after one iteration.")
    cells = [[p.say("{chance:3dp}", chance=chance) for chance in row] for row in rows]
    p.show(table([maths("x"), *case.values], [["Start", *cells[0]], ["After", *cells[1]]]))
    p.ask("""Find the log-likelihood of the {n} {items} under each, using natural logarithms. What is the greatest
        log-likelihood that any distribution of $x$ could give them?""")
    p.answer(before, after, marks=2, asks=["the log-likelihood at the start", "the log-likelihood after one iteration"])
    for answer, row in zip((before, after), rows, strict=True):
        p.slip(answer, total(map(ln, row)), "ignored the frequencies")
        p.slip(answer, answer.expression / ln(10), "taken logarithms to base 10")
    p.explain("The likeliest distribution of all gives each value its observed proportion.")
    p.answer(ceiling, marks=2, asks="the greatest log-likelihood of any distribution")
    p.explain("EM never lowers the log-likelihood, which cannot pass this bound, so it converges:")
    data = Data(list(map(Decimal, case.values)), case.frequencies, case.m)
    first = State(start.weight.approx, (start.a.approx, start.b.approx))
    visits = run(data, first, 6, update_weight=True, variances="fixed")
    p.exhibit(figures.progress([[float(visit.log_likelihood) for visit in visits]]))

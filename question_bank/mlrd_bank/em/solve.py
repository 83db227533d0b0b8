"""`solve em`."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from mlrd_author.authoring import Script, maths, table
from mlrd_author.maths.numbers import long_form
from mlrd_author.solving.method import Input, Number, Results, at_most, check, method
from mlrd_author.solving.tables import Sheet
from mlrd_solvers.em import runs
from mlrd_solvers.em.runs import Data, State, Variances, Visit
from mlrd_solvers.em.steps import Coins, e_step, m_step

from . import figures, workings

MOST_VALUES, MOST_ITERATIONS, MOST_RESPONSIBILITIES, MOST_TOSSES = 5000, 500, 30_000, 1000
_WORKED_VALUES, _EXACT_TOSSES, _EXACT_DENOMINATOR, _TABLE_ROWS, _SHOWN_STEPS = 12, 30, 10**4, 20, 4
_SETTLED = Decimal("1e-9")


class Mixture(Input):
    initial_a: Number
    initial_b: Number
    heads: list[int] | None = None
    tosses: int | None = None
    values: list[Number] | None = None
    frequencies: list[int] | None = None
    initial_weight_a: Number | None = None
    initial_variance: Number | None = None
    variances: Variances = "separate"
    update_weight: bool = True
    iterations: int = 1

    @property
    def weight(self) -> Number:
        return Number(1, 2) if self.initial_weight_a is None else self.initial_weight_a


def _from_table(sheet: Sheet) -> dict[str, Any]:
    """A column of data, and perhaps one of frequencies."""
    sheet.split("heads")
    sheet.take_names()
    repeats = sheet.take("frequency", "frequencies", "freq", "count", "times") if len(sheet.columns) > 1 else None
    tosses = sheet.take("tosses")
    if repeats is None and len(sheet.columns) == 2 and not sheet.is_headed:
        repeats = sheet.columns.pop()
    fields: dict[str, Any] = {"frequencies": repeats.counts("frequencies")} if repeats else {}
    if tosses:
        fields["tosses"] = (lengths := tosses.counts("the number of tosses"))[0]
        for index, length in enumerate(lengths):
            if length != lengths[0]:
                tosses.refuse(index, f"differs from {lengths[0]}; every trial needs the same number of tosses")
    heads = sheet.take("heads")
    check(
        len(sheet.columns) == (heads is None),
        "the table",
        "needs one column of data; head any other 'frequency', 'id' or 'notes'",
    )
    return fields | ({"heads": heads.counts("heads")} if heads else {"values": sheet.columns[0].numbers("the values")})


def _data(given: Mixture) -> Data:
    check((given.heads is None) != (given.values is None), "heads", "give either heads (coins) or values (Gaussians)")
    field, listed = "values" if given.heads is None else "heads", given.heads or given.values or []
    check(listed, field, "is empty")
    at_most(len(listed), MOST_VALUES, field, "entries")
    frequencies = [1] * len(listed) if given.frequencies is None else given.frequencies
    check(len(frequencies) == len(listed), "frequencies", f"needs one for each of the {len(listed)} entries of {field}")
    check(all(0 < each < 10**12 for each in frequencies), "frequencies", "must be positive, with at most 12 digits")
    check(given.iterations > 0, "iterations", "must be at least 1")
    at_most(given.iterations, MOST_ITERATIONS, "iterations", "iterations")
    at_most(given.iterations * len(listed), MOST_RESPONSIBILITIES, "iterations", "responsibilities in all")
    if given.heads is None:
        check(given.tosses is None, "tosses", "goes with heads, not values; in a table, head the column 'heads'")
    else:
        tosses = given.tosses or 0
        check(tosses > 0, "tosses", "is needed with heads, and must be at least 1")
        at_most(tosses, MOST_TOSSES, "tosses", "tosses")
        check(all(0 <= each <= tosses for each in given.heads), "heads", f"must lie from 0 to {tosses}")
    return Data([long_form(each) for each in listed], frequencies, given.tosses)


def _start(given: Mixture) -> State:
    check(0 < given.weight < 1, "initial_weight_a", "must lie strictly between 0 and 1")
    weight, parameters = long_form(given.weight), (long_form(given.initial_a), long_form(given.initial_b))
    if given.heads is None:
        variance = given.initial_variance or 0
        check(variance > 0, "initial_variance", "is needed with values, and must be positive")
        return State(weight, parameters, (long_form(variance),) * 2)
    check(given.initial_variance is None, "initial_variance", "goes with values, not heads")
    for field, chance in (("initial_a", given.initial_a), ("initial_b", given.initial_b)):
        check(0 < chance < 1, field, "must lie strictly between 0 and 1")
    return State(weight, parameters)


def _describe(given: Mixture, p: Script) -> None:
    if given.heads is None:
        p.explain(
            r"""Each value $x$ comes from Gaussian $A$, with probability $\pi$, or else from $B$. The E-step finds
            $r(x) = \pi\, p(x \mid A) / (\pi\, p(x \mid A) + (1 - \pi)\, p(x \mid B))$. The M-step makes $\mu_A$ the
            mean weighted by $r$, and $\mu_B$ the mean weighted by $1 - r$. {variances}""",
            variances={
                "fixed": "The variances stay fixed.",
                "shared": "The one variance is the weighted mean squared deviation from both new means.",
                "separate": "Each variance is the weighted mean squared deviation from its own new mean.",
            }[given.variances],
        )
    else:
        p.explain(
            r"""Each count $x$ of heads in $m = @m$ toss{plural} comes from coin $A$, with probability $\pi$, or else
            from $B$. The log-likelihood includes the binomial coefficients.""",
            m=given.tosses,
            plural="es" * (given.tosses != 1),
        )
    p.explain(
        r"The weight $\pi$ {fate}.", fate="becomes the mean responsibility" if given.update_weight else "stays fixed"
    )


def _exact_iteration(given: Mixture, data: Data, p: Script) -> dict[str, Any]:
    """The first iteration's results, if they are short enough to find exactly."""
    numbers = given.weight, given.initial_a, given.initial_b
    heads, tosses = given.heads or [], given.tosses or 0
    if not 0 < len(heads) <= _WORKED_VALUES or tosses > _EXACT_TOSSES:
        return {}
    if max(number.denominator for number in numbers) > _EXACT_DENOMINATOR:
        return {}
    model = Coins(given.weight.node, given.initial_a.node, given.initial_b.node, tosses)
    found = e_step(model, heads)
    update = m_step(heads, data.frequencies, found.responsibilities, tosses)
    p.explain("**The first iteration**, in exact arithmetic.")
    workings.odds(p, model, found)
    p.explain("The M-step sums over the entries of the data, each with its frequency $n_x$; these add up to $n$.")
    p.work(*update.sizes, *update.sums)
    p.work(*update.parameters, *[update.weight] * given.update_weight, box=True)
    return {
        "responsibility_a": found.responsibilities,
        "weight_a": update.weight if given.update_weight else given.weight,
        "theta_a": update.parameters[0],
        "theta_b": update.parameters[1],
    }


def _cell(value: Decimal) -> Any:
    """Six figures, so that the last iterations can be told apart."""
    mantissa, _, exponent = f"{float(value):.6g}".partition("e")
    return maths(rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa)


def _tables(data: Data, visits: Sequence[Visit], p: Script) -> None:
    if len(data.values) <= _TABLE_ROWS:
        shown = visits[:-1][:_SHOWN_STEPS]
        rows = zip(data.values, *(visit.responsibilities for visit in shown), strict=True)
        head = [maths("x"), *(f"E-step {number}" for number in range(1, len(shown) + 1))]
        p.exhibit(table(head, [list(map(_cell, row)) for row in rows], over=p.say("Responsibility $r(x)$ of $A$")))
    symbols = (r"\theta_A", r"\theta_B") if data.trials else (r"\mu_A", r"\mu_B", r"\sigma_A^2", r"\sigma_B^2")
    history = [
        [number, *map(_cell, (at.state.weight, *at.state.parameters, *at.state.variances, at.log_likelihood))]
        for number, at in enumerate(visits)
    ]
    p.explain(
        r"The parameters and the log-likelihood $\ell$ after $t$ iterations{abridged}:",
        abridged=", for the first and last few" * (len(history) > _TABLE_ROWS),
    )
    if len(history) > _TABLE_ROWS:
        history = history[: _TABLE_ROWS - 5] + history[-5:]
    p.exhibit(table(list(map(maths, ("t", r"\pi", *symbols, r"\ell"))), history))
    p.exhibit(figures.progress([[float(visit.log_likelihood) for visit in visits]]))


def _results(before: Visit, after: Visit) -> dict[str, Any]:
    state = after.state
    names = ("mean_a", "mean_b", "variance_a", "variance_b") if state.variances else ("theta_a", "theta_b")
    return {
        "responsibility_a": before.responsibilities,
        "weight_a": state.weight,
        **dict(zip(names, (*state.parameters, *state.variances), strict=True)),
        "log_likelihood": after.log_likelihood,
    }


@method(
    "em",
    example="""
# Two coins: the number of heads in each set of tosses.
heads = [2, 7, 6, 1, 3, 7]
tosses = 8
# frequencies = [1, 1, 1, 1, 1, 1]  # How often each entry occurs.
initial_a = 0.6  # Each coin's chance of heads, or each Gaussian's mean.
initial_b = 0.4
initial_weight_a = 0.5
update_weight = true
iterations = 5
# For two Gaussians, give these in place of heads and tosses:
# values = [1.2, 0.8, 1.9, 4.1, 5.3, 4.6]
# initial_variance = 1
# variances = "separate"  # Or "shared" or "fixed".
""",
    from_table=_from_table,
)
def solve_em(given: Mixture, p: Script) -> Results:
    data, start = _data(given), _start(given)
    visits = runs.run(data, start, given.iterations, update_weight=given.update_weight, variances=given.variances)
    results = {f"step{t}": _results(visits[t - 1], visits[t]) for t in range(1, len(visits))}
    _describe(given, p)
    results["step1"] |= _exact_iteration(given, data, p)
    p.explain(
        """**The whole run** is carried to {digits} significant digits, as exact values would multiply in length at
        every iteration. Six are printed.""",
        digits=runs.DIGITS,
    )
    _tables(data, visits, p)
    if given.initial_a == given.initial_b:
        p.remark("The components start identical, so every responsibility is the same and they can never separate.")
    if data.trials and data.trials < 2 + given.update_weight:
        p.remark("With so few tosses the parameters are not identifiable: other values fit equally well.")
    if visits[-1].log_likelihood - visits[-2].log_likelihood > _SETTLED:
        p.remark("The log-likelihood was still rising at the last iteration, so the run may not have converged.")
    return {"initial_log_likelihood": visits[0].log_likelihood, **results}

"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, table

from .case import Case
from .figures import curve_plot


@given("likelihoods")
def likelihoods_given(case: Case, p: Script) -> None:
    p.ask("The *reading* $x$ is {observation}. A study gives these likelihoods.")
    rows = [
        [p.say(r"$P(x \mid y = @y)$", y=y), *(row[x] for x in case.listed)]
        for y, row in ((1, case.if_positive), (0, case.if_negative))
    ]
    p.show(table([p.say("$x$"), *(p.say("*{x}*", x=x) for x in case.listed)], rows))


@given("prior")
def prior_given(case: Case, p: Script) -> None:
    p.ask(r"The prior probability that {item:a} is {positive} is $\pi = @{stakes.prior}$.")


@given("losses")
def losses_given(case: Case, p: Script) -> None:
    p.ask("""Flagging {negative:a} {item} (a *false alarm*) loses $l(0, 1) = @{stakes.alarm}$ pounds, and passing
        {positive:a} one (a *miss*) loses $l(1, 0) = @{stakes.miss}$. Correct decisions count as no loss. A rule's
        *risk* is its expected loss per {item}.""")


@given("rates")
def rates_given(case: Case, p: Script) -> None:
    p.ask(r"The old method, {habit}, has $\mathrm{TPR} = @{old.tpr}$ and $\mathrm{FPR} = @{old.fpr}$.")
    p.supply(*case.old_steps)


@given("threshold", needs=["likelihoods", "prior", "losses"])
def threshold_given(case: Case, p: Script) -> None:
    p.ask(r"The rule of least risk flags when $P(x \mid y = 1) / P(x \mid y = 0) > @{threshold.formula:tex}$.")


@given("curve")
def curve_given(case: Case, p: Script) -> None:
    p.ask("Rules based on the *reading*, which is {observation}, have this ROC curve.")
    rows = [
        [p.say("*{x}* only" if x == case.ranked[0] else "and *{x}*", x=x), *point]
        for x, point in zip(case.ranked, case.curve[1:], strict=True)
    ]
    p.show(table(["Readings flagged", "FPR", "TPR"], rows), curve_plot(case.curve, size=32))
    p.supply(*case.corners)

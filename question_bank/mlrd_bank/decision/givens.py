"""Data and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, table

from .case import Case
from .figures import curve_plot

# These parts may print the curve, whose table ranks the readings by likelihood ratio.
CURVE_READERS = ("best_corner", "capped", "unknown_prior")


@given("likelihoods")
def likelihoods_given(case: Case, p: Script) -> None:
    p.ask("A study gives these likelihoods for the reading.")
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
    # Its formula or its value would answer earlier parts.
    p.ask(r"""The rule of least risk flags when the likelihood ratio $P(x \mid y = 1) / P(x \mid y = 0)$ exceeds a
        threshold, which depends on the prior and the losses.""")


@given("curve")
def curve_given(case: Case, p: Script) -> None:
    p.ask("The ROC curve of the best rules based on the reading joins $(0, 0)$ to these points in turn.")
    rows = [
        [p.say("*{x}* only" if x == case.ranked[0] else "and *{x}*", x=x), *point]
        for x, point in zip(case.ranked, case.curve[1:], strict=True)
    ]
    # Two tables and a plot seldom fit on the page.
    plots = [] if "likelihoods" in case.printed else [curve_plot(case.curve, size=32)]
    p.show(table(["Readings flagged", "FPR", "TPR"], rows), *plots)
    p.supply(*case.corners)

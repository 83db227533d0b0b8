"""Printing that the parts share with `solve`."""

from mlrd_author.authoring import Script
from mlrd_solvers.em.steps import Bells, Coins, Expectation


def odds(p: Script, model: Coins | Bells, found: Expectation) -> None:
    """Bayes' rule, and the odds on A at each value."""
    if isinstance(model, Coins):
        constants = "binomial coefficients"
        ratio = r"\left(\frac{\theta_A}{\theta_B}\right)^x \left(\frac{1 - \theta_A}{1 - \theta_B}\right)^{m - x}"
    else:
        constants, ratio = "normalising constants", rf"\times 2^{{((x - \mu_B)^2 - (x - \mu_A)^2) / {model.spread}}}"
    p.explain(
        "By Bayes' rule, $r(x) = o(x) / (1 + o(x))$, where $o(x)$ is the odds on $A$. The {constants} cancel, so",
        constants=constants,
    )
    p.line(
        r"$o(x) = \frac{\pi\, p(x \mid A)}{(1 - \pi)\, p(x \mid B)} = \frac{\pi}{1 - \pi} @{ratio:tex}$", ratio=ratio
    )
    p.work(*{each.symbol: each for each in found.odds}.values())

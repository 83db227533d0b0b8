"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Survey
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        r"""{story} Each {item} is either {kinds.0} (kind~$A$, with probability $\pi$) or {kinds.1} (kind~$B$).
        {Owner} records only $x$, {measured}, and fits a mixture by expectation–maximisation (EM). {components}""",
        measured=p.say(case.scenario.measure),
        components=p.say(
            r"For kind $k$, $x$ is binomial, with $m = @m$ trials and success probability $\theta_k$."
            if case.m
            else r"For kind $k$, $x$ is modelled as Gaussian, with mean $\mu_k$ and a shared variance $\sigma^2$."
        ),
    )


FAMILY = Family(
    scenarios=load_scenarios(__file__, Survey),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=100,
)

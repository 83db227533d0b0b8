"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Survey
from .draw import draw


def stem(case: Case, p: Script) -> None:
    p.ask(
        r"""{story} Each {item} is of kind~$A$ ({kinds.0}), with probability $\pi$, or else of kind~$B$ ({kinds.1}).
        For each, {owner} records only $x$, {measured}. A mixture is fitted by expectation–maximisation (EM).
        {components}""",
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

"""The family, and how its questions open."""

from mlrd_author.authoring import Family, Script, load_scenarios

from . import calculate, critique, extend, givens, setup
from .case import Case, Errand
from .draw import draw
from .figures import chart, signed


def stem(case: Case, p: Script) -> None:
    grid = "An episode ends, with no further reward, once {agent} has entered square T ({goal}) or X ({hazard}). "
    legend = " The map shows the reward for *entering* each square; small penalties are for {cost}."
    p.ask("{story} " + grid * case.on_grid + r"The discount factor is $\gamma = @gamma$." + legend * case.mapped)
    # The map comes first, since an episode may name its squares before any part plans on it.
    if case.mapped:
        p.show(chart(case.world, {state: signed(reward) for state, reward in case.world.rewards.items()}))


FAMILY = Family(
    scenarios=load_scenarios(__file__, Errand),
    draw=draw,
    stem=stem,
    modules=[givens, setup, calculate, critique, extend],
    budget=100,
)

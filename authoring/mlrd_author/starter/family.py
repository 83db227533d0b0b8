"""The family: what a scenario holds, how its numbers are drawn, and how a question opens."""

from mlrd_author.authoring import Brief, Family, Script, load_scenarios, table
from mlrd_solvers.working import num

from . import parts
from .case import Case, Screening


def draw(brief: Brief[Screening]) -> Case:
    # `shape` makes the choices that a whole class shares, and `data` draws the numbers.
    size = brief.shape.pick(brief.by_difficulty(easy=[100], standard=[50, 200], hard=[80, 120]))
    missed, false_alarms = (brief.data.integer(2, size // 5) for _ in range(2))
    prevalence = num(f"0.0{brief.data.integer(1, 9)}")
    return Case(size, size - missed, false_alarms, prevalence)


def stem(case: Case, p: Script) -> None:
    p.ask("{story} The test was tried on {items} whose true condition was known.")
    rows = [
        [p.say("{condition}"), case.caught, case.size - case.caught],
        [p.say("not {condition}"), case.false_alarms, case.size - case.false_alarms],
    ]
    p.show(table(["Truth", "alarm", "no alarm"], rows, over="Test"))
    p.ask("In everyday use, {prevalence:%} of {items} are {condition}.")


FAMILY = Family(scenarios=load_scenarios(__file__, Screening), draw=draw, stem=stem, modules=[parts])

"""Data that parts need."""

from mlrd_author.authoring import Script, given

from .case import Case


@given("tables")
def tables_given(case: Case, p: Script) -> None:
    """The stem's figure holds the tables whenever a part needs them, so nothing more is printed here."""


def recall_effect_chance(case: Case, p: Script) -> None:
    """Open a scheme with the effect's prior: as an earlier answer, or else with its working."""
    if p.earlier("marginals"):
        p.explain("Start from $@{effect_chance:symbol} = @effect_chance$, found earlier.")
    else:
        p.work(case.effect_chance)

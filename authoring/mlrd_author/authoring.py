"""Everything that a family needs in order to be written. docs/authors.md is the guide."""

from mlrd_author.blocks import Prose, maths, plain
from mlrd_author.family import (
    CALCULATE,
    CRITIQUE,
    EXTEND,
    SETUP,
    Brief,
    Family,
    Scenario,
    given,
    load_scenarios,
    part,
    require,
)
from mlrd_author.prose import say
from mlrd_author.script import Script
from mlrd_author.streams import Stream
from mlrd_author.tables import bold, ringed, table, worked

__all__ = [
    "CALCULATE",
    "CRITIQUE",
    "EXTEND",
    "SETUP",
    "Brief",
    "Family",
    "Prose",
    "Scenario",
    "Script",
    "Stream",
    "bold",
    "given",
    "load_scenarios",
    "maths",
    "part",
    "plain",
    "require",
    "ringed",
    "say",
    "table",
    "worked",
]

"""Grid worlds as models. A cell is a row and a column, counted from 0 at the top left."""

from collections.abc import Mapping
from fractions import Fraction

from mlrd_solvers.reinforcement.planning import Action, Model

Cell = tuple[int, int]
COMPASS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}


def neighbours(names: Mapping[Cell, str], cell: Cell) -> dict[str, str]:
    """The named square in each direction that has one."""
    beside = {way: (cell[0] + down, cell[1] + right) for way, (down, right) in COMPASS.items()}
    return {way: names[other] for way, other in beside.items() if other in names}


def slippery_grid(
    names: Mapping[Cell, str], ends: Mapping[str, Fraction], reward: Fraction, intended: Fraction, gamma: Fraction
) -> Model:
    """A move goes as intended or else to either side, equally. One into a wall or the edge stays put."""
    ways, aside = list(COMPASS), (1 - intended) / 2
    actions: dict[str, dict[str, Action]] = {state: {} for state in names.values() if state not in ends}
    for cell, state in names.items():
        beside = neighbours(names, cell)
        for index, way in enumerate(ways if state in actions else ()):
            leads: dict[str, Fraction] = {}
            for turn, chance in ((0, intended), (-1, aside), (1, aside)):
                if chance:
                    target = beside.get(ways[(index + turn) % 4], state)
                    leads[target] = leads.get(target, 0) + chance
            actions[state][way] = Action(reward, leads)
    return Model(actions, ends, gamma)

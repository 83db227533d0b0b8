"""A scenario's words, one question's map and episode, and the working that its parts share."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mlrd_author.authoring import Scenario
from mlrd_solvers.reinforcement.grids import Cell, neighbours
from mlrd_solvers.reinforcement.learning import Move, discounted
from mlrd_solvers.reinforcement.planning import Action, Model, Optimum, backup, optimum
from mlrd_solvers.working import Node, Operand, Step, count, dec, step, tex, total

GOAL, HAZARD = "T", "X"
ENDS = (GOAL, HAZARD)


class Errand(Scenario, frozen=True):
    story: str
    agent: str
    owner: str
    goal: str
    hazard: str
    obstacle: str
    cost: str
    quirk: str
    hidden: str
    aliasing: str
    treat: str
    farce: str
    mishap: str
    shortcut: str
    conditions: tuple[str, str]
    wearing: str
    remedy: str


@dataclass(frozen=True)
class World:
    """`rewards` are for entering each square. `start` is the square that is furthest from the goal."""

    rows: int
    columns: int
    names: Mapping[Cell, str]
    rewards: Mapping[str, int]
    start: str
    gamma: Fraction

    @cached_property
    def exits(self) -> dict[str, dict[str, str]]:
        return exits_of(self.names)

    @cached_property
    def model(self) -> Model:
        actions = {
            state: {way: Action(Fraction(self.rewards[to]), {to: Fraction(1)}) for way, to in ways.items()}
            for state, ways in self.exits.items()
        }
        return Model(actions, dict.fromkeys(ENDS, Fraction(0)), self.gamma)

    @cached_property
    def optimum(self) -> Optimum:
        return optimum(self.model)

    def route(self, state: str) -> list[str]:
        """The squares that the optimal policy visits, cut short if it goes round in circles."""
        stops = [state]
        while stops[-1] in self.exits and len(stops) <= len(self.exits):
            stops.append(self.exits[stops[-1]][self.optimum.best[stops[-1]][0]])
        return stops


def exits_of(names: Mapping[Cell, str]) -> dict[str, dict[str, str]]:
    """For each square that is not terminal, where each of its moves leads."""
    return {state: neighbours(names, cell) for cell, state in names.items() if state not in ENDS}


@dataclass(frozen=True)
class Case:
    """`stops` are the episode's squares. `v` and `q` are the estimates held for them before it."""

    scenario: Errand
    level: int
    world: World
    stops: tuple[str, ...]
    v: Mapping[str, int]
    q: Mapping[str, Mapping[str, int]]
    alpha: Node
    epsilon: Node
    lam: Node
    on_grid: bool
    mapped: bool

    @cached_property
    def gamma(self) -> Node:
        return dec(self.world.gamma)

    @cached_property
    def moves(self) -> list[Move]:
        ways = ways_along(self.world, self.stops)
        return [
            Move(state, way, dec(self.world.rewards[to]), None if to in ENDS else to, then)
            for state, to, way, then in zip(self.stops[:-1], self.stops[1:], ways, [*ways[1:], None], strict=True)
        ]

    @cached_property
    def episode_return(self) -> Step:
        rewards = [move.reward for move in self.moves]
        return step("G", discounted(rewards, self.gamma), r"\sum_t \gamma^{t-1} r_t")

    @cached_property
    def pairs(self) -> Step:
        return count(r"\text{pairs}", total(len(ways) for ways in self.world.exits.values()))

    @cached_property
    def best_values(self) -> dict[str, Step]:
        """The optimal values, nearest the goal first, each built on the next along its route."""
        world = self.world
        found: dict[str, Step] = {}
        for state in sorted(world.exits, key=lambda state: len(world.route(state))):
            known: dict[str, Operand] = {GOAL: 0, **found}
            action = world.model.actions[state][world.optimum.best[state][0]]
            found[state] = step(f"V^*({tex(state)})", backup(action, self.gamma, known))
        return found


def ways_along(world: World, stops: tuple[str, ...]) -> list[str]:
    return [
        next(way for way, to in world.exits[state].items() if to == stops[index + 1])
        for index, state in enumerate(stops[:-1])
    ]

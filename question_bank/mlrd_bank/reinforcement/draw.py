"""Draws a map, an episode on it, and the estimates that the learner holds beforehand."""

from fractions import Fraction
from itertools import product

from mlrd_author.authoring import Brief, Stream, require
from mlrd_solvers.working import dec

from .case import ENDS, GOAL, HAZARD, Case, Errand, World, exits_of, ways_along

# Rows, columns and squares that are not terminal, from easy to hard. The rest are blocked.
_SIZES = (((2, 3, 4),), ((2, 4, 5), (3, 3, 5)), ((2, 4, 6), (3, 3, 6)))
_LAYOUT_TRIES = 200
Exits = dict[str, dict[str, str]]


def _distances(exits: Exits) -> dict[str, int]:
    """Moves to the goal, for the squares that can reach it."""
    found = {GOAL: 0}
    for distance in range(1, len(exits) + 1):
        found |= {s: distance for s in exits if s not in found and any(to in found for to in exits[s].values())}
    return found


def _is_one_region(exits: Exits) -> bool:
    """Whether every square can be reached from every other without ending the episode."""
    reached = {min(exits)}
    for _ in exits:
        reached |= {to for state in reached for to in exits[state].values() if to not in ENDS}
    return len(reached) == len(exits)


def _world(brief: Brief[Errand], level: int) -> World:
    rows, columns, free = brief.shape.pick(_SIZES[level])
    gamma = Fraction(brief.shape.pick(("0.5", "0.8", "0.9") if level else ("0.5",)))
    data, cells = brief.data, list(product(range(rows), range(columns)))
    for _ in range(_LAYOUT_TRIES):
        goal, hazard, *others = data.sample(cells, free + 2)
        names = {**dict(zip(sorted(others), "ABCDEF", strict=False)), goal: GOAL, hazard: HAZARD}
        exits = exits_of(names)
        distances = _distances(exits)
        joined = len(distances) > free and any(HAZARD in ways.values() for ways in exits.values())
        # A loop of squares gives a real choice of route, where the map has room for one.
        links = sum(1 + (to == GOAL) for ways in exits.values() for to in ways.values() if to != HAZARD) // 2
        suits = joined and links > free and max(distances.values()) >= 3 and _is_one_region(exits)
        if suits:
            break
    require(suits, "a connected map with a choice of routes")
    rewards = {state: -data.integer(1, 5) for state in exits}
    rewards[GOAL] = 4 * data.integer(6, 20) if gamma == Fraction(1, 2) else 5 * data.integer(4, 12)
    rewards[HAZARD] = -10 * data.integer(2, 6)
    return World(rows, columns, names, rewards, max(exits, key=distances.__getitem__), gamma)


def _episode(world: World, level: int, data: Stream) -> tuple[str, ...]:
    """Three squares and then an end. Above the easy level, one of the squares is visited twice."""
    walks: list[tuple[str, ...]] = [(state,) for state in world.exits]
    for _ in range(4 if level else 3):
        walks = [(*walk, to) for walk in walks if walk[-1] not in ENDS for to in world.exits[walk[-1]].values()]
    end = GOAL if data.chance(0.7) else HAZARD
    suited = [walk for walk in walks if walk[-1] == end and len(set(walk)) == 4]
    require(suited, "an episode through three squares")
    return data.pick(suited)


def _q_table(world: World, stops: tuple[str, ...], data: Stream) -> dict[str, dict[str, int]]:
    """No row has a tie, and the second move explores, so that SARSA and Q-learning part company."""
    q = {}
    for state in sorted(set(stops[:-1])):
        ways = world.exits[state]
        drawn = zip(ways.items(), data.sample(range(1, 13), len(ways)), strict=True)
        q[state] = {way: -value if to == HAZARD else value for (way, to), value in drawn}
    row, taken = q[stops[1]], ways_along(world, stops)[1]
    if max(row, key=row.__getitem__) == taken:
        rivals = [way for way in row if way != taken and row[way] > 0]
        require(rivals, "a second move that explores")
        rival = data.pick(rivals)
        row[taken], row[rival] = row[rival], row[taken]
    return q


def draw(brief: Brief[Errand]) -> Case:
    level, data = brief.by_difficulty(0, 1, 2), brief.data
    rates = brief.shape.child("rates")
    world = _world(brief, level)
    if brief.wants("start-value"):
        require(all(len(best) == 1 for best in world.optimum.best.values()), "one best move in every square")
        require(all(world.route(state)[-1] == GOAL for state in world.exits), "a goal worth reaching from everywhere")
    stops = _episode(world, level, data)
    if brief.wants("start-value") and brief.wants("episode_return"):
        require(list(stops) != world.route(world.start), "an episode whose return is not the optimal value")
    v = dict(zip(sorted(set(stops[:-1])), data.sample(range(1, 16), 3), strict=True))
    alpha = dec(rates.pick(("0.5", "0.2", "0.1") if level else ("0.5",)))
    lam = dec(rates.pick(("0.5", "0.8", "0.4") if world.gamma == Fraction(1, 2) else ("0.5",)))
    epsilon = dec(data.pick(("0.06", "0.12", "0.18", "0.24", "0.3", "0.36", "0.42", "0.48")))
    on_grid = brief.wants("map", "episode", "q-table", "action_chances", "confidence_bounds")
    q = _q_table(world, stops, data)
    return Case(brief.scenario, level, world, stops, v, q, alpha, epsilon, lam, on_grid, brief.wants("map"))

"""Larger spaces, orderings, second objectives, and some theory."""

from fractions import Fraction
from itertools import combinations

from mlrd_author.authoring import EXTEND, Script, maths, part, require, table
from mlrd_solvers.genetic.chromosomes import crossover, hamming, matches, order_crossover
from mlrd_solvers.genetic.search import Scores, above_chords, dominators
from mlrd_solvers.genetic.selection import share_after
from mlrd_solvers.working import (
    argmin,
    ceil,
    choice,
    choose,
    count,
    dec,
    floor,
    frac,
    ln,
    name_set,
    num,
    path,
    probability,
    quiet,
    step,
    total,
)

from .case import Case
from .draw import search
from .figures import front_plot


@part("genetic.search-cost", EXTEND, marks=(4, 5, 6), excludes=["finer_grid"], weight=1.3)
def more_settings(case: Case, p: Script) -> None:
    settings, values = p.data.integer(5, 6), p.data.pick((8, 9, 10, 12, 15, 16))
    minutes, population = p.data.pick(case.scenario.minutes), p.data.pick((20, 25, 30, 40))

    def is_clear(budget: int) -> bool:
        return 0.15 < budget ** (1 / settings) % 1 < 0.85 and 0.2 <= budget / population % 1 <= 0.8

    spans = [hours for hours in range(10, 400, 2) if 60 * hours % minutes == 0 and 250 <= 60 * hours // minutes <= 1500]
    clear = [hours for hours in spans if is_clear(60 * hours // minutes)]
    require(clear, "a budget that is clear of a whole number of generations")
    hours = p.data.pick(clear)
    p.ask(
        """Further settings, such as {extra}, bring the total to {settings:words}, each now with {values} values. There
        are {hours} hours for trials, at {minutes} minutes each. Find the largest affordable $v$ for a full grid with
        $v$ values of each setting, and how many whole generations of {population} trials would fit instead.
        Explain when the genetic algorithm should beat the grid{more}.""",
        settings=settings,
        values=values,
        hours=hours,
        minutes=minutes,
        population=population,
        more=", and suggest how it could get more from the time" * (p.marks > 4),
    )
    budget = count("B", num(hours) * 60 / minutes)
    levels, generations = count("v", floor(budget ** frac(1, settings))), count("G", floor(budget / population))
    p.explain(r"The time allows $B$ trials, and the grid needs $v^@settings \le B$.", settings=settings)
    p.work(budget)
    p.answer(levels, generations, marks=2, asks=["the values of each setting in the grid", "the number of generations"])
    p.slip(levels, floor(budget / settings), "varied one setting at a time, which is not a grid")
    p.slip(levels, levels + 1, "rounded up, past the budget")
    p.slip(generations, generations + 1, "rounded up, past the budget")
    p.point(
        """The grid's cost is exponential in the number of settings, so it sees only {levels} of each setting's {values}
        values; the genetic algorithm can reach any of them.""",
        levels=levels,
        values=values,
    )
    p.point("It gains when similar configurations have similar $t$, as it then spends its trials near the good ones.")
    p.point("Crossover helps when good values of separate settings combine well; if $t$ is erratic, it gains nothing.")
    if p.marks > 4:
        p.point(
            "Screen children cheaply, by {shortcut} or with a fitted model of $t$, and try only the promising ones."
        )
        p.point("Store results so that duplicates need no trial, or seed the population with the best found so far.")


@part("genetic.representation", EXTEND, marks=(5, 6), weight=1.3)
def orderings(case: Case, p: Script) -> None:
    n = (6, 7, 8)[case.level]
    items = "12345678"[:n]
    cut, start = p.data.integer(2, n - 2), p.data.integer(2, n - 3)
    stop = start + 2

    def propose() -> tuple[str, str] | None:
        first, second = ("".join(p.data.shuffled(items)) for _ in range(2))
        children = order_crossover(first, second, start, stop), order_crossover(second, first, start, stop)
        fresh = all(hamming(child, parent) >= 3 for child in children for parent in (first, second))
        return (first, second) if fresh and len({*first[:cut]} - {*second[:cut]}) >= 2 else None

    first, second = search(propose, "orders that one-point crossover spoils")
    p.let(n=n, cut=cut, start=start, stop=stop, first=first, second=second)
    p.ask(
        """{Owner} next wants to tune {what}. A chromosome lists each of the numbers 1 to {n} once. Two parents are
        `{first}` and `{second}`.""",
        what=p.say(case.scenario.ordering),
    )
    p.subpart(
        """One-point crossover joins the first {cut:words} entries of the first parent to the tail of the second. Which
        numbers does the child lack?{more}""",
        marks=p.marks - 4,
        more=" For independent, uniformly random parents, what is the probability that it lacks none?" * (p.marks == 6),
    )
    child, sibling = crossover(first, second, cut)
    p.explain("The child is `{child}`, which is not an ordering.", child=child)
    lacking = name_set(r"\text{Lacking}", [each for each in items if each not in child], items)
    p.answer(lacking, marks=1, asks="the numbers that the child lacks")
    p.slip(lacking, name_set("", [each for each in items if each not in sibling], items), "listed the repeated numbers")
    if p.marks == 6:
        p.explain("Both must begin with the same set of {cut:words} numbers, and all sets are equally likely.")
        whole = probability(r"P(\text{lacks none})", 1 / choose(n, cut))
        p.answer(whole, marks=1, asks="the probability that the child lacks no number")
    p.subpart(
        """*Order crossover* keeps positions {start} to {stop} of one parent in place, and fills the rest, left to
        right, with the remaining numbers in the other parent's order. Find both children. Propose and justify a
        mutation for these chromosomes.""",
        marks=4,
    )
    for keeper, donor, which in ((first, second, "first"), (second, first, "second")):
        kept, made = keeper[start - 1 : stop], order_crossover(keeper, donor, start, stop)
        rest = "".join(each for each in donor if each not in kept)
        p.explain(
            "Keep `{kept}` from the {which} parent, and place `{rest}` around it, to give `{made}`. Entry by entry:",
            kept=kept,
            which=which,
            rest=rest,
            made=made,
        )
        answer = path(rf"\text{{{which.capitalize()} child}}", made, items)
        p.answer(answer, marks=1, asks=f"the child that keeps part of the {which} parent")
        p.slip(answer, path("", kept + rest, items), "moved the kept entries to the front")
        wrapped = order_crossover(keeper, donor[stop:] + donor[:stop], start, stop).replace(kept, "")
        p.slip(
            answer,
            path("", wrapped[n - stop :] + kept + wrapped[: n - stop], items),
            "read and filled from after the kept entries, wrapping round",
            convention=True,
        )
    p.point("Swap two entries, move one entry elsewhere, or reverse a stretch.")
    p.point("The result still lists each number once, whereas changing a single entry never would.")
    p.point("It is a small change, yet by repetition it can reach every ordering.")


def _trade_offs(p: Script) -> tuple[Scores, int] | None:
    """Four points on a front, of which one is above a chord, two more that are dominated, and a weight."""
    times = sorted(p.data.sample(range(8, 46, 4), 4))
    front = list(zip(times, sorted(p.data.sample(range(10, 56, 5), 4), reverse=True), strict=True))
    rest = [(t + p.data.integer(4, 10), s + p.data.integer(3, 9)) for t, s in p.data.sample(front, 2)]
    hidden, weight = above_chords(dict(zip("PQRS", front, strict=True))), p.data.integer(1, 3)
    sums, points = sorted(t + weight * s for t, s in front), front + rest
    in_line = any((y - b) * (c - a) == (d - b) * (x - a) for (a, b), (x, y), (c, d) in combinations(front, 3))
    crowded = any(a == c or b == d or abs(a - c) + abs(b - d) < 7 for (a, b), (c, d) in combinations(points, 2))
    if len(hidden) != 1 or sums[1] - sums[0] < 2 or in_line or crowded:
        return None
    return dict(zip("GHJKLM", p.data.shuffled(points), strict=True)), weight


@part("genetic.fitness", EXTEND, marks=(5, 6), weight=1.3)
def second_objective(case: Case, p: Script) -> None:
    scores, weight = search(lambda: _trade_offs(p), "a front with one member that no weighted sum finds")
    beaten = dominators(scores)
    front = [member for member in scores if not beaten[member]]
    p.ask("{Owner} now also wants a low value of $s$, {rival}. Six configurations give these results.")
    rows = [[maths(symbol), *(pair[at] for pair in scores.values())] for at, symbol in enumerate("ts")]
    p.show(table(["Configuration", *scores], rows))
    p.let(sum="t + " + (f"{weight}s" if weight > 1 else "s"))
    p.ask(
        r"""Find the *Pareto front* (those that no other beats on both $t$ and $s$), and the configuration that
        minimises $@{sum:tex}$.{more} How should the algorithm change so that it returns a choice of
        trade-offs?""",
        more=p.say(r"{gap}Which member of the front never minimises $t + \lambda s$, for any $\lambda \ge 0$?", gap=" ")
        if p.marks == 6
        else "",
    )
    ((hidden, chord),) = above_chords({member: scores[member] for member in front}).items()
    p.exhibit(front_plot(scores, front, chord if p.marks == 6 else ()))
    p.effort(len(scores))
    p.explain(
        "{losses}.",
        losses=[p.say("{loser} is beaten by {by.0}", loser=loser, by=by) for loser, by in beaten.items() if by],
    )
    found = name_set(r"\text{Front}", front, scores)
    p.answer(found, marks=2, asks="the Pareto front")
    extremes = sorted(front, key=scores.__getitem__)[:: len(front) - 1]
    p.slip(found, name_set("", extremes, scores), "kept only the best on each objective")
    sums = {member: scores[member][0] + weight * num(scores[member][1]) for member in scores}
    p.exhibit(table(["Configuration", *sums], [[p.say("$@{sum:tex}$"), *sums.values()]]))
    lowest = choice(r"\text{Lowest sum}", argmin(sums))
    p.answer(lowest, marks=1, asks="the configuration with the lowest weighted sum", brief=True)
    if p.marks == 6:
        p.explain(
            r"""{hidden} lies above the line from {chord.0} to {chord.1}, so for every $\lambda$ one of those two has a
            lower sum.""",
            hidden=hidden,
            chord=chord,
        )
        p.answer(choice(r"\text{Never lowest}", hidden, scores), marks=1, asks="the member that no weight makes best")
    p.point("Select by dominance: rank the front first, then the front of what is left, and so on.")
    p.point("Among equal ranks prefer isolated members, so that the population spreads along the front.")
    p.point("Keep an archive of every unbeaten configuration, and return that, not a single winner.")
    p.point(
        """Runs with several weights are a partial answer: they cost more trials, and miss {hidden}, which lies in a
        dent of the front.""",
        hidden=hidden,
    )


@part("genetic.operators", EXTEND, marks=(5, 6), needs=["fitness"], difficulties=["standard", "hard"], weight=2)
def schema_growth(case: Case, p: Script) -> None:
    pool = list(case.valid)

    def propose() -> tuple[dict[str, str], list[int], str, list[str]] | None:
        population = dict(zip(case.costs, p.data.sample(pool, case.n), strict=True))
        fixed = sorted(p.data.sample(range(case.length), p.data.integer(2, 3)))
        model = p.data.pick(list(population.values()))
        schema = "".join(bit if at in fixed else "*" for at, bit in enumerate(model))
        carriers = [member for member, bits in population.items() if matches(schema, bits)]
        suits = 2 <= len(carriers) <= case.n // 2 and fixed[-1] - fixed[0] < case.length - 2
        return (population, fixed, schema, carriers) if suits else None

    population, fixed, schema, carriers = search(propose, "a short schema that some members match")
    crossing, span, cuts = dec(Fraction(p.data.pick((5, 6, 7, 7, 8, 9)), 10)), fixed[-1] - fixed[0], case.length - 1
    p.let(schema=schema, crossing=crossing, span=span, cuts=cuts, order=len(fixed), carriers=carriers)
    p.ask(
        """The chromosomes of A to {last} are {population}. The *schema* `{schema}` matches any string with its fixed
        bits, a star standing for either bit. Each of {n:words} parents, picked in proportion to $f$, is crossed with
        probability {crossing}, at one of the {cuts:words} cuts chosen uniformly, and each bit then flips with
        probability {rate}.""",
        population=[p.say("`{bits}`", bits=bits) for bits in population.values()],
    )
    p.subpart(
        """How many of the parents are expected to match the schema? For one that does, find the probability that
        the fixed bits are neither parted by a cut nor flipped.""",
        marks=3,
    )
    p.explain("{carriers} match the schema.")
    copies = step(r"E[\text{matches}]", case.n * total(case.fitness[member] for member in carriers) / case.wheel.total)
    p.work(case.wheel.total)
    p.answer(copies, marks=1, asks="the expected number of parents that match")
    p.slip(
        copies, total(case.fitness[member] for member in carriers) / case.wheel.total, "found one pick's probability"
    )
    p.explain(
        "The {order:words} fixed bits run from position {low} to {high}, which spans {span} of the {cuts} cuts.",
        low=fixed[0] + 1,
        high=fixed[-1] + 1,
    )
    unflipped = quiet(1 - case.rate) ** len(fixed)
    intact = probability(r"P(\text{intact})", (1 - crossing * frac(span, cuts)) * unflipped)
    p.answer(intact, marks=2, asks="the probability of no such cut and no such flip")
    p.slip(intact, (1 - crossing * frac(span + 1, case.length)) * unflipped, "counted bits, where cuts are needed")
    p.slip(intact, (1 - frac(span, cuts)) * unflipped, "assumed that crossover always happens")
    p.subpart(
        "Which schemata does the algorithm tend to spread, and what does that mean for the layout of the genes here?",
        marks=p.marks - 3,
    )
    p.point("Those whose members are fitter than average, since selection multiplies them by that ratio.")
    p.point("Those with few fixed bits that lie close together, since crossover and mutation seldom break them.")
    p.point("Settings that interact should have adjacent genes: here $x$ and $y$, since {interplay}.")
    p.point("Uniform crossover would make the layout irrelevant, at the price of breaking more schemata.")


@part("genetic.selection", EXTEND, marks=(5, 6), weight=1.3)
def takeover(case: Case, p: Script) -> None:
    size, percent = p.data.integer(2, 3 + case.level), p.data.pick((1, 2, 3, 4, 5, 6, 8, 10))
    goal = p.data.pick((80, 90, 95, 99))
    share, left = dec(Fraction(percent, 100)), dec(Fraction(100 - goal, 100))
    p.ask(
        """Copies of the best configuration so far are {percent}% of a very large population. Each new member is a copy
        of the best of $k = @size$ drawn uniformly, with replacement, from the last generation. Ignore noise.""",
        size=size,
        percent=percent,
    )
    p.subpart(
        "Find their share after one generation. After how many generations does it first exceed {goal}%?",
        marks=3,
        goal=goal,
    )
    p.explain(r"""A place goes to another configuration only if all $k$ draws miss the leader, so
        $1 - u_{g+1} = (1 - u_g)^k$, where $u_g$ is the share after $g$ generations.""")
    first = probability("u_1", share_after(share, size, 1))
    p.answer(first, marks=1, asks="the share after one generation")
    p.slip(first, size * share, "added the draws' chances, though several can hit")
    needed = step("m", ln(left) / ln(quiet(1 - share)))
    power = ln(needed) / ln(size)
    require(0.08 < float(power) % 1 < 0.92, "a share that passes the goal clearly")
    generations = count("g", ceil(power))
    p.explain(r"Hence $1 - u_g = (1 - u_0)^{k^g}$, which is below {left} once $k^g$ exceeds", left=left)
    p.work(needed)
    p.answer(generations, marks=2, asks="the number of generations")
    p.slip(generations, ceil(needed / size), "taken the exponent to be $kg$, not $k^g$")
    p.slip(generations, floor(power), "rounded down")
    steps = range(1, int(generations) + 1)
    shares = [p.say("{share:3dp}", share=share_after(share, size, g)) for g in steps]
    p.explain("Iterating is equally good. The shares are {shares}.", shares=shares)
    p.subpart("What does this imply for the search, and what would you change?", marks=p.marks - 3)
    p.point(
        "In {g:words} generations one early leader takes over, leaving crossover almost nothing to combine.",
        g=generations,
    )
    p.point("That leader may be only a local optimum, or merely lucky, since {noise}.")
    p.point("A larger population is little help: the time to take over grows only logarithmically with its size.")
    p.point(
        "Lower the pressure, by {how}; or keep separate sub-populations, or penalise near copies.",
        how="using smaller tournaments" if size > 2 else "letting the worse entrant sometimes win",
    )

"""Selecting, breeding and costing by hand."""

from fractions import Fraction
from itertools import pairwise

from mlrd_author.authoring import CALCULATE, Script, part, require, table
from mlrd_solvers.genetic.chromosomes import crossover, flip, hamming, mutation_chance
from mlrd_solvers.genetic.search import trials
from mlrd_solvers.genetic.selection import by_rank, spin, standings, tournament
from mlrd_solvers.working import (
    ceil,
    choice,
    components,
    count,
    dec,
    decide,
    frac,
    ln,
    log,
    members,
    name_set,
    num,
    path,
    probability,
    product,
    quiet,
    step,
    total,
    vector,
)

from . import workings
from .case import BITS, Case
from .draw import search
from .figures import NARROWEST_SLICE, RouletteBar, Strand, Strands


def _spins(case: Case, p: Script) -> list[Fraction]:
    """Two numbers, each well inside the interval of a different member."""
    ends = [0, *(100 * end.result for end in case.wheel.ends.values())]
    inside = [range(int(low) + 2, int(high) - 1) for low, high in pairwise(ends)]
    require(all(float(chance) > NARROWEST_SLICE for chance in case.wheel.chances.values()), "slices that can be drawn")
    return [Fraction(p.data.pick(hundredths), 100) for hundredths in p.data.sample([r for r in inside if r], 2)]


@part("genetic.selection", CALCULATE, marks=(4, 5, 6), needs=["fitness"], weight=1.6)
def roulette_wheel(case: Case, p: Script) -> None:
    wheel, spins = case.wheel, [dec(number) for number in _spins(case, p)]
    task = """Find each member's probability under roulette selection, in proportion to $f$. With their intervals
        laid along $[0, 1)$ in alphabetical order, which parents do spins of {spins} pick?"""
    if p.marks == 6:
        p.subpart(task, marks=4, spins=spins)
    else:
        more = p.say("Find the probability that {n:words} independent spins all miss {best}.")
        p.ask(task + " {more}" * (p.marks == 5), spins=spins, more=more)
    p.work(wheel.total)
    asks = "the probability of selection, {symbol}"
    p.grid(["Member", *case.costs], [["Probability", *wheel.chances.values()]], marks=2, asks=asks)
    for member, chance in wheel.chances.items():
        p.slip(chance, case.costs[member] / total(case.costs.values()), "shared the wheel by $t$, not by fitness")
        p.slip(chance, case.fitness[member] / (wheel.total / case.n), "divided by the mean fitness, not the total")
    p.exhibit(RouletteBar(wheel, spins))
    parents = [choice(rf"\text{{Parent {at}}}", spin(wheel, number), case.costs) for at, number in enumerate(spins, 1)]
    p.answer(*parents, marks=2, asks=["the first parent", "the second parent"], brief=True)
    if p.marks == 6:
        p.subpart(
            """Find the probability that {n:words} independent spins all miss {best}, and that two pick the same
            member.""",
            marks=2,
        )
    if p.marks >= 5:
        hit = wheel.chances[case.best]
        missed = probability(r"P(\text{all miss})", (1 - hit) ** case.n)
        p.answer(missed, marks=1, asks="the probability that every spin misses that member")
        p.slip(missed, 1 - hit**case.n, "found the probability that at least one spin misses")
    if p.marks == 6:
        twice = probability(r"P(\text{same})", total(f**2 for f in case.fitness.values()) / wheel.total**2)
        p.explain(r"Add up each member's chance of being picked twice, $(f / F)^2$.")
        p.answer(twice, marks=1, asks="the probability that two spins pick the same member")
        p.slip(twice, frac(1, case.n), "treated the members as equally likely")


@part("genetic.selection", CALCULATE, marks=(4, 6), needs=["costs"], weight=1.2)
def tournaments(case: Case, p: Script) -> None:
    size = p.data.pick(((2,), (2, 3), (3,))[case.level])
    places = standings({member: -cost for member, cost in case.costs.items()})
    reverse = standings(case.costs)
    named = p.data.pick([member for member, place in places.items() if size <= place.below + 1])
    goal = dec(Fraction(p.data.pick((50, 70, 75, 80)), 100))
    p.let(size=size, named=named, goal=goal)
    task = """A tournament draws $k = @size$ members uniformly, with replacement, and picks the one with the lowest
        $t$. Find each member's probability of being picked, and the least $k$ that would give {best} a probability
        above {goal}. Find {named}'s probability if selection is instead in proportion to rank, from 1 (worst) to {n}
        (best)."""
    if p.marks == 6:
        p.subpart(task, marks=4)
    else:
        p.ask(task)
    workings.explain_tournament(p)
    workings.state_tournament(p, replacement=True)
    p.exhibit(table(["Member", *places], [[p.say("Rank $r$"), *(place.rank for place in places.values())]]))
    chances, upside_down = tournament(places, size), tournament(reverse, size)
    distinct = tournament(places, size, replacement=False)
    p.answer(*chances.values(), marks=2, asks=[f"the probability that {member} wins a tournament" for member in places])
    for member, chance in chances.items():
        p.slip(chance, upside_down[member].expression, "let the highest $t$ win")
        p.slip(chance, (places[member].rank / case.n) ** size, "not taken away the draws that leave the member out")
        p.slip(chance, distinct[member].expression, "drawn without replacement", convention=True)
    misses = quiet(frac(case.n - 1, case.n))
    p.explain("{best} wins whenever it is drawn, so $(@misses)^k$ must fall below $1 - @goal$.", misses=misses)
    least = count(r"k_{\min}", ceil(ln(quiet(1 - goal)) / ln(misses)))
    p.answer(least, marks=1, asks="the least tournament size")
    p.slip(least, least - 1, "rounded down")
    ranked = by_rank(places)[named]
    p.answer(ranked, marks=1, asks="the named member's probability under selection by rank")
    p.slip(ranked, by_rank(reverse)[named].expression, "given rank 1 to the best member")
    p.slip(ranked, places[named].rank / case.n, "divided by $N$, not by the sum of the ranks")
    if p.marks == 6:
        p.subpart(
            """A tournament now draws {size:words} *different* members. Find {named}'s probability of being picked,
            and say which members can never be picked.""",
            marks=2,
        )
        workings.state_tournament(p, replacement=False)
        p.answer(distinct[named], marks=1, asks="the named member's probability without replacement")
        p.slip(distinct[named], frac(size, case.n), "found the probability of entering the tournament")
        p.explain("A winner must be better than {others:words} other member{others:s}.", others=size - 1)
        never = name_set(r"\text{Never picked}", [member for member in places if not distinct[member].result], places)
        p.answer(never, marks=1, asks="the members that can never be picked")


def _mating(case: Case, p: Script) -> tuple[list[str], int, list[int]]:
    """Parents, a cut and a flip in each child, such that every child is new and is worth decoding."""
    code, pool = case.encoding, list(case.valid)
    between = [span.start for span in code.spans[1:]]
    cuts = between if case.level == 0 else [cut for cut in range(2, case.length - 1) if cut not in between]
    breaks_limit = p.data.chance(0.75)

    def propose() -> tuple[list[str], int, list[int]] | None:
        parents, cut = p.data.sample(pool, 2), p.data.pick(cuts)
        flips = p.data.sample(range(1, case.length + 1), 2)
        children = crossover(parents[0], parents[1], cut)
        mutants = [flip(child, [at]) for child, at in zip(children, flips, strict=True)]
        if len({*parents, *children, *mutants}) < 6 or not all(map(code.decode, mutants)):
            return None
        if hamming(*mutants) < 3 or any(bits.count("1") < 2 for bits in (*children, *mutants)):
            return None
        return (parents, cut, flips) if breaks_limit != all(bits in case.valid for bits in mutants) else None

    return search(propose, "children that are new and can be decoded")


@part("genetic.operators", CALCULATE, marks=(5, 6), needs=["limit"], weight=2.2)
def breed(case: Case, p: Script) -> None:
    code = case.encoding
    (first, second), cut, flips = _mating(case, p)
    everywhere, names = range(1, case.length + 1), ("R", "S")
    p.ask(
        "Parents P and Q undergo one-point crossover after bit~{cut}. Child R begins like P, and child S like Q.",
        cut=cut,
    )
    p.show(Strands([Strand("P", first), Strand("Q", second, everywhere)], code.spans, cut))
    p.subpart("Write down both children.", marks=2)
    crossed = crossover(first, second, cut)
    children = [path(rf"\text{{{name}}}", bits, BITS) for name, bits in zip(names, crossed, strict=True)]
    p.explain(
        "The parents exchange everything after the cut, so R is `{bits.0}` and S is `{bits.1}`. Bit by bit:",
        bits=list(map(case.spaced, crossed)),
    )
    p.answer(*children, marks=2, asks=[f"the bits of child {name}" for name in names])
    for child, early in zip(children, crossover(first, second, cut - 1), strict=True):
        p.slip(child, path("", early, BITS), "cut before that bit, not after it")
    p.subpart(
        """Mutation then flips bit~{flips.0} of R and bit~{flips.1} of S. Decode each result as $(x, y, z)$, and say
        whether it is valid.""",
        marks=p.marks - 2,
        flips=flips,
    )
    inherited = everywhere[cut:], everywhere[:cut]
    strands = [
        Strand(name, flip(bits, [at]), shaded, [at])
        for name, bits, at, shaded in zip(names, crossed, flips, inherited, strict=True)
    ]
    p.exhibit(Strands(strands, code.spans, cut, "Shaded: from Q. Heavy: flipped."))
    settings, tests = [], {}
    for name, child, at in zip(names, children, flips, strict=True):
        settings.append(vector(rf"(x, y, z)_{{\text{{{name}}}}}", code.reading(child, [at])))
        x, y, _ = components(settings[-1])
        tests[name] = decide(x * y, "<=", case.limit)
        for wrong, why in (([], "left out the mutation"), ([case.length + 1 - at], "counted bits from the right")):
            if code.decode(flip("".join(child.result), wrong)):
                p.slip(settings[-1], vector("", code.reading(child, wrong)), why)
    workings.exhibit_encoding(p, code)
    numbers = [[int(gene, 2) for gene in code.split(strand.bits)] for strand in strands]
    p.explain("R's genes are the numbers {numbers.0}, and S's are {numbers.1}.", numbers=numbers)
    p.answer(*settings, marks=2, asks=[f"the settings of {name} after mutation" for name in names], brief=True)
    p.explain(
        "Against the limit of {limit}, R has $xy = @{products.0}$ and S has $xy = @{products.1}$.",
        products=[test.args[0] for test in tests.values()],
    )
    if p.marks == 6:
        verdicts = [choice(rf"\text{{{name} is valid}}", test) for name, test in tests.items()]
        p.answer(*verdicts, marks=2, asks=[f"whether {name} is valid" for name in names], brief=True)
    else:
        p.answer(name_set(r"\text{Valid}", members(tests), names), marks=1, asks="the valid children, or none")


@part("genetic.operators", CALCULATE, marks=4, needs=["encoding"])
def mutation(case: Case, p: Script) -> None:
    gene, rate, stays = case.encoding.genes[1], case.rate, quiet(1 - case.rate)
    spare = [gene.code(index) for index in range(gene.size, 2**gene.bits)]
    exposed = [bits for bits in case.valid if any(hamming(case.encoding.split(bits)[1], code) == 1 for code in spare)]
    parent = p.data.pick(exposed)
    own = case.encoding.split(parent)[1]
    p.ask(
        """Mutation flips each bit of `{parent}` independently with probability {rate}. Find the probability that no bit
        flips, that exactly one bit flips, and that the gene for $y$ is left with no value.""",
        parent=case.spaced(parent),
    )
    none = probability(r"P(\text{no flip})", stays**case.length)
    one = probability(r"P(\text{one flip})", product([case.length, rate, stays ** (case.length - 1)]))
    p.answer(none, one, marks=2, asks=["the probability of no flip", "the probability of exactly one flip"])
    if case.length * rate < 1:
        p.slip(none, 1 - case.length * rate, "added the bits' chances of flipping, though several can flip")
    p.slip(one, rate * stays ** (case.length - 1), "left out the choice of which bit flips")
    p.explain(
        "There are {size:words} values of $y$, so its gene `{own}` has no value if it becomes {routes:or}.",
        size=gene.size,
        own=own,
        routes=[p.say("`{code}` ({d:words} flip{d:s})", code=code, d=hamming(own, code)) for code in spare],
    )
    lost = probability(r"P(\text{no value})", total(mutation_chance(own, code, rate) for code in spare))
    p.answer(lost, marks=2, asks="the probability that the gene for $y$ has no value")
    p.slip(lost, total(rate ** hamming(own, code) for code in spare), "not required the gene's other bits to stay")
    p.slip(lost, frac(len(spare), 2**gene.bits), "treated the mutated gene as uniformly random")


@part("genetic.search-cost", CALCULATE, marks=(4, 5), weight=1.2)
def finer_grid(case: Case, p: Script) -> None:
    sizes = [p.data.pick(options) for options in ((20, 24, 30, 32, 36, 40), (10, 12, 15, 16, 18, 25), (5, 6, 8, 9))]
    minutes, population = p.data.pick(case.scenario.minutes), p.data.pick((12, 16, 20, 24, 30))
    generations, elite = p.data.pick((10, 12, 15, 20, 25)), p.data.integer(2, 4)
    p.ask(
        """The search may use {sizes} values of $x$, $y$ and $z$, in any combination, at {minutes} minutes a trial.
        Find the trials and hours needed for a full grid, and for a population of {population} bred for {generations}
        generations after the first, if each keeps the previous best {elite:words} without a new trial.{more}""",
        sizes=sizes,
        minutes=minutes,
        population=population,
        generations=generations,
        elite=elite,
        more=" How many bits in all would three binary genes need?" * (p.marks == 5),
    )
    points, tried = (
        count(r"n_{\text{grid}}", product(sizes)),
        count(r"n_{\text{GA}}", trials(population, generations, elite)),
    )
    grid, genetic = (
        step(r"T_{\text{grid}}", dec(points) * minutes / 60),
        step(r"T_{\text{GA}}", dec(tried) * minutes / 60),
    )
    p.answer(points, grid, marks=2, asks=["the trials for the grid search", "the hours for the grid search"])
    p.slip(points, total(sizes), "added the numbers of values, where they multiply")
    p.slip(grid, points * minutes, "given minutes, not hours")
    asks = ["the trials for the genetic algorithm", "the hours for the genetic algorithm"]
    p.answer(tried, genetic, marks=2, asks=asks)
    p.slip(tried, trials(population, generations), "tried the kept members again")
    p.slip(tried, num(generations) * (population - elite), "left out the first population")
    if p.marks == 5:
        bits = count("L", total(ceil(log(size, 2)) for size in sizes))
        p.answer(bits, marks=1, asks="the number of bits")
        p.slip(bits, ceil(log(points, 2)), "numbered whole configurations, not each setting")

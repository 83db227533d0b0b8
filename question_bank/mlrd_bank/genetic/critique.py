"""What goes wrong with the fitness, the encoding, the operators and the claims made for them."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part, require, table
from mlrd_solvers.genetic.chromosomes import crossover, gray, hamming, matches, mutation_chance, shared_schema
from mlrd_solvers.genetic.search import random_success, trials
from mlrd_solvers.working import (
    argmin,
    choice,
    count,
    dec,
    frac,
    mean,
    name_set,
    num,
    probability,
    quiet,
    step,
    tex,
    total,
)

from .case import Case
from .draw import search
from .figures import Strand, Strands


@part("genetic.fitness", CRITIQUE, marks=(4, 5, 6), needs=["costs"], excludes=["tournaments", "takeover"])
def offset_fitness(case: Case, p: Script) -> None:
    ceiling, highest = p.data.pick((200, 250, 300, 400, 500, 1000)), case.costs[case.worst]
    p.let(ceiling=ceiling, highest=highest, even=frac(1, case.n))
    p.ask(
        """A colleague would pick parents in proportion to $M - t$, for some constant $M$. Find the probability that one
        such pick is {best} when $M = @ceiling$, and when $M = @highest$. What is wrong with each choice of
        $M$?{more}""",
        more=" Suggest a way of selecting that needs no such constant." * (p.marks > 4),
    )
    chances = []
    for constant in (ceiling, highest):
        scores = {member: quiet(num(constant) - cost) for member, cost in case.costs.items()}
        chances.append(probability(f"P_{{{constant}}}", scores[case.best] / total(scores.values())))
        p.slip(chances[-1], scores[case.best] / constant, "divided by $M$, not by the total of $M - t$")
    p.answer(*chances, marks=2, asks=["the probability with the larger $M$", "the probability with the smaller $M$"])
    p.point(
        """With $M = @ceiling$ the best member gets little more than an even share, $@even$: selection is almost blind,
        and the search drifts."""
    )
    p.point("With $M = @highest$, {worst} can never be picked, so any good genes that only it carries are lost.")
    p.point("With $M = @highest$, a later child with $t > @highest$ would have a negative share.")
    p.point("The pressure of selection depends on an arbitrary constant, though the order of the members does not.")
    if p.marks > 4:
        p.point(
            "Select by rank or by tournament: these use only the order of $t$, so no shift or scale affects them.",
            marks=p.marks - 4,
        )


@part("genetic.fitness", CRITIQUE, marks=(4, 5), weight=1.4)
def lucky_champion(case: Case, p: Script) -> None:
    record, names = p.data.integer(9, 20), p.data.shuffled("UV")
    luck = p.data.integer(4, 7)
    centres = record + luck, record + luck + p.data.pick((-3, -2, -2, -1, 1, 2))
    firsts = record, max(centres[1] + p.data.integer(-2, 1), record + 1)
    wobbles = ((-2, -1, 3), (-3, 1, 2), (-1, -1, 2), (-2, 1, 1), (-3, 0, 3), (-2, 0, 2))
    results = {
        name: [first, *(centre + wobble for wobble in p.data.shuffled(p.data.pick(wobbles)))]
        for name, first, centre in sorted(zip(names, firsts, centres, strict=True))
    }
    p.let(champion=names[0], second=names[1], record=record, centre=centres[0])
    p.ask("""In a separate run, each member gets one trial, and the best so far is always kept. That run's winner,
        {champion}, and its runner-up, {second}, are then tried three more times.""")
    head = ["Member", "Original", "Repeat 1", "Repeat 2", "Repeat 3"]
    p.show(table(head, [[name, *row] for name, row in results.items()], over=p.say("Measured $t$")))
    p.ask(
        """Find each one's mean $t$ over the repeats alone, and say which now looks better. Is a winner's original
        result a fair estimate of its usual $t$? Explain{more}.""",
        more=", and suggest a better procedure" * (p.marks > 4),
    )
    means = {name: step(rf"\bar{{t}}({tex(name)})", mean(row[1:])) for name, row in results.items()}
    p.answer(*means.values(), marks=1, asks=[f"the mean of {name}'s repeats" for name in means])
    for name, average in means.items():
        p.slip(average, mean(results[name]), "included the original trial")
    p.answer(choice(r"\text{Better}", argmin(means)), marks=1, asks="the member that looks better", brief=True)
    p.point("A trial {trial}, and is noisy. Accept any plausible cause: for instance, {noise}.")
    p.point("""No: the lowest of many noisy results is biased downwards. {champion} was chosen partly for its luck, and
        its {record} became {centre} on repetition.""")
    p.point("A kept result is never measured again, so a lucky member can outlast better ones and go on breeding.")
    if p.marks > 4:
        p.point("Remedy: try the kept member again in each generation and average, or choose finally on fresh trials.")


@part("genetic.representation", CRITIQUE, marks=(4, 5), needs=["encoding"], excludes=["mutation"], weight=1.3)
def hamming_cliff(case: Case, p: Script) -> None:
    gene = case.encoding.genes[0]
    cliffs = [pair for pair in ((3, 4), (3, 4), (1, 2), (5, 6)) if pair[1] < gene.size]
    ends = p.data.shuffled(p.data.pick(cliffs))
    plain, reflected = [gene.code(at) for at in ends], [gene.code(gray(at)) for at in ends]
    p.let(now=gene.values[ends[0]], goal=gene.values[ends[1]], plain=plain, reflected=reflected, flips=hamming(*plain))
    p.ask(
        """Mutation flips each bit independently with probability {rate}. Find the probability that it turns $x = @now$
        into the better $x = @goal$. Find it again if the indices 0 to 7 are instead coded {codes:commas}. Compare the
        two codes{more}.""",
        codes=[p.say("`{code}`", code=gene.code(gray(at))) for at in range(2**gene.bits)],
        more=", and give one weakness that they share" * (p.marks > 4),
    )
    for (before, after), label, asks in (
        (plain, "binary", "the probability with the binary code"),
        (reflected, "new", "the probability with the new code"),
    ):
        p.explain("In the {label} code, `{before}` must become `{after}`.", label=label, before=before, after=after)
        chance = probability(rf"P_{{\text{{{label}}}}}", mutation_chance(before, after, case.rate))
        p.answer(chance, marks=1, asks=asks)
        p.slip(chance, case.rate ** hamming(before, after), "not required the gene's other bits to stay")
    p.point("""In binary, the neighbouring values {now} and {goal} are {flips:words} flips apart (a Hamming cliff), so a
        small improvement is rarely proposed.""")
    p.point("Making the flips one at a time passes through other values of $x$, which selection may weed out.")
    p.point("The new code is a Gray code: neighbouring values always differ in one bit, so $x$ can creep to its best.")
    if p.marks > 4:
        p.point(
            "Shared weakness: one flip can still move $x$ a long way{spare}.",
            spare=", or leave it with no value" * (gene.size < 2**gene.bits),
        )


@part("genetic.operators", CRITIQUE, marks=(4, 5, 6), needs=["encoding"], excludes=["takeover"])
def lost_diversity(case: Case, p: Script) -> None:
    gene, pool = case.encoding.genes[0], list(case.valid)

    def propose() -> tuple[list[str], str, list[str], list[str]] | None:
        model, fixed = p.data.pick(pool), p.data.sample(range(case.length), p.data.integer(2, 4))
        alike = [bits for bits in pool if all(bits[at] == model[at] for at in fixed)]
        if len(alike) < 4:
            return None
        population = p.data.sample(alike, 4)
        schema = shared_schema(population)
        reach = [str(value) for at, value in enumerate(gene.values) if matches(schema[: gene.bits], gene.code(at))]
        present = sorted({str(case.valid[bits][0]) for bits in population})
        return (population, schema, reach, present) if len(present) < len(reach) <= 4 else None

    population, schema, reach, present = search(
        propose, "values that only crossover can reach, and some that it cannot"
    )
    p.ask("""{Owner} turns mutation off, leaving selection and one-point crossover at any position. A new run starts
        from""")
    p.display(
        r"`{a}`, $\;$ `{b}`, $\;$ `{c}`, $\;$ `{d}`.", **dict(zip("abcd", map(case.spaced, population), strict=True))
    )
    p.ask(
        """How many different strings, including these and any that are unusable, can ever appear, and with which
        values of $x$? Explain why this matters{more}.""",
        more=(
            "",
            ", and how a varied population can come to this",
            ", how it arises, and what, besides mutation, prevents it",
        )[p.marks - 4],
    )
    p.effort(case.length)
    free = schema.count("*")
    p.explain(
        "All four match `{schema}`, where a star marks the {free:words} positions at which both bits survive.",
        schema=case.spaced(schema),
        free=free,
    )
    strings = count(r"n_{\text{strings}}", num(2) ** free)
    p.answer(strings, marks=1, asks="the number of strings within reach")
    p.slip(strings, num(2) ** (case.length - free), "counted the positions at which the members agree")
    options = list(map(str, gene.values))
    values = name_set(r"\text{Values of x}", reach, options)
    p.answer(values, marks=1, asks="the values of $x$ within reach")
    p.slip(values, name_set("", present, options), "overlooked the cuts that fall inside a gene")
    p.point("Crossover only exchanges bits within a position, so a bit that every member has lost never returns.")
    p.point(
        "If the best $x$ is {value}, say, no number of generations will find it: convergence is premature.",
        value=p.data.pick([value for value in gene.values if str(value) not in reach]),
    )
    p.point("Later trials are wasted on near copies of configurations that have been tried already.")
    if p.marks > 4:
        p.point("Cause: selection copies the fitter members, and a small population also loses bits by chance (drift).")
    if p.marks > 5:
        p.point("Prevention: enlarge the population, select more gently, or add random newcomers.")


@part("genetic.operators", CRITIQUE, marks=(4, 5, 6), needs=["limit"], excludes=["breed"], weight=2.2)
def invalid_offspring(case: Case, p: Script) -> None:
    code, pool = case.encoding, list(case.valid)
    cut = code.genes[0].bits

    def propose() -> list[str] | None:
        parents = p.data.sample(pool, 2)
        return None if all(child in case.valid for child in crossover(parents[0], parents[1], cut)) else parents

    first, second = search(propose, "valid parents with an invalid child")
    p.ask("{Owner} claims that valid parents have valid children if crossover cuts only between genes, as here.")
    p.show(Strands([Strand("P", first), Strand("Q", second, range(1, case.length + 1))], code.spans, cut))
    p.ask(
        """Find $xy$ for the child that begins like P, and for the one that begins like Q. Assess the claim. Describe
        {ways} of dealing with invalid children{drawback}.""",
        ways="two ways" if p.marks == 6 else "one way",
        drawback=", and its drawback" * (p.marks == 5),
    )
    (a, b, _), (c, d, _) = case.valid[first], case.valid[second]
    p.explain(
        "P has $(x, y) = (@a, @b)$ and Q has $(@c, @d)$. Each child takes $y$ from the other parent.",
        a=a,
        b=b,
        c=c,
        d=d,
    )
    products = step(r"(xy)_{\text{P}}", num(a) * d), step(r"(xy)_{\text{Q}}", num(c) * b)
    p.answer(*products, marks=2, asks=[f"$xy$ for the child that begins like {name}" for name in "PQ"])
    for child, own in zip(products, (num(a) * b, num(c) * d), strict=True):
        p.slip(child, own, "taken both $x$ and $y$ from one parent")
    p.point("The claim is false: a child has $xy = @over > @limit$, though both parents are valid.", over=max(products))
    p.point("Such a cut does keep each gene's value, but the limit ties two genes together, and the cut parts them.")
    remedies = (
        ("discard the child and breed again", "is biased against settings near the limit"),
        ("repair it by lowering $x$ or $y$ until it is valid", "crowds the population against the limit"),
        ("give it a low fitness, without a trial", "wastes a place in the population"),
    )
    if p.marks == 6:
        for remedy, _ in remedies:
            p.point("A remedy: {remedy}.", remedy=p.say(remedy))
        return
    p.point(
        "Any one remedy: {options.0}; {options.1}; or {options.2}.", options=[p.say(remedy) for remedy, _ in remedies]
    )
    if p.marks == 5:
        p.point(
            "Its drawback: the first {costs.0}, the second {costs.1}, and the third {costs.2}.",
            costs=[cost for _, cost in remedies],
        )


@part("genetic.search-cost", CRITIQUE, marks=(4, 5, 6))
def random_baseline(case: Case, p: Script) -> None:
    population, generations = p.data.pick((6, 8, 10, 12)), p.data.integer(3, 8)
    tried = count("n", trials(population, generations))
    percent = p.data.pick([percent for percent in range(1, 11) if 110 <= percent * int(tried) <= 330])
    share = dec(Fraction(percent, 100))
    p.ask(
        """A run tries all {population} members of a first generation, and of {generations:words} further generations.
        Its winner is in the best {percent}% of all configurations, so {owner} concludes that evolution works. How many
        trials did it use, and how likely are as many independent random guesses to reach that {percent}%? Criticise the
        conclusion{more}.""",
        population=population,
        generations=generations,
        percent=percent,
        more=", and describe a fair test" * (p.marks > 4),
    )
    p.answer(tried, marks=1, asks="the number of trials")
    p.slip(tried, num(population) * generations, "left out the first population")
    chance = probability(r"P(\text{as good})", random_success(share, tried))
    require(chance < Fraction(99, 100), "a baseline that can fail")
    p.answer(chance, marks=1, asks="the probability that random search does as well")
    p.slip(chance, (1 - share) ** tried, "found the probability that every draw misses")
    p.slip(chance, random_success(share, population), "counted only one generation's trials")
    p.point(
        "Blind search does as well {chance:%} of the time, so the result says little about breeding.", chance=chance
    )
    p.point("One run of a random algorithm may be lucky or unlucky, and gives no idea of the spread.")
    p.point("The winner's own $t$ is flattered by noise, since {noise}.")
    if p.marks > 4:
        p.point("Fair test: give random search, or a coarse grid, the same number of trials, and compare the best $t$.")
        p.point(
            "Repeat each method from many seeds, measure the winners afresh, and test the difference for significance."
        )

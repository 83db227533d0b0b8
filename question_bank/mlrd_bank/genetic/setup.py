"""Reading the encoding, and stating what the operators are for."""

from mlrd_author.authoring import SETUP, Script, maths, part, table
from mlrd_solvers.working import count, frac, num, path, probability, product, step, total, vector

from . import workings
from .case import BITS, Case


def _genes_reversed(case: Case, chromosome: str) -> str:
    return "".join(gene[::-1] for gene in case.encoding.split(chromosome))


@part("genetic.representation", SETUP, marks=(2, 3), needs=["encoding"], weight=1.5)
def decode(case: Case, p: Script) -> None:
    code = case.encoding
    shown, hidden = p.data.sample([bits for bits in case.valid if bits != _genes_reversed(case, bits)], 2)
    p.let(shown=case.spaced(shown), values=case.valid[hidden])
    p.ask(
        "Decode the chromosome `{shown}`, and encode the configuration $(x, y, z) = (@values)$.{more}",
        more=f" How many strings of {case.length} bits have a gene with no value?" * (p.marks == 3),
    )
    workings.exhibit_encoding(p, code)
    bits = path("", shown, BITS)
    settings = vector("(x, y, z)", code.reading(bits))
    p.explain("The genes of `{shown}` are the numbers {numbers}.", numbers=[int(g, 2) for g in code.split(shown)])
    p.answer(settings, marks=1, asks="the decoded settings, in the order $x$, $y$, $z$", brief=True)
    if code.decode(_genes_reversed(case, shown)):
        misread = vector("", code.reading(path("", _genes_reversed(case, shown), BITS)))
        p.slip(settings, misread, "read each gene from its least significant bit")
    numbers = [int(gene, 2) for gene in code.split(hidden)]
    p.explain(
        "The values $(@values)$ have the numbers {numbers}, so the chromosome is `{bits}`. Bit by bit:",
        numbers=numbers,
        bits=case.spaced(hidden),
    )
    encoded = path(r"\text{Chromosome}", hidden, BITS)
    p.answer(encoded, marks=1, asks="the bits of the encoded configuration")
    backwards = _genes_reversed(case, hidden)
    p.slip(encoded, path("", backwards, BITS), "written each gene with its least significant bit first")
    if p.marks == 3:
        listed = product(gene.size for gene in code.genes)
        spare = count(r"n_{\text{spare}}", num(2) ** case.length - listed)
        p.explain("From all the strings, take away those in which every gene has a value.")
        p.answer(spare, marks=1, asks="the number of strings that have a gene with no value")
        p.slip(spare, listed, "counted the strings in which every gene has a value")
        p.slip(
            spare, total(2**gene.bits - gene.size for gene in code.genes), "counted the spare codes, not the strings"
        )


@part("genetic.representation", SETUP, marks=(3, 4), needs=["limit"])
def count_valid(case: Case, p: Script) -> None:
    x, y, z = case.encoding.genes
    wanted = p.data.pick((10, 12, 20, 24, 30, 40, 50))
    p.ask(
        """How many chromosomes are valid? Find the probability that a uniformly random {length}-bit string is
        valid{more}.""",
        more=p.say(", and the expected number of draws needed to get {n} valid ones", n=wanted) if p.marks == 4 else "",
    )
    allowed = [sum(a * b <= case.limit for a in x.values) for b in y.values]
    p.effort(2 * y.size)
    p.exhibit(table([maths("y"), *y.values], [[p.say(r"Values of $x$ with $xy \le @limit$"), *allowed]]))
    p.explain("Each such pair goes with any of the {size:words} values of $z$.", size=z.size)
    valid = count("V", total(allowed) * z.size)
    p.answer(valid, marks=2, asks="the number of valid chromosomes")
    p.slip(valid, product([x.size, y.size, z.size]), "ignored the limit on $xy$")
    p.slip(valid, total(allowed), "left out the choice of $z$")
    chance = probability(r"P(\text{valid})", valid / num(2) ** case.length)
    p.answer(chance, marks=1, asks="the probability that a random string is valid")
    p.slip(chance, valid / product([x.size, y.size, z.size]), "divided by the listed configurations, not the strings")
    if p.marks == 4:
        draws = step(r"E[\text{draws}]", frac(wanted, chance))
        p.answer(draws, marks=1, asks="the expected number of strings drawn")
        p.slip(draws, wanted * chance, "multiplied by the probability, where it should divide")


@part("genetic.fitness", SETUP, marks=(2, 3), needs=["costs"], gives=["fitness"], weight=1.5)
def find_fitness(case: Case, p: Script) -> None:
    p.ask(
        """Find each member's fitness, $f = @scale / t$. If parents are picked in proportion to fitness, why would
        {rejected} serve as the fitness?""",
        rejected=p.say("$t$ itself not" if p.marks == 2 else "neither $t$ nor $-t$"),
    )
    p.grid(["Member", *case.costs], [["Fitness", *case.fitness.values()]], marks=1, asks="the fitness {symbol}")
    if p.marks == 2:
        p.point("Selection favours a high fitness, but a low $t$ is wanted.")
        p.point("With $f = t$ the worst member, {worst}, would be picked most often.")
        p.point("With $f = t$ the population would evolve towards ever higher $t$.")
        return
    p.point("Selection favours a high fitness, so $f = t$ would pick the worst member, {worst}, most often.")
    p.point("$-t$ puts the members in the right order, but is negative, and so cannot be a share of a wheel.")
    p.point("Dividing $-t$ by its total cancels the signs, and gives the same probabilities as $f = t$.")


@part("genetic.operators", SETUP, marks=(3, 4), excludes=["lost_diversity"])
def roles(case: Case, p: Script) -> None:
    children = 2 * p.data.integer(6, 40)
    p.ask(
        """What do {stages} each contribute to the search? If mutation flips each bit with
        probability {rate}, how many flips are expected among {children} children of {length} bits each?""",
        children=children,
        stages=["selection", "crossover", "mutation"][4 - p.marks :],
    )
    flips = step(r"E[\text{flips}]", product([children, case.length, case.rate]))
    p.answer(flips, marks=1, asks="the expected number of flipped bits")
    p.slip(flips, children * case.rate, "applied the rate to each child, not to each bit")
    if p.marks == 4:
        p.point("Selection makes members with low $t$ likelier to be parents, so trials gather in promising regions.")
    p.point("Crossover combines parts of two parents, such as a good $x$ from one and a good $z$ from the other.")
    p.point("Mutation makes small random changes, and so can bring in bits that no member has.")
    p.point("Crossover exploits what the population already holds, while mutation keeps it diverse.")

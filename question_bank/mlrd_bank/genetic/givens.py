"""Data that is printed above the first part that uses it."""

from mlrd_author.authoring import Script, given
from mlrd_solvers.genetic.chromosomes import Gene

from .case import Case


def _listed(gene: Gene) -> str:
    """Three values come before the dots, since 16, 32, …, 128 could be doubling."""
    values = list(map(str, gene.values))
    return r"\{" + ", ".join(values if gene.size <= 5 else [*values[:3], r"\ldots", values[-1]]) + r"\}"


@given("encoding")
def encoding_given(case: Case, p: Script) -> None:
    p.ask(
        r"""A chromosome has genes of {bits} bits, for $x \in @{sets.0:tex}$, $y \in @{sets.1:tex}$ and
        $z \in @{sets.2:tex}$. Each gene is a binary index into its list, counting from 0; an index past the end has
        no value.""",
        bits=[gene.bits for gene in case.encoding.genes],
        sets=list(map(_listed, case.encoding.genes)),
    )


@given("limit", needs=["encoding"])
def limit_given(case: Case, p: Script) -> None:
    p.ask(r"A chromosome is *valid* if each gene has a value and $xy \le @limit$, since {limit_reason}.")


@given("costs")
def costs_given(case: Case, p: Script) -> None:
    p.ask("A generation of $N = @n$ members, A to {last}, has $t = @results$.", results=list(case.costs.values()))


@given("fitness", needs=["costs"])
def fitness_given(case: Case, p: Script) -> None:
    p.ask("The fitnesses of A to {last}, $f = @scale / t$, are {values}.", values=list(case.fitness.values()))
    p.supply(*case.fitness.values())

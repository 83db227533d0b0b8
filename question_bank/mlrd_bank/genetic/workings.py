"""Explanations that several parts, or a part and `solve`, share."""

from mlrd_author.authoring import Script, maths, table
from mlrd_solvers.genetic.chromosomes import Encoding


def exhibit_encoding(p: Script, encoding: Encoding) -> None:
    """Each gene's value for each number, with a dash for a spare code."""
    columns = max(2**gene.bits for gene in encoding.genes)
    rows = [
        [maths(symbol), *gene.values, *["–"] * (2**gene.bits - gene.size), *[""] * (columns - 2**gene.bits)]
        for symbol, gene in zip("xyz", encoding.genes, strict=True)
    ]
    p.exhibit(table(["Number", *range(columns)], rows))


def explain_tournament(p: Script) -> None:
    p.explain("""Rank the members from $r = 1$, the least fit, to $r = N$. Rank $r$ wins a tournament when all $k$
        entrants have rank at most $r$, but not all have rank below $r$.""")


def state_tournament(p: Script, *, replacement: bool) -> None:
    if replacement:
        p.explain("With replacement, rank $r$ wins with probability $(r^k - (r - 1)^k) / N^k$.")
    else:
        p.explain(r"""Without replacement, rank $r$ wins with probability
            $\left(\binom{r}{k} - \binom{r - 1}{k}\right) / \binom{N}{k}$.""")

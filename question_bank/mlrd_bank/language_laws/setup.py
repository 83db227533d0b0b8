"""Opening parts: counting words, and stating the laws."""

from mlrd_author.authoring import SETUP, Script, maths, part, table
from mlrd_solvers import language_laws as laws
from mlrd_solvers.language_laws import positive
from mlrd_solvers.working import count, frac, num, probability

from .case import Case
from .corpus import figures, jitter
from .givens import zipf_statement
from .workings import exhibit_tally

_SWAPPED = "swapped types and tokens"


@part("language-laws.types-tokens", SETUP, marks=(2, 3, 4), needs=["passage"], weight=1.5)
def passage_counts(case: Case, p: Script) -> None:
    tally = case.tally
    wanted = {
        2: "How many tokens and how many types does the extract contain?",
        3: "How many tokens, types and hapax legomena does the extract contain?",
        4: """How many tokens, types and hapax legomena does the extract contain? What proportion of its types are
            hapax legomena?""",
    }
    p.ask(wanted[p.marks] + " Treat capital and small letters as the same.")
    p.explain("Every occurrence of a word is a token, and every distinct word is a type.")
    exhibit_tally(p, tally)
    p.effort(int(tally.tokens) // 3)
    p.answer(tally.tokens, tally.types, marks=2, asks=["the number of tokens", "the number of types"], brief=True)
    p.slip(tally.tokens, int(tally.types), _SWAPPED)
    p.slip(tally.types, int(tally.tokens), _SWAPPED)
    cased = set(laws.tokenise(case.passage, keep_case=True))
    p.slip(tally.types, len(cased), "counted a word again when it has a capital")
    if p.marks > 2:
        p.explain("A hapax legomenon is a type that occurs exactly once.")
        p.answer(tally.hapaxes, marks=1, asks="the number of hapax legomena")
    if p.marks > 3:
        share = probability(r"\text{proportion}", frac(tally.hapaxes, tally.types), r"\frac{n_1}{|V|}")
        p.answer(share, marks=1, asks="the proportion of types that are hapax legomena")
        p.slip(share, frac(tally.hapaxes, tally.tokens), "divided by the tokens, where the types are needed")


@part("language-laws.types-tokens", SETUP, marks=3, needs=["passage"], excludes=["plot"])
def passage_ranks(case: Case, p: Script) -> None:
    tally = case.tally
    p.ask("""Rank the extract's types by frequency, with the commonest at rank~1, treating capital and small letters
        as the same. Tied types take consecutive ranks. Give the frequencies at ranks 1 and~2, and the first rank
        that is held by a hapax legomenon.""")
    exhibit_tally(p, tally)
    p.effort(int(tally.tokens) // 3)
    first, second = (count(f"f({rank})", tally.ranked[rank - 1][1]) for rank in (1, 2))
    p.answer(first, second, marks=2, asks=["the frequency at rank 1", "the frequency at rank 2"], brief=True)
    repeated = int(tally.types) - int(tally.hapaxes)
    p.explain("A hapax legomenon occurs exactly once, so the {n:words} types that are repeated come first.", n=repeated)
    rank = count("r", num(repeated) + 1)
    p.answer(rank, marks=1, asks="the first rank held by a hapax legomenon")
    p.slip(rank, int(tally.tokens) - int(tally.hapaxes) + 1, "ranked tokens, where types are needed")


@part("language-laws.types-tokens", SETUP, marks=(3, 4))
def spectrum(case: Case, p: Script) -> None:
    once = p.data.integer(38, 75)
    counts = {1: once} | {f: max(jitter(p.data, 2 * once / (f**1.5 * (f + 1)), 30), 1) for f in (2, 3, 4)}
    counts |= {p.data.integer(5, 7): p.data.integer(1, 3), p.data.integer(9, 14): 1}
    tokens, types = laws.spectrum_totals(counts)
    p.ask("In one long {document}, $n_f$ different words occur exactly $f$ times each. No other frequency occurs.")
    p.show(table([], [[maths("f"), *counts], [maths("n_f"), *counts.values()]]))
    p.ask(
        """How many tokens and how many types does the {document} contain? What proportion of its {of} are hapax
        legomena?""",
        of="types" if p.marks == 3 else "types, and what proportion of its tokens,",
    )
    p.answer(tokens, types, marks=2, asks=["the number of tokens", "the number of types"])
    p.slip(tokens, int(types), _SWAPPED)
    p.slip(types, int(tokens), _SWAPPED)
    p.explain("The hapax legomena are the $n_1 = @once$ words that occur once.", once=once)
    of_types = probability(r"n_1/|V|", frac(once, types))
    p.answer(of_types, marks=1, asks="the proportion of types that are hapax legomena")
    p.slip(of_types, frac(once, tokens), "divided by the tokens, where the types are needed")
    if p.marks == 4:
        p.answer(
            probability("n_1/N", frac(once, tokens)), marks=1, asks="the proportion of tokens that are hapax legomena"
        )


@part("language-laws.zipf", SETUP, marks=(2, 3), gives=["zipf_law"], weight=1.5)
def state_zipf(case: Case, p: Script) -> None:
    p.ask(
        r"""State Zipf's law, in the form that has a constant $k$, an exponent $\alpha$ and a rank shift
        $@{shift_symbol:tex}$, and define its variables $f$ and $r$.{more}""",
        more=" What does it imply about common and rare words?" * (p.marks == 3),
    )
    p.explain("Full marks need the formula and both definitions.")
    p.point(r"The law is $f = k/(r + @{shift_symbol:tex})^\alpha$.")
    p.point("$f$ is a word's frequency, and $r$ its rank when the types are sorted with the commonest at rank~1.")
    if p.marks == 3:
        p.point("A few very common types make up much of any text, while most types are rare.")
    p.point(r"The parameters depend on the language and the corpus; $\alpha$ is near 1 for English.")


@part("language-laws.zipf", SETUP, marks=2, gives=["zipf_law"], excludes=["zipf_fit"], weight=2)
def zipf_rule_of_thumb(case: Case, p: Script) -> None:
    # Each divides the frequency, so both answers are whole numbers.
    further, rarer = p.data.sample([2, 5, 10], 2)
    rank = 5 * p.data.integer(12, 30)
    other = further * rank
    frequency = figures(case.corpus.frequency(rank), 2)
    fewer = frequency // rarer
    p.let(rank=rank, other=other, frequency=frequency, fewer=fewer, unshifted="no shift and " * case.mentions_shift)
    p.ask(
        zipf_statement(case)
        + r"""The word *{middling}* has rank {rank} and occurs {frequency} times. As a first
        approximation, take {unshifted}$\alpha = 1$. From this word alone, estimate the frequency at rank {other},
        and the rank of a word that occurs {fewer} times."""
    )
    k = positive("k", num(frequency) * rank, "fr")
    p.explain(r"With $\alpha = 1$, frequency times rank is constant.")
    p.work(k)
    predicted, place = positive(f"f({other})", k / other, "k/r"), positive("r", k / fewer, "k/f")
    p.answer(predicted, place, marks=2, asks=["the frequency at rank {other}", "the rank for {fewer} occurrences"])
    p.slip(
        predicted, laws.as_decimal(frac(frequency, other)), "taken the word's frequency for $k$, as if its rank were 1"
    )


@part("language-laws.heaps", SETUP, marks=(2, 3), gives=["heaps_law"], weight=1.5)
def state_heaps(case: Case, p: Script) -> None:
    p.ask(
        r"""State Heaps' law, with a constant $K$ and an exponent $\beta$, and define its variables $|V|$ and
        $N$.{more}""",
        more=" Why can the exponent not exceed 1?" * (p.marks == 3),
    )
    p.explain("Full marks need the formula and both definitions.")
    p.point(r"The law is $|V| = KN^\beta$.")
    p.point("$N$ is the number of tokens (running words), and $|V|$ the number of types (distinct words) among them.")
    if p.marks == 3:
        p.point("With an exponent above 1, a long enough text would have more types than tokens.")
    p.point(r"The exponent lies between 0 and 1, and is near $\frac{1}{2}$ for English.")

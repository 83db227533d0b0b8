"""Calculations: fitting each law, predicting from it, and preprocessing a passage.

A plot takes a quarter of the page, so some of the shorter calculations never share a question with one.
"""

from dataclasses import replace
from fractions import Fraction

from mlrd_author.authoring import CALCULATE, Script, maths, part, table
from mlrd_solvers import language_laws as laws
from mlrd_solvers.language_laws import LogLine, as_decimal, positive
from mlrd_solvers.working import Node, Step, count, dec, ln, log, num, probability

from . import figures as plots
from .case import Case
from .corpus import STOP_WORDS, figures
from .workings import heaps_in_logs, merged, zipf_in_logs

_ALPHA, _BETA = r"the exponent $\alpha$", r"the exponent $\beta$"
_SIGN = r"given the slope itself, which is $-\alpha$"
_MIXED = "mixed natural logs with logs to base 10"


def _scale_from_line(p: Script, line: LogLine, scale: Step) -> None:
    p.work(line.intercept)
    p.answer(scale, marks=2, asks="the constant {symbol}")
    p.slip(scale, line.intercept, "taken the intercept for the constant, when it is the constant's log")
    p.slip(scale, laws.antilog(line.intercept, "10" if line.base == "e" else "e"), _MIXED)


def _zipf_from_line(case: Case, p: Script, slope_marks: int) -> None:
    k, alpha = case.zipf_steps
    p.work(case.zipf_line.slope)
    p.answer(alpha, marks=slope_marks, asks=_ALPHA)
    p.slip(alpha, case.zipf_line.slope, _SIGN)
    _scale_from_line(p, case.zipf_line, k)


def _ask_about_plot(p: Script, opening: str, first: tuple[Node, Node], second: tuple[Node, Node]) -> None:
    p.ask(opening + r" passes through $A = (@{a.0}, @{a.1:2dp})$ and $B = (@{b.0}, @{b.1:2dp})$.", a=first, b=second)


@part("language-laws.zipf-fit", CALCULATE, marks=(4, 5, 6), needs=["zipf_law"], gives=["zipf_fit"])
def zipf_table(case: Case, p: Script) -> None:
    (r1, f1), *_, (r2, f2) = case.observed
    k, alpha = case.zipf_steps
    p.let(r1=r1, r2=r2)
    shown = case.observed if p.marks > 4 else case.observed[::2]
    p.ask("{N:words} words of the corpus have these ranks and frequencies.", n=len(shown))
    ranks, frequencies = zip(*shown, strict=True)
    p.show(table([], [["Rank", *ranks], ["Frequency", *frequencies]]))
    rank, seen = case.observed[1]
    further = {
        4: "",
        5: " What frequency do they predict at rank~{rank}?",
        6: " Find the frequency that they predict at rank~{rank}, and the ratio of the observed frequency to this.",
    }
    p.ask(
        r"Find the $\alpha$ and $k$ for which {plain_law} is exact at ranks {r1} and~{r2}." + further[p.marks],
        rank=rank,
    )
    zipf_in_logs(p)
    p.explain("It joins the words at ranks $r_1 = @r1$ and $r_2 = @r2$.")
    p.answer(alpha, marks=2, asks=_ALPHA)
    p.slip(alpha, -alpha.expression, _SIGN)
    p.slip(alpha, ln(num(f1) / f2) / log(num(r2) / r1, 10), _MIXED)
    p.slip(alpha, 1 / alpha.expression, "divided the run by the rise")
    p.answer(k, marks=2, asks="the constant $k$")
    p.slip(k, log(k.expression, 10), "taken the intercept for the constant, when it is the constant's log")
    p.slip(k, f1 / num(r1) ** alpha, r"divided by $r^\alpha$, where it should multiply")
    if p.marks > 4:
        predicted = case.zipf.frequency(rank)
        p.answer(predicted, marks=1, asks="the predicted frequency at the middle rank")
        p.slip(predicted, k / dec(rank), "left out the exponent")
        if p.marks == 6:
            ratio = positive(r"\text{ratio}", seen / predicted)
            p.answer(ratio, marks=1, asks="the ratio of the observed frequency to the predicted one")


@part("language-laws.zipf-fit", CALCULATE, marks=(4, 5, 6), needs=["zipf_law"], gives=["zipf_fit", "plot"], weight=6)
def zipf_plot(case: Case, p: Script) -> None:
    opening = "The plot shows a selection of the corpus's words. A line fitted to the middle ranks"
    _ask_about_plot(p, opening, case.zipf_logs[0], case.zipf_logs[-1])
    p.show(plots.zipf_plot(case))
    rank = 10 * p.data.pick([12, 15, 16, 18, 20, 24, 25, 30])
    further = " Hence predict the frequency of *{middling}*, which has rank~{rank}."
    p.ask(r"Use the line to find $\alpha$ and $k$ in {plain_law}." + further * (p.marks > 4), rank=rank)
    zipf_in_logs(p)
    _zipf_from_line(case, p, 2)
    if p.marks > 4:
        predicted = case.zipf.frequency(rank)
        p.answer(predicted, marks=p.marks - 4, asks="the predicted frequency of *{middling}*")
        p.slip(predicted, case.zipf.k / dec(rank), "left out the exponent")


@part(
    "language-laws.zipf-fit",
    CALCULATE,
    marks=6,
    needs=["zipf_law"],
    gives=["zipf_fit"],
    # Rounding in the sums would swamp an extrapolation, and the other two would make too much arithmetic.
    excludes=["heaps_from_zipf", "spectrum", "curve_shape"],
    difficulties=["standard", "hard"],
)
def zipf_squares(case: Case, p: Script) -> None:
    p.ask("The table gives the logs of the rank and frequency of {n:words} words of the corpus.", n=len(case.observed))
    rows = [
        [maths(heading), *(p.say("{value:2dp}", value=point[axis]) for point in case.zipf_logs)]
        for axis, heading in enumerate((r"x = \log_{10} r", r"y = \log_{10} f"))
    ]
    p.show(table([], rows))
    p.ask(r"""The least-squares line passes through $(\bar{x}, \bar{y})$ with slope $S_{xy}/S_{xx}$, where
        $S_{xy} = \sum_i (x_i - \bar{x})(y_i - \bar{y})$ and $S_{xx} = \sum_i (x_i - \bar{x})^2$.""")
    x_bar, y_bar, s_xx, s_xy = case.zipf_line.sums
    p.ask(r"Find $S_{xx}$ and $S_{xy}$, and hence $\alpha$ and $k$ in {plain_law}.")
    p.work(x_bar, y_bar)
    p.answer(s_xx, marks=1, asks="the sum of squares {symbol}")
    p.answer(s_xy, marks=2, asks="the sum of products {symbol}")
    zipf_in_logs(p)
    _zipf_from_line(case, p, 1)


@part("language-laws.zipf", CALCULATE, marks=(3, 4), needs=["zipf_fit"], gives=["shift"], excludes=["plot"])
def zipf_shift(case: Case, p: Script) -> None:
    plain = case.zipf
    halves = max(round(2 * float(plain.shift_matching(case.corpus.top_frequency))), 2)
    shifted = replace(plain, shift=dec(Fraction(halves, 2)))
    ranks = p.data.integer(2, 5), 10 * p.data.integer(8, 30)
    p.let(near=ranks[0], far=ranks[1], shift=shifted.shift)
    p.ask(
        """Using {values}, predict the frequencies at ranks {near} and {far}, first with no shift and then with
        $@{shift_symbol:tex} = @shift$.{more}""",
        values=p.source("zipf_fit", r"values of $k$ and $\alpha$"),
        more=" Compare the effect of the shift at the two ranks." * (p.marks == 3),
    )
    without, with_shift = ([law.frequency(rank) for rank in ranks] for law in (plain, shifted))
    for steps, how in ((without, "no shift"), (with_shift, "the shift")):
        asks = [f"the frequency at rank {{{rank}}} with {how}" for rank in ("near", "far")]
        p.answer(*steps, marks=p.marks // 2, asks=asks)
    p.slip(without[0], plain.k / dec(ranks[0]), "left out the exponent")
    late = plain.k / (num(ranks[0]) ** plain.alpha + dec(Fraction(halves, 2)))
    p.slip(with_shift[0], late, "added the shift after raising the rank to the power")
    if p.marks == 3:
        near, far = (1 - after / before for before, after in zip(without, with_shift, strict=True))
        p.point(
            "The shift lowers the prediction by {a:%} at rank {near}, but by only {b:%} at rank {far}.", a=near, b=far
        )
        p.point("It matters only while the rank is comparable with $@{shift_symbol:tex}$.")
        p.point("On log–log axes it bends the head of the line down, and leaves the rest almost straight.")


def _growth(p: Script) -> int:
    return p.data.pick([3, 4, 5, 8, 10])


def _ask_heaps_fit(case: Case, p: Script, text: str) -> int:
    """Any marks beyond the fit's four are for a prediction, after growth by the factor that is returned."""
    factor = _growth(p)
    further = " Hence predict the number of types if the corpus grows to {size} tokens."
    p.ask(text + further * (p.marks > 4), size=factor * case.corpus.tokens)
    return factor


def _predict_vocabulary(case: Case, p: Script, factor: int, marks: int) -> None:
    size = factor * case.corpus.tokens
    predicted = case.heaps.types(size)
    p.answer(predicted, marks=marks, asks="the number of types in the larger corpus")
    p.slip(predicted, (case.heaps.k * size) ** case.heaps.beta, "raised $K$ to the power as well as $N$")
    p.slip(
        predicted, case.heaps.types(case.corpus.tokens) * factor, "scaled the vocabulary in proportion to the corpus"
    )


@part("language-laws.heaps", CALCULATE, marks=(4, 5, 6), needs=["heaps_law"], gives=["heaps_fit"], weight=2)
def heaps_samples(case: Case, p: Script) -> None:
    (n1, v1), n2, v2 = case.sample, case.corpus.tokens, case.corpus.types
    k, beta = case.heaps_steps
    p.let(n1=n1, v1=v1, n2=n2)
    text = r"""The first {n1} tokens contain {v1} types, and the whole corpus contains {corpus.types}. Find the $\beta$
        and $K$ for which Heaps' law agrees with both counts."""
    factor = _ask_heaps_fit(case, p, text)
    heaps_in_logs(p)
    p.explain("It joins the counts at $N_1 = @n1$ and $N_2 = @n2$.")
    p.answer(beta, marks=2, asks=_BETA)
    p.slip(beta, 1 / beta.expression, "swapped types and tokens")
    p.slip(beta, ln(num(v2) / v1) / log(num(n2) / n1, 10), _MIXED)
    p.slip(beta, as_decimal(num(v2 - v1) / (n2 - n1)), "found the slope without taking logs")
    p.answer(k, marks=2, asks="the constant $K$")
    p.slip(k, log(k.expression, 10), "taken the intercept for the constant, when it is the constant's log")
    p.slip(k, n1 / num(v1) ** beta, "swapped types and tokens only in finding $K$")
    if p.marks > 4:
        _predict_vocabulary(case, p, factor, p.marks - 4)


@part("language-laws.heaps", CALCULATE, marks=(4, 5, 6), needs=["heaps_law"], gives=["heaps_fit", "plot"], weight=5)
def heaps_plot(case: Case, p: Script) -> None:
    opening = "The types were counted at intervals as the corpus was read. The line fitted to these counts"
    _ask_about_plot(p, opening, case.heaps_logs[0], case.heaps_logs[1])
    p.show(plots.heaps_plot(case, p.data))
    factor = _ask_heaps_fit(case, p, r"Use the line to find $\beta$ and $K$ in Heaps' law.")
    k, beta = case.heaps_steps
    heaps_in_logs(p, case.heaps_base)
    p.work(case.heaps_line.slope)
    p.answer(beta, marks=2, asks=_BETA)
    p.slip(beta, as_decimal(1 / case.heaps_line.slope), "swapped types and tokens")
    _scale_from_line(p, case.heaps_line, k)
    if p.marks > 4:
        _predict_vocabulary(case, p, factor, p.marks - 4)


@part("language-laws.heaps", CALCULATE, marks=4, needs=["heaps_fit"], excludes=["heaps_fit", "corpus_budget"])
def heaps_both_ways(case: Case, p: Script) -> None:
    factor, wanted = _growth(p), figures(case.corpus.types * p.data.integer(130, 165) / 100, 2)
    p.ask(
        r"""Use the values of $K$ and $\beta$ above to predict the number of types if the corpus grows to {size}
        tokens, and the number of tokens needed for a vocabulary of {wanted} types.""",
        size=factor * case.corpus.tokens,
        wanted=wanted,
    )
    _predict_vocabulary(case, p, factor, 2)
    needed = case.heaps.tokens(wanted)
    p.answer(needed, marks=2, asks="the number of tokens needed")
    p.slip(needed, case.heaps.types(wanted), "swapped types and tokens")
    p.slip(needed, wanted ** (1 / case.heaps.beta) / case.heaps.k, "taken the root before dividing by $K$")


@part("language-laws.unseen-words", CALCULATE, marks=(3, 4), needs=["heaps_fit"], gives=["novelty"], excludes=["plot"])
def new_words(case: Case, p: Script) -> None:
    length = 5 * p.data.integer(5, 14)
    rate = case.heaps.new_word_rate(case.corpus.tokens)
    p.ask(
        """The chance $p$ that the next token is a word not yet seen is $d|V|/dN$. Use {values} to find $p$ at the
        corpus's present size. Taking tokens to be independent, how likely is a new {document} of {length} tokens to
        hold at least one unseen word?""",
        values=p.source("heaps_fit", r"values of $K$ and $\beta$"),
        length=length,
    )
    p.answer(rate, marks=2, asks="the chance that the next token is unseen")
    p.slip(rate, case.heaps.types(case.corpus.tokens) / case.corpus.tokens, "used the average rate, $|V|/N$")
    some = probability(r"P(\text{at least one})", 1 - (1 - rate) ** length, f"1 - (1 - p)^{{{length}}}")
    p.answer(some, marks=p.marks - 2, asks="the chance of at least one unseen word")
    p.slip(some, rate * length, "found the expected number of unseen words")
    p.slip(some, (1 - rate) ** length, "found the chance of no unseen word")


@part(
    "language-laws.preprocessing",
    CALCULATE,
    marks=4,
    needs=["passage"],
    excludes=["preprocess_curves", "plot", "spectrum"],
)
def preprocess_passage(case: Case, p: Script) -> None:
    words = laws.tokenise(case.passage)
    stops = [word for word in STOP_WORDS if word in words]
    kept = [word for word in words if word not in stops]
    stems = [laws.stem(word) for word in kept]
    stopped = laws.tally(kept, "'")
    p.let(stops=stops)
    p.effort(len(words) // 2)
    p.subpart(
        """The extract is lower-cased, and these stop words are removed: *{stops:commas}*. How many tokens and how many
        types remain?""",
        marks=2,
    )
    p.explain("What remains is: *{kept:spaces}*.", kept=kept)
    asks = ["the tokens left without stop words", "the types left without stop words"]
    p.answer(stopped.tokens, stopped.types, marks=2, asks=asks, brief=True)
    p.slip(stopped.tokens, len(words) - len(stops), "removed only one token of each stop word")
    p.slip(stopped.types, len(kept), "counted tokens, where types are needed")
    p.subpart(
        """A stemmer then removes one final *-ing*, *-ed* or *-s* from each remaining word of {n:words} or more
        letters. How many types are there now, and how many of them occur only once?""",
        marks=2,
        n=laws.SHORTEST_STEMMED,
    )
    p.explain("The stemmer merges *{groups}*. The number of tokens does not change.", groups=merged(kept, stems))
    types = count("|V''|", stopped.types - (len(set(kept)) - len(set(stems))))
    p.answer(types, marks=1, asks="the number of types after stemming")
    repeated = [word for word, times in laws.tally(stems).ranked if times > 1]
    p.explain("Every stem occurs once, except for *{repeated}*.", repeated=repeated)
    once = count("n_1''", types - len(repeated))
    p.answer(once, marks=1, asks="the number of stems that occur once")
    p.slip(once, int(stopped.hapaxes), "counted the words that occur once before stemming")

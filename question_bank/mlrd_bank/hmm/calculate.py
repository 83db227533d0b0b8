"""Running the model by hand: smoothing, a path's probability, Viterbi and the forward algorithm."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from mlrd_author.authoring import CALCULATE, Prose, Script, part, require
from mlrd_solvers.hmm import inference
from mlrd_solvers.hmm.inference import Column, Decoding
from mlrd_solvers.working import Step, argmax, choice, maximum, path, probability, product, total

from .case import Case
from .estimates import Estimates, answer_emissions, answer_transitions
from .givens import show_trellis
from .workings import cell_rows, show_ending, show_products, show_sums, time_head, trellis_figure

NEEDS = ["model", "observations"]
DELTA = (
    r"""$\delta_j(t)$, the joint probability of the first $t$ observations and the best path to state $j$ at time $t$"""
)


def the_model(p: Script) -> Prose:
    return p.source("model", "model")


def answer_joint(case: Case, p: Script, route: Step, marks: int, asks: str) -> Step:
    """A path's probability together with the observations, and the ways to get it wrong."""
    found = inference.joint(case.model, route, case.observations)
    p.answer(found.probability, marks=marks, asks=asks)
    moves, emitted = (*found.transitions, *found.ending), found.emissions
    p.slip(found.probability, product((found.initial, *moves)), "left out the emissions")
    p.slip(found.probability, product((*moves, *emitted)), "left out the probability of the first state")
    if case.has_end:
        unfinished = product((found.initial, *found.transitions, *emitted))
        p.slip(found.probability, unfinished, "left out the move to the end state")
    return found.probability


def answer_deltas(p: Script, decoding: Decoding, columns: Sequence[Column], marks: int) -> None:
    p.grid(time_head(columns), cell_rows(columns), marks=marks, asks="the Viterbi value {symbol}")
    model = decoding.model
    for column in (column for column in columns if column.time > 1):
        before = decoding.columns[column.time - 2].cells
        for state, cell in column.cells.items():
            emitted = model.emission[state][column.symbol]
            p.slip(cell, total(column.products[state].values()), "summed over predecessors, in place of maximising")
            arrivals = maximum(before[i] * model.transition[i][state] for i in before)
            p.slip(cell, arrivals, "left out the emission")
            reversed_moves = maximum(before[i] * model.transition[state][i] for i in before)
            p.slip(cell, reversed_moves * emitted, "read the transitions backwards, using $a_{ji}$ for $a_{ij}$")


def answer_path(p: Script, decoding: Decoding, observations: Sequence[str], asks: str) -> None:
    show_ending(p, decoding)
    last = decoding.model.notation.short[decoding.last.result]
    p.explain("The best path finishes in state {last}. Follow the backpointers from there.", last=last)
    p.exhibit(trellis_figure(decoding))
    p.answer(decoding.path, marks=1, asks=asks)
    p.slip(decoding.path, decoding.column_maxima(), "taken each column's greatest value, and ignored the backpointers")
    hasty, _ = inference.greedy(decoding.model, observations)
    p.slip(decoding.path, hasty, "committed to the best next state at each step, which gives the greedy path")


def _decode(case: Case, p: Script, known: int) -> None:
    """The scheme for the trellis after its first `known` columns."""
    decoding = case.decoding
    if not known:
        p.work(*decoding.columns[0].cells.values())
    later = decoding.columns[max(known, 1) :]
    show_products(p, decoding, later)
    p.explain(r"The values of $\delta_j(t)$ are:")
    for_pointers = 2 if p.marks >= 7 else 1
    answer_deltas(p, decoding, decoding.columns[known:], p.marks - 2 - for_pointers)
    rows = [[state, *(decoding.pointers[column.time][state] for column in later)] for state in case.states]
    p.explain(r"The backpointers $\psi_j(t)$ are:")
    p.grid(time_head(later), rows, marks=for_pointers, asks="the backpointer {symbol}")
    answer_path(p, decoding, case.observations, "the most probable state sequence")
    p.answer(decoding.probability, marks=1, asks="its joint probability with the observations")
    if case.has_end:
        unfinished = maximum(decoding.columns[-1].cells.values())
        p.slip(decoding.probability, unfinished, "left out the move to the end state")


def _viterbi(case: Case, p: Script) -> None:
    p.ask(
        r"""Using {source}, run the Viterbi algorithm on $O$. Tabulate {delta}, with the backpointers $\psi_j(t)$.
        Hence find the most probable state sequence $\hat{X}$, and $P(\hat{X}, O)$.""",
        source=the_model(p),
        delta=p.say(DELTA),
    )
    _decode(case, p, 0)


def _smoothed_spell(case: Case, p: Script, state: str, stay: Step, emissions: Estimates) -> None:
    """Puts one state's smoothed rows to use, on observations that include the unseen one."""
    assert case.gap
    unseen = case.gap[1]
    pair = p.data.shuffled([unseen, p.data.pick([symbol for symbol in case.symbols if symbol != unseen])])
    p.subpart(
        """{Hidden} is now {state}. By your smoothed estimates, how probable is it that the next two {step}s both have
        state {code}, with the observations ({pair:commas})?""",
        marks=2,
        code=case.code(state),
        pair=pair,
    )
    first, second = (emissions[symbol] for symbol in pair)
    formula = r"\, ".join(step.symbol for step in (stay, first, stay, second))
    spell = probability("P", product((stay, first, stay, second)), formula)
    p.answer(spell, marks=2, asks="the probability of those two states and observations")
    p.slip(spell, product((first, stay, second)), "left out the transition from the present state")
    p.slip(spell, first * second, "left out the transitions")


@part(
    "hmm.smoothing",
    CALCULATE,
    marks=(5, 7),
    needs=["record"],
    gives=["gap"],
    weight=7,
    excludes=["joint", "greedy", "complete_diagram"],
)
def smoothing(case: Case, p: Script) -> None:
    assert case.gap
    state, symbol = case.gap
    p.let(state=state, symbol=symbol, code=case.code(state))
    p.subpart(
        """Using add-one smoothing, estimate from the record the probability of each transition out of state
        {code}, and of each emission from it.""",
        marks=4,
    )
    p.explain("Add 1 to each count, and the number of possible outcomes to the denominator.")
    moves = answer_transitions(case, p, state, added=1, marks=2)
    emissions = answer_emissions(case, p, state, added=1, marks=2)
    if p.marks == 7:
        _smoothed_spell(case, p, state, moves[state], emissions)
    p.subpart(
        "Without smoothing, what would go wrong in decoding {step:a} {during} which {observed} is {symbol}?", marks=1
    )
    p.point("The record never pairs state {code} with *{symbol}*, so every path through {code} there would score 0.")
    p.point("The decoder could never choose {code} for that {step}, however strongly its neighbours suggested it.")
    p.point("An event that is merely absent from {entries} entries would be treated as impossible.")


def _guesses(case: Case, p: Script, how_many: int) -> list[tuple[str, ...]]:
    """Plausible paths that change state, and whose probabilities appear nowhere in the Viterbi trellis."""
    pointers = case.decoding.pointers
    # Another part may ask for either of these paths, and for its probability.
    greedy, _ = inference.greedy(case.model, case.observations)
    shortcuts = {tuple(greedy.result), tuple(case.decoding.column_maxima().result)}

    def survives(route: tuple[str, ...]) -> bool:
        return all(pointers[time][route[time - 1]].result == route[time - 2] for time in pointers)

    def score(route: tuple[str, ...]) -> Fraction:
        model = case.model
        moves = [model.transition[source][target] for source, target in itertools.pairwise(route)]
        emitted = [model.emission[state][symbol] for state, symbol in zip(route, case.observations, strict=True)]
        factors = [entry.result for entry in (model.initial[route[0]], *moves, *emitted)]
        return Fraction(math.prod(factor.p for factor in factors), math.prod(factor.q for factor in factors))

    routes = (route for route in itertools.product(case.states, repeat=case.length) if route not in shortcuts)
    scores = {route: score(route) for route in routes if len(set(route)) > 1 and not survives(route)}
    likeliest = [route for route in sorted(scores, key=scores.__getitem__)[-3:] if scores[route]]
    require(len(likeliest) >= how_many, "guesses that are possible")
    return p.data.sample(likeliest, how_many)


@part("hmm.joint", CALCULATE, marks=2, needs=NEEDS, weight=0.8)
def joint(case: Case, p: Script) -> None:
    (guess,) = _guesses(case, p, 1)
    p.ask(
        "{Expert} guesses that the states were $X$ = ({guess:commas}). Using {source}, find $P(X, O)$.",
        guess=guess,
        source=the_model(p),
    )
    answer_joint(case, p, path("X", guess, case.states), 2, "the joint probability of the guess and the observations")


@part("hmm.joint", CALCULATE, marks=(4, 5), needs=NEEDS, weight=1)
def rivals(case: Case, p: Script) -> None:
    first, second = _guesses(case, p, 2)
    p.ask(
        """{Expert} thinks that the states were $X$ = ({x:commas}); an assistant prefers $Y$ = ({y:commas}). Using
        {source}, find $P(X, O)$ and $P(Y, O)$. Which sequence is the more probable given $O$, and why is
        $P(O)$ not needed to decide?""",
        x=first,
        y=second,
        source=the_model(p),
    )
    scores = {
        "X": answer_joint(case, p, path("X", first, case.states), p.marks - 3, "the joint probability {symbol}"),
        "Y": answer_joint(case, p, path("Y", second, case.states), 1, "the joint probability {symbol}"),
    }
    p.answer(choice(r"\text{more probable}", argmax(scores)), marks=1, asks="the more probable sequence")
    p.point(r"$P(X \mid O) = P(X, O) / P(O)$, and the denominator is the same for both.")
    p.point(r"The ratio $P(X \mid O) / P(Y \mid O)$ equals the ratio of the joint probabilities.")
    p.point("Dividing both by one positive number cannot change which is larger.")


@part("hmm.viterbi", CALCULATE, marks=(5, 6), needs=NEEDS, gives=["decoded"], weight=3)
def viterbi(case: Case, p: Script) -> None:
    _viterbi(case, p)


@part("hmm.viterbi", CALCULATE, marks=(7, 8), needs=NEEDS, gives=["decoded"], weight=5)
def viterbi_long(case: Case, p: Script) -> None:
    _viterbi(case, p)


@part(
    "hmm.viterbi",
    CALCULATE,
    marks=5,
    needs=NEEDS,
    gives=["decoded"],
    weight=4,
    excludes=["fitted", "complete_diagram", "joint"],
)
def viterbi_resumed(case: Case, p: Script) -> None:
    p.ask(
        """Using {source}, {expert} has begun the Viterbi algorithm on $O$. The table gives {delta}, with
        backpointers in brackets.""",
        source=the_model(p),
        delta=p.say(DELTA),
    )
    show_trellis(case, p, case.decoding.columns[:2])
    p.ask(r"""Complete the table. Hence find the most probable state sequence $\hat{X}$, and $P(\hat{X}, O)$.""")
    _decode(case, p, 2)


@part("hmm.forward", CALCULATE, marks=(5, 6), needs=NEEDS, gives=["forwarded"], excludes=["decoded"], weight=5)
def forward(case: Case, p: Script) -> None:
    trellis = case.likelihood
    p.subpart(
        r"""Using {source}, tabulate $\alpha_j(t)$, the joint probability of the first $t$ observations and of being
        in state $j$ at time $t$. Hence find $P(O)$.""",
        marks=p.marks - 1,
        source=the_model(p),
    )
    show_sums(p, trellis, trellis.columns[1:])
    p.grid(time_head(trellis.columns), cell_rows(trellis.columns), marks=p.marks - 2, asks="the forward value {symbol}")
    for before, column in itertools.pairwise(trellis.columns):
        for state, cell in column.cells.items():
            p.slip(cell, maximum(column.products[state].values()), "maximised over predecessors, in place of summing")
            arrivals = total(earlier * case.model.transition[i][state] for i, earlier in before.cells.items())
            p.slip(cell, arrivals, "left out the emission")
    p.answer(trellis.probability, marks=1, asks="the probability of the observations")
    p.slip(trellis.probability, maximum(trellis.finals.values()), "taken the greatest last value, in place of the sum")
    if case.has_end:
        p.slip(trellis.probability, total(trellis.columns[-1].cells.values()), "left out the move to the end state")
    p.subpart("How does $P(O)$ differ from the probability that Viterbi finds?", marks=1)
    p.point(
        "Viterbi gives the probability of $O$ with the one best path; $P(O)$ sums over all {n} paths.",
        n=len(case.states) ** case.length,
    )
    p.point("Viterbi takes a maximum over predecessors wherever the forward algorithm takes a sum.")
    p.point("Viterbi's probability can never be the larger: here it is {best:sf}.", best=case.decoding.probability)

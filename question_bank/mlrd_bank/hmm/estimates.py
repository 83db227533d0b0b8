"""Asking for estimates: the conventions to state, and the slips to diagnose."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlrd_author.authoring import Prose, Script
from mlrd_solvers.hmm.estimation import share, successors
from mlrd_solvers.hmm.model import END
from mlrd_solvers.working import Step, frac, probability

from .case import Case

Estimates = Mapping[str, Any]


def transition_convention(case: Case, p: Script) -> Prose:
    """The sentence that settles a transition's denominator."""
    if case.has_end:
        return p.say("Each {run} closes with a move to the end state.")
    return p.say("The last state of each {run} makes no transition.")


def transition_slips(case: Case, p: Script, state: str, row: Estimates, added: int) -> None:
    counts = case.counts
    seen, out_of = counts.transition[state], counts.departures(state)
    for target, estimate in row.items():
        count = seen[target]
        if added:
            p.slip(estimate, frac(count, out_of), "not smoothed")
            p.slip(estimate, frac(count + 1, out_of), "added one to the count, and nothing to the denominator")
            swapped = share(count, out_of, len(case.symbols), 1)
            p.slip(estimate, swapped, "added the number of observation symbols to a transition's denominator")
        if not case.has_end:
            wrong = share(count, counts.visits(state), len(seen), added)
            p.slip(estimate, wrong, "counted the last state of a sequence as making a transition", convention=True)
        elif target != END:
            wrong = share(count, out_of - seen[END], len(seen) - 1, added)
            p.slip(estimate, wrong, "left the end state out of the denominator")


def emission_slips(case: Case, p: Script, state: str, row: Estimates, added: int) -> None:
    counts = case.counts
    out_of = counts.visits(state)
    for symbol, estimate in row.items():
        count = counts.emission[state][symbol]
        if added:
            p.slip(estimate, frac(count, out_of), "not smoothed")
            swapped = share(count, out_of, len(case.states), 1)
            p.slip(estimate, swapped, "added the number of states to an emission's denominator")
        elif count:
            occurrences = sum(emitted[symbol] for emitted in counts.emission.values())
            p.slip(estimate, frac(count, occurrences), "divided by the observation's count, in place of the state's")


def answer_transitions(case: Case, p: Script, state: str, *, added: int, marks: int) -> None:
    """One state's row of transitions."""
    row = case.estimator(added).transitions(state)
    p.explain(
        "Of the {n} transitions out of {state}, {counts} go to {targets} respectively.",
        n=case.counts.departures(state),
        state=state,
        counts=list(case.counts.transition[state].values()),
        targets=[target or "the end state" for target in row],
    )
    p.answer(*row.values(), marks=marks, asks="the transition probability {symbol}")
    transition_slips(case, p, state, row, added)
    p.effort(case.counts.departures(state))


def answer_emissions(case: Case, p: Script, state: str, *, added: int, marks: int) -> None:
    """One state's row of emissions."""
    row = case.estimator(added).emissions(state)
    p.explain(
        "The state {state} occurs {n} times, with counts of {counts} for {symbols}.",
        state=state,
        n=case.counts.visits(state),
        counts=list(case.counts.emission[state].values()),
    )
    p.answer(*row.values(), marks=marks, asks="the emission probability {symbol}")
    emission_slips(case, p, state, row, added)
    p.effort(case.counts.visits(state))


def frequency(p: Script, symbol: str, outcomes: Sequence[str], target: str, context: Prose) -> Step:
    """The share of the outcomes that are `target`, with the tally that shows it."""
    p.explain("After {context} come: {outcomes:commas}.", context=context, outcomes=list(outcomes))
    p.effort(len(outcomes))
    return probability(symbol, frac(outcomes.count(target), len(outcomes)))


def persistence(case: Case, p: Script) -> tuple[Step, Step]:
    """Two marks for the chance that the focal state continues, after two histories that end in it."""
    focus, name = case.focus, case.notation.state
    histories = [(before, focus) for before in (focus, case.other)]
    stayed, arrived = (
        frequency(
            p,
            rf"P({name(focus)} \mid {name(history[0])}, {name(focus)})",
            successors(case.paths, history),
            focus,
            p.say("({history:commas})", history=history),
        )
        for history in histories
    )
    asks = [p.say("the probability of {focus} after ({history:commas})", history=history) for history in histories]
    p.answer(stayed, arrived, marks=2, asks=asks)
    pooled = successors(case.paths, (focus,))
    for estimate in (stayed, arrived):
        p.slip(estimate, frac(pooled.count(focus), len(pooled)), "conditioned on the last state alone")
    return stayed, arrived

"""Asking for estimates: the conventions to state, and the slips to diagnose."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlrd_author.authoring import Prose, Script
from mlrd_solvers.hmm.estimation import share, successors
from mlrd_solvers.hmm.model import END
from mlrd_solvers.working import Step, frac, probability

from .case import Case

Estimates = Mapping[str, Any]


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


def answer_transitions(case: Case, p: Script, state: str, *, added: int, marks: int) -> Estimates:
    """One state's row of transitions."""
    row: Estimates = case.estimator(added).transitions(state) if added else case.unsmoothed.transition[state]
    p.explain(
        "There are {n} transitions out of state {state}: {tallies}.",
        n=case.counts.departures(state),
        state=case.code(state),
        tallies=[
            f"{times} to {case.code(target) if target else 'the end state'}"
            for target, times in case.counts.transition[state].items()
        ],
    )
    p.answer(*row.values(), marks=marks, asks="the transition probability {symbol}")
    transition_slips(case, p, state, row, added)
    p.effort(case.counts.departures(state))
    return row


def answer_emissions(case: Case, p: Script, state: str, *, added: int, marks: int) -> Estimates:
    """One state's row of emissions."""
    row = case.estimator(added).emissions(state)
    p.explain(
        "State {state} occurs {n} times: {tallies}.",
        state=case.code(state),
        n=case.counts.visits(state),
        tallies=[f"{times} with {symbol}" for symbol, times in case.counts.emission[state].items()],
    )
    p.answer(*row.values(), marks=marks, asks="the emission probability {symbol}")
    emission_slips(case, p, state, row, added)
    p.effort(case.counts.visits(state))
    return row


def frequency(
    case: Case,
    p: Script,
    symbol: str,
    outcomes: Sequence[str],
    target: str,
    context: Prose,
    called: Prose | None = None,
) -> Step:
    """The share of the outcomes that are `target`, with the tally that shows it."""
    p.explain(
        "Of the {n} transitions from {context}{onward}, {hits} {verb} to {target}.",
        onward=" to an emitting state" * case.has_end,
        n=len(outcomes),
        context=context,
        hits=outcomes.count(target) or "none",
        verb="go" if outcomes.count(target) > 1 else "goes",
        target=called or case.code(target),
    )
    p.effort(len(outcomes))
    return probability(symbol, frac(outcomes.count(target), len(outcomes)))


def without_ending(case: Case) -> str:
    return ", and ignore moves to the end state" * case.has_end


def persistence(case: Case, p: Script) -> tuple[Step, Step]:
    """A sub-part on the chance that the focal state continues, after two histories that end in it."""
    focus, name = case.focus, case.notation.state
    p.subpart(
        """From the record, estimate the probability that state {f} comes next after the pair of states {f}{f}, and
        after the pair {g}{f}. Use no smoothing{ending}.""",
        marks=2,
        f=case.code(focus),
        g=case.code(case.other),
        ending=without_ending(case),
    )
    histories = [(before, focus) for before in (focus, case.other)]
    stayed, arrived = (
        frequency(
            case,
            p,
            rf"P({name(focus)} \mid {name(history[0])}, {name(focus)})",
            successors(case.paths, history),
            focus,
            p.say("the pair {pair}", pair="".join(map(case.code, history))),
        )
        for history in histories
    )
    asks = [p.say("the probability of {focus} after ({history:commas})", history=history) for history in histories]
    p.answer(stayed, arrived, marks=2, asks=asks)
    pooled = successors(case.paths, (focus,))
    for estimate in (stayed, arrived):
        p.slip(estimate, frac(pooled.count(focus), len(pooled)), "conditioned on the last state alone")
    return stayed, arrived

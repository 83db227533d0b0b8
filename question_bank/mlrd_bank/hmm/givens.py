"""Data that is printed above the first part that needs it."""

from mlrd_author.authoring import Prose, Script, given, maths, say, table
from mlrd_solvers.hmm.inference import Column

from .case import Case
from .workings import model_tables, time_head

EMISSIONS = say("Emissions, $b_j(o)$")
# Openings after which the model is printed. A record as well would seldom leave the question on one page.
WITHOUT_RECORD = ["define", "parameters", "complete_diagram"]


def show_trellis(case: Case, p: Script, columns: tuple[Column, ...]) -> None:
    """Print these columns of the Viterbi trellis, with their backpointers."""
    pointers, short = case.decoding.pointers, case.notation.short

    def cell(column: Column, state: str) -> object:
        value = column.cells[state]
        p.supply(value)
        if column.time == 1:
            return value
        p.supply(pointers[column.time][state])
        return p.say("{value} ({back})", value=value, back=short[pointers[column.time][state].result])

    p.show(table(time_head(columns), [[state, *(cell(column, state) for column in columns)] for state in case.states]))


def _entry(case: Case, state: str, symbol: str) -> str:
    return f"{case.code(state)}/{symbol[0]}"


@given("record")
def record(case: Case, p: Script) -> None:
    state, symbol = case.record[0].states[0], case.record[0].observations[0]
    p.ask(
        """{labelling} for three {runs}. In the record below, {entry} means that {hidden} was {state} and {observed}
        {symbol}. {convention}""",
        entry=_entry(case, state, symbol),
        state=state,
        symbol=symbol,
        convention=p.say(
            "Each {run} closes with a move to the end state."
            if case.has_end
            else "No transition follows the last {step} of {run:a}."
        ),
    )
    longest = max(map(len, case.paths))
    rows = []
    for number, sequence in enumerate(case.record, 1):
        pairs = zip(sequence.states, sequence.observations, strict=True)
        cells = [_entry(case, *pair) for pair in pairs]
        rows.append([p.say("{Run} {number}", number=number), *cells, *[""] * (longest - len(cells))])
    p.show(table([p.say("{Step}"), *range(1, longest + 1)], rows))


def whose_model(case: Case, p: Script) -> Prose:
    """Names the model in full, since the part before may have been about another."""
    whose = "A colleague's ready-made" if case.record else "{Expert}'s"
    return p.say(whose + " {n:words}-state model", n=len(case.states))


def with_initial(case: Case, p: Script) -> Prose:
    """A closing clause that gives the initial distribution of a model with no start state."""
    entries = case.model.initial.items()
    initial = [maths(case.notation.initial(state)) + p.say("${} = @x$", x=entry) for state, entry in entries]
    return p.say("" if case.has_end else ", with {initial}", initial=initial)


@given("model")
def model(case: Case, p: Script) -> None:
    p.ask("{model} has the probabilities below{initial}.", model=whose_model(case, p), initial=with_initial(case, p))
    p.show(*model_tables(case.model, case.notation, (say("Transitions, $a_{ij}$"), EMISSIONS), start=case.has_end))


@given("observations", needs=["model"])
def observations(case: Case, p: Script) -> None:
    p.ask(
        """A new {run} yields the observations $O$~=~({observations:commas}) and then ends, so the probability of a
        complete path includes its move to the end state."""
        if case.has_end
        else "A new {run} begins with the observations $O$~=~({observations:commas})."
    )


@given("decoded", needs=["observations"])
def decoded(case: Case, p: Script) -> None:
    p.ask(r"The Viterbi algorithm gives these values of $\delta_j(t)$ for $O$, with backpointers in brackets.")
    show_trellis(case, p, case.decoding.columns)


@given("forwarded", needs=["observations"])
def forwarded(case: Case, p: Script) -> None:
    last = case.likelihood.columns[-1].cells.values()
    p.ask(
        r"For $O$, the last forward probabilities $\alpha_j(@length) = P(O, X_{@length} = j)$ are {values}.",
        values=[maths(cell.symbol) + p.say("${} = @cell$", cell=cell) for cell in last],
    )
    p.supply(*last)

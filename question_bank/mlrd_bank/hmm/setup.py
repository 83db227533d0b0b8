"""Opening parts: the model's components, its estimates and its diagram."""

from typing import Any

from mlrd_author.authoring import SETUP, Script, maths, part
from mlrd_solvers.hmm.model import Model
from mlrd_solvers.working import Node, Step, count, num

from .case import Case
from .estimates import answer_emissions, answer_transitions, emission_slips, transition_slips
from .givens import EMISSIONS, whose_model, with_initial
from .workings import count_tables, emission_table, named, opening, state_diagram


@part("hmm.define", SETUP, marks=(3, 4))
def define(case: Case, p: Script) -> None:
    p.subpart("Define the components of this HMM, saying what each one means in this setting.", marks=p.marks - 1)
    p.point(
        r"The hidden states $S = \{@states\}$ describe {hidden}; the symbols $V = \{@symbols\}$ describe {observed}."
    )
    p.point("""Transitions $A$: $a_{ij}$ is the probability that {hidden} is $j$ {during} the next {step}, given
        that the present state is $i$.""")
    p.point("Emissions $B$: $b_j(o)$ is the probability that {observed} is $o$, given that {hidden} is $j$.")
    if case.has_end:
        p.point(r"""$a_{\text{start},j}$ is the probability that {run:a} opens in state $j$, and $a_{i,\text{end}}$
            that it stops straight after state $i$.""")
    else:
        p.point(r"$\pi_j$ is the probability that {hidden} is $j$ {during} the first {step} of {run:a}.")
    steps = p.data.integer(5, 14)
    p.subpart("How many sequences of hidden states could lie behind {run:a} of {n} {step}s?", marks=1, n=steps)
    paths = count(r"\text{sequences}", num(len(case.states)) ** steps, "|S|^T")
    p.answer(paths, marks=1, asks="the number of state sequences")
    p.slip(paths, len(case.states) * steps, "multiplied by the length, in place of raising to its power")


@part("hmm.define", SETUP, marks=(2, 3), weight=0.8, excludes=["complete_diagram"])
def parameters(case: Case, p: Script) -> None:
    n = num(p.data.integer(4, 9))
    size = num(int(n) + p.data.integer(1, 6))
    p.ask(
        """A finer version of the model would have {n} emitting states and {m} observation symbols. How
        many *free* parameters would its transitions have (including {ends}), and how many its emissions?{also}""",
        n=n,
        m=size,
        ends=p.say(
            "those from the start state and to the end state, but none from one straight to the other"
            if case.has_end
            else r"$\pi$"
        ),
        also=" What data would be needed to estimate them by counting?" * (p.marks == 3),
    )
    p.explain(
        "A distribution over $k$ outcomes has $k - 1$ free parameters. Each state has one distribution of each kind."
    )
    if case.has_end:
        moves = count(r"\text{transitions}", (n - 1) + n * n, r"(|S| - 1) + |S| \times |S|")
    else:
        moves = count(r"\text{transitions}", (n - 1) + n * (n - 1), r"(|S| - 1) + |S|(|S| - 1)")
    emissions = count(r"\text{emissions}", n * (size - 1), "|S|(|V| - 1)")
    p.answer(moves, emissions, marks=2, asks=["free transition parameters", "free emission parameters"])
    p.slip(moves, n + n * (n + int(case.has_end)), "counted every entry, though each row's last one is fixed")
    p.slip(emissions, n * size, "counted every entry, though each row's last one is fixed")
    p.slip(emissions, size * (n - 1), "swapped $|S|$ and $|V|$")
    if p.marks == 3:
        p.point("Labelled sequences, which give the true state beside the observation for every {step}.")
        p.point("Whole {runs} in order, since transitions are counted between neighbouring {step}s.")
        p.point("Enough {runs} for every state to occur many times.")


@part(
    "hmm.estimate",
    SETUP,
    marks=(2, 3, 4),
    needs=["record"],
    excludes=["define", "parameters", "complete_diagram", "joint", "rivals", "viterbi_resumed"],
    weight=1,
)
def estimate(case: Case, p: Script) -> None:
    formulas = p.marks == 3
    p.ask(
        """{lead} from the record, without smoothing, the probability of each transition out of state {source},
        and of each emission from state {emitter}.""",
        source=case.code(case.focus),
        emitter=case.code(case.other),
        lead="Give formulas for estimating an HMM's probabilities from counts. Then estimate"
        if formulas
        else "Estimate",
    )
    answer_transitions(case, p, case.focus, added=0, marks=p.marks // 2)
    answer_emissions(case, p, case.other, added=0, marks=p.marks // 2)
    if formulas:
        p.point(r"$a_{ij} = c(i \to j) / \sum_k c(i \to k)$, where $c$ counts occurrences in the record.")
        p.point(r"$b_j(o) = c(j \text{ with } o) / c(j)$.")
        p.point("In words: each is a relative frequency among the occasions on which the state occurs.")


def _transition_grid(case: Case, p: Script, model: Model, added: int, marks: int) -> None:
    targets = list(model.transition[case.first])
    rows: list[list[Any]] = [[opening(case.notation), *map(model.initial.get, targets)]]
    rows += [[state, *row.values()] for state, row in model.transition.items()]
    head = ["From", *(f"to {named(target)}" for target in targets)]
    p.grid(head, rows, marks=marks, asks="the estimate of {symbol}", working=True)
    for state, row in model.transition.items():
        transition_slips(case, p, state, row, added)
    p.effort(case.entries // 2)


def _whole_model(case: Case, p: Script, added: int) -> None:
    p.exhibit(*count_tables(case.counts, case.notation))
    p.explain(
        "Add 1 to each count, and the number of outcomes in its row to the row's total."
        if added
        else "Divide each count by its row's total."
    )
    _transition_grid(case, p, case.model, added, 2)
    rows = [[state, *row.values()] for state, row in case.model.emission.items()]
    p.grid(["State", *case.symbols], rows, marks=2, asks="the estimate of {symbol}", working=True)
    for state, row in case.model.emission.items():
        emission_slips(case, p, state, row, added)
    p.effort(case.entries // 2)


@part(
    "hmm.estimate",
    SETUP,
    marks=4,
    needs=["record"],
    gives=["model", "fitted"],
    excludes=["smoothing", "banned", "forward"],
    weight=1.5,
)
def tabulate(case: Case, p: Script) -> None:
    p.ask("Estimate all of the model's probabilities from the record, without smoothing.")
    _whole_model(case, p, 0)


@part(
    "hmm.smoothing",
    SETUP,
    marks=4,
    needs=["record"],
    gives=["model", "fitted"],
    excludes=["smoothing", "zeros", "viterbi_long", "joint", "forward"],
    weight=4.5,
)
def fit(case: Case, p: Script) -> None:
    p.ask(
        "Estimate all of the model's probabilities from the record, using add-one smoothing throughout, {rest}",
        rest=p.say(
            "except that the start state cannot lead straight to the end state." if case.has_end else r"$\pi$ included."
        ),
    )
    _whole_model(case, p, 1)


@part("hmm.diagram", SETUP, marks=4, needs=["record"], excludes=["joint", "rivals", "viterbi_resumed"], weight=0.8)
def draw_diagram(case: Case, p: Script) -> None:
    p.ask(
        """Draw the model's state diagram, labelling each arrow with its unsmoothed estimate from the record{also}.
        Leave out the emissions.""",
        also=p.say("" if case.has_end else r", and give $\pi$"),
    )
    model = case.unsmoothed
    p.exhibit(count_tables(case.counts, case.notation)[0], state_diagram(model))
    _transition_grid(case, p, model, 0, 3)
    p.point("A node for each state, and a directed arrow for each transition that occurs, loops included.")
    p.point("The labels on the arrows that leave each node sum to 1.")
    p.point("A transition that never occurs has no arrow, or one labelled 0.")


@part("hmm.diagram", SETUP, marks=2, gives=["model"], weight=1.3)
def complete_diagram(case: Case, p: Script) -> None:
    model, names = case.model, case.notation
    rows = (*model.transition.values(), *model.emission.values())
    blanks = [entry for row in rows for entry in row.values() if isinstance(entry, Step)]

    def label(entry: Node) -> object:
        return maths(entry.symbol) if isinstance(entry, Step) else entry

    p.ask(
        "{model} has the transitions $a_{ij}$ in the diagram and the emissions in the table{initial}. Find {letters}.",
        model=whose_model(case, p),
        initial=with_initial(case, p),
        letters=[maths(step.symbol) for step in blanks],
    )
    shown = {state: {key: label(entry) for key, entry in row.items()} for state, row in model.emission.items()}
    p.show(state_diagram(model, label), emission_table(shown, names, EMISSIONS))
    p.explain("The arrows that leave a state sum to 1, and so do its emissions.")
    p.answer(*blanks, marks=2, asks="the missing probability {symbol}")

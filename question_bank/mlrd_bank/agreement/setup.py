"""Opening parts: what kappa is for, and the observed agreement."""

from mlrd_author.authoring import SETUP, Script, part, require
from mlrd_solvers.agreement import Kappa, pooled_chance, proportion
from mlrd_solvers.working import Step, dec, frac, probability

from .answers import answer_kappa, answer_observed, answer_panel_observed
from .case import PAIR_PARTS, PANEL_PARTS, Case
from .givens import ratings_table

_WIDEST_ROW = 12  # Items; more do not fit across the page.


@part("agreement.define", SETUP, marks=(3, 4), weight=1.4)
def define(case: Case, p: Script) -> None:
    observed, chance = (dec(frac(p.data.integer(*span), 100)) for span in ((62, 92), (35, 55)))
    pilot = Kappa(probability("P(A)", observed), probability("P(E)", chance))
    further = r" What would $\kappa = 0$ and $\kappa < 0$ each say about the {role}s?" * (p.marks == 4)
    p.ask(
        r"""Give the formula for the agreement coefficient $\kappa$ in terms of the observed agreement $P(A)$ and
        the chance agreement $P(E)$, and evaluate it for a pilot study in which $P(A) = @a$ and $P(E) = @e$. Explain
        the purpose of the denominator."""
        + further,
        a=observed,
        e=chance,
    )
    answer_kappa(p, pilot, 1, "the pilot study's kappa")
    p.point(r"$\kappa = \dfrac{P(A) - P(E)}{1 - P(E)}$.")
    p.point(r"""The denominator is the most agreement beyond chance that is possible, so $\kappa$ is the share of
        that which was achieved.""")
    if further:
        p.point(r"""At 0 they agree only as often as they would without attending to the {items}. Below 0 they differ
            systematically, as when one has *{close_labels.0}* and *{close_labels.1}* the wrong way round.""")
    p.point("Dividing puts tasks with different numbers of labels on one scale, where perfect agreement is always 1.")


@part("agreement.define", SETUP, marks=(3, 4), excludes=["skewed"], weight=1.4)
def guessing(case: Case, p: Script) -> None:
    common = p.data.integer(50, 80)
    middle = p.data.integer(5, 95 - common)
    shares = [dec(frac(share, 100)) for share in p.data.shuffled([common, middle, 100 - common - middle])]
    chance = pooled_chance(shares, r"P(\text{agree})")
    p.ask(
        """Suppose that two idle {role}s ignored the {items}, and each independently chose *{labels.0}*,
        *{labels.1}* and *{labels.2}* with probabilities {shares}.""",
        shares=shares,
    )
    p.subpart("On what proportion of the {items} would you expect them to agree?", marks=p.marks - 2)
    p.explain("They agree when both draw the same label $c$, which has probability $p_c^2$.")
    p.answer(chance, marks=p.marks - 2, asks="the expected agreement of the idle pair")
    p.slip(chance, frac(1, 3), "taken all labels to be equally likely")
    p.slip(chance, max(shares) ** 2, "counted agreement on the commonest label only")
    p.subpart("Why is raw agreement not enough to show that a set of labels is reliable?", marks=2)
    p.point("Some agreement is luck: this pair reach {chance:%} with labels that say nothing.", chance=chance)
    p.point("""The share due to luck grows as labels become fewer or more unequal in frequency, so raw figures from
        different tasks cannot be compared.""")
    p.point(r"What matters is the agreement beyond chance, which is what $\kappa$ measures.")


@part("agreement.observed", SETUP, marks=4, gives=["table", "pair_observed"], excludes=PANEL_PARTS)
def tally(case: Case, p: Script) -> None:
    pair, labels = case.pair, case.scenario.labels
    p.ask("Two {role}s, {names}, each label the same {size} {items}. A label is shown by its initial.")
    width = case.size if case.size <= _WIDEST_ROW else case.size // 2
    for start in range(0, case.size, width):
        p.show(ratings_table(case, start, start + width))
    p.ask("""Draw up the table that counts each combination of labels, with {names.0}'s labels as its rows, and give
        the observed agreement $P(A)$.""")
    p.explain("Rows are {names.0}'s labels and columns are {names.1}'s. Agreements lie on the diagonal.")
    rows = [[label, *row] for label, row in zip(labels, pair.cells, strict=True)]
    p.grid([p.say("{names.0} (rows)"), *labels], rows, marks=3, asks="{symbol}, the count with {names.0}'s label first")
    for row, column in zip(pair.cells, zip(*pair.cells, strict=True), strict=True):
        for cell, mirrored in zip(row, column, strict=True):
            assert isinstance(cell, Step)
            p.slip(cell, int(mirrored), "swapped the rows and the columns")
    answer_observed(p, pair.observed)
    p.effort(case.size // 2)


@part("agreement.observed", SETUP, marks=(2, 3), needs=["table"], gives=["pair_observed"], excludes=PANEL_PARTS)
def observed(case: Case, p: Script) -> None:
    pair, index = case.pair, p.shape.integer(0, 2)
    both = pair.cells[index][index]
    either = int(pair.first[index]) + int(pair.second[index]) - int(both)
    require(either > int(both), "some disagreement over the label asked about")
    p.let(label=case.scenario.labels[index], both=both, either=either)
    p.ask("""Give the observed agreement $P(A)$. Of the {items} that at least one of them labelled *{label}*, what
        proportion did both label *{label}*?""")
    answer_observed(p, pair.observed)
    p.explain("The row and the column for *{label}* hold {either} {items}, counting the {both} in both only once.")
    specific = probability(r"P(\text{both} \mid \text{at least one})", proportion(both, either))
    p.answer(specific, marks=p.marks - 1, asks="the proportion that both labelled *{label}*")
    p.slip(specific, frac(both, either + int(both)), "counted the diagonal cell twice in the denominator")
    p.slip(specific, frac(both, case.size), "divided by the number of all the {items}")
    p.effort(4)


@part("agreement.observed", SETUP, marks=(3, 4), needs=["panel"], excludes=[*PAIR_PARTS, "partial"], weight=2)
def panel_observed(case: Case, p: Script) -> None:
    p.ask("""For each {item}, count the unordered pairs of {role}s who agree. Hence find the observed agreement
        $P(A)$, the proportion of all pairs that agree.""")
    answer_panel_observed(p, case, p.marks)

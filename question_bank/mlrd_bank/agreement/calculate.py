"""Working out kappa. A question holds exactly one of these parts, and later parts build on its result."""

from mlrd_author.authoring import CALCULATE, Script, part, require
from mlrd_solvers.working import frac, total

from .answers import (
    OWN_INSTEAD,
    POOLED_INSTEAD,
    answer_chance_and_kappa,
    answer_observed,
    answer_panel_observed,
    answer_shares,
    gaps_as_disagreement,
    own_frequency_chance,
    slip_unanimous,
)
from .case import Case
from .workings import OWN_MODEL, POOLED_MODEL, explain_pairs, pair_table

_RESULTS = ("kappa", "analysis")
_COHEN = (*_RESULTS, "cohen_kappa")
_FLEISS = (*_RESULTS, "fleiss_kappa")
# A critique with data of its own may come first, so every part here says whose labels it means.
_TOTALS_AND_KAPPA = r"""Count the number of times that {who} uses each label. Hence calculate the chance agreement
    $P(E)$ and Cohen's $\kappa$, whose model of chance is that {model}."""


def _cohen_from_totals(case: Case, p: Script, marks: int) -> None:
    pair = case.pair
    require(list(map(int, pair.first)) != list(map(int, pair.second)), "annotators with different habits")
    p.explain("Write $r_c$ and $s_c$ for the times that {names} use label $c$, and $N = @size$ for the {items}.")
    rows = [[case.names[0], *pair.first], [case.names[1], *pair.second]]
    asks = "{symbol}, the number of times that the label was used ($r$ by {names.0}, $s$ by {names.1})"
    p.grid(["Totals", *pair.labels], rows, marks=2, asks=asks)
    answer_chance_and_kappa(p, pair.cohen, marks - 2, 3, (pair.pooled.chance, POOLED_INSTEAD))


@part("agreement.cohen", CALCULATE, marks=(5, 6, 7), needs=["table"], gives=[*_COHEN, "pair_observed"], weight=0.8)
def cohen(case: Case, p: Script) -> None:
    p.ask(
        "Give the observed agreement $P(A)$ between {names}. " + _TOTALS_AND_KAPPA, who="each of them", model=OWN_MODEL
    )
    answer_observed(p, case.pair.observed)
    _cohen_from_totals(case, p, p.marks - 1)


@part("agreement.cohen", CALCULATE, marks=(4, 5, 6), needs=["table", "pair_observed"], gives=_COHEN)
def cohen_chance(case: Case, p: Script) -> None:
    p.ask(_TOTALS_AND_KAPPA, who=p.say("each of {names}"), model=OWN_MODEL)
    _cohen_from_totals(case, p, p.marks)


@part("agreement.fleiss", CALCULATE, marks=(5, 6), needs=["table"], gives=_RESULTS, weight=0.3)
def pooled(case: Case, p: Script) -> None:
    pair, is_known = case.pair, bool(p.earlier("pair_observed"))
    p.ask(
        r"""Fleiss' $\kappa$ takes chance to mean that both annotators label at random with the same frequencies,
        found by pooling their labels. For {names}, calculate {first} pooled proportion of each label, the chance
        agreement $P(E)$ and Fleiss' $\kappa$.""",
        first=p.say("the" if is_known else "the observed agreement $P(A)$, the"),
    )
    p.exhibit(pair_table(pair, case.names, totals=True))
    if not is_known:
        answer_observed(p, pair.observed)
    p.explain("The $N = @size$ {items} carry {given} labels, so $p_c = (r_c + s_c)/@given$.", given=2 * case.size)
    left = p.marks - (not is_known)
    for_shares = 3 if left > 4 else 1
    answer_shares(p, case, for_shares)
    answer_chance_and_kappa(p, pair.pooled, left - for_shares, 3, (pair.cohen.chance, OWN_INSTEAD))


def _fleiss_from_shares(case: Case, p: Script, marks: int) -> None:
    panel = case.panel
    p.explain("There are {given} labels in all.", given=sum(panel.totals))
    answer_shares(p, case, 1)
    p.effort(case.size)
    rival = own_frequency_chance(case) if panel.is_even else None
    answer_chance_and_kappa(p, panel.fleiss, marks - 1, 3, rival)


@part("agreement.fleiss", CALCULATE, marks=(6, 7, 8), needs=["panel"], gives=[*_FLEISS, "panel_observed"], weight=1.2)
def fleiss(case: Case, p: Script) -> None:
    p.ask(r"In Fleiss' $\kappa$, the model of chance is that {model}.", model=POOLED_MODEL)
    p.subpart(
        "For each {item}, count the unordered pairs of {role}s who agree. Hence find the observed agreement $P(A)$.",
        marks=3,
    )
    answer_panel_observed(p, case, 3)
    p.subpart(
        r"Calculate the pooled proportion of each label, the chance agreement $P(E)$ and $\kappa$.", marks=p.marks - 3
    )
    _fleiss_from_shares(case, p, p.marks - 3)


@part("agreement.fleiss", CALCULATE, marks=(4, 5), needs=["panel", "panel_observed"], gives=_FLEISS, weight=1.5)
def fleiss_chance(case: Case, p: Script) -> None:
    p.ask(
        r"""For the {n:words} {role}s and {size:words} {items} above, calculate the pooled proportion of each label,
        the chance agreement $P(E)$ and Fleiss' $\kappa$, whose model of chance is that {model}.""",
        n=len(case.names),
        model=POOLED_MODEL,
    )
    _fleiss_from_shares(case, p, p.marks)


@part("agreement.partial", CALCULATE, marks=(6, 7, 8), needs=["patchy"], gives=_RESULTS)
def partial(case: Case, p: Script) -> None:
    panel = case.panel
    p.subpart(
        """For each {item} with two or more labels, find the proportion of the pairs of {role}s who saw it that
        agree. Take the mean of these as the observed agreement $P(A)$.""",
        marks=3,
    )
    explain_pairs(p)
    p.explain(
        r"""With $n_i$ labels, the proportion is $P_i = a_i / \binom{n_i}{2}$. {Item} {lone} has only one label,
        which leaves $N = @n$ {items}.""",
        lone=next(index + 1 for index in range(case.size) if index not in panel.pairs),
        n=len(panel.pairs),
    )
    rows = [[index + 1, agreement] for index, agreement in panel.item_agreement.items()]
    p.grid([p.say("{Item}"), "Proportion agreeing"], rows, marks=2, asks="proportion agreeing, {symbol}", working=True)
    p.effort(len(rows))
    answer_observed(p, panel.observed)
    p.slip(panel.observed, gaps_as_disagreement(case), "counted missing labels as disagreement")
    scored_zero = total(panel.item_agreement.values()) / case.size
    p.slip(panel.observed, scored_zero, "included the {item} with one label in the mean")
    p.slip(panel.observed, panel.over_pairs.expression, "weighted each pair equally, not each {item}", convention=True)
    slip_unanimous(p, case)
    p.subpart(
        r"""Pool every label in the table, and find the proportion of each kind. Hence calculate the chance agreement
        $P(E)$ and Fleiss' $\kappa$, whose model of chance is that everyone labels at random in those proportions.""",
        marks=p.marks - 3,
    )
    _fleiss_from_shares(case, p, p.marks - 3)
    shared = [sum(panel.counts[index][label] for index in panel.pairs) for label in range(3)]
    for share, in_all, used in zip(panel.shares, panel.totals, shared, strict=True):
        p.slip(share, frac(in_all, case.size * len(case.names)), "counted the dashes as labels")
        p.slip(share, frac(used, sum(shared)), "left out the {item} with one label", convention=True)

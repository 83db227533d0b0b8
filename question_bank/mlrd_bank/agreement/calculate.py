"""Working out kappa. A question holds exactly one of the parts that give it, and later parts build on its result."""

from mlrd_author.authoring import CALCULATE, Script, part, require
from mlrd_solvers.agreement import corrected, proportion
from mlrd_solvers.working import frac, probability, total

from .answers import (
    OWN_INSTEAD,
    POOLED_INSTEAD,
    answer_chance_and_kappa,
    answer_kappa,
    answer_observed,
    answer_panel_observed,
    answer_shares,
    gaps_as_disagreement,
    own_frequency_chance,
    slip_unanimous,
)
from .case import PANEL_PARTS, Case
from .workings import OWN_MODEL, POOLED_MODEL, explain_pairs, merged_table, pair_table, work_confusion

# "worked" has no given, so the short sequels that need it never displace a skill's main part from its drills.
_RESULTS = ("kappa", "analysis", "worked")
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
    p.grid(["Totals", *pair.labels], rows, marks=marks - 2, asks=asks)
    answer_chance_and_kappa(p, pair.cohen, 2, 3, (pair.pooled.chance, POOLED_INSTEAD))


@part("agreement.cohen", CALCULATE, marks=(4, 5), needs=["table"], gives=[*_COHEN, "pair_observed"], weight=0.8)
def cohen(case: Case, p: Script) -> None:
    p.ask(
        "Give the observed agreement $P(A)$ between {names}. " + _TOTALS_AND_KAPPA, who="each of them", model=OWN_MODEL
    )
    answer_observed(p, case.pair.observed)
    _cohen_from_totals(case, p, p.marks - 1)


@part("agreement.cohen", CALCULATE, marks=(3, 4), needs=["table", "pair_observed"], gives=_COHEN)
def cohen_chance(case: Case, p: Script) -> None:
    p.ask(_TOTALS_AND_KAPPA, who=p.say("each of {names}"), model=OWN_MODEL)
    _cohen_from_totals(case, p, p.marks)


@part("agreement.fleiss", CALCULATE, marks=4, needs=["table"], gives=_RESULTS, weight=0.5)
def pooled(case: Case, p: Script) -> None:
    pair, is_known = case.pair, bool(p.earlier("pair_observed"))
    p.ask(
        r"""Fleiss' $\kappa$ takes chance to mean that both annotators label at random with the same frequencies,
        found by pooling their labels. For {names}, calculate {first} pooled proportion of each label, the chance
        agreement $P(E)$ and Fleiss'~$\kappa$.""",
        first=p.say("the" if is_known else "the observed agreement $P(A)$, the"),
    )
    p.exhibit(pair_table(pair, case.names, totals=True))
    if not is_known:
        answer_observed(p, pair.observed)
    p.explain("The $N = @size$ {items} carry {given} labels, so $p_c = (r_c + s_c)/@given$.", given=2 * case.size)
    answer_shares(p, case, 1)
    answer_chance_and_kappa(p, pair.pooled, 2 + is_known, 3, (pair.cohen.chance, OWN_INSTEAD))


def _fleiss_from_shares(case: Case, p: Script, marks: int) -> None:
    panel = case.panel
    p.explain("There are {given} labels in all.", given=sum(panel.totals))
    answer_shares(p, case, 1)
    p.effort(case.size)
    rival = own_frequency_chance(case) if panel.is_even else None
    answer_chance_and_kappa(p, panel.fleiss, marks - 1, 3, rival)


@part("agreement.fleiss", CALCULATE, marks=6, needs=["panel"], gives=[*_FLEISS, "panel_observed"], weight=1.2)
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


@part("agreement.fleiss", CALCULATE, marks=(3, 4), needs=["panel", "panel_observed"], gives=_FLEISS, weight=1.5)
def fleiss_chance(case: Case, p: Script) -> None:
    p.ask(
        r"""For the {n:words} {role}s and {size:words} {items} above, calculate the pooled proportion of each label,
        the chance agreement $P(E)$ and Fleiss' $\kappa$, whose model of chance is that {model}.""",
        n=len(case.names),
        model=POOLED_MODEL,
    )
    _fleiss_from_shares(case, p, p.marks)


@part("agreement.partial", CALCULATE, marks=6, needs=["patchy"], gives=_RESULTS)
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


@part(
    "agreement.merge-classes",
    CALCULATE,
    marks=(2, 3),
    needs=["analysis", "worked"],
    excludes=["regrouped", "constant_labeller"],
    weight=0.7,
)
def one_label(case: Case, p: Script) -> None:
    labels, kept = case.scenario.labels, p.shape.pick(case.scenario.close)
    x, y = (index for index in range(3) if index != kept)
    confusion = case.splits(x, y)
    alone = confusion.merged(case.result)
    require(alone.observed < 1 and abs(alone.value - case.result.value) > frac(1, 50), "a label unlike the others")
    p.let(label=labels[kept])
    p.ask(
        r"""To see how reliable *{label}* is by itself, treat the other two labels as one. Keeping the same model of
        chance, update {results} to give {wanted} for the choice between *{label}* and anything else.""",
        results=p.source("analysis", "results"),
        wanted=p.say(r"$P(A)$, $P(E)$ and $\kappa$" if p.marks == 3 else r"$\kappa$"),
    )
    work_confusion(case, p, confusion, (x, y))
    p.explain("Both now count as agreement. Starting afresh from these counts gives the same results.")
    p.exhibit(merged_table(case, (x, y), "other"))
    if p.marks == 3:
        p.answer(alone.observed, marks=1, asks="the observed agreement on *{label}* alone")
        p.answer(alone.chance, marks=1, asks="the chance agreement on *{label}* alone")
    else:
        p.work(alone.observed, alone.chance)
    answer_kappa(p, alone, 4 - p.marks, "kappa for *{label}* alone")
    p.slip(alone.value, corrected(alone.observed, case.result.chance), "kept the old chance agreement")


@part(
    "agreement.skew",
    CALCULATE,
    marks=(2, 3),
    needs=["cohen_kappa", "worked"],
    excludes=[*PANEL_PARTS, "pooled", "guessing"],
)
def constant_labeller(case: Case, p: Script) -> None:
    index = case.scenario.labels.index(case.scenario.commonest)
    observed = probability(r"P(A)_{\text{idle}}", proportion(case.pair.first[index], case.size))
    p.ask(r"""A third {role} saves effort by labelling all {size} {items} *{commonest}*. Find this {role}'s observed
        agreement with {names.0}. Show that Cohen's $\kappa$ between them is 0, and would be for any other mixture of
        labels from {names.0}.""")
    p.explain("They agree on just the {items} that {names.0} labelled *{commonest}*.")
    p.answer(observed, marks=1, asks="the third {role}'s observed agreement with {names.0}")
    p.slip(
        observed, proportion(case.pair.cells[index][index], case.size), "used the diagonal cell, not the row's total"
    )
    p.point(r"""If {names.0} gives that label to a proportion $r$ of the {items}, then $P(E) = r \times 1 = r$, since
        the third {role} uses no other.""")
    p.point(r"$P(A)$ is that same proportion, so $\kappa = (r - r)/(1 - r) = 0$ for every $r < 1$.")
    p.point(
        """Or: a constant label is independent of {names.0}'s, which is just what Cohen's model of chance
        assumes, so $P(A) = P(E)$.""",
        marks=p.marks - 1,
    )

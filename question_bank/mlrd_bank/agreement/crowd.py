"""Annotation by a crowd: two parts that criticise it, and one that redesigns it."""

from itertools import combinations

from mlrd_author.authoring import CRITIQUE, EXTEND, Script, Stream, part, require, table
from mlrd_solvers.agreement import proportion
from mlrd_solvers.working import Node, Step, argmin, choice, dec, frac, probability, switch, tex, total

from .case import Case

# Names, since a letter could be taken for the initial of a label.
_WORKERS = ("Jo", "Kit", "Lou", "Max")


def _simulated_agreements(data: Stream, size: int) -> dict[tuple[str, str], int]:
    """Counts from simulated labels, so that the table is one that real annotations could give."""
    skills = data.shuffled([data.integer(45, 62), *(data.integer(82, 95) for _ in _WORKERS[1:])])
    errors = {
        worker: [0 if data.chance(skill / 100) else data.integer(1, 2) for _ in range(size)]
        for worker, skill in zip(_WORKERS, skills, strict=True)
    }
    return {
        (first, second): sum(a == b for a, b in zip(errors[first], errors[second], strict=True))
        for first, second in combinations(_WORKERS, 2)
    }


@part("agreement.crowdsourcing", CRITIQUE, marks=(5, 6), gives=["crowd"])
def weak_worker(case: Case, p: Script) -> None:
    size = p.shape.pick([40, 50, 60])
    agreed = _simulated_agreements(p.data, size)

    def mean_agreement(worker: str, *, involved: bool) -> Node:
        return proportion(total(n for pair, n in agreed.items() if (worker in pair) == involved), 3 * size)

    means = {worker: probability(f"m_{{{tex(worker)}}}", mean_agreement(worker, involved=True)) for worker in _WORKERS}
    weakest = choice(r"\text{weakest}", argmin(means))
    lowest, runner_up, *_ = sorted(means.values())
    require(runner_up - lowest > frac(1, 15), "one clearly weak worker")
    p.ask(
        """Four online workers, {workers}, all label the same {n} further {items}. The table shows the number on
        which each pair agree.""",
        workers=_WORKERS,
        n=size,
    )
    p.show(table(["Pair", *(", ".join(pair) for pair in agreed)], [["Agreed", *agreed.values()]]))
    further = " What is the mean over the pairs that remain without that worker?" * (p.marks == 6)
    p.subpart(
        "Find each worker's mean proportion of agreement with the other three. Who appears weakest?" + further,
        marks=p.marks - 2,
    )
    p.answer(*means.values(), marks=2, asks=[f"the mean agreement of {worker}" for worker in _WORKERS])
    for each in means.values():
        p.slip(each, each * frac(3, 4), "divided by four workers, where each has three partners")
    p.answer(weakest, marks=1, asks="the weakest worker", brief=True)
    if further:
        without = switch(weakest, {worker: mean_agreement(worker, involved=False) for worker in _WORKERS})
        p.answer(probability(r"m_{\text{rest}}", without), marks=1, asks="the mean agreement without that worker")
    p.subpart(r"Criticise a policy of always dropping the weakest worker and reporting the new $\kappa$.", marks=2)
    p.point("The odd one out may be the only one who is right, as the rest can share a mistake: {shared_error}.")
    p.point(r"Choosing whom to drop on the same {items} inflates $\kappa$; it should be measured on fresh ones.")
    p.point("Someone is always last, even in a good team. Test {who} on {items} with known labels first.", who=weakest)


@part("agreement.crowdsourcing", CRITIQUE, marks=(4, 5, 6), gives=["crowd"])
def keen_worker(case: Case, p: Script) -> None:
    share, careful = (dec(frac(p.data.integer(*span), 100)) for span in ((25, 60), (76, 94)))
    expected = probability("P(A)", share * frac(1, 3) + (1 - share) * careful)
    p.let(share=share, careful=careful)
    p.ask(
        """To get more data, {owner} puts {n} {items} online, sorted by {order}. Each gets two labels, from
        different workers, who are paid by the label and may do as many as they like. One worker labels the first
        {share:%} of the {items}, picking each of the three labels with equal probability. Any two of the other
        workers agree {careful:%} of the time.""",
        n=500 * p.data.integer(4, 18),
    )
    p.subpart("What observed agreement should be expected over all these {items}?", marks=2)
    p.explain("Whatever the partner says, a uniform guess matches it one time in three.")
    p.answer(expected, marks=2, asks="the expected observed agreement")
    p.slip(expected, (1 - share) * careful, "assumed that a guess never agrees")
    p.slip(expected, share * frac(1, 9) + (1 - share) * careful, "counted a chance match on one label only")
    p.subpart("Criticise the way in which the work was organised.", marks=p.marks - 2)
    p.point("With no cap, one bad worker touches {share:%} of the {items}. Small batches would limit the damage.")
    p.point("""The {items} were not assigned at random, so the bad labels fall on one stretch of the list, and a
        classifier may learn a false link with {order}.""")
    p.point("Pay rewards speed alone, and there are no {items} with known labels to expose a guesser.")
    p.point("With two labels there is no majority: a disagreement does not show who is wrong.")
    p.point("The task may not suit a crowd: {crowd_risk}.")


def _passes(who: str, right: Node, size: int) -> Step:
    """The chance of at most one mistake in `size` independent answers."""
    chance = right**size + size * right ** (size - 1) * (1 - right)
    return probability(rf"P(\text{{{who} passes}})", chance, f"q^{size} + {size} q^{size - 1} (1 - q)")


@part("agreement.crowdsourcing", EXTEND, marks=(5, 6), gives=["crowd"])
def screening(case: Case, p: Script) -> None:
    size = p.shape.integer(5, 7)
    careful, careless = (dec(frac(p.data.integer(*span), 100)) for span in ((80, 95), (35, 55)))
    passes = [_passes("careful", careful, size), _passes("careless", careless, size)]
    p.let(n=size, careful=careful, careless=careless)
    p.ask(
        """{Owner} turns to online workers, who must first get at least {least:words} right out of {n:words} {items}
        with known labels. A careful worker gets each right with probability {careful}, and a careless one with
        probability {careless}, independently.""",
        least=size - 1,
    )
    p.subpart("Find the probability that each kind of worker passes.", marks=2)
    p.explain("A worker who is right with probability $q$ passes with no mistake, or with exactly one.")
    p.answer(*passes, marks=2, asks=[f"the chance that a {kind} worker passes" for kind in ("careful", "careless")])
    for answer, right in zip(passes, (careful, careless), strict=True):
        p.slip(answer, right**size, "allowed no mistake")
        p.slip(answer, right**size + right ** (size - 1) * (1 - right), "forgotten that any answer may be the mistake")
    p.subpart(
        "Design the rest of the process, so that the labels are reliable and can be shown to be.", marks=p.marks - 2
    )
    p.point("Hand out small batches, drawn at random, and cap each worker's share, so that no one's habits dominate.")
    p.point("Have each {item} labelled independently by three or more, and take the majority or refer it to an expert.")
    p.point("Go on hiding known {items} in the batches, since {rate:%} of careless workers pass.", rate=passes[1])
    p.point(r"""Report a $\kappa$ with pooled frequencies, from the pairs who saw the same {item}: no two workers
        share enough for Cohen's.""")
    p.point("Allow for the crowd's limits in the instructions and the choice of {items}: {crowd_risk}.")

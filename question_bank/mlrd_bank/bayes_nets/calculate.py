"""Running the network by hand: enumeration, d-separation, explaining away and messages."""

from functools import cache, reduce
from itertools import combinations, product
from operator import mul

from mlrd_author.authoring import CALCULATE, Script, Stream, maths, part, require
from mlrd_solvers.bayes_nets.graph import Dag, Statement
from mlrd_solvers.bayes_nets.inference import enumerated
from mlrd_solvers.bayes_nets.messages import belief, message
from mlrd_solvers.discrete import NO, YES
from mlrd_solvers.working import choice, components, hundredths, num, probability, vector

from .case import Case, Site, background, both, graph_of
from .figures import marked
from .givens import recall_effect_chance
from .workings import RULE, active_trails, argument, claim_tex, names

# By level: how many variables a query's sum may involve, and how many of them may be hidden.
_QUERY_SIZES = (((3, 1), (4, 1)), ((4, 1), (4, 2), (5, 1)), ((4, 2), (5, 2)))


@cache
def _queries(site: Site, level: int) -> list[tuple[str, tuple[str, ...]]]:
    """Diagnostic queries in which every observation matters, other than those that other parts work out."""
    dag, found = graph_of(site), []
    causes = {*dag.parents[site.effect]}
    for target, size in product(dag.nodes, (1, 2)):
        for seen in combinations([node for node in dag.nodes if node != target], size):
            involved, news = len(dag.ancestry([target, *seen])), {*seen} - {*background(site)}
            if target in causes:
                asked_elsewhere = news <= causes | {site.effect} or news == causes - {target} | {site.sign}
            else:
                asked_elsewhere = target == site.effect and news == {site.sign}
            idle = any(dag.separates(Statement(target, node, dag.among({*seen} - {node}))) for node in seen)
            fits = (involved, involved - size - 1) in _QUERY_SIZES[level]
            if fits and target in dag.ancestry(seen) and not idle and not asked_elsewhere:
                found.append((target, seen))
    return found


@part("bayes-nets.inference", CALCULATE, marks=(4, 5, 6), needs=["tables"], weight=1.3)
def enumeration(case: Case, p: Script) -> None:
    network, dag = case.network, case.dag
    # Beyond the easy level, the length of the sum follows the marks.
    level = min(2, case.level + p.marks - 5) if case.level else 0
    target, seen = p.shape.pick(_queries(case.scenario, level))
    evidence = {node: p.data.chance(0.7) for node in seen}
    true, false = (enumerated(network, {target: value} | evidence) for value in (True, False))
    posterior = probability(
        network.symbol({target: True}, evidence),
        true / (true + false),
        rf"\frac{{{true.symbol}}}{{{true.symbol} + {false.symbol}}}",
    )
    p.let(true=true, false=false, means=case.meaning(target))
    p.ask(
        """One {occasion}, {owner} learns only that {facts}. By summing out unobserved variables, find
        $@{true:symbol}$ and $@{false:symbol}$, and hence the posterior probability that {means}.""",
        facts=[
            p.say(
                "{fact} ({node} {value})",
                fact=case.meaning(node, evidence[node]),
                node=maths(node),
                value=str(evidence[node]).lower(),
            )
            for node in seen
        ],
    )
    if barren := tuple(node for node in dag.nodes if node not in dag.ancestry([target, *seen])):
        p.explain(
            "Leave out {barren}: a table sums to 1 over its own variable if nothing at or below it is fixed.",
            barren=names(network, barren),
        )
    for_joints = 2 if p.marks == 4 else 4
    p.answer(true, false, marks=for_joints, asks="the joint probability {symbol}")
    unseen = dict.fromkeys(network.hidden([target, *seen]), False)
    for found, value in ((true, True), (false, False)):
        fixed = enumerated(network, {target: value} | evidence | unseen)
        p.slip(found, fixed, "taken unobserved variables to be false, not summed over them")
    p.answer(posterior, marks=p.marks - for_joints, asks="the posterior probability that {means}")
    p.slip(posterior, true, "given the joint probability, without normalising it")
    p.slip(posterior, true / false, "given the odds, not the probability")


@cache
def _claims(dag: Dag, most_observed: int) -> list[tuple[Statement, bool, bool]]:
    """Each claim, whether it holds, and whether a candidate who knows nothing of colliders would get it wrong."""
    found = []
    for claim in dag.statements(most_observed):
        holds = dag.separates(claim)
        cut = all({*trail} & {*claim.observed} for trail in dag.trails(claim.first, claim.second))
        found.append((claim, holds, holds != cut))
    return found


def _pick_claims(case: Case, size: int, data: Stream) -> list[tuple[Statement, bool, bool]]:
    """Some claims turn on a collider, and one does not. Each verdict is a coin's toss, but three never agree."""
    chosen: list[tuple[Statement, bool, bool]] = []
    verdicts = [data.chance() for _ in range(size)]
    if size > 2 and len({*verdicts}) == 1:
        verdicts[data.integer(0, size - 1)] ^= True
    for index, holds in enumerate(verdicts):
        wanted = (holds, 0 < index <= case.level + 1)
        pool = [each for each in _claims(case.dag, 2 if case.level else 1) if each[1:] == wanted and each not in chosen]
        require(pool, "a claim of each kind")
        chosen.append(data.pick(pool))
    return data.shuffled(chosen)


@part("bayes-nets.d-separation", CALCULATE, marks=(4, 6), weight=1.3)
def separation(case: Case, p: Script) -> None:
    network, claims = case.network, _pick_claims(case, p.marks // 2, p.data)
    symbols = [claim_tex(network, claim) for claim, _, _ in claims]
    verdicts = [
        choice(rf"\text{{claim {number}}}", YES if holds else NO, (YES, NO))
        for number, (_, holds, _) in enumerate(claims, 1)
    ]
    p.ask(
        r"""We write $X \perp Y \mid Z$ for "$X$ is independent of $Y$ given $Z$". Does the graph guarantee each of
        these claims? Justify each answer by applying d-separation to the paths concerned."""
    )
    p.display(maths(r" \qquad ".join(rf"({number})\ {symbol}" for number, symbol in enumerate(symbols, 1))))
    p.effort(4 * len(claims))
    p.explain(RULE + " The rule alone earns nothing: it must be applied to this graph's paths.")
    p.explain("Observed nodes are shaded, and active paths have heavy arrows.")
    captions = [
        p.say("Claim {number}: {verdict}", number=number, verdict="guaranteed" if holds else "not guaranteed")
        for number, (_, holds, _) in enumerate(claims, 1)
    ]
    p.exhibit(
        *(
            marked(case, (claim.first, claim.second), claim.observed, active_trails(network, claim), caption)
            for (claim, _, _), caption in zip(claims, captions, strict=True)
        )
    )
    asks = [p.say("whether the graph guarantees {claim}", claim=maths(symbol)) for symbol in symbols]
    p.answer(*verdicts, marks=len(claims), asks=asks, brief=True)
    for number, ((claim, holds, tricky), verdict) in enumerate(zip(claims, verdicts, strict=True), 1):
        p.point("Claim {number}: {why}.", number=number, why=argument(network, claim))
        if tricky:
            p.slip(verdict, NO if holds else YES, "treated a collider like any other node")
    p.point("Only if no claim has earned its mark: finds the right paths for a claim, but misjudges one node on them.")


@part("bayes-nets.explaining-away", CALCULATE, marks=(5, 6), needs=["tables"], gives=["rivalry"])
def explaining(case: Case, p: Script) -> None:
    cause, effect = {case.cause: True}, {case.scenario.effect: True}
    prior = case.prior(case.cause)
    together = enumerated(case.network, cause | effect, case.context)
    alone = probability(
        case.symbol(cause, effect),
        together / case.effect_chance,
        rf"\frac{{{together.symbol}}}{{{case.effect_chance.symbol}}}",
    )
    explained = case.cause_given(rival=True)
    require(alone - explained > num("0.05"), "a clear fall once the rival cause is known")
    known = names(case.network, tuple(case.context))
    p.let(finder=p.say("{owner}" + ", who knows that {known} is false," * bool(known), known=known))
    p.let(**case.words, alone=alone, explained=explained, prior=prior)
    p.ask("""{Finder} finds that {e_means}, and later that {b_means}. Find $@{alone:symbol}$ and $@{explained:symbol}$,
        and account for the change in the probability that {a_means}.""")
    recall_effect_chance(case, p)
    p.work(together)
    p.answer(alone, marks=2, asks="the probability {symbol}, after the first finding")
    p.answer(explained, marks=2, asks="the probability {symbol}, after both findings")
    p.slip(alone, together / prior, "found the probability of the effect given the cause")
    p.slip(alone, prior * case.strength(True, False) / case.effect_chance, "taken $@B$ to be false, not summed over it")
    p.slip(explained, alone, "taken $@A$ and $@B$ to stay independent once $@E$ is observed")
    p.point("""This is explaining away: $@b$ accounts for $@e$, so there is less need for $@a$, whose probability falls
        from {alone:sf} to {explained:sf}.""")
    p.point(r"Observing the collider opens the path $@A \to @E \leftarrow @B$, though neither cause acts on the other.")
    p.point("It stays above its prior of {prior}, as $@e$ is likelier with both causes than with $@b$ alone.")


@part("bayes-nets.messages", CALCULATE, marks=(4, 5, 6, 7), needs=["tables"])
def sum_product(case: Case, p: Script) -> None:
    """Up a chain, or for more marks up a tree with a second sensor."""
    site, cause, is_tree = case.scenario, case.cause, p.marks > 5
    evidence = {site.sign: p.data.chance(0.65), case.rival: p.data.chance(0.35)}
    leaves = {site.sign: case.reading(evidence[site.sign])}
    p.let(**case.words)
    if is_tree:
        hit, false_alarm = hundredths(p.data.pick([70, 80, 90])), hundredths(p.data.pick([10, 20, 40]))
        # The sensors disagree, so the candidate cannot guess which way the evidence points.
        evidence = {"Y": not evidence[site.sign]} | evidence
        leaves["Y"] = (hit, false_alarm) if evidence["Y"] else (both(hit)[1], both(false_alarm)[1])
        p.ask(
            r"""For this part only, {sensor:a}, $Y$, is added as a child of $@E$, with $P(y \mid @e) = @hit$ and
            $P(y \mid \neg @e) = @alarm$.""",
            hit=hit,
            alarm=false_alarm,
        )
    seen, rival = case.network.spelt(leaves, evidence), case.network.spelt([case.rival], evidence)
    firsts = [
        vector(
            rf"\mu_{{{leaf} \to {site.effect}}}", pair, rf"P({case.network.spelt([leaf], evidence)} \mid {site.effect})"
        )
        for leaf, pair in leaves.items()
    ]
    incoming = [components(first) for first in firsts]
    with_effect, without = (reduce(mul, pair) for pair in zip(*leaves.values(), strict=True))
    require(max(with_effect, without) >= num("1.2") * min(with_effect, without), "readings that do not cancel out")
    link = [both(case.strength(value, evidence[case.rival])) for value in (True, False)]
    received = r" \, ".join(first.symbol for first in firsts)
    formula = rf"\sum_{{{site.effect}}} P({site.effect} \mid {cause}, {rival}) \, {received}"
    second = message(rf"\mu_{{{site.effect} \to {cause}}}", link, incoming, formula)
    observed = {node: evidence[node] for node in (*leaves, case.rival)}
    posterior = belief(case.symbol({cause: True}, observed), [both(case.prior(cause)), components(second)])
    p.let(rival=maths(rival), seen=maths(seen), second=second, posterior=posterior)
    p.ask(
        r"""Use the sum-product algorithm to find $@{posterior:symbol}$. Give, as unnormalised pairs (true, false), the
        likelihood message{firsts:s} {firsts}, and then $@{second:symbol} = P(@seen \mid @A, @rival)$.""",
        firsts=[maths(first.symbol) for first in firsts],
    )
    p.explain("An observed child sends the chance of its value, for each value of $@E$.")
    asks = [p.say("the message from {leaf} to $@E$, as (true, false)", leaf=maths(leaf)) for leaf in leaves]
    p.answer(*firsts, marks=len(firsts), asks=asks)
    p.answer(second, marks=2 + (p.marks == 7), asks="the message from $@E$ to $@A$, as (true, false)")
    p.explain("Multiply by $P(@A@on)$, and normalise.")
    p.answer(posterior, marks=1 + (p.marks > 4), asks="the posterior probability that {a_means}")
    for first, pair in zip(firsts, leaves.values(), strict=True):
        p.slip(first, vector("", both(pair[0])), "made the message sum to 1, as if it were a distribution")
    transposed = list(zip(*link, strict=True))
    p.slip(second, message("", transposed, incoming), "summed over the receiver's values, not the sender's")
    if is_tree:
        added = [mine + other for mine, other in zip(*incoming, strict=True)]
        p.slip(second, message("", link, [added]), "added the incoming messages, not multiplied them")
    p.slip(posterior, belief("", [components(second)]), "left out the prior")

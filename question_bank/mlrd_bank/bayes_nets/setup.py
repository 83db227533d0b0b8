"""Reading the network: its factorisation, its size, its first probabilities and its blankets."""

from mlrd_author.authoring import SETUP, Script, maths, part
from mlrd_solvers.bayes_nets.inference import enumerated
from mlrd_solvers.working import count, members, name_set, num, product, total

from .case import Case
from .figures import marked
from .workings import names


def _factorised(case: Case, p: Script) -> None:
    network, nodes = case.network, case.dag.nodes
    p.line(maths(f"P({network.spelt(nodes, {})}) = {network.factors(nodes, {})}"))


def _factorisation_points(case: Case, p: Script) -> None:
    p.let(**case.words)
    p.point("The product is as above: one factor for each variable, conditioned on exactly its parents.")
    if p.marks < 4:
        p.point(r"Or the general form, $\prod_X P(X \mid \text{parents of } X)$, with every variable's parents listed.")
        p.point("Or the chain rule, in an order that puts parents first, with each condition cut down to the parents.")
        return
    p.point("""It assumes that each variable is independent of its non-descendants, given its parents. For example, once
        $@E$ is known, $@A$ and $@B$ say nothing more about whether {s_means}.""")
    p.point(r"Only in place of the first point: $\prod_X P(X \mid \text{parents of } X)$, with the parents listed.")


@part("bayes-nets.factorise", SETUP, marks=(3, 4), gives=["factorisation"], weight=1.3)
def parameters(case: Case, p: Script) -> None:
    dag = case.dag
    refined = dag.among(p.data.sample(dag.nodes, 2 if case.level else 1))
    levels = {node: p.data.integer(3, 6) for node in refined}
    sizes = dict.fromkeys(dag.nodes, 2) | levels
    needed = count(r"\text{network}", dag.parameters(levels))
    full = count(r"\text{full table}", product(sizes.values()) - 1)
    p.ask(
        """Write down the factorisation of the joint distribution{assumption}. If {changes}, how many free parameters
        would the network need, and how many would an unrestricted joint distribution need?""",
        assumption=", and state what it assumes" * (p.marks == 4),
        changes=[p.say("{node} had {size:words} values", node=maths(node), size=levels[node]) for node in refined],
    )
    _factorised(case, p)
    p.explain(
        """A table has a row for each setting of the parents. Each row sums to 1, so one of its entries is not free.
        Taking {nodes} in turn:""",
        nodes=names(case.network, dag.nodes),
    )
    p.answer(needed, full, marks=2, asks=["the network's free parameters", "the unrestricted free parameters"])
    entries = total(product(sizes[each] for each in (node, *dag.parents[node])) for node in dag.nodes)
    p.slip(needed, entries, "counted every entry, though each row sums to 1")
    p.slip(needed, dag.parameters({}), "kept every variable at two values")
    p.slip(full, product(sizes.values()), "forgotten that the joint probabilities sum to 1")
    _factorisation_points(case, p)


@part("bayes-nets.factorise", SETUP, marks=(3, 4), needs=["tables"], gives=["factorisation"])
def joint(case: Case, p: Script) -> None:
    network, nodes = case.network, case.dag.nodes
    false = p.data.sample(nodes, p.data.integer(2, 3))
    world = {node: node not in false for node in nodes}
    chance = enumerated(network, world)
    p.ask(
        "Write down the factorisation of the joint distribution{assumption}. Use it to find $@{chance:symbol}$.",
        assumption=", and state what it assumes" * (p.marks == 4),
        chance=chance,
    )
    _factorised(case, p)
    p.answer(chance, marks=2, asks="the joint probability {symbol}")
    as_printed = product(network.entry(node, world | {node: True}) for node in nodes)
    p.slip(chance, as_printed, "used a table's entry for a false variable, without subtracting it from 1")
    _factorisation_points(case, p)


@part("bayes-nets.inference", SETUP, marks=(3, 4), needs=["tables"])
def marginals(case: Case, p: Script) -> None:
    p.let(**case.words)
    p.ask("""Considering all {these}, find the probability $@{effect_chance:symbol}$ that {e_means}, and hence the
        probability $@{sign_chance:symbol}$ that {s_means}.""")
    p.explain(
        "Weight each row of the table for $@E$ by the chance of its parents' values, which are {independent}.",
        independent=p.say(
            "independent" + " given {known}" * bool(case.context), known=names(case.network, tuple(case.context))
        ),
    )
    p.answer(case.effect_chance, marks=2, asks="the probability that {e_means}")
    p.answer(case.sign_chance, marks=p.marks - 2, asks="the probability that {s_means}")
    column = case.network.tables[case.scenario.effect].values()
    p.slip(case.effect_chance, total(column) / num(4), "averaged the table's rows without weighting them")
    p.slip(case.sign_chance, case.reading()[0] * case.effect_chance, "left out the term in which $@E$ is false")


@part("bayes-nets.d-separation", SETUP, marks=(3, 4))
def blanket(case: Case, p: Script) -> None:
    dag = case.dag
    p.let(**case.words)
    causes = (case.cause, case.rival)
    nodes = dag.among({p.data.pick(causes), p.data.pick([node for node in dag.nodes if node not in causes])})
    blankets = [name_set(rf"\mathrm{{MB}}({node})", dag.blanket(node), dag.nodes) for node in nodes]
    p.ask(
        "What is a variable's *Markov blanket*{use}? List the blankets of {nodes}.",
        use=", and why is it useful" * (p.marks == 4),
        nodes=names(case.network, nodes),
    )
    p.exhibit(
        *(
            marked(case, [node], dag.blanket(node), caption=p.say("Shaded: the blanket of {node}", node=maths(node)))
            for node in nodes
        )
    )
    p.answer(*blankets, marks=2, asks=[p.say("the Markov blanket of {node}", node=maths(node)) for node in nodes])
    for node, found in zip(nodes, blankets, strict=True):
        p.slip(found, members(dag.parents[node] + dag.children[node]), "left out the children's other parents")
    p.point("It is the variable's parents, its children and its children's other parents.")
    p.point("Given its blanket, a variable is independent of all the rest, so nothing else need be observed.")
    p.point("Other parents belong because observing $@E$ makes $@A$ and $@B$ dependent.")

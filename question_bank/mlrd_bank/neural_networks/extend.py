"""Changed needs: a deeper network, a smaller one, an ensemble, an interaction, and too few labels."""

from fractions import Fraction

from mlrd_author.authoring import EXTEND, Script, maths, part, table
from mlrd_solvers.neural_networks.layers import parameter_count
from mlrd_solvers.working import choose, count, dec, floor, frac, num, probability, sqrt, step, tex, total

from .case import REGRESSION, Case


@part("neural-networks.initialisation", EXTEND, marks=(5, 6), gives=["depth"], weight=0.9)
def starting_scale(case: Case, p: Script) -> None:
    width = p.data.pick([32, 50, 72, 128, 200, 288, 400, 800] if case.level else [50, 200, 800])
    spreads = [Fraction(n, 100) for n in (2, 4, 5, 10, 15, 20, 25, 30, 40, 50)]
    suited = [
        s for s in spreads if Fraction(1, 4) <= width * s * s / 2 <= 5 and abs(width * s * s - 2) > Fraction(1, 2)
    ]
    spread, depth = dec(p.data.pick(suited)), p.data.integer(4, 9)
    factor = step("F", width * spread**2 / 2, "n s^2 / 2", domain="positive")
    growth = step(f"F^{depth}", factor**depth, domain="positive")
    best = step("s", sqrt(frac(2, width)), r"\sqrt{2 / n}", domain="positive")
    p.let(n=width, spread=spread, depth=depth)
    p.ask("""Hoping to get more from the {inputs}, {owner} moves to a deep network with $n = @n$ ReLU units in each
        layer. Its biases start at 0, and its weights are drawn independently from a normal distribution with
        mean 0 and standard deviation $s$.""")
    p.subpart(
        r"""A unit's sum is $a = \sum_i w_i h_i$, over the outputs $h_i = \max(0, a_i)$ of the layer before. Show that
        $\mathbb{E}[a^2] = \frac{1}{2} n s^2\, \mathbb{E}[a_i^2]$.""",
        marks=p.marks - 3,
    )
    p.point(
        r"""The weights have mean 0, and are independent of each other and of the $h_i$. So the cross terms vanish, and
        $\mathbb{E}[a^2] = \sum_i \mathbb{E}[w_i^2]\, \mathbb{E}[h_i^2] = n s^2\, \mathbb{E}[h_i^2]$.""",
        marks=p.marks - 4,
    )
    p.point(r"""Each $a_i$ is symmetric about 0, because its own weights are. The ReLU zeroes the negative half, so
        $\mathbb{E}[h_i^2] = \frac{1}{2} \mathbb{E}[a_i^2]$.""")
    p.point(
        r"Only in place of the first point: given the $h_i$, $a$ has mean 0 and variance $s^2 \sum_i h_i^2$.",
        marks=p.marks - 4,
    )
    p.subpart(
        """With $s = @spread$, by what factor does the variance of $a$ change across one layer, and across
        {depth:words}? What $s$ would keep it constant?""",
        marks=3,
    )
    p.explain(r"As $a$ has mean 0, its variance is $\mathbb{E}[a^2]$.")
    p.answer(factor, growth, marks=2, asks=["the factor for one layer", "the factor for all the layers"])
    p.slip(factor, width * spread / 2, "used the standard deviation as the variance")
    p.slip(growth, factor * depth, "multiplied by the depth instead of raising to that power")
    p.explain("So the signal {fate}. Setting $F = 1$ gives", fate="explodes" if factor > 1 else "dies away")
    p.answer(best, marks=1, asks="the standard deviation that keeps the variance constant")
    p.slip(best, sqrt(frac(1, width)), "left out the factor 2, as for tanh units", convention=True)
    p.slip(best, frac(2, width), "given the variance")


@part("neural-networks.validation", EXTEND, marks=(4, 5, 6), excludes=REGRESSION, weight=1.2)
def ensemble(case: Case, p: Script) -> None:
    size = p.shape.pick([3] if case.level == 0 else [3, 5] if case.level == 1 else [5])
    right = dec(Fraction(p.data.integer(62, 88), 100))
    wrong, majority = dec(1 - right), size // 2 + 1
    patterns = [
        *(right**k * wrong ** (size - k) for k in range(majority, size - 1)),
        right ** (size - 1) * wrong,
        right**size,
    ]
    terms = [choose(size, k) * chance for k, chance in enumerate(patterns[:-1], majority)]
    vote = probability("P", total([*terms, patterns[-1]]))
    p.let(size=size, right=right, majority=majority, label=p.data.pick(case.scenario.classes))
    p.ask("""{Owner} keeps the {size:words} networks from a run of {size:words}-fold cross-validation, and lets them
        vote on whether a new {record} is in the class *{label}*. Each is right with probability {right}. How often
        would the majority be right if their errors were independent? Explain why the real gain will be smaller, how it
        could be increased, and how it should be measured.""")
    p.explain("The number that are right is binomial, and at least {majority:words} must be.")
    p.answer(vote, marks=2, asks="the probability that the majority is right")
    p.slip(vote, terms[0], "counted only the narrowest majority")
    p.slip(vote, total(patterns), "left out the coefficients")
    p.point(
        "The errors are correlated: any two networks share {shared:words} of their {used:words} training folds.",
        shared=size - 2,
        used=size - 1,
    )
    p.point("A hard case, such as {borderline}, misleads them all: voting cannot remove a shared bias.")
    p.point("Make the members differ more, in their starting weights, their architectures or the inputs that they see.")
    p.point("Averaging their probabilities uses their confidence, which a vote throws away.")
    p.point("Test on new {groups}: every {record} in the folds has trained all but one of the voters.")


@part("neural-networks.non-linearity", EXTEND, marks=(5, 6), gives=["linearity"], weight=1.2)
def interaction(case: Case, p: Script) -> None:
    base, small, large = -p.data.integer(1, 4), p.data.sample(range(1, 3), 2), p.data.sample(range(5, 10), 2)
    rises = {"both": (*small, large[0]), "either": (*large, max(large) + 1), "one": (*large, small[0])}
    neither, first, second, both = (num(base + rise) for rise in (0, *rises[case.scenario.pattern]))
    constant = step(r"\gamma", neither)
    shared = step(r"\alpha_1", second - constant)
    lone = step(r"\alpha_2", first - constant - shared)
    joint = step(r"\alpha_3", both - constant - 2 * shared)
    p.let(first=first, second=second, neither=neither, both=both, implied=first + second - neither)
    p.ask("""{Owner} suspects that two flags also affect $y$: $s_1$ is 1 if {switches.0}, $s_2$ is 1 if
        {switches.1}, and otherwise each is 0. Measured from its overall mean, $y$ averages:""")
    inputs = [maths(pair) for pair in ("(s_1, s_2)", "(0, 0)", "(1, 0)", "(0, 1)", "(1, 1)")]
    p.show(table(inputs, [[maths("y"), neither, first, second, both]]))
    p.subpart("Prove that no network whose units are all linear can fit these four values.", marks=2)
    p.point(r"Any such network, however deep, computes an affine function $\beta_0 + \beta_1 s_1 + \beta_2 s_2$.")
    p.point("That forces $y(1, 1) = y(1, 0) + y(0, 1) - y(0, 0) = @implied$, but it is {both}: {interplay}.")
    p.point(
        r"Only in place of the second point: $\beta_1$ must be {alone} when $s_2 = 0$, and {together} when $s_2 = 1$.",
        alone=first - neither,
        together=both - second,
    )
    p.subpart("Find the four parameters with which this network fits them exactly:", marks=p.marks - 2)
    p.display(r"""$\gamma + \alpha_1 \max(0, s_1 + s_2) + \alpha_2 \max(0, s_1 - s_2)
        + \alpha_3 \max(0, s_1 + s_2 - 1)$""")
    sums = [r"\gamma", r"\gamma + \alpha_1 + \alpha_2", r"\gamma + \alpha_1", r"\gamma + 2\alpha_1 + \alpha_3"]
    p.exhibit(table(inputs, [["Output", *map(maths, sums)]]))
    p.answer(constant, shared, marks=p.marks - 4, asks="the parameter {symbol}")
    p.answer(lone, joint, marks=2, asks="the parameter {symbol}")
    p.slip(shared, second, "left out the constant")
    p.slip(joint, both - constant - shared, "capped the first unit's output at 1")


@part("neural-networks.parameters", EXTEND, marks=(4, 5, 6), weight=0.8)
def small_device(case: Case, p: Script) -> None:
    room, d, k = 100 * p.data.integer(20, 70), case.d, case.outputs
    single = count("m_1", floor(frac(num(room) - k, num(d) + (k + 1))))
    linear = num(d + k + 2)
    double = count("m_2", floor((sqrt(linear**2 + 4 * num(room - k)) - linear) / 2))
    p.let(room=room, linear=linear, last=maths(f"{k}(m + 1)".removeprefix("1")))
    p.ask("""To fit in {device}, the final network may have at most {room} parameters. It must take {d} {inputs},
        have {output_layer}, and be fully connected, with a bias for every hidden and output unit. Find the most
        units that a hidden layer can have if there is one such layer, and if there are two of equal width. Given only
        {labelled} labelled {records}, how should the design be chosen and trained?""")
    p.explain(r"One layer of $m$ units needs $(@d + 1)m + @last \le @room$.")
    p.answer(single, marks=1, asks="the greatest width with one hidden layer")
    p.slip(single, floor(frac(room, d + k)), "left out the biases")
    p.explain(
        r"A second adds $(m + 1)m$, so $m^2 + @linear m + @outputs \le @room$. Take the positive root, or try values."
    )
    p.answer(double, marks=min(p.marks - 3, 2), asks="the greatest width with two hidden layers")
    p.slip(double, floor(single / 2), "halved the width, as though the count were linear in it")
    used, over = (parameter_count([d, width, width, k]) for width in (int(double), int(double) + 1))
    p.explain("That width uses {used} parameters, and the next would use {over}.", used=used, over=over)
    p.point("Either design has several parameters for each of the {labelled} {records}, so it may memorise them.")
    p.point("Compare the designs, and narrower ones, on held-out {groups}: training loss will favour the largest.")
    p.point("Regularise, by weight decay, dropout or stopping when the validation loss rises.")
    p.point("Make more training data, for instance by {variants}.")
    p.point("Reduce the {d} inputs first, as every one costs a weight for each unit of the first layer.")


@part("neural-networks.setting", EXTEND, marks=(4, 5, 6), excludes=["settings", *REGRESSION], weight=1.3)
def self_training(case: Case, p: Script) -> None:
    labelled, unlabelled = case.labelled, 1000 * p.data.integer(3, 9)
    sure, right = 10 * p.data.integer(2, 6), p.data.integer(80, 95)
    added = count(tex("added"), unlabelled * dec(Fraction(sure, 100)))
    mistaken = added * (1 - dec(Fraction(right, 100)))
    noise = probability(tex("share wrong"), mistaken / (labelled + added))
    p.let(unlabelled=unlabelled, sure=sure, right=right)
    p.ask("""Labels are scarce, since {scarcity}. {Owner} trains a classifier on {labelled} correctly labelled
        {records}, and runs it on {unlabelled} unlabelled ones. The {sure}% on which it is most confident join the
        training set, with its predictions as their labels, and it is trained again. Of those predictions, {right}% are
        right. How many {records} are added, and what fraction of the new training set is wrongly labelled? Name this
        kind of learning, assess it, and suggest another use for the unlabelled {records}.""")
    p.answer(added, noise, marks=2, asks=["the number of {records} added", "the fraction that is wrongly labelled"])
    p.slip(noise, mistaken / added, "left the original {records} out of the training set")
    p.slip(noise, mistaken / (num(labelled) + unlabelled), "counted {records} that were never added")
    p.point("It is semi-supervised classification (self-training), as it uses labelled and unlabelled data together.")
    p.point("The wrong labels are the network's own systematic mistakes, so training on them reinforces them.")
    p.point("Confident {records} teach little: the cases that matter, such as {borderline}, are left out.")
    p.point("It can help if the classes form separate clusters; check this on held-out {groups} with true labels.")
    p.point(
        "Instead, learn features without labels (with an autoencoder, say), or label the *least* certain {records}."
    )

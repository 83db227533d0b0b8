"""What goes wrong: no non-linearity, a symmetric start, a long step, a faint gradient and a leaking split."""

from fractions import Fraction

from mlrd_author.authoring import CRITIQUE, Script, part, require
from mlrd_solvers.matrices import transpose
from mlrd_solvers.neural_networks.units import partial
from mlrd_solvers.working import choice, dec, decide, dot, frac, num, probability, step, tex, total

from .case import Case


@part("neural-networks.non-linearity", CRITIQUE, marks=(4, 5), needs=["weights"], gives=["linearity"], weight=1.3)
def without_relu(case: Case, p: Script) -> None:
    hidden, c = case.network.hidden, case.network.output.biases[0]
    slopes = [
        step(rf"\beta_{i}", dot(case.v, column), rf"\sum_j v_j W_{{j,{i}}}")
        for i, column in enumerate(transpose(hidden.weights), 1)
    ]
    constant = step(r"\beta_0", dot(case.v, hidden.biases) + c, r"\sum_j v_j b_j + c")
    p.ask(r"""So that no unit can switch off, a colleague proposes to drop the small network's ReLUs, making
        $h_j = a_j$. With the weights shown, write the result as $\hat{y} = \beta_0 + \beta_1 x_1 + \beta_2 x_2$. What
        is lost, and would more layers restore it? Suggest a better remedy.""")
    p.explain(r"Substitute $a_j$ into $\hat{y}$ and collect terms.")
    p.answer(constant, marks=1, asks="the constant term")
    p.slip(constant, total(hidden.biases) + c, "added the hidden biases without their outgoing weights")
    p.slip(constant, dot(case.v, hidden.biases), "left out the output's bias")
    p.answer(*slopes, marks=1, asks=["the coefficient of the first input", "the coefficient of the second input"])
    p.point(
        "The network is now linear regression: its {size} parameters do the work of three.", size=4 * case.width + 1
    )
    p.point("It cannot fit a curve, or let the effect of one input depend on the other; yet {coupling}.")
    p.point("More layers do not help, as a composition of affine maps is affine.")
    p.point(r"A leaky ReLU, such as $\max(0.1a, a)$, is non-linear and yet always passes some gradient.")


@part("neural-networks.initialisation", CRITIQUE, marks=(4, 5, 6), needs=["model"], weight=1.6)
def equal_start(case: Case, p: Script) -> None:
    start = dec(Fraction(p.data.integer(1, 9), 10))
    h = step("h_j", dot([start, start], case.x))
    prediction = step(r"\hat{y}", case.width * start * h)
    error = prediction - case.y
    require(abs(error) >= 1, "an error that is not small")
    slope = step(partial("L", "W_{1,1}"), error * start * case.x[0], r"(\hat{y} - y)\, v_1\, x_1")
    p.ask(
        r"""A colleague proposes to restart the small network with every weight {start} and every bias 0. For the
        training example, find the new $\hat{y}$ and $\partial L / \partial W_{1,1}$. Explain what training can achieve
        from this start, whether weights of 0 would be better, and what should be done instead.""",
        start=start,
    )
    p.explain("Every unit has the same positive sum, so all are on.")
    p.work(h)
    p.answer(prediction, marks=1, asks="the prediction after the restart")
    p.slip(prediction, start * h, "counted only one hidden unit")
    p.answer(slope, marks=1, asks="the derivative for the weight from the first input to the first unit")
    p.slip(slope, error * case.x[0], "left out the outgoing weight")
    p.point("The units get equal gradients on every {record}, so they remain copies of one another after every step.")
    p.point("""However long it trains, it is no better than a single hidden unit, which sees only one weighted sum of
        {features.0} and {features.1}.""")
    p.point("Zero is worse: every $h_j$ and $v_j$ is 0, so no weight has any gradient, and only $c$ learns.")
    p.point("Draw the weights independently at random, with mean 0, to break the symmetry. The biases may stay at 0.")
    p.point("Shuffling the {records} or changing the learning rate cannot help, as each unit is treated alike.")


@part("neural-networks.backprop", CRITIQUE, marks=(4, 5), needs=["weights", "activations"], weight=1.5)
def long_step(case: Case, p: Script) -> None:
    error, gain = case.gradients.z[0], step("G", total(h**2 for h in case.values.h) + 1, r"\sum_j h_j^2 + 1")
    low, high = p.data.pick([(30, 190), (210, 450)])  # Per cent of the error that the step removes.
    rates = [n for n in (2, 4, 5, 10, 15, 20, 25, 30, 40, 50, 80, 150) if low <= n * int(gain) <= high]
    rate = dec(Fraction(p.data.pick([n for n in rates if n * int(gain) != 100]), 100))
    after = step(r"\hat{y}'", case.prediction - rate * error * gain, r"\hat{y} - \eta (\hat{y} - y) G")
    falls = choice(tex("loss falls"), decide(abs(after - case.y), "<", abs(error)))
    limit = step(r"\eta_{\max}", 2 / gain, "2 / G", domain="positive")
    p.let(rate=rate, gain=gain)
    p.ask(r"""Suppose that the small network's hidden layer is frozen, and that $\mathbf{v}$ and $c$ take one step of
        gradient descent on its training example, with learning rate $\eta = @rate$. Find the new prediction, say
        whether the loss falls, and find the rate above which the step would raise the loss. Why is the rate that fits
        this example exactly a poor choice for training?""")
    p.explain(r"""Each $v_j$ falls by $\eta (\hat{y} - y) h_j$, and $c$ by $\eta (\hat{y} - y)$. The outputs $h_j$ are
        unchanged, so let""")
    p.work(gain)
    p.answer(after, marks=1, asks="the prediction after the step")
    p.slip(after, case.prediction - rate * error * (gain - 1), "not updated the bias")
    p.slip(after, case.prediction + rate * error * gain, "stepped up the gradient")
    p.explain("Compare the sizes of the new and the old error.")
    p.answer(falls, marks=1, asks="whether the loss falls")
    p.explain(r"The error is multiplied by $1 - \eta G$, so it grows once $\eta G > 2$.")
    p.answer(limit, marks=1, asks="the rate above which the loss rises")
    p.slip(limit, 1 / gain, "found the rate that makes the error zero")
    p.point("It fits the noise in one {record} ({noise}), and undoes what was learnt from the others.")
    p.point("$G$ differs between {records}: the same rate overshoots on one that has larger activations.")
    p.point("A smaller or decaying rate, or mini-batches, would average over many {records}.")


@part("neural-networks.non-linearity", CRITIQUE, marks=(4, 5), gives=["depth"], weight=0.8)
def faint_gradient(case: Case, p: Script) -> None:
    depth, weight = p.data.integer(4, 9), dec(Fraction(p.data.pick([5, 8, 10, 12, 15, 16, 20, 24]), 10))
    output = dec(p.data.pick(["0.1", "0.2", "0.3", "0.7", "0.8", "0.9"]))
    slope = partial(f"h_{depth}", "h_0")
    best = step(rf"\max {slope}", (weight * frac(1, 4)) ** depth, domain="positive")
    actual = step(slope, (weight * output * (1 - output)) ** depth, domain="positive")
    p.let(depth=depth, weight=weight, output=output)
    p.ask(r"""{Owner} tries a deep sigmoid network on the {inputs}, but its first layer hardly changes in training.
        Model it as a chain of {depth:words} units $h_n = \sigma(w h_{n-1} + b_n)$, with $w = @weight$.
        Recall that $\sigma' = \sigma(1 - \sigma)$.
        Find $\partial h_{@depth} / \partial h_0$ when every unit outputs {output}, and the greatest value that any
        outputs could give it. Explain the slow learning. Would larger weights, or ReLU units, help?""")
    p.explain(r"By the chain rule, each unit contributes a factor $w h_n (1 - h_n)$.")
    p.answer(actual, marks=1, asks="the derivative at the stated outputs")
    p.slip(actual, (output * (1 - output)) ** depth, "left out the weights")
    p.explain(r"The factor is greatest when $h_n = \frac{1}{2}$.")
    p.answer(best, marks=1, asks="the derivative's greatest possible value")
    p.slip(best, (weight * frac(1, 2)) ** depth, "taken the sigmoid's greatest slope to be a half")
    p.point("""The gradient shrinks geometrically with depth, so the later layers are left to work with almost random
        mixtures of the {inputs}.""")
    p.point("Larger weights tend to drive the units towards 0 or 1, where their slope is smaller still.")
    p.point("A ReLU that is on has slope 1, so it passes the gradient on without shrinking it.")
    p.point("A ReLU that is off for every {record} passes nothing, however, and may never recover.")


@part("neural-networks.validation", CRITIQUE, marks=(4, 5, 6), gives=["grouping"], weight=1.1)
def leaking_folds(case: Case, p: Script) -> None:
    folds, each, groups = p.data.pick([3, 4, 5]), case.each, case.cohort
    clean = frac(1, folds) ** (each - 1)
    leak = probability("P", 1 - clean, "1 - (1/K)^{r - 1}")
    whole = step("E", groups * clean, "g (1/K)^{r - 1}", domain="positive")
    p.let(folds=folds, claimed=p.data.integer(92, 98), found=p.data.integer(58, 74))
    p.let(
        score=p.say("an accuracy of {claimed}%" if case.classifies else "{claimed}% of the variance of $y$ explained")
    )
    p.let(share=p.say("has its share of all three classes" if case.classifies else "covers the range of $y$"))
    p.ask("""{Owner} has $r = @each$ {records} from each of $g = @cohort$ {groups}, and puts each {record} independently
        at random into one of $K = @folds$ folds. Cross-validation reports {score}, but on new {groups} the
        network scores {found}%.""")
    p.ask("""Find the probability that a held-out {record}'s {group} also appears in the training folds, and the
        expected number of {groups} that are not split between folds. Explain the gap between the two scores, and
        design a sound evaluation.""")
    p.explain("{Group:a} avoids being split only if the other $r - 1$ {records} all join the fold of the first.")
    p.answer(leak, marks=1, asks="the probability that the same {group} is in the training folds")
    p.slip(leak, 1 - frac(1, folds) ** each, "counted the held-out {record} among the others")
    p.slip(leak, frac(folds - 1, folds) ** (each - 1), "required all the others to be in training")
    p.answer(whole, marks=1, asks="the expected number of {groups} that are not split")
    p.slip(whole, num(groups) * frac(1, folds) ** each, "counted only one particular fold")
    p.point("{Records} from one {group} are not independent: {likeness}.")
    p.point("The network can score {claimed}% by recognising the {group}, which is of no use on a new one.")
    p.point("Assign whole {groups} to folds, so that none is on both sides of any split.")
    p.point("Balance the folds as far as possible, so that each {share}.")
    p.point("Choose the architecture and when to stop within the training folds, or keep further {groups} for a test.")

"""Opening parts: the kind of learning, the size of a network, and forward passes."""

from itertools import pairwise

from mlrd_author.authoring import SETUP, Script, part
from mlrd_solvers.neural_networks.layers import parameter_count
from mlrd_solvers.working import choice, dot, ln, log, step, tex, total, vector

from .case import REGRESSION, Case

_SETTINGS = {
    "supervised classification": (
        "learning the class from {few} {records}, all labelled by an expert.",
        "Every training example has a label, and the label is a category.",
    ),
    "supervised regression": (
        "learning $y$ from {few} {records}, with $y$ known for each.",
        "Every training example has a target, and the target is a real number.",
    ),
    "semi-supervised classification": (
        "learning the class from {many} {records}, of which {few} are labelled.",
        "Labelled and unlabelled examples are used together, and the label is a category.",
    ),
    "semi-supervised regression": (
        "learning $y$ from {many} {records}, with $y$ known for {few}.",
        "Examples with and without targets are used together, and the target is a real number.",
    ),
    "unsupervised": (
        "using {many} {records} alone to {discovery}.",
        "There are no labels or targets: only the structure of the inputs can be learnt.",
    ),
}


@part("neural-networks.setting", SETUP, marks=(3, 4), weight=1.5)
def settings(case: Case, p: Script) -> None:
    p.let(other=p.say("predict $y$, {target}" if case.classifies else "classify {judged} as {classes:or}"))
    p.ask("""The same data could also be used to {other}. Say whether each task below is supervised, semi-supervised
        or unsupervised and, unless it is unsupervised, whether it is classification or regression.""")
    for letter, kind in zip("ABCD", p.data.sample(list(_SETTINGS), p.marks), strict=False):
        task, why = _SETTINGS[kind]
        sizes = {"few": case.labelled, "many": 100 * p.data.integer(20, 95)}
        p.bullet("Task {letter}: {task}", letter=letter, task=p.say(task, **sizes))
        answer = choice(tex(f"Task {letter}"), kind, _SETTINGS)
        p.answer(answer, marks=1, asks=f"the kind of learning in task {letter}")
        p.explain(why)
        if kind.startswith("semi-"):
            p.slip(answer, kind.removeprefix("semi-"), "overlooked the unlabelled {records}")


@part("neural-networks.parameters", SETUP, marks=(3, 4))
def shapes(case: Case, p: Script) -> None:
    hidden = sorted(p.data.sample(range(5, 31 if case.level else 13), p.marks - 2), reverse=True)
    widths = [case.d, *hidden, case.outputs]
    sizes = [vector(rf"\text{{shape of }} M_{n}", pair[::-1]) for n, pair in enumerate(pairwise(widths), 1)]
    size = parameter_count(widths)
    p.ask(
        r"""One fully connected design takes {d} {inputs} from each {record}, and has {layers} of {hidden} units,
        then {output_layer}. Layer $n$ multiplies its input, a column vector, by a matrix $M_n$ and adds a bias to
        each unit. Give the shape of each matrix as (rows, columns), and the total number of parameters.""",
        layers="successive hidden layers" if hidden[1:] else "a hidden layer",
        hidden=hidden,
    )
    p.explain("A matrix has a row for each of its layer's units, and a column for each input to the layer.")
    asks = [f"the rows and columns of matrix {n + 1}" for n in range(len(sizes))]
    p.answer(*sizes, marks=len(sizes), asks=asks, brief=True)
    for shape, pair in zip(sizes, pairwise(widths), strict=True):
        p.slip(shape, vector("", pair), "transposed the matrix")
    p.answer(size, marks=1, asks="the number of parameters")
    p.slip(size, dot(widths[:-1], widths[1:]), "left out the biases")
    p.slip(size, size.expression + case.d, "given the inputs biases too")


@part("neural-networks.forward", SETUP, marks=(3, 4), needs=["weights"], gives=["activations"], weight=2.5)
def forward_pass(case: Case, p: Script) -> None:
    values, c = case.values, case.network.output.biases[0]
    p.ask(r"Compute each $a_j$, the prediction $\hat{y}$ and the loss $L$ for this example.")
    p.answer(*values.a, marks=p.marks - 2, asks="the hidden unit's sum {symbol}")
    for a, row in zip(values.a, case.network.hidden.weights, strict=True):
        p.slip(a, dot(row, case.x), "left out the bias")
    p.explain(r"The ReLU turns the negative sum to 0, so $\mathbf{h} = (@{values.h})$.")
    p.answer(case.prediction, marks=1, asks="the prediction")
    p.slip(case.prediction, dot(case.v, values.a) + c, "let a negative sum through the ReLU")
    p.slip(case.prediction, dot(case.v, values.h), "left out the bias")
    p.answer(values.loss, marks=1, asks="the loss")
    p.slip(values.loss, (case.prediction - case.y) ** 2, "left out the half", convention=True)


@part(
    "neural-networks.forward",
    SETUP,
    marks=(2, 3),
    needs=["softmax"],
    gives=["probabilities"],
    excludes=REGRESSION,
    weight=2.5,
)
def class_probabilities(case: Case, p: Script) -> None:
    right = case.probabilities[case.truth]
    loss = step(r"\ell", -ln(right), rf"-\ln {right.symbol}", domain="positive")
    p.ask(
        r"""One {record}, whose true class is *{true_class}*, has logits
        $(\ln @{odds.0}, \ln @{odds.1}, \ln @{odds.2})$. Compute its three probabilities and its loss."""
    )
    p.explain(r"Since $e^{\ln n} = n$, the denominator is $S = @{odds.0} + @{odds.1} + @{odds.2} = @{softmax.0}$.")
    asks = [f"the probability of {label}" for label in case.scenario.classes]
    p.answer(*case.probabilities, marks=p.marks - 1, asks=asks)
    for probability, logit in zip(case.probabilities, case.logits, strict=True):
        p.slip(probability, logit / total(case.logits), "normalised the logits without taking exponentials")
    p.answer(loss, marks=1, asks="the log-loss")
    p.slip(loss, -log(right, 10), "taken the log to base 10")
    p.slip(loss, -log(right, 2), "measured the loss in bits", convention=True)
    p.slip(loss, -ln(max(case.probabilities)), "used the likeliest class in place of the true one")

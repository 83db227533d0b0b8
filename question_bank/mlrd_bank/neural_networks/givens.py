"""Models and results that are printed when no earlier part has supplied them."""

from mlrd_author.authoring import Script, given, maths, table

from .case import Case
from .figures import weights_diagram


@given("model")
def model_given(case: Case, p: Script) -> None:
    p.ask(r"""A small network predicts $y$ from {features.0}, $x_1$, and {features.1}, $x_2$, all three centred and
        rescaled. Its {width:words} ReLU units compute $a_j = \sum_i W_{j,i}\, x_i + b_j$ and $h_j = \max(0, a_j)$. The
        output is $\hat{y} = \sum_j v_j h_j + c$, and the loss is $L = \frac{1}{2}(\hat{y} - y)^2$. One training example
        has $\mathbf{x} = (@x)$ and $y = @y$.""")


@given("weights", needs=["model"])
def weights_given(case: Case, p: Script) -> None:
    p.ask("The small network's current weights and biases are as follows.")
    if case.width == 2:
        p.show(weights_diagram(case.network))
        return
    # With three units, the labels of a diagram lie too close to tell which edge each belongs to.
    hidden = case.network.hidden
    units = enumerate(zip(hidden.weights, hidden.biases, case.v, strict=True), 1)
    head = [maths(name) for name in ("j", "W_{j,1}", "W_{j,2}", "b_j", "v_j")]
    p.show(
        table(head, [[j, *row, b, v] for j, (row, b, v) in units], align="crrrr"),
        table([maths("c")], [case.network.output.biases]),
    )


@given("activations", needs=["weights"])
def activations_given(case: Case, p: Script) -> None:
    p.ask(r"With these weights, the training example gives $\mathbf{a} = (@{values.a})$ and $\hat{y} = @prediction$.")
    p.supply(*case.values.a, case.prediction)


@given("softmax")
def softmax_given(case: Case, p: Script) -> None:
    p.ask(r"""The classifier turns its logits $z_1, z_2, z_3$ (for {classes}) into probabilities
        $p_k = e^{z_k} / \sum_j e^{z_j}$. Its loss is $\ell = -\ln p_t$, where $t$ is the true class.""")


@given("probabilities", needs=["softmax"])
def probabilities_given(case: Case, p: Script) -> None:
    p.ask(
        r"For one {record}, whose true class is *{true_class}*, the classifier gives $\mathbf{p} = (@probabilities)$."
    )
    p.supply(*case.probabilities)


@given("errors", needs=["probabilities"])
def errors_given(case: Case, p: Script) -> None:
    p.ask(r"You may assume that $\partial \ell / \partial z_k$ is $p_k - 1$ when $k = t$, and $p_k$ otherwise.")

"""Opening parts: first figures from the data, and the vocabulary of training."""

from mlrd_author.authoring import SETUP, Script, part, require
from mlrd_solvers.regression.fitting import residuals
from mlrd_solvers.working import ceil, choose, components, count, floor, frac, num, sqrt, step, total, vector

from .case import Case


@part("regression.least-squares", SETUP, marks=(3, 4), needs=["data"], weight=2)
def moments(case: Case, p: Script) -> None:
    further = " Hence find the correlation coefficient of the two features." * (p.marks == 4)
    p.ask(
        r"""Let $X$ have the inputs $\mathbf{x}_i$ as its rows, and let $\mathbf{y}$ hold the targets. Compute the
        entries of $A = X^\top X$ and $\mathbf{c} = X^\top \mathbf{y}$."""
        + further
    )
    p.explain("$A$ is symmetric, so $A_{21} = A_{12}$.")
    p.answer(*case.sums.steps[:3], marks=2, asks="the entry {symbol} of the matrix")
    p.answer(*case.sums.cross, marks=1, asks="the entry {symbol} of the vector")
    for entry in case.sums.steps:
        p.slip(entry, entry.expression / case.n, "averaged over the records, where a sum is needed")
    if further:
        (first, shared), (_, second) = case.sums.gram
        correlation = step(r"\rho", shared / sqrt(first * second), r"\frac{A_{12}}{\sqrt{A_{11} A_{22}}}")
        p.explain("The features are centred, so $A/n$ is their covariance matrix.")
        p.answer(correlation, marks=1, asks="the correlation of the two features")
        p.slip(correlation, shared / case.n, "given the covariance")


@part("regression.least-squares", SETUP, marks=(2, 3), needs=["data"])
def rule_of_thumb(case: Case, p: Script) -> None:
    guess = [sign * p.data.integer(1, 4) for sign in case.scenario.signs]
    require(guess != [w.result for w in case.w], "a guess that is not the optimum")
    errors = residuals(case.x, case.y, guess)
    listed = vector(r"\mathbf{r}", errors)
    squares = total(error**2 for error in components(listed))
    loss = step("L", squares / case.n, r"\frac{1}{n} \sum_i r_i^2", domain="positive")
    p.ask(
        r"""{Owner} has always used the weights $\mathbf{w} = (@guess)$. List the residuals
        $r_i = y_i - f(\mathbf{x}_i)$ that these leave, in order, and find the loss.""",
        guess=guess,
    )
    p.work(*errors)
    p.answer(listed, marks=p.marks - 1, asks="the residuals, in order", brief=True)
    p.slip(listed, vector("", (-error for error in errors)), "subtracted the target from the prediction")
    p.answer(loss, marks=1, asks="the loss of those weights")
    p.slip(loss, squares, "summed the squares, where the loss is their mean", convention=True)
    p.slip(loss, total(map(abs, components(listed))) / case.n, "averaged the residuals' sizes without squaring them")


@part("regression.sgd", SETUP, marks=(3, 4))
def batch_sizes(case: Case, p: Script) -> None:
    batch, epochs = p.data.pick([8, 16, 20, 32]), p.data.integer(3, 12)
    size = batch * p.data.integer(4, 12) + p.data.integer(1, batch - 1)
    updates = count("U", epochs * ceil(frac(size, batch)), r"\text{epochs} \times \lceil n / B \rceil")
    p.let(batch=batch, epochs=epochs, size=size)
    p.ask("""Distinguish between batch, mini-batch and stochastic gradient descent on $L$. How many updates are made in
        {epochs:words} epochs over an archive of {size} {records}, with mini-batches of size $B = @batch$, if the short
        mini-batch that ends each epoch is also used?""")
    p.point("Batch descent computes the exact gradient, over all the {records}, for each update.")
    p.point("Stochastic descent updates after each single {record}, taken in random order.")
    p.point("Mini-batch descent averages the gradient over a small random group for each update.")
    p.point("The smaller the batch, the cheaper and the noisier each update is.")
    p.explain("An epoch is one pass through the data.")
    p.answer(updates, marks=1, asks="the number of updates")
    p.slip(updates, epochs * floor(frac(size, batch)), "dropped the short batch")
    p.slip(updates, num(epochs) * size, "counted an update for every record")


@part("regression.capacity", SETUP, marks=(2, 3), weight=0.7)
def polynomial_size(case: Case, p: Script) -> None:
    degree = p.data.integer(3, 9)
    terms = count("m", choose(degree + 2, 2), r"\binom{d + 2}{2}")
    p.let(degree=degree, size=int(terms) - p.data.integer(1, degree), terms=terms)
    p.ask("""An alternative to $f$ is a polynomial with a weight for every term $x_1^a x_2^b$ with $a + b \\le @degree$,
        including the constant. How many weights does it have? What would you expect if it were fitted by least squares
        to {size} {records}?""")
    p.explain("There are $k + 1$ terms of each degree $k$ from 0 to $d = @degree$.")
    p.answer(terms, marks=1, asks="the number of weights")
    p.slip(terms, num(degree + 1) ** 2, "let each power run up to the degree separately")
    p.slip(terms, terms.expression - 1, "left out the constant")
    p.point(
        "With {terms} weights for {size} {records}, it can usually fit every one exactly, for a training loss of 0."
    )
    p.point("It will have fitted the noise ({noise}), and so will predict new {records} badly.")
    p.point("The weights are not unique, as there are more unknowns than equations.")

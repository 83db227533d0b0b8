"""A question's own data, made ready for its figures."""

from collections.abc import Sequence

from mlrd_author.blocks import Dash
from mlrd_solvers.discriminants.symmetric import Symmetric
from mlrd_solvers.working import Operand

from .case import Case
from .figures import Boundary, Cloud, log_density


def clouds(case: Case, covariances: Sequence[Symmetric | None] = (None, None)) -> list[Cloud]:
    return [
        Cloud(f"class {sample.label}", sample.points, sample.mean, covariance)
        for sample, covariance in zip(case.samples, covariances, strict=True)
    ]


def boundary(
    case: Case, name: str, covariances: Sequence[Symmetric], priors: Sequence[Operand] = (1, 1), dash: Dash = "solid"
) -> Boundary:
    return Boundary(name, list(map(log_density, case.means, covariances, priors)), dash)

"""Fresh Tripos-style machine-learning papers, with exact mark schemes.

>>> from mlrd_author import build_paper, make_paper
>>> build_paper(make_paper(7)).folder  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlrd_author.errors import BuildError, InputError
from mlrd_author.version import __version__

if TYPE_CHECKING:
    from mlrd_author.api import build_paper, check_answers, make_paper, open_paper
    from mlrd_author.catalogue import use_bank
    from mlrd_author.model import Paper
    from mlrd_author.solving.solution import solve

__all__ = [
    "BuildError",
    "InputError",
    "Paper",
    "__version__",
    "build_paper",
    "check_answers",
    "make_paper",
    "open_paper",
    "solve",
    "use_bank",
]
_HOMES = {"use_bank": "catalogue", "Paper": "model", "solve": "solving.solution"}


def __getattr__(name: str) -> Any:
    """Loads the interface on first use, so that the command line starts without sympy."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)

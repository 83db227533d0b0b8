"""The one error that solvers raise."""


class Unsolvable(ValueError):
    """The data has no answer under the method. The message says why, in a user's terms."""

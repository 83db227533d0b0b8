"""Errors that reach a user as one line, and those that reach an author."""


class InputError(Exception):
    """Something that the user typed or brought is wrong. The command exits with 2."""


class BuildError(Exception):
    """The job could not be done, through no fault of the input. The command exits with 1."""


class FamilyError(BuildError):
    """A family breaks a rule of the bank. Its author must mend it."""


def unknown(what: str, typed: str, known: list[str]) -> InputError:
    """An error for a name that is not in a list, with the nearest one that is."""
    from difflib import get_close_matches

    nearest = get_close_matches(typed, known, n=1, cutoff=0.5)
    advice = f"did you mean {nearest[0]!r}?" if nearest else "choose from " + ", ".join(known[:20])
    return InputError(f"unknown {what} {typed[:60]!r}; {advice}")

"""Explanations and tables that the parts and `solve` share."""

from collections.abc import Iterable

from mlrd_author.authoring import Script, say, table
from mlrd_solvers.language_laws import Base, Tally, log_symbol


def zipf_in_logs(p: Script, base: Base = "10") -> None:
    p.explain(
        r"""Taking logs, $@{lg:tex} f = @{lg:tex} k - \alpha @{lg:tex} r$: a straight line with slope $m = -\alpha$
        and intercept $c = @{lg:tex} k$.""",
        lg=log_symbol(base),
    )


def heaps_in_logs(p: Script, base: Base = "10") -> None:
    p.explain(
        r"""Taking logs, $@{lg:tex} |V| = @{lg:tex} K + \beta @{lg:tex} N$: a straight line with slope $m = \beta$
        and intercept $c = @{lg:tex} K$.""",
        lg=log_symbol(base),
    )


def exhibit_tally(p: Script, tally: Tally) -> None:
    """A short text's types, a row for each frequency."""
    by_frequency: dict[int, list[str]] = {}
    for word, frequency in tally.ranked:
        by_frequency.setdefault(frequency, []).append(word)
    rows = [[frequency, len(words), say("*{words:commas}*", words=words)] for frequency, words in by_frequency.items()]
    p.exhibit(table(["Frequency", "Types", "Words"], rows, align="ccp", stub=False))


def merged(words: Iterable[str], keys: Iterable[str]) -> list[str]:
    """The sets of different words that share a key, each written as "lamp/lamps"."""
    groups: dict[str, dict[str, None]] = {}
    for word, key in zip(words, keys, strict=True):
        groups.setdefault(key, {})[word] = None
    return ["/".join(group) for group in groups.values() if len(group) > 1]

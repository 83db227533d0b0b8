"""What both PDF engines follow: where a page may not break, and which formulas need extra room."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mlrd_author.blocks import Block, Display, Heading, Item, Para, Solution
from mlrd_author.maths.to_text import formula_text

_SHORT_FORMULA = 20  # Characters.
_BREAKABLE = re.compile(r"[(\[][^()]*(?:[-+=<>,]|\\mid)")
_TALL = re.compile(r"\\(?:[dt]?frac|boxed|binom|begin|sum|prod|sqrt|max|min|operatorname)")


def is_tall(latex: str) -> bool:
    return bool(_TALL.search(latex))


@lru_cache(maxsize=8192)
def stays_whole(latex: str) -> bool:
    """A short formula in running text is not broken across lines, as it would be inside P(x | y)."""
    return bool(_BREAKABLE.search(latex)) and len(formula_text(latex)) <= _SHORT_FORMULA


def holds_to_next(blocks: Sequence[Block]) -> Iterator[tuple[Block, bool]]:
    for block, after in itertools.zip_longest(blocks, blocks[1:]):
        introduces = isinstance(block, Heading) or (isinstance(block, Para) and block.keep)
        introduces |= isinstance(block, Para | Display) and isinstance(after, Item)
        marks_alone = isinstance(after, Para) and not after.prose
        yield block, introduces or marks_alone or isinstance(after, Solution)

"""What both PDF engines follow: where a page may not break, and which formulas need extra room."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mlrd_author import extent
from mlrd_author.blocks import Beside, Block, Bullet, Display, Heading, Item, Para, Solution, Working
from mlrd_author.maths.to_text import formula_text

_SHORT_FORMULA, _SHORT_IN_BRACKETS = 10, 20  # Characters.
_MOST_HELD, _LONGEST_HOLD = 4, 75  # Blocks, and millimetres.
_TALL = re.compile(r"\\(?:[dt]?frac|boxed|binom|begin|sum|prod|sqrt|max|min|operatorname)")


def is_tall(latex: str) -> bool:
    return bool(_TALL.search(latex))


@lru_cache(maxsize=2048)
def stays_whole(latex: str) -> bool:
    """A short formula in running text is not broken across lines, as it would be inside P(x | y)."""
    text = formula_text(latex)
    return " " in text and len(text) <= (_SHORT_IN_BRACKETS if "(" in text else _SHORT_FORMULA)


def _leads_to_marks(blocks: Sequence[Block]) -> bool:
    """Whether the first block and a later one that shows marks are close enough to share a page."""
    for count, block in enumerate(blocks, 1):
        tail = getattr(block, "tail", "")
        if isinstance(blocks[0], Working):
            if tail or not isinstance(block, Working):
                return count > 1 and isinstance(block, Working)
        elif tail or not isinstance(block, Para | Display | Bullet | Beside):
            return count > 1 and tail.endswith(("mark]", "marks]")) and extent.height(blocks[:count], 1) < _LONGEST_HOLD
    return False


def holds_to_next(blocks: Sequence[Block]) -> Iterator[tuple[Block, bool]]:
    for index, (block, after) in enumerate(itertools.zip_longest(blocks, blocks[1:])):
        introduces = isinstance(block, Heading) or (isinstance(block, Para) and block.keep)
        introduces |= isinstance(block, Para | Display) and isinstance(after, Item)
        needed = isinstance(after, Solution) or (isinstance(after, Para) and not after.prose)
        yield block, introduces or needed or _leads_to_marks(blocks[index : index + _MOST_HELD])

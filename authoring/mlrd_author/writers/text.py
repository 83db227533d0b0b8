"""Documents as plain text, for the terminal."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from mlrd_author.blocks import (
    Beside,
    Block,
    Bullet,
    Display,
    Document,
    Figure,
    Heading,
    Item,
    Lines,
    Notice,
    Para,
    Solution,
    Tabular,
    Title,
    Working,
)
from mlrd_author.compose import question_blocks
from mlrd_author.maths.to_text import text_of
from mlrd_author.model import Question

WIDTH = 96
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a file must not be able to drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def _wrapped(text: str, width: int, tail: str = "", first: str = "", rest: str = "") -> list[str]:
    lines = textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False, break_long_words=False
    ) or [""]
    if tail:
        if len(lines[-1]) + len(tail) + 2 > width:
            lines.append("")
        lines[-1] += tail.rjust(width - len(lines[-1]))
    return lines


def _table(table: Tabular) -> Iterator[str]:
    rows = [[text_of(cell) for cell in row] for row in (table.head, *table.rows) if row]
    widths = [max(len(row[column]) for row in rows) for column in range(len(table.align))]
    if table.over:
        yield " " * (widths[0] + 3) * table.stub + text_of(table.over)
    for index, row in enumerate(rows, -bool(table.head)):
        if index in table.rules or (index == 0 and table.head):
            yield "─" * (sum(widths) + 3 * len(widths) - 3)
        cells = [
            cell.rjust(width) if align == "r" else cell.ljust(width)
            for cell, width, align in zip(row, widths, table.align, strict=True)
        ]
        yield (cells[0] + (" │ " if table.stub else "   ") + "   ".join(cells[1:])).rstrip()


def _block(block: Block, width: int) -> Iterator[str]:
    match block:
        case Para():
            yield from _wrapped(text_of(block.prose), width, block.tail)
        case Working():
            yield from _wrapped(text_of(block.prose), width, block.tail, "  ", "      ")
        case Bullet():
            yield from _wrapped(text_of(block.prose), width, block.tail, "• ", "  ")
        case Display() | Notice():
            yield from _wrapped(text_of(block.prose), width, "", "    ", "    ")
        case Beside():
            for index, item in enumerate(block.items):
                yield from [""] * bool(index)
                lines = _wrapped(f"[Figure] {item.alt}", width - 4) if isinstance(item, Figure) else _table(item)
                yield from ("    " + line for line in (*lines, *([text_of(item.caption)] if item.caption else [])))
        case Item():
            label = f"({block.label})".ljust(6)
            for index, line in enumerate(_blocks(block.blocks, width - len(label))):
                yield ((" " * len(label) if index else label) + line).rstrip()
        case Heading():
            yield from ("", f"{block.number}  {block.title}".strip(), "═" * width)
        case Solution():
            yield from (("│ " + line).rstrip() for line in _blocks(block.blocks, width - 2))
        case Title():
            yield block.banner
            yield from (line for prose in block.lines for line in _wrapped(text_of(prose), width))
        case Lines():
            yield from [""] * block.count


def _blocks(blocks: Iterable[Block], width: int) -> Iterator[str]:
    previous = None
    for block in blocks:
        if previous is not None and not (isinstance(block, Working | Bullet) and type(block) is type(previous)):
            yield ""
        yield from _block(block, width)
        previous = block


def blocks_text(blocks: Iterable[Block], width: int = WIDTH) -> str:
    return printable("\n".join(_blocks(blocks, width)))


def document_text(document: Document) -> str:
    return f"{blocks_text(document.blocks)}\n\n{printable(document.footer)}\n"


def _words(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Item):
            yield from _words(block.blocks)
        elif isinstance(block, Beside):
            for item in block.items:
                yield from (
                    [item.alt]
                    if isinstance(item, Figure)
                    else (text_of(cell) for row in (item.head, *item.rows) for cell in row)
                )
        elif isinstance(block, Para | Working | Bullet | Display):
            yield text_of(block.prose)


def wording(question: Question) -> str:
    """Everything that a candidate reads, with no layout."""
    return "\n".join(_words(question_blocks(question)))

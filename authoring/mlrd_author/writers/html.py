"""Documents as HTML, with MathML and SVG. A page needs no script, font or network."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from importlib.resources import files

from math_core import LatexToMathML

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
    Prose,
    Run,
    Solution,
    Tabular,
    Title,
    Working,
)
from mlrd_author.maths.breaks import unbreakable_pieces
from mlrd_author.writers.svg import svg

_TAGS = {"emph": "em", "bold": "strong", "code": "code"}
_ALIGN = {"l": "left", "c": "center", "r": "right", "p": "left"}
# A browser would break the line between a formula and the punctuation after it.
_STRANDED = re.compile(r"<math>(?:(?!</math>).)*</math>[,.;:?)]+")
_HELD = r'<span class="held">\g<0></span>'
_CONVERTER = LatexToMathML(fancy_error=False)


@lru_cache(maxsize=2048)
def mathml(latex: str, tall: bool) -> str:
    """Browsers do not break MathML across lines, so a long formula goes in as several."""
    style = r"\displaystyle " * tall
    return "<wbr>".join(
        _CONVERTER.convert_with_local_state(style + piece, displaystyle=False) for piece in unbreakable_pieces(latex)
    )


def mathjax(latex: str, tall: bool) -> str:
    """For Moodle and Anki, which set LaTeX themselves. Doubled braces would be a field to Anki."""
    spaced = escape(r"\displaystyle " * tall + latex, quote=False).replace("{{", "{ {").replace("}}", "} }")
    return rf"\({spaced}\)"


@dataclass(frozen=True)
class Html:
    """How formulas and figures are written depends on where the HTML is going."""

    maths: Callable[[str, bool], str] = mathml
    figure: Callable[[Figure], str] = svg

    def _run(self, run: Run, tall: bool) -> str:
        if run.kind == "maths":
            return self.maths(run.text, tall)
        # As an entity, a brace cannot open one of Moodle's answer boxes.
        text = escape(run.text).replace("{", "&#123;")
        return f"<{_TAGS[run.kind]}>{text}</{_TAGS[run.kind]}>" if run.kind in _TAGS else text

    def prose(self, prose: Prose, tall: bool = False) -> str:
        return _STRANDED.sub(_HELD, "".join(self._run(run, tall) for run in prose.runs))

    def _table(self, table: Tabular) -> str:
        def row(cells: Iterable[Prose], heads: int, scope: str, attributes: str = "") -> str:
            written = []
            for column, (cell, align) in enumerate(zip(cells, table.align, strict=True)):
                tag = "th" if column < heads else "td"
                role = f' scope="{scope}"' * (column < heads) + ' class="wraps"' * (align == "p")
                written.append(f'<{tag}{role} align="{_ALIGN[align]}">{self.prose(cell)}</{tag}>')
            return f"<tr{attributes}>{''.join(written)}</tr>"

        span = len(table.align) - table.stub
        over = f'<tr>{"<td></td>" * table.stub}<th colspan="{span}">{self.prose(table.over)}</th></tr>' * bool(
            table.over
        )
        head = row(table.head, len(table.head), "col") if table.head else ""
        body = "".join(
            row(cells, table.stub, "row", ' class="ruled"' * (i in table.rules)) for i, cells in enumerate(table.rows)
        )
        kind = "blank" if table.blank else "stubbed" if table.stub else "plain"
        return f'<table class="{kind}" cellpadding="5"><thead>{over}{head}</thead><tbody>{body}</tbody></table>'

    def _exhibit(self, item: Figure | Tabular) -> str:
        caption = f"<figcaption>{self.prose(item.caption)}</figcaption>" if item.caption else ""
        return f"<figure>{self.figure(item) if isinstance(item, Figure) else self._table(item)}{caption}</figure>"

    def _block(self, block: Block) -> str:
        match block:
            case Para() | Working() | Bullet():
                kind = type(block).__name__.lower()
                tail = f' <span class="tail">{escape(block.tail)}</span>' if block.tail else ""
                return f'<p class="{kind}">{self.prose(block.prose, kind == "working")}{tail}</p>'
            case Display() | Notice():
                return f'<p class="{type(block).__name__.lower()}">{self.prose(block.prose, True)}</p>'
            case Beside():
                return f'<div class="beside">{"".join(map(self._exhibit, block.items))}</div>'
            case Item():
                label = f"<span>(<em>{escape(block.label)}</em>)</span>"
                return f'<div class="item">{label}<div>{self.blocks(block.blocks)}</div></div>'
            case Heading():
                return f"<h2>{escape(block.number)}{'&emsp;' * bool(block.number)}{escape(block.title)}</h2>"
            case Solution():
                return f'<div class="solution">{self.blocks(block.blocks)}</div>'
            case Lines():
                return f'<div class="lines" style="height:{block.count * 2}rem"></div>'
            case Title():
                return f"<h1>{escape(block.banner)}</h1>" + "".join(
                    f"<p>{self.prose(line)}</p>" for line in block.lines
                )

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._block, blocks))


@cache
def stylesheet() -> str:
    return (files(__package__) / "paper.css").read_text(encoding="utf-8")


def page(document: Document) -> str:
    return f"""<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(document.title)}</title>
<style>{stylesheet()}</style>
</head>
<body>
<main class="paper{" large" * document.large_print}">
<header>{escape(document.header)}</header>
{Html().blocks(document.blocks)}
<p class="display"><strong>{escape(document.ending)}</strong></p>
<footer>{escape(document.footer)}</footer>
</main>
</body>
</html>
"""

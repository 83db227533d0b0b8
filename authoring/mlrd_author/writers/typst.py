"""Documents as Typst, for the built-in engine. All text goes in as string literals, never as markup."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from mlrd_author import extent
from mlrd_author.blocks import (
    Beside,
    Block,
    Bullet,
    Circle,
    Display,
    Document,
    Figure,
    Heading,
    Item,
    Label,
    Lines,
    Notice,
    Para,
    Point,
    Prose,
    Run,
    Shape,
    Solution,
    Tabular,
    Title,
    Working,
)
from mlrd_author.figures.metrics import NORMAL_POINTS, SMALL_POINTS
from mlrd_author.maths.to_typst import formula_typst, quoted
from mlrd_author.writers.flow import holds_to_next, is_tall, stays_whole

_STYLES = {"emph": "emph", "bold": "strong", "code": "wordstt"}
_ALIGN = {"l": "left", "c": "center", "r": "right", "p": "left"}
_SMALLER = 1.15  # A solution's smaller type fits more on a line.
_PLAIN_NUMBER = re.compile(r"-?[0-9.]+")
_PLUSES = "+\u2060+"  # Typst would break "k-means++" between them.
_SIDES = {"left": 0, "centre": 0.5, "right": 1}


def _flag(value: object) -> str:
    return "true" if value else "false"


def _run(run: Run, tall: bool) -> str:
    if run.kind == "maths":
        if _PLAIN_NUMBER.fullmatch(run.text):
            return f"#{quoted(run.text.replace('-', '−'))};"
        formula = f"${formula_typst(run.text, tall=tall)}$"
        formula = f"#box({formula});" if stays_whole(run.text) else formula
        return f"#tall[{formula}];" if is_tall(run.text) else formula
    return (
        f"#{_STYLES[run.kind]}({quoted(run.text)});"
        if run.kind in _STYLES
        else f"#{quoted(run.text.replace('++', _PLUSES))};"
    )


def _prose(prose: Prose, tail: str = "", *, tall: bool = False) -> str:
    marks = quoted(tail) if tail.endswith(("mark]", "marks]")) else f"strong({quoted(tail)})"
    return "[" + "".join([_run(run, tall) for run in prose.runs]) + (f"#tail({marks})" if tail else "") + "]"


def _table(table: Tabular) -> str:
    columns = ", ".join("1fr" if align == "p" else "auto" for align in table.align)
    level = " + top" if "p" in table.align else " + horizon"
    cells = [f"columns: ({columns},)", f"align: ({', '.join(_ALIGN[align] + level for align in table.align)},)"]
    rule = "grid.hline(stroke: 0.4pt)"
    if any(is_tall(run.text) for row in table.rows for cell in row for run in cell.runs):
        cells.append("inset: (x: 0.5em, y: 0.3em)")
    if table.blank:
        cells.append("stroke: 0.4pt")
    elif table.stub and len(table.align) > 1:
        cells.append("grid.vline(x: 1, stroke: 0.4pt)")
    if table.over:
        cells += ["[]"] * table.stub
        cells.append(f"grid.cell(colspan: {len(table.align) - table.stub}, align: center, {_prose(table.over)})")
    if table.head:
        cells += [*map(_prose, table.head), rule]
    for index, row in enumerate(table.rows):
        cells += [rule] * (index in table.rules)
        cells += [_prose(cell) if cell or not table.blank else "blankcell" for cell in row]
    return f"tabular({', '.join(cells)})"


def _shape(shape: Shape, height: float) -> str:
    def at(point: Point) -> str:
        return f"{point[0]:g}mm, {height - point[1]:.2f}mm"

    if isinstance(shape, Label):
        size = SMALL_POINTS if shape.small else NORMAL_POINTS
        style = f"{_flag(not shape.upright)}, {_flag(shape.backed)}"
        return f"inscribe({_SIDES[shape.anchor]}, {size}pt, {at(shape.at)}, {style}, {_prose(shape.prose)})"
    fill = "none" if shape.fill is None else shape.fill
    if isinstance(shape, Circle):
        return f'disc(pen({shape.width}, "{shape.dash}", 0), {fill}, {at(shape.centre)}, {shape.radius}mm)'
    first, *rest = (f"({at(point)})" for point in shape.points)
    if shape.curved:
        pieces = [f"curve.cubic({', '.join(rest[i : i + 3])})" for i in range(0, len(rest), 3)]
    else:
        pieces = [f"curve.line({point})" for point in rest]
    pieces += ['curve.close(mode: "straight")'] * shape.closed
    return f'trace(pen({shape.width}, "{shape.dash}", {shape.grey}), {fill}, curve.move({first}), {", ".join(pieces)})'


def _exhibit(item: Figure | Tabular) -> str:
    caption = _prose(item.caption) if item.caption else "none"
    if isinstance(item, Tabular):
        return f"({_table(item)}, {caption}, {_flag('p' in item.align)})"
    shapes = "\n".join(_shape(shape, item.height) for shape in item.shapes)
    return f"(canvas({item.width}, {item.height}, {{\n{shapes}\n}}), {caption}, false)"


def _setter(block: Beside, room: float) -> str:
    """The cheapest of the template's ways to set these tables and figures that is sure to look right."""
    widths = [extent.size(item, room)[0] for item in block.items]
    if len(widths) == 1 and (widths[0] < room or "p" in getattr(block.items[0], "align", "")):
        return "alone"
    captions = [extent.width(item.caption) for item in block.items]
    return (
        "beside"
        if all(caption <= width < room for caption, width in zip(captions, widths, strict=True))
        else "measured"
    )


def _block(block: Block, holds: bool, room: float, labels: tuple[str, ...]) -> str:
    """`labels` are those of the parts that this block opens. They hang from its first line."""
    hold = _flag(holds)
    hung = f"labelled({', '.join(map(quoted, labels))}) + " * bool(labels)
    match block:
        case Para():
            return f"para({hold}, {hung}{_prose(block.prose, block.tail)})"
        case Item():
            return f"subpart({_blocks(block.blocks, room - extent.INDENT, holds, (*labels, block.label))})"
        case _ if labels:
            return f"para(true, {hung}[])\n{_block(block, holds, room, ())}"
        case Working():
            return f"working({hold}, {_prose(block.prose, block.tail, tall=True)})"
        case Bullet():
            return f"bulleted({hold}, {_prose(block.prose, block.tail)})"
        case Display():
            return f"centred({hold}, {_prose(block.prose, tall=True)})"
        case Beside():
            return f"{_setter(block, room)}({hold}, {', '.join(map(_exhibit, block.items))})"
        case Heading():
            return (
                "pagebreak(weak: true)\n" * block.fresh_page
                + f"question({quoted(block.number)}, {quoted(block.title)})"
            )
        case Solution():
            return f"solution({_blocks(block.blocks, room * _SMALLER, True)})"
        case Lines():
            return f"ruled({block.count})"
        case Title():
            gap = "\nv(7mm)\n" if block.cover else "\nv(-0.4em)\n"
            lines = gap.join(f"para(false, {_prose(line)})" for line in block.lines)
            return "v(18mm)\n" * block.cover + f"banner({quoted(block.banner)})\n{lines}"
        case Notice():
            return f"notice({_prose(block.prose)})"


def _blocks(blocks: Sequence[Block], room: float, last_holds: bool = False, labels: tuple[str, ...] = ()) -> str:
    """`room` is the width, in millimetres of 12-point type, that a table is sure to fit."""
    flow = list(holds_to_next(blocks))
    flow[-1] = flow[-1][0], flow[-1][1] or last_holds
    written = (_block(block, holds, room, () if index else labels) for index, (block, holds) in enumerate(flow))
    return "{\n" + "\n".join(written) + "\n}"


@cache
def _template() -> str:
    return (files(__package__) / "template.typ").read_text(encoding="utf-8")


def source(document: Document) -> str:
    texts = map(quoted, (document.title, document.header, document.footer, document.ending))
    flags = map(_flag, (document.turn_over, document.large_print, document.duplex))
    body = _blocks(document.blocks, extent.TEXT_WIDTH * (0.55 if document.large_print else 0.9))
    return f"{_template()}#sheet({', '.join((*texts, *flags, body))})\n"

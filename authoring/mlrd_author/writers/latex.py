"""Documents as LaTeX with TikZ. Each file compiles alone."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files

import pylatex
from pylatex.utils import NoEscape, escape_latex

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
    Solution,
    Stroke,
    Tabular,
    Title,
    Working,
)
from mlrd_author.engines.characters import beyond_pdftex
from mlrd_author.figures.metrics import NORMAL_POINTS, SMALL_POINTS
from mlrd_author.maths.parse import parse
from mlrd_author.writers.flow import holds_to_next, is_tall, stays_whole

BEGIN, END = "\\begin{document}\n", "\\end{document}\n"
_PACKAGES = {
    "fontenc": "T1",
    "lmodern": None,
    "geometry": "a4paper,textwidth=152mm,top=20mm,bottom=22mm,headsep=5mm,footskip=11mm",
    "amsmath": None,
    "amssymb": None,
    "tabularx": None,
    "tikz": None,
}
_STYLES = {"emph": r"\emph", "bold": r"\textbf", "code": r"\texttt"}
_CHARACTERS = str.maketrans(
    {
        "\u2003": r"\quad{}",
        "−": r"\textminus{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
    }
)
_INSIDE = r"(?:[^(){}]|\{[^(){}]*\}){1,40}"
_CONDITIONAL = re.compile(rf"(?<=P)\({_INSIDE}\\mid{_INSIDE}\)")  # In braces, it cannot break across lines.
_LIGATURES = re.compile(r"([-<>,])(?=\1)")


@lru_cache(maxsize=2048)
def escaped(text: str) -> str:
    """Text stays text, and no pair of characters turns into a dash or a guillemet."""
    safe = escape_latex(" ".join(text.splitlines())).replace("{-}", "-").replace(r"\^{}", r"\textasciicircum{}")
    return _LIGATURES.sub(r"\1\\kern0pt ", safe).translate(_CHARACTERS)


def _run(run: Run) -> str:
    if run.kind == "maths":
        parse(run.text)  # Refuses anything that is not a formula, whoever wrote it.
        if stays_whole(run.text):
            return f"${{{run.text}}}$"
        return "$" + _CONDITIONAL.sub(r"{\g<0>}", run.text).replace(r",\ ", r",\penalty300\ ") + "$"
    return f"{_STYLES[run.kind]}{{{escaped(run.text)}}}" if run.kind in _STYLES else escaped(run.text)


def _prose(prose: Prose) -> str:
    return "".join(map(_run, prose.runs))


def _cell(prose: Prose, align: str) -> str:
    text = _prose(prose)
    return rf"\tall{{{text}}}" if align != "p" and is_tall(text) else text


def _table(table: Tabular) -> str:
    columns = table.align.replace("p", "X")
    if table.blank:
        spec = "|" + "|".join(columns) + "|"
    else:
        spec = columns[0] + "|" * (table.stub and len(columns) > 1) + columns[1:]
    lines = [r"\hline"] * table.blank
    if table.over:
        lines.append("&" * table.stub + rf"\multicolumn{{{len(columns) - table.stub}}}{{c}}{{{_prose(table.over)}}}\\")
    if table.head:
        lines.append(" & ".join(map(_cell, table.head, table.align)) + r"\\\hline")
    for index, row in enumerate(table.rows):
        cells = [
            _cell(cell, align) or r"\blankcell" * table.blank for cell, align in zip(row, table.align, strict=True)
        ]
        lines.append(
            r"\hline " * (index in table.rules)
            + "{}" * cells[0].startswith("*")
            + " & ".join(cells)
            + r"\\"
            + r"\hline" * table.blank
        )
    body = "\n".join(lines)
    if "X" in columns:
        return f"\\begin{{tabularx}}{{0.96\\linewidth}}{{{spec}}}\n{body}\n\\end{{tabularx}}"
    return f"\\begin{{tabular}}{{{spec}}}\n{body}\n\\end{{tabular}}"


def _at(point: Point) -> str:
    return f"({point[0]:g},{point[1]:g})"


def _path(shape: Stroke | Circle) -> str:
    if isinstance(shape, Circle):
        return rf"\round{_at(shape.centre)}{{{shape.radius:g}}}"
    first, *rest = map(_at, shape.points)
    if shape.curved:
        return (
            rf"\from{first}"
            + "".join(r"\bend" + "".join(rest[i : i + 3]) for i in range(0, len(rest), 3))
            + r"\shut" * shape.closed
        )
    return rf"\from{first}" + "".join(r"\via" + point for point in rest) + r"\shut" * shape.closed


def _label(label: Label) -> str:
    text = _prose(label.prose)
    text = rf"\backed{{{text}}}" if label.backed else text
    text = text if label.upright else rf"\upwards{{{text}}}"
    return rf"\words{{{label.anchor[0]}}}{{{SMALL_POINTS if label.small else NORMAL_POINTS}}}{_at(label.at)}{{{text}}}"


def _figure(figure: Figure) -> str:
    lines, held = [rf"\canvas{{{figure.width:g}}}{{{figure.height:g}}}"], ""
    for shape in figure.shapes:
        if isinstance(shape, Label):
            lines.append(_label(shape))
            continue
        pen = rf"\pen{{{shape.width:g}}}{{{shape.dash}}}{{{shape.grey if isinstance(shape, Stroke) else 0:g}}}"
        if shape.width and pen != held:
            lines.append(held := pen)
        paint = (
            r"\stroked" if shape.fill is None else (r"\outlined" if shape.width else r"\filled") + f"{{{shape.fill:g}}}"
        )
        lines.append(_path(shape) + paint)
    picture = pylatex.TikZ(data=[NoEscape("\n".join(lines))])
    return rf"\scaled{{{picture.dumps()}}}"


def _ended(prose: Prose, tail: str) -> str:
    return _prose(prose) + (rf"\tail{{{_tail(tail)}}}" if tail else "")


def _tail(tail: str) -> str:
    return escaped(tail).replace("{[}", "[").replace("{]}", "]")


def _environment(name: str, body: str, argument: str = "") -> str:
    return f"\\begin{{{name}}}{argument}\n{body}\n\\end{{{name}}}"


def _block(block: Block) -> str:
    match block:
        case Para():
            return _ended(block.prose, block.tail) + r"\par"
        case Working():
            return _environment("working", _ended(block.prose, block.tail))
        case Bullet():
            return _environment("bulleted", _ended(block.prose, block.tail))
        case Display():
            return _environment("centred", r"\everymath{\displaystyle}" + _prose(block.prose))
        case Beside():
            exhibits = (
                rf"\exhibit{{{_figure(item) if isinstance(item, Figure) else _table(item)}}}{{{_prose(item.caption)}}}"
                for item in block.items
            )
            return _environment("centred", "\\nextexhibit\n".join(exhibits))
        case Item():
            opening = "" if isinstance(block.blocks[0], Para) else "\\samerow\n"
            return _environment("subpart", opening + _blocks(block.blocks), f"{{{escaped(block.label)}}}")
        case Heading():
            return r"\newpage" * block.fresh_page + rf"\question{{{escaped(block.number)}}}{{{escaped(block.title)}}}"
        case Solution():
            return _environment("solution", _blocks(block.blocks))
        case Lines():
            return rf"\ruled{{{block.count}}}"
        case Title():
            gap = "\\par\\vskip7mm\n" if block.cover else "\\par\\vskip-0.5\\parskip\n"
            opening = r"\vspace*{15mm}" * block.cover + rf"\banner{{{escaped(block.banner)}}}" + "\n"
            return opening + gap.join(map(_prose, block.lines)) + r"\par"
        case Notice():
            return rf"\notice{{{_prose(block.prose)}}}"


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(_block(block) + r"\nobreak" * holds for block, holds in holds_to_next(blocks))


def bookmark(title: str) -> str:
    """Goes before a sheet, where several share a PDF."""
    octets = "".join(f"\\{byte:03o}" for byte in ("\ufeff" + title).encode("utf-16-be"))
    return "\\bookmark{" + octets.replace("\\", "\\string\\") + "}\n"


def sheet(document: Document) -> str:
    foot = "(TURN OVER)" * document.turn_over
    lines = (
        rf"\begin{{sheet}}{{{escaped(document.header)}}}{{{escaped(document.footer)}}}{{{foot}}}",
        r"\largeprint" * document.large_print + r"\bodysize",
        _blocks(document.blocks),
        rf"\closingline{{{escaped(document.ending)}}}" * bool(document.ending) + r"\evenpages" * document.duplex,
        "\\end{sheet}\n",
    )
    return "\n".join(lines)


def sheets(documents: Iterable[Document]) -> str:
    return "".join(bookmark(document.title) + sheet(document) for document in documents)


@cache
def preamble() -> str:
    """The same for every document, so that TeX can keep it as a format."""
    document = pylatex.Document(
        document_options="12pt", fontenc=None, inputenc=None, lmodern=False, textcomp=False, page_numbers=False
    )
    for name, options in _PACKAGES.items():
        document.packages.append(pylatex.Package(name, options=options and NoEscape(options)))
    document.preamble.append(NoEscape((files(__package__) / "preamble.tex").read_text(encoding="utf-8")))
    source: str = document.dumps()
    return source[: source.rindex(BEGIN.strip())]


def opening(text: str) -> str:
    """What goes above the sheets in a `.tex` file. It compiles even if the text is beyond pdfTeX."""
    beyond = [f"{ord(character):04X}" for character in beyond_pdftex(text)]
    remark = "% pdfTeX has no glyph for these characters, so it prints their numbers.\n" * bool(beyond)
    stand_ins = "".join(f"\\DeclareUnicodeCharacter{{{number}}}{{[U+{number}]}}\n" for number in beyond)
    return preamble() + remark + stand_ins + BEGIN

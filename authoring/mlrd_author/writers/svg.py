"""Figures as SVG, each with its text equivalent."""

from html import escape

from mlrd_author.blocks import Circle, Figure, Label, Point, Run, Stroke
from mlrd_author.figures.canvas import label_box
from mlrd_author.figures.metrics import MILLIMETRES_PER_POINT, NORMAL_POINTS, SMALL_POINTS
from mlrd_author.maths.parse import Tree, parse
from mlrd_author.maths.to_text import tree_text

PIXELS_PER_MILLIMETRE = 4.4
_DASHES = {"solid": "", "dashed": ' stroke-dasharray="1.4 0.9"', "dotted": ' stroke-dasharray="0.35 0.6"'}
_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}
_STYLES = {"emph": ' font-style="italic"', "bold": ' font-weight="bold"', "code": ' font-family="monospace"'}


def _grey(level: float | None) -> str:
    return "none" if level is None else "#" + f"{round(level * 255):02x}" * 3


def _formula(tree: Tree) -> str:
    """SVG has no maths, so scripts are shifted spans and fractions are set in line."""
    if tree.kind == "group":
        return "".join(map(_formula, tree.children))
    if tree.kind == "script":
        base, *scripts = tree.children
        shifted = (
            f'<tspan dy="{shift}" font-size="72%">{_formula(script)}</tspan><tspan dy="{-shift}">\u200b</tspan>'
            for script, shift in zip(scripts, (0.7, -1.2), strict=True)
            if tree_text(script)
        )
        return _formula(base) + "".join(shifted)
    text = escape(tree_text(tree))
    if tree.kind == "operator" and text != "−":
        return f"\u2009{text}\u2009"
    is_variable = tree.kind == "textit" or (tree.kind == "symbol" and text.isalpha())
    return f"<tspan{_STYLES['emph']}>{text}</tspan>" if is_variable else text


def _run(run: Run) -> str:
    if run.kind == "maths":
        return _formula(parse(run.text))
    return f"<tspan{_STYLES[run.kind]}>{escape(run.text)}</tspan>" if run.kind in _STYLES else escape(run.text)


def _label(label: Label, height: float) -> str:
    size = (SMALL_POINTS if label.small else NORMAL_POINTS) * MILLIMETRES_PER_POINT
    x, y = label.at[0], height - label.at[1]
    box, backing = label_box(label), ""
    if label.backed:
        extent = f'width="{box.right - box.left:.2f}" height="{box.top - box.bottom:.2f}"'
        backing = f'<rect x="{box.left:.2f}" y="{height - box.top:.2f}" {extent} fill="#fff"/>'
    turn = "" if label.upright else f' transform="rotate(-90 {x:g} {y:.2f})"'
    place = f'x="{x:g}" y="{y + 0.32 * size:.2f}" font-size="{size:.2f}" text-anchor="{_ANCHORS[label.anchor]}"'
    return f"{backing}<text {place}{turn}>{''.join(map(_run, label.prose.runs))}</text>"


def _shape(shape: Stroke | Circle, height: float) -> str:
    def at(point: Point) -> str:
        return f"{point[0]:g} {height - point[1]:.2f}"

    ink = _grey((shape.grey if isinstance(shape, Stroke) else 0) if shape.width else None)
    paint = f'fill="{_grey(shape.fill)}" stroke="{ink}" stroke-width="{shape.width:g}"{_DASHES[shape.dash]}'
    if isinstance(shape, Circle):
        return f'<circle cx="{shape.centre[0]:g}" cy="{height - shape.centre[1]:.2f}" r="{shape.radius:g}" {paint}/>'
    first, *rest = map(at, shape.points)
    return f'<path d="M{first}{"C" if shape.curved else "L"}{" ".join(rest)}{"Z" * shape.closed}" {paint}/>'


def svg(figure: Figure, *, standalone: bool = False) -> str:
    shapes = (
        _label(shape, figure.height) if isinstance(shape, Label) else _shape(shape, figure.height)
        for shape in figure.shapes
    )
    namespace = ' xmlns="http://www.w3.org/2000/svg"' * standalone
    return (
        f'<svg{namespace} role="img" viewBox="0 0 {figure.width:g} {figure.height:g}" '
        f'width="{figure.width * PIXELS_PER_MILLIMETRE:.0f}" stroke-linejoin="round" '
        f'font-family="Latin Modern Roman, Times New Roman, serif"><title>{escape(figure.alt)}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>'
    )

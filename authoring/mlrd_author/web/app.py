"""The practice page's routes. Marking is the Python marker's; the page only shows what it says."""

import secrets
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec
from flask import Flask, Response, abort, redirect, render_template, request
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from mlrd_author import catalogue, compose
from mlrd_author.blocks import Working, maths
from mlrd_author.building import SIDES
from mlrd_author.engines.choice import typeset
from mlrd_author.errors import BuildError, InputError
from mlrd_author.marking.marker import mark_question
from mlrd_author.marking.reading import how_to_type
from mlrd_author.marking.report import remark
from mlrd_author.model import DIFFICULTIES, Paper, Part, Question
from mlrd_author.papers import from_code, make
from mlrd_author.recipe import Recipe, code_stem, parse_code, picks_for
from mlrd_author.writers.html import Html, stylesheet
from mlrd_solvers.names import in_order

LARGEST_REQUEST = 2**20
_HOSTS = ("127.0.0.1", "localhost")
_HINTS_SHOWN = 12
_HTML = Html()
_paper = lru_cache(maxsize=32)(from_code)


def _refuse_foreigners() -> None:
    """Another site's page, or a name that merely resolves here, gets nothing."""
    host = request.headers.get("Host", "")
    if host.partition(":")[0] not in _HOSTS or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "This page answers only to this machine's own address.")


def _confine(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _home(problem: str = "") -> str:
    courses: dict[str, list[catalogue.Topic]] = {}
    for topic in catalogue.topics().values():
        courses.setdefault(compose.COURSES.get(topic.course, "Your own topics"), []).append(topic)
    return render_template("home.html", courses=courses, difficulties=DIFFICULTIES, problem=problem)


def _problem(error: Exception) -> tuple[Any, int]:
    if isinstance(error, HTTPException):
        status, text = error.code or 500, error.description or error.name
    else:
        status, text = 400 if isinstance(error, InputError) else 500, str(error)
    return (
        {"error": text} if request.method == "POST" or status == 403 else _home(text[:1].upper() + text[1:])
    ), status


def _go_to(recipe: Recipe) -> Any:
    if code_stem(recipe) is None:
        raise InputError("that is too many topics and skills for one page; choose ten or fewer")
    return redirect(f"/paper/{make(replace(recipe, seed=secrets.randbelow(100_000))).code}")


def _new() -> Any:
    topics, skills = request.args.getlist("topic"), request.args.getlist("skill")
    picks = picks_for(topics or None, skills or None)
    difficulty: Any = request.args.get("difficulty", "standard")
    return _go_to(Recipe(0, picks, difficulty, worksheet=bool(skills)))


def _open() -> Any:
    return redirect(f"/paper/{_paper(request.args.get('code', '')).code}")


def _another(code: str) -> Any:
    return _go_to(parse_code(code)[0])


def _practice(code: str) -> str:
    paper = _paper(code)
    return render_template("paper.html", paper=paper, title=compose.title(paper), rubric=compose.rubric(paper))


def _pdf(code: str, side: str) -> Response:
    paper = _paper(code)
    if side not in SIDES:
        abort(404)
    pdf = typeset([SIDES[side](paper, compose.Layout())], "auto").pdf
    disposition = f'attachment; filename="{paper.code}-{side}.pdf"'
    return Response(pdf, mimetype="application/pdf", headers={"Content-Disposition": disposition})


def _find(paper: Paper, number: int, index: int) -> tuple[Question, Part]:
    for question in paper.questions:
        if question.number == number and index < len(question.parts):
            return question, question.parts[index]
    abort(404)


def _check(code: str, number: int, index: int) -> Any:
    """The whole question is marked, as earlier parts decide what follows through."""
    question, _ = _find(_paper(code), number, index)
    try:
        typed = msgspec.json.decode(request.get_data(), type=dict[str, str])
    except (msgspec.DecodeError, ValueError):
        raise InputError("the answers must be a JSON object of labels and text") from None
    marked = mark_question(question, typed)[index]
    answers = [{"label": each.answer.label, "verdict": each.verdict, "note": remark(each)} for each in marked.answers]
    return {"score": marked.score, "out_of": marked.out_of, "answers": answers}


def hints(part: Part) -> dict[str, list[str]]:
    """The formulas, and then the substitutions, where the part has any."""
    formulas = {
        answer.formula.partition(" = ")[2]: answer.formula for answer in reversed(part.answers) if answer.formula
    }
    levels = {
        "formula": list(reversed(formulas.values())),
        "substitution": [answer.substitution for answer in part.answers],
    }
    return {name: lines for name, found in levels.items() if (lines := list(filter(None, found))[:_HINTS_SHOWN])}


def _reveal(code: str, number: int, index: int, what: str) -> str:
    _, part = _find(_paper(code), number, index)
    if what == "working":
        return render_template("working.html", part=part)
    return _HTML.blocks(Working(maths(line)) for line in hints(part).get(what) or abort(404))


def create_app() -> Flask:
    app = Flask(__name__)
    app.before_request(_refuse_foreigners)
    app.after_request(_confine)
    for kind in (InputError, BuildError, HTTPException):
        app.register_error_handler(kind, _problem)
    app.jinja_env.filters.update(
        blocks=lambda blocks: Markup(_HTML.blocks(blocks)),
        prose=lambda prose: Markup(_HTML.prose(prose)),
        with_marks=compose.prompt_with_marks,
        how_to_type=how_to_type,
        in_order=in_order,
        hints=hints,
        grid_caption=compose.grid_caption,
        is_drill=compose.is_drill,
    )
    part = "/paper/<code>/<int:number>/<int:index>"
    pages = {"/": _home, "/new": _new, "/open": _open, "/paper/<code>": _practice, "/paper/<code>/another": _another}
    for rule, view in (pages | {"/paper/<code>/<side>.pdf": _pdf, part + "/<what>": _reveal}).items():
        app.add_url_rule(rule, view_func=view)  # type: ignore[arg-type]
    app.add_url_rule(part + "/check", view_func=_check, methods=["POST"])
    app.add_url_rule("/paper.css", "stylesheet", lambda: Response(stylesheet(), mimetype="text/css"))
    return app

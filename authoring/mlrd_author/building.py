"""Builds papers into folders: both PDFs, their LaTeX, the scheme's JSON and a blank answer sheet."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec

from mlrd_author import folders, parallel
from mlrd_author.blocks import Document
from mlrd_author.compose import Layout, paper_document, scheme_document
from mlrd_author.engines.choice import Engine, settle, typeset
from mlrd_author.marking.sheet import blank_sheet
from mlrd_author.model import Paper
from mlrd_author.papers import make
from mlrd_author.recipe import Recipe
from mlrd_author.writers import latex

PAPERS_PER_RUN = 25
SIDES = {"paper": paper_document, "mark-scheme": scheme_document}


@dataclass(frozen=True)
class Options:
    out: Path = Path("build")
    engine: Engine = "auto"
    html: bool = False
    layout: Layout = field(default_factory=Layout)


@dataclass(frozen=True)
class Built:
    """What a build wrote. `kept` are the user's own files, which it left as they were."""

    code: str
    folder: Path
    files: tuple[Path, ...]
    engine: Engine
    remark: str = ""
    kept: tuple[Path, ...] = ()


def separate_pdfs(
    documents: Sequence[Document], bodies: Sequence[str], engine: Engine
) -> tuple[list[bytes], Engine, str]:
    """A PDF for each document. TeX is slow to start, so it sets many in one run, which is then split."""
    if len(documents) == 1 or engine == "builtin":
        each = [typeset([document], engine, body) for document, body in zip(documents, bodies, strict=True)]
        return [done.pdf for done in each], each[0].engine, each[0].remark
    from mlrd_author.engines import pages

    sheets = "".join(latex.bookmark(document.title) + body for document, body in zip(documents, bodies, strict=True))
    done = typeset(documents, engine, sheets)
    return pages.split(done.pdf), done.engine, done.remark


def build_papers(papers: Sequence[Paper], options: Options) -> list[Built]:
    documents = {side: [compose(paper, options.layout) for paper in papers] for side, compose in SIDES.items()}
    bodies = {side: [latex.sheet(document) for document in documents[side]] for side in SIDES}
    engine, remark = settle(options.engine, "".join(body for side in SIDES for body in bodies[side]))
    # One paper's two sides are set at once. A batch already has a worker on each core.
    with ThreadPoolExecutor(2 if len(papers) == 1 else 1) as pool:
        results = dict(
            zip(SIDES, pool.map(lambda side: separate_pdfs(documents[side], bodies[side], engine), SIDES), strict=True)
        )
    _, used, fallback = results["paper"]
    built = []
    for index, paper in enumerate(papers):
        with folders.staging(options.out) as staged:
            for side in SIDES:
                body = bodies[side][index]
                (staged / f"{side}.pdf").write_bytes(results[side][0][index])
                folders.write_sealed(staged / f"{side}.tex", (latex.opening(body), body, latex.END))
                if options.html:
                    from mlrd_author.writers.html import page

                    (staged / f"{side}.html").write_text(page(documents[side][index]), encoding="utf-8")
            (staged / "mark-scheme.json").write_bytes(msgspec.json.encode(paper) + b"\n")
            (staged / "answers.txt").write_text(blank_sheet(paper), encoding="utf-8")
            built.append(deliver(staged, options.out / paper.code, used, remark or fallback))
    return built


def deliver(staged: Path, folder: Path, engine: Engine, remark: str) -> Built:
    names = sorted(
        (path.name for path in staged.iterdir()), key=lambda name: (not name.startswith("paper"), name[0] != "m", name)
    )
    kept = folders.publish(staged, folder)
    written = tuple(folder / name for name in names if folder / name not in kept)
    return Built(folder.name, folder, written, engine, remark, tuple(kept))


def _build_batch(recipes: Sequence[Recipe], options: Options) -> list[Built]:
    return build_papers([make(recipe) for recipe in recipes], options)


def build_all(recipes: Sequence[Recipe], options: Options) -> Iterator[Built]:
    for batch in parallel.spread(partial(_build_batch, options=options), parallel.batches(recipes, PAPERS_PER_RUN)):
        yield from batch

"""Times whole commands, the practice page and the Python interface against a floor from the same run.

Usage: python benchmarks/commands.py [WORD ...] runs the rows whose names hold any WORD, or all of them.
Seeds are fresh on every run, so nothing can be tuned to them.
"""

import json
import os
import platform
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("mlrd-author"))
WANTED = sys.argv[1:]
REPEATS = 7


def seed() -> str:
    return str(secrets.randbelow(10**9))


def run(*command: str, **environment: str) -> tuple[float, float]:
    """Seconds, and the megabytes that the largest process reached."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def output(*arguments: str) -> str:
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=True).stdout


def floor() -> float:
    """Importing the libraries, plus one pdflatex run of an empty document with a preloaded format."""
    Path("floor.tex").write_text(r"\documentclass[12pt]{article}\usepackage{lmodern,amsmath,tikz}\dump")
    Path("empty.tex").write_text(r"\begin{document}~\end{document}")
    run("pdflatex", "-ini", "-interaction=batchmode", "&pdflatex", "floor.tex")
    imports = (sys.executable, "-c", "import sympy, networkx, pylatex, click")
    tex = ("pdflatex", "-fmt=floor", "-interaction=batchmode", "empty.tex")
    return statistics.median(run(*imports)[0] + run(*tex)[0] for _ in range(REPEATS))


def prepare() -> str:
    """Writes the inputs that the rows read, and returns the code of a paper to check."""
    folder = Path(output("build", "--seed", seed()).splitlines()[0]).parent
    questions = json.loads((folder / "mark-scheme.json").read_text())["questions"]
    answers = [answer for question in questions for part in question["parts"] for answer in part["answers"]]
    Path("answers.txt").write_text("\n".join(f"{answer['label']} = {answer['shown']}" for answer in answers))
    Path("viterbi.toml").write_text(output("solve", "viterbi", "--example"))
    Path("sign.json").write_text('{"plus": 1010, "minus": 900, "ties": 90}')
    ring = [[node, (node + step) % 34] for node in range(34) for step in (1, 3 + node % 5)]
    Path("graph.json").write_text(json.dumps({"edges": ring}))
    for size in (100, 130, 1300):
        Path(f"class{size}.csv").write_text("Name,CRSid\n" + "".join(f"Łucja Number{n},ln{n}\n" for n in range(size)))
    return folder.name


def rows(code: str) -> Iterator[tuple[str, float | None, int, Callable[[], tuple[float, float]]]]:
    """A name, the target in floors, how many runs, and one run."""

    def command(line: str) -> Callable[[], tuple[float, float]]:
        return lambda: run(COMMAND, *line.replace("SEED", seed()).split())

    for engine in ("latex", "builtin"):
        build = f"build --seed SEED --engine {engine}"
        yield f"build, {engine}", 1.3, 15, command(build)
        yield f"build --count 100, {engine}", 18, 3, command(f"{build} --count 100")
        yield f"build --count 1000, {engine}", 198, 1, command(f"{build} --count 1000")
        yield f"pack for 100, {engine}", 18, 3, command(f"{build} --roster class100.csv")
    yield (
        "build, first run",
        4,
        3,
        lambda: run(COMMAND, "build", "--seed", seed(), XDG_CACHE_HOME=tempfile.mkdtemp(dir=Path.cwd())),
    )
    for size in (130, 1300):
        yield (
            f"worksheets for {size}",
            None,
            1,
            command(f"worksheet --seed 5 --skills hmm.viterbi:2,evaluation.sign-test --roster class{size}.csv"),
        )
    yield "show", 1, 15, command("show --seed SEED")
    yield "check, from a code", 1, REPEATS, command(f"check {code} answers.txt")
    yield "check, from a file", 1, REPEATS, command(f"check build/{code}/mark-scheme.json answers.txt")
    yield "solve viterbi", 1, REPEATS, command("solve viterbi viterbi.toml")
    yield "solve, a sign test on 2,000 items", None, 3, command("solve sign-test sign.json")
    yield "solve, a graph of 34 nodes", None, 3, command("solve graph-measures graph.json")
    yield "export moodle, 140 questions", None, 1, command("export moodle --seed SEED")
    yield "export anki", None, 1, command("export anki --seed SEED")
    for line in ("--help", "--version", "topics"):
        yield line, 0.25, REPEATS, command(line)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def page(code: str) -> None:
    typed = dict(line.split(" = ") for line in Path("answers.txt").read_text().splitlines())
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        address = re.findall(r"http://\S+", server.stdout.readline())[0]
        urllib.request.urlopen(f"{address}paper/{code}").read()
        checks = [
            urllib.request.Request(f"{address}paper/{code}/{n}/1/check", json.dumps(typed).encode()) for n in (7, 8, 9)
        ]
        times = [timed(lambda check=check: urllib.request.urlopen(check).read()) for check in checks * 10]
        fresh = [timed(lambda: urllib.request.urlopen(f"{address}new").read()) for _ in range(15)]
        server.terminate()
    print(
        f"\nPage: checking a part {statistics.median(times):.0f} ms (target 50); "
        f"a new paper {statistics.median(fresh):.0f} ms."
    )


def draws() -> None:
    from mlrd_author import build_paper, catalogue, make_paper

    print(
        "\n| `make_paper`, one question, 1,000 seeds | Median (target 20 ms) | Slowest (target 300 ms) |\n|---|---|---|"
    )
    for topic in catalogue.topics():
        make_paper(0, topics=[topic])
        times = [timed(lambda topic=topic: make_paper(int(seed()), topics=[topic])) for _ in range(1000)]
        print(f"| {topic} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)
    for engine in ("latex", "builtin"):
        times = [timed(lambda engine=engine: build_paper(make_paper(int(seed())), engine=engine)) for _ in range(9)]
        print(f"\n`build_paper(make_paper(seed))`, {engine}: {statistics.median(times):.0f} ms.")


def wanted(name: str) -> bool:
    return not WANTED or any(word in name for word in WANTED)


def main() -> None:
    os.environ.update(
        XDG_CACHE_HOME=str(Path("cache").absolute()), MLRD_AUTHOR_SECRET_FILE=str(Path("secret").absolute())
    )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled, so time it so.
    code, unit = prepare(), floor()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}. F = {unit:.2f} s.\n")
    print("| Work | Seconds | In F | Target | Peak MB |\n|---|---|---|---|---|")
    for name, target, repeats, once in rows(code):
        if wanted(name):
            seconds, megabytes = zip(*(once() for _ in range(repeats)), strict=True)
            median = statistics.median(seconds)
            print(
                f"| {name} | {median:.2f} | {median / unit:.2f} | {target or ''} | {max(megabytes):.0f} |", flush=True
            )
    if wanted("page"):
        page(code)
    if wanted("draws"):
        draws()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()

"""Runs pdfLaTeX in a temporary folder, from a cached format that holds the preamble."""

import contextlib
import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import platformdirs
from filelock import FileLock

from mlrd_author.errors import BuildError

DEBIAN_PACKAGES = "texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"
TIMEOUT = 300
_FLAGS = ("-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")
_MISSING = re.compile(
    r"File [`'](\S+)' not found|Font \S+=(\S+).* not loadable|"
    r"I can't find (?:the format )?file [`'](\S+)'|Font (\S+) at \d+ not found"
)
_FAULT = re.compile(r"^(?:Overfull.*|Missing character.*)", re.MULTILINE)


class IncompleteTeX(BuildError):
    """TeX is installed, but lacks something that the preamble needs."""


def find() -> str | None:
    return shutil.which("pdflatex")


def _run(program: str, folder: Path, *arguments: str) -> str:
    environment = os.environ | {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1", "max_print_line": "1000"}
    try:
        done = subprocess.run(
            [program, *_FLAGS, *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildError(f"pdflatex did not run: {error}; --engine builtin needs no TeX") from None
    log = (done.stdout + done.stderr).decode(errors="replace")
    if not done.returncode:
        return log
    if missing := _MISSING.search(log):
        raise IncompleteTeX(
            f"this TeX lacks {next(filter(None, missing.groups()))} (on Debian, install {DEBIAN_PACKAGES})"
        )
    cause = next(
        (line[1:].strip() for line in log.splitlines() if line.startswith("!")), f"it exited with {done.returncode}"
    )
    raise BuildError(f"pdflatex failed: {cause.rstrip('.')}; --engine builtin needs no TeX")


def _stamps(paths: list[str]) -> dict[str, list[int]]:
    return {path: [(found := Path(path).stat()).st_mtime_ns, found.st_size] for path in paths}


def _is_current(record: Path) -> bool:
    """Whether every file that went into the format, and the format itself, is as it was."""
    try:
        recorded = json.loads(record.read_bytes())
        return bool(recorded == _stamps(list(recorded)))
    except (OSError, ValueError):
        return False


def _dump(program: str, preamble: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch)
        (folder / "mlrd.tex").write_text(preamble + "\\dump\n", encoding="utf-8")
        _run(program, folder, "-ini", "-recorder", "&pdflatex", "mlrd.tex")
        read = re.findall(r"^INPUT (.*)", (folder / "mlrd.fls").read_text(errors="surrogateescape"), re.MULTILINE)
        dumped = folder / "mlrd.fmt"
        # TeX Live compresses its formats, and reads one that is not compressed in half the time.
        with contextlib.suppress(gzip.BadGzipFile):
            dumped.write_bytes(gzip.decompress(dumped.read_bytes()))
        dumped.replace(target)
    sources = [path for path in dict.fromkeys(read) if Path(path).is_absolute()]
    target.with_suffix(".json").write_text(json.dumps(_stamps([program, str(target), *sources])))


@cache
def cached_format(program: str, preamble: str) -> Path | None:
    """None where none can be made or kept. The run then reads the preamble, and reports any fault in TeX."""
    settings = sorted((name, value) for name, value in os.environ.items() if name.startswith("TEX"))
    key = hashlib.sha256(repr((os.path.realpath(program), settings, preamble)).encode()).hexdigest()[:16]
    target = platformdirs.user_cache_path("mlrd-author") / f"{key}.fmt"
    if _is_current(target.with_suffix(".json")):
        return target
    with contextlib.suppress(OSError, BuildError):
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not _is_current(target.with_suffix(".json")):
                _dump(program, preamble, target)
        return target
    return None


def typeset(preamble: str, document: str) -> tuple[bytes, list[str]]:
    """The PDF, and TeX's complaints of overfull boxes and missing characters."""
    program = find()
    if program is None:
        raise IncompleteTeX(f"pdflatex is not on the PATH (on Debian, install {DEBIAN_PACKAGES})")
    preloaded = cached_format(program, preamble)
    with tempfile.TemporaryDirectory(prefix="mlrd-") as scratch:
        folder = Path(scratch)
        # Without its trailer id, which hashes the folder's name, the same paper gives the same bytes.
        source = ("" if preloaded else preamble) + "\\pdftrailerid{}\\tracinglostchars=2\n" + document
        (folder / "job.tex").write_text(source, encoding="utf-8")
        log = _run(program, folder, *([f"-fmt={preloaded}"] if preloaded else []), "job.tex")
        if not (folder / "job.pdf").is_file():
            raise BuildError("pdflatex wrote no PDF; --engine builtin needs no TeX")
        return (folder / "job.pdf").read_bytes(), _FAULT.findall(log)

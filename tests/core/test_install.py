"""The package works when it is installed away from its source, with TeX and without."""

import os
import subprocess
import sys
from pathlib import Path

from support import pdf_text

ROOT = Path(__file__).parents[2]


def test_a_wheel_builds_both_pdfs_with_tex_and_without(tmp_path):
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, ROOT], check=True)
    script = f"import mlrd_author.cli as cli, mlrd_bank; assert mlrd_bank.__file__.startswith({str(site)!r}); cli.run()"
    for path, engine in ((os.environ["PATH"], "pdflatex"), ("", "the built-in engine")):
        command = [sys.executable, "-c", script, "build", "--seed", "7", "--html", "--out", engine]
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(site)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        assert f"Set with {engine}" in done.stderr
        (folder,) = (tmp_path / engine).iterdir()
        assert "END OF PAPER" in pdf_text(folder / "paper.pdf")
        assert "END OF MARK SCHEME" in pdf_text(folder / "mark-scheme.pdf")

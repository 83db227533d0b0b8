"""What the tests of the command line share."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pypdfium2

from mlrd_author import catalogue

TOPICS = list(catalogue.topics())
DATA = Path(__file__).parent / "data"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    def refused(self, *words, status=2):
        """One line that names the cause, and nothing else."""
        lines = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert (self.status, len(lines)) == (status, 1), self.err
        assert "Traceback" not in self.err
        for word in words:
            assert word in lines[0]

    @property
    def folder(self):
        assert self.status == 0, self.err
        return Path(self.out.splitlines()[0]).parent


def pdf_pages(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, text=True, check=True).stdout
    return text.split("\f")[:-1]


def pdf_text(path):
    return "\n".join(pdf_pages(path))


def bookmarks(path):
    pdf = pypdfium2.PdfDocument(path)
    return [(mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]


def answers_of(*questions):
    return [answer for question in questions for part in question.parts for answer in part.answers]

"""The command line. Each command imports what it needs only when it runs, so that starting is quick."""

import gc
import os
import sys

import click

from mlrd_author.cli import authors, doctor, export, papers, solve, students
from mlrd_author.errors import BuildError, InputError
from mlrd_author.version import __version__

EXAMPLES = """\b
Examples:
  mlrd-author build --seed 7                     a mock paper and its mark scheme
  mlrd-author check --seed 7                     mark your answers to it
  mlrd-author serve                              practise in a browser
  mlrd-author worksheet --seed 1 --skills hmm.viterbi:3,evaluation.sign-test:2
  mlrd-author solve viterbi --example            start on data of your own
"""


@click.group(epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="mlrd-author", message="%(prog)s %(version)s")
def main() -> None:
    """Fresh Tripos-style machine-learning papers, with exact mark schemes."""


for module in (papers, students, solve, export, authors, doctor):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)


def _fail(message: str, status: int) -> int:
    click.echo("error: " + "".join(c if c.isprintable() else " " for c in message), err=True)
    return status


def execute(arguments: list[str]) -> int:
    """Run a command, and turn whatever goes wrong into one line and an exit status."""
    try:
        return int(main(arguments or ["--help"], prog_name="mlrd-author", standalone_mode=False) or 0)
    except click.ClickException as error:
        return _fail(" ".join(error.format_message().split()), error.exit_code)
    except InputError as error:
        return _fail(str(error), 2)
    except BuildError as error:
        if os.environ.get("MLRD_AUTHOR_TRACEBACK"):
            raise
        return _fail(str(error), 1)
    except OSError as error:
        return _fail(f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ""), 1)
    except click.Abort:
        return _fail("interrupted", 1)


def run() -> None:
    # Importing sympy makes much that lives for ever, so frequent collection only wastes time.
    gc.set_threshold(200_000, 20, 50)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)

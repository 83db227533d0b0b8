import json
import tomllib
from pathlib import Path

import pytest
from support import pdf_text

from mlrd_author import InputError, catalogue, solve
from mlrd_author.solving.solution import find_method
from mlrd_author.writers.text import document_text

METHODS = [method for topic in catalogue.topics().values() for method in topic.methods]
ODD_VALUES = [-1, 0, 2, "0.5", "x", "", [], [[]], {}, None, True, "1e30", r"\input{x} $5 & 50%"]


@pytest.mark.parametrize("method", METHODS)
def test_every_example_is_commented_and_solved_three_ways(cli, method):
    example = cli("solve", method, "--example").out
    assert "# " in example
    Path("input.toml").write_text(example)
    assert "WORKED SOLUTION" in cli("solve", method, "input.toml").out
    ran = cli("solve", method, "input.toml", "--json", "--pdf")
    assert json.loads(ran.out)["working"]
    assert "WORKED SOLUTION" in pdf_text(f"build/input-{method}.pdf")


def spoilt(value):
    """The value with one thing in it replaced, dropped or repeated, in every way."""
    yield from ODD_VALUES
    if isinstance(value, list) and value:
        yield from (value[1:], value[:1], value + value[:1], value[:1] * len(value))
        yield from ([first, *value[1:]] for first in spoilt(value[0]))
    if isinstance(value, dict):
        for key in list(value)[:12]:
            yield {name: entry for name, entry in value.items() if name != key}
            yield from (value | {key: entry} for entry in spoilt(value[key]))


@pytest.mark.parametrize("method", METHODS)
def test_spoilt_data_is_solved_or_refused_and_never_crashes(method):
    refused = 0
    for fields in spoilt(tomllib.loads(find_method(method)[0].example, parse_float=str)):
        try:
            if isinstance(fields, dict):
                solution = solve(method, fields)
                json.dumps(solution.as_json(), allow_nan=False)
                document_text(solution.document())
        except InputError:
            refused += 1
    assert refused


def test_decimals_are_read_exactly_in_every_format(cli):
    Path("a.json").write_text('{"a": [0.1, 0.2, 0.7], "b": ["0", "1/10", "10%"]}')
    Path("a.toml").write_text("A = [0.1, 0.2, 0.7]\r\nB = [0, 0.1, 0.1]")
    Path("a.csv").write_text("My scores;\nA;B\n0,1;0\n\n0,2;0,1\n0,7;0,1\n", "utf-8-sig")
    for name in ("a.json", "a.toml", "a.csv"):
        assert json.loads(cli("solve", "permutation-test", name, "--json").out)["mean_difference"] == "4/15"


def test_errors_name_the_field(cli):
    for text, words in (
        ('{"table": [[1, -2], [3, 4]]}', "table"),
        ('{"tabel": []}', "did you mean 'table'"),
        ("{", "not valid JSON"),
    ):
        Path("input.json").write_text(text)
        cli("solve", "cohen-kappa", "input.json").refused(words)
    cli("solve", "vitterbi", "input.json").refused("did you mean 'viterbi'")

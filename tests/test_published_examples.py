"""`solve` against published worked examples. Each file in families/examples credits its sources."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from mlrd_author.blocks import figures
from mlrd_author.engines.choice import typeset
from mlrd_author.solving.solution import solve

FILES = sorted((Path(__file__).parent / "families" / "examples").glob("*.json"))
EXAMPLES = [example for path in FILES for example in json.loads(path.read_text(), parse_float=str)]


def assert_holds(found, expected, place, approximate):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{place} lacks {key}"
            assert_holds(found[key], value, f"{place}.{key}", approximate)
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for index, (got, wanted) in enumerate(zip(found, expected, strict=True)):
            assert_holds(got, wanted, f"{place}[{index}]", approximate)
    elif approximate:
        assert float(Fraction(found)) == pytest.approx(float(expected), rel=1e-7, abs=1e-12), place
    else:
        assert found == expected, place


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_the_results_are_the_published_ones(example):
    assert example["source"]
    results = json.loads(json.dumps(solve(example["method"], example["input"]).as_json()))
    assert_holds(results, example["exact"], "exact", approximate=False)
    assert_holds(results, example.get("approx", {}), "approx", approximate=True)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["id"])
def test_the_working_is_set_cleanly_by_both_engines(example):
    document = solve(example["method"], example["input"]).document()
    assert [fault for figure in figures(document.blocks) for fault in figure.faults] == []
    assert typeset([document], "latex").faults == []
    assert typeset([document], "builtin").pdf.startswith(b"%PDF")

"""The examples in the manual work as they are printed."""

import re
from pathlib import Path

from mlrd_author import catalogue

DOCS = Path(__file__).parents[2] / "docs"


def snippet(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def test_the_authoring_guides_part(cli):
    cli("new", "screening")
    parts = Path("screening/parts.py")
    parts.write_text(
        parts.read_text().replace("num, probability", "num, probability, step") + snippet("authors.md", "python")
    )
    ran = cli("stress", "screening", "--bank", "screening", "--count", 16, "--typeset")
    assert ran.status == 0, ran.out
    assert re.search(r"false_alarms [1-9]", ran.out)


def test_the_paper_file(cli):
    Path("paper.toml").write_text(snippet("supervisors.md", "toml"))
    assert "Lent term mock" in cli("show", "paper.toml").out


def test_the_python_example(cli):
    exec(snippet("reference.md", "python"), names := {})
    assert names["report"].score > 0


def test_every_topic_has_a_page_that_covers_its_methods():
    for topic in catalogue.topics().values():
        assert f"(topics/{topic.id}.md)" in (DOCS / "topics.md").read_text()
        page = (DOCS / "topics" / f"{topic.id}.md").read_text()
        assert [method for method in topic.methods if method not in page] == []

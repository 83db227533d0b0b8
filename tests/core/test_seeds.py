import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from mlrd_author import InputError, catalogue, make_paper, open_paper
from mlrd_author.papers import orders
from mlrd_author.recipe import Recipe
from mlrd_author.streams import Stream
from mlrd_author.writers.text import wording


def test_a_stream_is_the_same_in_every_python():
    stream = Stream(7, "hmm")
    assert [stream.integer(0, 999) for _ in range(4)] == [295, 234, 551, 978]


def test_the_environment_changes_nothing():
    def shown(**settings):
        command = [sys.executable, "-m", "mlrd_author", "show", "--seed", "11", "--topics", "all", "--json"]
        return subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stdout

    assert shown(PYTHONHASHSEED="1", LC_ALL="C") == shown(PYTHONHASHSEED="2", LC_ALL="C.UTF-8")


def test_the_order_of_topics_does_not_change_their_questions():
    forwards, backwards = (
        make_paper(4, topics=names).questions for names in (["hmm", "networks"], ["networks", "hmm"])
    )
    assert [wording(question) for question in forwards] == [wording(question) for question in reversed(backwards)]


def test_a_paper_of_a_batch_is_the_paper_built_alone(cli):
    batch = cli("show", "--seed", 5, "--count", 3, "--json").out.splitlines()
    assert batch[2] == cli("show", "--seed", 7, "--json").out.strip()
    assert len({json.loads(line)["code"] for line in batch}) == 3


def test_whole_questions_do_not_repeat():
    assert len({wording(question) for seed in range(67) for question in make_paper(seed).questions}) == 201


def test_a_mock_paper_has_the_mix_of_a_real_one():
    papers = [[order.topic.id for order in orders(Recipe(seed))] for seed in range(400)]
    seen = Counter(topic for paper in papers for topic in paper)
    assert all(len(set(paper)) == 3 for paper in papers)
    assert seen["hmm"] == 400
    assert 280 < seen["naive-bayes"] < 370
    assert (
        {topic for paper in papers[:36] for topic in paper}
        == set(seen)
        == {each.id for each in catalogue.expand("mlrd")}
    )
    assert min(Counter(paper.index("hmm") for paper in papers).values()) > 100


def test_a_repeated_topic_takes_a_new_scenario():
    assert len({question.scenario for question in make_paper(2, topics=["hmm:4"]).questions}) == 4


def test_no_two_families_share_a_scenario():
    names = [scenario.id for topic in catalogue.topics().values() for scenario in topic.family.scenarios]
    assert [name for name, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"difficulty": "hard"},
        {"topics": ["networks", "hmm:2"]},
        {"topics": ["mlrd"], "difficulty": "easy"},
        {"skills": ["hmm.viterbi:3", "evaluation.ties"]},
    ],
)
def test_a_code_rebuilds_its_paper_in_any_letter_case(options):
    paper = make_paper(12, **options)
    assert len(paper.code) < 24
    assert open_paper(f" {paper.code.swapcase()} ") == paper


def test_a_code_from_another_version_of_the_bank_is_refused(monkeypatch):
    code = make_paper(7).code
    monkeypatch.setattr("mlrd_author.papers.wording", lambda question: wording(question) + " Reworded.")
    with pytest.raises(InputError, match=r"another version.*mark-scheme\.json"):
        open_paper(code)


@pytest.mark.parametrize("seed", ["-7", "1" + "0" * 30, "seven", "7.5", ""])
def test_a_bad_seed_is_refused(cli, seed):
    cli("build", f"--seed={seed}").refused("a seed is a whole number")


def test_an_unknown_name_gets_the_nearest(cli):
    cli("build", "--seed", 1, "--topics", "netwrks").refused("did you mean 'networks'")
    cli("worksheet", "--seed", 1, "--skills", "hmm.vitterbi").refused("did you mean 'hmm.viterbi'")
    cli("build", "--seed", 1, "--topics", "hmm:101").refused("from 1 to 100")

"""What every family must do, over many seeds. `mlrd-author stress` runs the same audit at length."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import cache

import msgspec
import pytest
from oracle_working import three_figure_answers, with_wrong_step
from support import TOPICS, answers_of

from mlrd_author import catalogue, drawing, make_paper
from mlrd_author.compose import Layout, scheme_document
from mlrd_author.drawing import Order, draw
from mlrd_author.marking.marker import EARNS, mark_question
from mlrd_author.quality.audit import audit
from mlrd_author.quality.trial import run_batch
from mlrd_author.writers.html import page

BANDS = {"setup": (2, 4), "calculate": (4, 8), "critique": (4, 6), "extend": (4, 6)}
every_topic = pytest.mark.parametrize("topic", TOPICS)


@cache
def questions(topic, count=30):
    return [draw(Order(catalogue.topic(topic), seed))[0] for seed in range(count)]


def verdicts(question, typed):
    return {marked.answer.label: marked for part in mark_question(question, typed) for marked in part.answers}


@every_topic
def test_a_question_has_twenty_marks_in_four_stages(topic):
    for question in questions(topic):
        assert sum(part.marks for part in question.parts) == question.marks == 20
        assert (question.parts[0].stage, question.parts[-1].stage) == ("setup", "extend")
        assert question.arithmetic <= 100
        for stage, (least, most) in BANDS.items():
            assert least <= sum(part.marks for part in question.parts if part.stage == stage) <= most
        for part in question.parts:
            assert part.marks == part.points_cap + sum(group.marks for group in part.groups)
            assert [label for group in part.groups for label in group.answers] == [each.label for each in part.answers]
            assert not part.points or (len(part.points) >= 3 and sum(p.marks for p in part.points) > part.points_cap)


@every_topic
@pytest.mark.parametrize(("difficulty", "count"), [("standard", 30), ("easy", 10), ("hard", 10)])
def test_no_seed_has_a_fault(topic, difficulty, count):
    trials = run_batch(range(count), topic, difficulty, typeset=False)
    assert [fault for trial in trials for fault in trial.faults] == []
    assert len({trial.numbers for trial in trials}) == count
    assert len({trial.skills for trial in trials}) >= count // 3


@every_topic
def test_questions_are_set_cleanly_by_both_engines(topic):
    trials = run_batch(range(40, 46), topic, "standard", typeset=True)
    assert [fault for trial in trials for fault in trial.faults] == []
    assert {trial.pages for trial in trials} <= {1, 2}


@every_topic
def test_every_skill_can_be_drilled_alone(topic):
    found = catalogue.topic(topic)
    for skill in found.skills:
        for difficulty, stage in zip(("easy", "standard", "hard", "standard"), BANDS, strict=True):
            drill, drawn = draw(Order(found, 1, difficulty, skill, stage=stage))
            assert skill in {part.skill for part in drill.parts}
            assert {part.label[:3] for part in drill.parts} == {"(a)"}
            assert audit(drill, drawn) == []


@every_topic
def test_the_same_seed_gives_the_same_question(topic):
    first = msgspec.json.encode(make_paper(3, topics=[topic]))
    drawing._public.cache_clear()
    assert msgspec.json.encode(make_paper(3, topics=[topic])) == first


@every_topic
def test_a_class_shares_the_parts_and_differs_in_the_numbers(topic):
    for seed in range(5):
        sheets = [draw(Order(catalogue.topic(topic), seed), 1, student)[0] for student in ("ab1", "cd2", "ef3")]
        assert len({(sheet.scenario, *((p.label, p.skill, p.marks) for p in sheet.parts)) for sheet in sheets}) == 1
        assert len({tuple(answer.exact for answer in answers_of(sheet)) for sheet in sheets}) == 3


@every_topic
def test_every_formula_converts_to_mathml(topic):
    for seed in range(12):
        assert "<math" in page(scheme_document(make_paper(seed, topics=[topic]), Layout()))


@every_topic
@pytest.mark.parametrize("share_rounded", [1, 0.5])
def test_three_figure_working_earns_full_marks(topic, share_rounded):
    for question in questions(topic):
        typed = three_figure_answers(question, share_rounded)
        assert {marked.verdict for marked in verdicts(question, typed).values()} == {"correct"}


@every_topic
def test_one_wrong_step_carried_on_is_paid_for_once(topic):
    followed = 0
    for question in questions(topic):
        for answer in [each for each in answers_of(question) if each.kind == "number"][:3]:
            typed = with_wrong_step(question, answer)
            if typed is None:
                continue
            marked = verdicts(question, typed)
            lost = [label for label, each in marked.items() if each.verdict not in EARNS]
            assert lost == [answer.label], (question.scenario, typed)
            followed += sum(each.origins == (answer.label,) for each in marked.values())
    assert followed


@every_topic
def test_made_up_numbers_earn_next_to_nothing(topic):
    chance, earned, offered = random.Random(1), 0, 0
    for question in questions(topic):
        for guess in (lambda: f"{chance.random():.3f}", lambda: "0.5", lambda: str(chance.randint(10, 99))):
            parts = mark_question(question, {answer.label: guess() for answer in answers_of(question)})
            earned, offered = earned + sum(part.score for part in parts), offered + sum(part.out_of for part in parts)
    assert earned < 0.05 * offered


@every_topic
def test_a_printed_result_is_its_exact_value_to_three_figures(topic):
    for answer in answers_of(*questions(topic)):
        if answer.kind == "number" and "(" not in answer.exact:
            exact, shown = Fraction(answer.exact), Decimal(answer.shown)
            assert abs(exact - Fraction(shown)) <= Fraction(10) ** (shown.adjusted() - 2) / 2

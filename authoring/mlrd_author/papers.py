"""Makes a whole paper from a recipe or from a code."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mlrd_author import catalogue
from mlrd_author.drawing import Order, draw
from mlrd_author.errors import InputError
from mlrd_author.model import FORMAT, Paper, Question
from mlrd_author.recipe import HASH_LENGTH, Pick, Recipe, code_stem, digest, parse_code
from mlrd_author.streams import Stream
from mlrd_author.version import __version__
from mlrd_author.writers.text import wording

MOCK_QUESTIONS, MOCK_ANSWER, MOCK_FIRST = 3, 2, 7
_EXAMPLE_TRIES = 8


def _mock_picks(seed: int) -> tuple[Pick, ...]:
    """Three different topics, each as likely as its weight makes it, in any order."""
    stream = Stream(seed, "mock")
    pool = [topic for topic in catalogue.topics().values() if topic.mock_weight]
    ranked = sorted(pool, key=lambda topic: -(stream.child(topic.id).unit() ** (1 / topic.mock_weight)))
    return tuple(Pick(topic.id) for topic in stream.shuffled(ranked[:MOCK_QUESTIONS]))


def orders(recipe: Recipe) -> Iterator[Order]:
    places: Counter[Order] = Counter()
    for pick in recipe.picks or _mock_picks(recipe.seed):
        seed = recipe.seed if pick.seed is None else pick.seed
        order = Order(catalogue.topic(pick.topic), seed, pick.difficulty or recipe.difficulty, pick.skill)
        yield replace(order, place=places[order])
        places[order] += 1


def _key(question: Question) -> list[str]:
    return [answer.exact for part in question.parts for answer in part.answers]


def _examples(wanted: list[Order], questions: list[Question], secret: str) -> Iterator[Question]:
    """For each topic or skill, a further calculation whose answers are no exercise's."""
    last = {(order.topic, order.skill): order for order in wanted}
    for order in last.values():
        for further in range(1, _EXAMPLE_TRIES):
            example = draw(replace(order, place=order.place + further), 0, secret and secret + "example")[0]
            if _key(example) and _key(example) not in map(_key, questions):
                yield example
                break


def content_hash(length: int, questions: tuple[Question, ...], secret: str = "") -> str:
    """Covers what is asked and what is right, so a mended layout or scheme keeps its code."""
    return digest(length, secret, *(piece for question in questions for piece in (wording(question), *_key(question))))


def make(recipe: Recipe) -> Paper:
    wanted = list(orders(recipe))
    first = 1 if recipe.picks else MOCK_FIRST
    variant = recipe.secret + recipe.token
    questions = [draw(order, number, variant)[0] for number, order in enumerate(wanted, first)]
    stem = code_stem(recipe)
    if stem is None:
        code = "P-" + content_hash(8, tuple(questions), variant)
    else:
        code = f"{stem}-{content_hash(HASH_LENGTH, tuple(questions))}"
    return Paper(
        format=FORMAT,
        code=code,
        version=__version__,
        style=recipe.style,
        difficulty=recipe.difficulty,
        answer=recipe.answer or (len(questions) if recipe.picks else MOCK_ANSWER),
        questions=tuple(questions),
        examples=tuple(_examples(wanted, questions, recipe.secret)) if recipe.examples else (),
        title=" ".join(recipe.title.split()),
        rubric=" ".join(recipe.rubric.split()),
        checkable=stem is not None,
        student=recipe.student,
    )


def from_code(code: str) -> Paper:
    """Rebuild a paper, and refuse unless it is the very one that the code was printed on."""
    recipe, expected = parse_code(code)
    paper = make(recipe)
    if not paper.code.endswith("-" + expected):
        raise InputError(
            f"the code {code.strip()} does not match the paper that version {__version__} draws: "
            "it is mistyped, or from another version. Use the paper's mark-scheme.json, "
            "or the version printed at the foot of its pages"
        )
    return paper

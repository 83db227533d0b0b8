"""Draws one question from a seed: its structure first, then numbers to fit it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from mlrd_author import realise
from mlrd_author.catalogue import Topic, located
from mlrd_author.errors import FamilyError
from mlrd_author.family import Brief, Rejected
from mlrd_author.model import Difficulty, Question
from mlrd_author.planning import QUESTION_MARKS, Plan, plan_drill, plan_question
from mlrd_author.streams import Stream
from mlrd_solvers.errors import Unsolvable

OPERATIONS_PER_MARK: dict[Difficulty, int] = {"easy": 4, "standard": 5, "hard": 7}
PLANS, ATTEMPTS, STUDENT_ATTEMPTS = 30, 60, 4000
MARKED_PARTS, SHAPELY_TRIES = 9, 4
_OVER_BUDGET = "arithmetic within the budget"


@dataclass(frozen=True)
class Order:
    """One question to draw. `place` counts earlier questions of the same topic or skill in its paper."""

    topic: Topic
    seed: int
    difficulty: Difficulty = "standard"
    skill: str = ""
    place: int = 0


@dataclass
class Drawn:
    draft: realise.Draft
    graph: realise.Graph
    arithmetic: int
    rejections: Counter[str] = field(default_factory=Counter)


def _attempt(order: Order, plan: Plan, shape: Stream, data: Stream, effort: range) -> Drawn:
    family = order.topic.family
    case = family.draw(Brief(plan.scenario, order.difficulty, plan.names, shape.child("draw"), data.child("draw")))
    draft = realise.write(family, plan, case, shape, data)
    arithmetic = realise.arithmetic(draft)
    if arithmetic not in effort:
        raise Rejected(_OVER_BUDGET)
    return Drawn(draft, realise.Graph(draft), arithmetic)


def _search(
    order: Order,
    plan: Plan,
    shape: Stream,
    data: Stream,
    effort: range,
    attempts: int,
    rejections: Counter[str],
) -> Drawn | None:
    over_budget = 0
    for attempt in range(attempts):
        try:
            return _attempt(order, plan, shape, data.child(attempt), effort)
        except (Rejected, Unsolvable) as reason:
            rejections[str(reason)] += 1
            over_budget += str(reason) == _OVER_BUDGET
            # Parts and sizes decide the arithmetic, so more numbers will seldom help.
            if over_budget > attempts // 30:
                break
    return None


def _excess(draft: realise.Draft) -> float:
    """How far a question runs past a real one, which has few marked parts and fits a page."""
    marked = sum(max(len(script.sections) - 1, 1) for script in draft.parts)
    return max(realise.pages(draft) - 1, 0) + max(marked - MARKED_PARTS, 0) / 100


@lru_cache(maxsize=128)
def _public(order: Order) -> tuple[Drawn, Stream]:
    """The question that the seed alone gives. It settles the structure for a whole class."""
    family = order.topic.family
    root = Stream(order.seed, order.topic.id, order.skill, order.difficulty)
    scenarios = root.child("scenarios").shuffled(family.scenarios)
    turn = order.place % len(scenarios)
    scenarios = scenarios[turn:] + scenarios[:turn]
    per_mark = OPERATIONS_PER_MARK
    budget = min(
        family.budget * per_mark[order.difficulty] // per_mark["standard"],
        per_mark[order.difficulty] * QUESTION_MARKS,
    )
    rejections: Counter[str] = Counter()
    found: list[tuple[float, int, Drawn, Stream]] = []
    for number in range(PLANS):
        shape = root.child(order.place, number)
        if order.skill:
            plan = plan_drill(family, order.skill, scenarios, order.difficulty, shape.child("plan"))
            scenarios = scenarios[1:] + scenarios[:1]
        else:
            plan = plan_question(family, scenarios[0], order.difficulty, shape.child("plan"))
        if drawn := _search(order, plan, shape, shape.child("data"), range(budget + 1), ATTEMPTS, rejections):
            drawn.rejections = rejections
            excess = 0 if order.skill else _excess(drawn.draft)
            found.append((excess, number, drawn, shape))
            if not excess or len(found) == SHAPELY_TRIES:
                break
            rejections["the length of a real question"] += 1
    if not found:
        raise FamilyError(f"no numbers were found that give {rejections.most_common(1)[0][0]}")
    return min(found)[2:]


def _variant(order: Order, variant: str) -> Drawn:
    """The same parts with other numbers, and about as much arithmetic."""
    public, shape = _public(order)
    slack = max(public.arithmetic // 5, 4)
    for effort in (range(public.arithmetic - slack, public.arithmetic + slack + 1), range(10**6)):
        data = shape.child("variant", variant)
        if drawn := _search(order, public.draft.plan, shape, data, effort, STUDENT_ATTEMPTS, Counter()):
            return drawn
    raise FamilyError("no second set of numbers was found for the same parts")


def draw(order: Order, number: int = 1, variant: str = "") -> tuple[Question, Drawn]:
    """`variant` is a student's token or a secret: it changes the numbers and nothing else."""
    topic = order.topic
    try:
        drawn = _variant(order, variant) if variant else _public(order)[0]
        draft = drawn.draft
        parts = realise.parts_of(draft, drawn.graph, number)
        stem = realise.laid_out(draft.stem.sections[0].prompt)
    except Exception as error:
        raise FamilyError(f"{order.skill or topic.id}, seed {order.seed}: {located(error, topic.folder)}") from error
    question = Question(
        number=number,
        topic=topic.id,
        title=topic.title,
        course=topic.course,
        scenario=draft.plan.scenario.id,
        marks=sum(part.marks for part in parts),
        arithmetic=drawn.arithmetic,
        parts=parts,
        stem=stem,
        working=tuple(drawn.graph.operations),
    )
    return question, drawn

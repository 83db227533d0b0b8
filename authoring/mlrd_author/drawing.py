"""Draws one question from a seed: its structure first, then numbers to fit it."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from mlrd_author import drafts, realise
from mlrd_author.catalogue import Topic, located
from mlrd_author.errors import FamilyError
from mlrd_author.family import Brief, Rejected
from mlrd_author.graph import Graph
from mlrd_author.model import Difficulty, Question, Stage
from mlrd_author.planning import QUESTION_MARKS, Plan, plan_drill, plan_question
from mlrd_author.script import laid_out
from mlrd_author.streams import Stream
from mlrd_solvers.errors import Unsolvable

OPERATIONS_PER_MARK: dict[Difficulty, int] = {"easy": 4, "standard": 5, "hard": 7}
PLANS, ATTEMPTS, STUDENT_ATTEMPTS = 30, 60, 4000
MARKED_PARTS, SHAPELY_TRIES = 9, 4
_OVER_BUDGET, _TOO_LONG = "arithmetic within the budget", "the length of a real question"


@dataclass(frozen=True)
class Order:
    """One question to draw. `place` counts earlier questions of the same topic or skill in its paper."""

    topic: Topic
    seed: int
    difficulty: Difficulty = "standard"
    skill: str = ""
    place: int = 0
    stage: Stage = "calculate"  # A drill is for practice, so it calculates where its skill can.


@dataclass
class Drawn:
    draft: drafts.Draft
    graph: Graph
    arithmetic: int
    rejections: Counter[str]


class _TooLong(Exception):
    """The parts run past a real question, which has few marked parts and fits a page, by this much."""


def _excess(draft: drafts.Draft) -> float:
    marked = sum(max(len(script.sections) - 1, 1) for script in draft.parts)
    return max(drafts.pages(draft) - 1, 0) + max(marked - MARKED_PARTS, 0) / 100


@dataclass(frozen=True)
class _Search:
    """Looks for numbers that suit one plan."""

    order: Order
    plan: Plan
    shape: Stream
    rejections: Counter[str]

    def _attempt(self, data: Stream, effort: range, must_fit: bool) -> Drawn:
        family, plan = self.order.topic.family, self.plan
        brief = Brief(plan.scenario, self.order.difficulty, plan.names, self.shape.child("draw"), data.child("draw"))
        draft = drafts.write(family, plan, family.draw(brief), self.shape, data)
        arithmetic = drafts.arithmetic(draft)
        if arithmetic not in effort:
            raise Rejected(_OVER_BUDGET)
        if must_fit and (excess := _excess(draft)):
            raise _TooLong(excess)
        return Drawn(draft, Graph(draft), arithmetic, self.rejections)

    def run(self, key: tuple[str, ...], effort: range, attempts: int, must_fit: bool = False) -> Drawn | None:
        over_budget = 0
        for attempt in range(attempts):
            try:
                return self._attempt(self.shape.child(*key, attempt), effort, must_fit)
            except (Rejected, Unsolvable) as reason:
                self.rejections[str(reason)] += 1
                over_budget += str(reason) == _OVER_BUDGET
                # Parts and sizes decide the arithmetic, so more numbers will seldom help.
                if over_budget > attempts // 30:
                    break
        return None


def _searches(order: Order, rejections: Counter[str]) -> Iterator[_Search]:
    family = order.topic.family
    root = Stream(order.seed, order.topic.id, order.skill, order.difficulty)
    scenarios = deque(root.child("scenarios").shuffled(family.scenarios))
    scenarios.rotate(-order.place)
    for number in range(PLANS):
        shape = root.child(order.place, number)
        if order.skill:
            plan = plan_drill(family, order.skill, order.stage, scenarios, order.difficulty, shape.child("plan"))
            scenarios.rotate(-1)
        else:
            plan = plan_question(family, scenarios[0], order.difficulty, shape.child("plan"))
        yield _Search(order, plan, shape, rejections)


@lru_cache(maxsize=32)
def _public(order: Order) -> tuple[Drawn, _Search]:
    """The question that the seed alone gives. It settles the structure for a whole class."""
    per_mark = OPERATIONS_PER_MARK[order.difficulty]
    own_budget = order.topic.family.budget * per_mark // OPERATIONS_PER_MARK["standard"]
    effort = range(min(own_budget, per_mark * QUESTION_MARKS) + 1)
    rejections: Counter[str] = Counter()
    too_long: dict[float, _Search] = {}
    for search in _searches(order, rejections):
        settle = order.skill or rejections[_TOO_LONG] >= SHAPELY_TRIES
        search = too_long.pop(min(too_long)) if settle and too_long else search
        try:
            if drawn := search.run(("data",), effort, ATTEMPTS, must_fit=not settle):
                return drawn, search
        except _TooLong as excess:
            too_long.setdefault(excess.args[0], search)
            rejections[_TOO_LONG] += 1
    raise FamilyError(f"no numbers were found that give {rejections.most_common(1)[0][0]}")


def _variant(order: Order, variant: str) -> Drawn:
    """The same parts with other numbers, and about as much arithmetic."""
    public, search = _public(order)
    search = replace(search, rejections=Counter())
    slack = max(public.arithmetic // 5, 4)
    for effort in (range(public.arithmetic - slack, public.arithmetic + slack + 1), range(10**6)):
        if drawn := search.run(("variant", variant), effort, STUDENT_ATTEMPTS):
            return drawn
    raise FamilyError("no second set of numbers was found for the same parts")


def draw(order: Order, number: int = 1, variant: str = "") -> tuple[Question, Drawn]:
    """`variant` is a student's token or a secret: it changes the numbers and nothing else."""
    topic = order.topic
    try:
        drawn = _variant(order, variant) if variant else _public(order)[0]
        draft = drawn.draft
        parts = realise.parts_of(draft, drawn.graph, number)
        stem = laid_out(draft.stem.sections[0].prompt)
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

"""Sums up a family's trials: what failed, and how varied and how laborious the rest were."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlrd_author.catalogue import Topic
from mlrd_author.model import Difficulty
from mlrd_author.quality.trial import Trial

ENOUGH_SEEDS = 300  # Fewer may miss a skill, or repeat an answer, by chance.
_STEADY_SHARE, _ENOUGH_SIGHTINGS = 0.8, 25


@dataclass(frozen=True)
class Summary:
    topic: Topic
    difficulty: Difficulty
    trials: Sequence[Trial]

    @property
    def drawn(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.scenario]

    def faults(self) -> list[str]:
        seeds: dict[str, list[int]] = defaultdict(list)
        for trial in self.trials:
            for fault in trial.faults:
                seeds[fault].append(trial.seed)
        ranked = sorted(seeds.items(), key=lambda pair: -len(pair[1]))
        found = [
            f"{fault} (seeds {', '.join(map(str, where[:3]))}{', …' * (len(where) > 3)})" for fault, where in ranked
        ]
        if len(self.drawn) >= ENOUGH_SEEDS and self.difficulty == "standard":
            found += [f"the skill {skill} is never reached" for skill in self.unreached()]
            effort = [trial.arithmetic for trial in self.drawn]
            if max(effort) > 2 * statistics.median(effort):
                found.append(
                    "the most laborious seed has more than twice the median arithmetic: lower the family's budget"
                )
        return found

    def unreached(self) -> list[str]:
        reached = {skill for trial in self.drawn for skill in trial.skills}
        return [skill for skill in self.topic.skills if skill not in reached]

    def steady_answers(self) -> Iterator[str]:
        values: dict[str, Counter[str]] = defaultdict(Counter)
        for trial in self.drawn:
            for name, value in trial.answers.items():
                values[name][value] += 1
        for name, seen in values.items():
            value, count = seen.most_common(1)[0]
            if seen.total() >= _ENOUGH_SIGHTINGS and count > _STEADY_SHARE * seen.total():
                yield f"{name} is {value[:30]} in {count / seen.total():.0%}"

    def figures(self) -> dict[str, str]:
        drawn = self.drawn
        failed = sum(bool(trial.faults) for trial in self.trials)
        found = {"seeds": f"{len(self.trials)} at {self.difficulty} difficulty, {failed} with a fault"}
        if not drawn:
            return found

        def spread(values: Sequence[float]) -> str:
            return f"least {min(values):.0f}, median {statistics.median(values):.0f}, most {max(values):.0f}"

        def distinct(values: Sequence[str]) -> str:
            return f"{len(set(values)) / len(values):.2%}"

        sequences = Counter(trial.skills for trial in drawn)
        parts = Counter(name for trial in drawn for name in trial.parts)
        rejections = sum((trial.rejections for trial in drawn), Counter[str]())
        found |= {
            "distinct numbers": distinct([trial.numbers for trial in drawn]),
            "distinct cases": distinct([trial.fingerprint for trial in drawn]) if drawn[0].fingerprint else "",
            "scenarios": str(len({trial.scenario for trial in drawn})),
            "skill sequences": f"{len(sequences)}, the commonest in {sequences.most_common(1)[0][1] / len(drawn):.1%}",
            "skills never reached": ", ".join(self.unreached()) or "none",
            "parts": ", ".join(f"{spec.name} {parts[spec.name] / len(drawn):.0%}" for spec in self.topic.family.parts),
            "arithmetic": spread([trial.arithmetic for trial in drawn]),
            "marked parts": spread([len(trial.skills) for trial in drawn]),
            "words": spread([trial.words for trial in drawn]),
            "milliseconds to draw": spread([trial.seconds * 1000 for trial in drawn]),
            "on one page": f"{sum(trial.pages == 1 for trial in drawn) / len(drawn):.0%}" if drawn[0].pages else "",
            "kinds of slip": str(len(frozenset().union(*(trial.slips for trial in drawn)))),
            "rejections a seed": "; ".join(
                f"{count / len(drawn):.2f} for {why}" for why, count in rejections.most_common(6)
            )
            or "none",
            "answers that hardly vary": "; ".join(self.steady_answers()) or "none",
        }
        return {name: text for name, text in found.items() if text}

"""Says how much a skill gained on tasks that took no part in choosing it, and how sure that is."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.learn.gate import Verdict, judge, shown
from mkdocs_okf.learn.history import Study

_RESAMPLES = 10_000
_LUCK = 0.05


@dataclass(frozen=True, slots=True)
class Gain:
    verdict: Verdict
    interval: tuple[float, float]
    """Of 95%, for the retained skill's mean less the starting one's."""
    may_be_luck: bool
    conclusion: str

    @property
    def difference(self) -> str:
        low, high = (shown(each, 3) for each in self.interval)
        mean = shown(self.verdict.after - self.verdict.before, 3)
        return f"{mean}, with a 95% interval from {low} to {high}"


def gain_of(study: Study) -> Gain:
    verdict = judge(study.batch, study.before, study.after)
    low, high = paired_bootstrap([study.after[id_] - old for id_, old in study.before.items()])
    # With few tasks a bootstrap is too sure of itself: three wins of three give no width at all.
    may_be_luck = low <= 0 <= high or sign_test(len(verdict.won), len(verdict.lost)) > _LUCK
    change = "gain" if study.batch.sign * (verdict.after - verdict.before) > 0 else "loss"
    if study.retained is study.starting:
        conclusion = "No candidate was admitted, so there is no gain."
    elif verdict.after == verdict.before:
        conclusion = "There is no gain on the test tasks, so the gain in validation may be luck."
    elif may_be_luck:
        conclusion = f"This {change} may be luck. More test tasks would tell."
    else:
        conclusion = f"This {change} is unlikely to be chance."
    return Gain(verdict, (low, high), may_be_luck, conclusion)


def paired_bootstrap(differences: Sequence[float]) -> tuple[float, float]:
    """The middle 95% of the means of resamples, the same each time."""
    chance, count = random.Random(0), len(differences)
    means = sorted(
        math.fsum(chance.choices(differences, k=count)) / count for _ in range(_RESAMPLES)
    )
    tail = round(_RESAMPLES * _LUCK / 2)
    return means[tail], means[-1 - tail]


def sign_test(won: int, lost: int) -> float:
    """How often a fair coin would split that many tasks as unevenly, either way."""
    tasks = won + lost
    ways = sum(math.comb(tasks, count) for count in range(min(won, lost) + 1))
    return min(1.0, 2 * ways / (1 << tasks))


def retained_means(study: Study) -> list[float]:
    """On the validation tasks: at the start, and after each round."""
    means = [study.baseline]
    for ended in study.rounds:
        verdict = ended.verdict
        means.append(verdict.after if verdict and verdict.is_admitted else means[-1])
    return means

"""Decides whether a candidate replaces the incumbent, in exact arithmetic."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mkdocs_okf.learn.events import Outcome, Started

_NOISE = Fraction(1, 10**12)
"""Scores that differ by less, in proportion, differ by a scorer's rounding."""

_REASONS: Mapping[Outcome, str] = {
    "improved": "it scored better",
    "required": "it meets a new requirement, and no task got worse",
    "unmet": "it does not meet a requirement",
    "worse": "it scored worse",
    "tie": "it scored the same",
    "too_small": "its gain was not above the threshold",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    before: float
    after: float
    won: tuple[str, ...]
    """Ids of validation tasks, as is `lost`. They must reach neither the wiki nor a request."""
    lost: tuple[str, ...]
    tasks: int

    @property
    def is_admitted(self) -> bool:
        return self.outcome in ("improved", "required")

    @property
    def reason(self) -> str:
        return _REASONS[self.outcome]

    @property
    def means(self) -> tuple[str, str]:
        """With as many digits as it takes to tell them apart."""
        for digits in range(4, 14):
            before, after = (shown(each, digits) for each in (self.before, self.after))
            if before != after:
                return before, after
        return shown(self.before), shown(self.after)


def judge(
    batch: Started,
    incumbent: Mapping[str, float],
    candidate: Mapping[str, float],
    *,
    fails_requirement: bool = False,
    meets_new_requirement: bool = False,
) -> Verdict:
    """Both skills' scores are by task id, and for the same tasks."""
    gains: dict[str, Fraction] = {}
    noise = Fraction()
    for task in {**incumbent, **candidate}:
        old, new = Fraction(incumbent[task]), Fraction(candidate[task])
        margin = _NOISE * max(Fraction(1), abs(old), abs(new))
        if abs(new - old) > margin:
            gains[task], noise = batch.sign * (new - old), noise + margin
    total = sum(gains.values(), Fraction())
    won = tuple(task for task, gain in gains.items() if gain > 0)
    lost = tuple(task for task, gain in gains.items() if gain < 0)
    outcome: Outcome
    if fails_requirement:
        outcome = "unmet"
    elif total - noise > Fraction(batch.min_improvement) * len(candidate):
        outcome = "improved"
    elif meets_new_requirement and not lost:
        outcome = "required"
    elif abs(total) <= noise:
        outcome = "tie"
    else:
        outcome = "too_small" if total > 0 else "worse"
    before, after = mean(incumbent.values()), mean(candidate.values())
    return Verdict(outcome, before, after, won, lost, len(candidate))


def better(batch: Started) -> str:
    return f"{'higher' if batch.sign > 0 else 'lower'} is better"


def mean(scores: Collection[float]) -> float:
    return float(sum(map(Fraction, scores)) / len(scores))


def shown(score: float, digits: int = 4) -> str:
    return f"{score:.0f}" if 10**digits <= abs(score) < 1e15 else f"{score:.{digits}g}"

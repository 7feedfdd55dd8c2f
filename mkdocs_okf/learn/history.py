"""What has happened, as replaying the journal finds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from mkdocs_okf.learn.events import Advised, Scored, Started
from mkdocs_okf.learn.gate import Verdict
from mkdocs_okf.learn.schemas import Check, Pattern, Proposal, Task
from mkdocs_okf.learn.skills.versions import Revision, Version, diff

PERSONS = "page:"
"""Starts the id of a page that a person wrote, of which the journal knows nothing."""


class Phase(StrEnum):
    BASELINE = "baseline"
    TRAINING = "training"
    MAINTENANCE = "maintenance"
    PROPOSAL = "proposal"
    VALIDATION = "validation"
    GATE = "gate"
    TEST = "test"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Run:
    """One task, done once with one skill. Its id is that of its request."""

    id: str
    round: int
    batch: Started
    task: Task
    version: Version
    by: str = ""
    output: str | None = None
    scored: Scored | None = None
    failure: str | None = None
    files: Mapping[str, str] = field(default_factory=dict)
    """The hashes of those that it wrote."""
    trace: str = ""

    @property
    def awaits_score(self) -> bool:
        return self.output is not None and self.scored is None

    @property
    def score(self) -> float:
        if self.scored is None:
            raise ValueError(f"{self.id} has no score.")
        return self.scored.score


@dataclass(frozen=True, slots=True)
class Feedback:
    id: str
    given: Advised


@dataclass(frozen=True, slots=True)
class Lesson:
    """One revision of a pattern. It cites what earlier revisions cited, too."""

    id: str
    round: int
    by: str
    pattern: Pattern
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Round:
    """One that has ended. It has no verdict if the Proposer took no action."""

    number: int
    batch: Started
    training_mean: float
    patterns: tuple[str, ...]
    incumbent: Version
    proposal: Proposal
    by: str
    verdict: Verdict | None
    checks: tuple[tuple[str, Check], ...]
    scores_by_hand: int
    candidate: Version | None
    is_isolated: bool
    """Whether every reply of its batch so far was."""

    @property
    def change(self) -> tuple[Revision | None, Revision | None]:
        """Its skill before and after. One is None if that was created or retired."""
        assert self.candidate
        name = self.incumbent.name_in(self.proposal)
        return self.incumbent.skills.get(name), self.candidate.skills.get(name)

    @property
    def page_id(self) -> str:
        is_skill = self.verdict and self.verdict.is_admitted and self.change[1]
        return f"{'skill' if is_skill else 'proposal'}-{self.number}"

    @property
    def result(self) -> str:
        if self.verdict is None:
            return "no action"
        return "admitted" if self.verdict.is_admitted else "rejected"

    @property
    def diff(self) -> str:
        return diff(*self.change)


@dataclass(frozen=True, slots=True)
class Study:
    """A batch's starting and retained skills, on its test tasks."""

    batch: Started
    starting: Version
    retained: Version
    baseline: float
    """The starting skill's mean on the validation tasks."""
    rounds: tuple[Round, ...]
    before: Mapping[str, float]
    """Scores by task id, as are `after`."""
    after: Mapping[str, float]
    scores_by_hand: int
    is_isolated: bool


Entry = Version | Feedback | Lesson | Round | Study
"""What the wiki is told of."""

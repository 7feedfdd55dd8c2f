"""What the journal records. SPEC.md defines it."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from mkdocs_okf.learn.schemas import (
    Line,
    Number,
    Prose,
    Reply,
    Shape,
    Skill,
    SkillName,
    Tasks,
    name_of,
)

Direction = Literal["maximize", "minimize"]
Hashes = dict[str, Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]]
"""The SHA-256 of each file, by its name."""
Outcome = Literal["improved", "required", "unmet", "worse", "tie", "too_small"]


class Command(Shape):
    command: list[str] = Field(min_length=1)
    folder: str
    seconds: Number = Field(gt=0)


class BuiltInScorer(Shape):
    name: Literal["exact", "number", "choice", "cells"]
    tolerance: Number = Field(0, ge=0)
    is_relative: bool = False
    """Whether the tolerance is a percentage of the reference."""

    def allows(self, found: Fraction, wanted: Fraction) -> bool:
        scale = abs(wanted) / 100 if self.is_relative else 1
        return abs(found - wanted) <= Fraction(str(self.tolerance)) * scale


class Started(Shape):
    """Opens a batch. Only the first has skills; a later one takes over the retained ones."""

    kind: Literal["started"] = "started"
    tasks: Tasks
    files: Hashes = Field({})
    private: list[str] = Field(default=[])
    """The paths that held the tasks and their answers, which isolation hides."""
    skill: Skill | None = None
    """In format 1, which has no `skills`."""
    skills: dict[SkillName, Skill] = Field({})
    scorer: Command | None = None
    built_in_scorer: BuiltInScorer | None = None
    rounds: int = Field(ge=1)
    direction: Direction = "maximize"
    min_improvement: Number = Field(0, ge=0)
    publish_runs: bool = False

    @property
    def starting_skills(self) -> dict[str, Skill]:
        return {name_of(self.skill): self.skill} if self.skill else self.skills

    @property
    def has_scorer(self) -> bool:
        return bool(self.scorer or self.built_in_scorer)

    @property
    def sign(self) -> int:
        """A score times this is the higher, the better it is."""
        return 1 if self.direction == "maximize" else -1


class Replied(Shape):
    kind: Literal["replied"] = "replied"
    request: str
    by: Line
    reply: Reply
    files: Hashes = Field(default={})
    """Those that a task wrote."""
    trace: str = ""
    """Only a training run's is kept."""
    is_isolated: bool = False
    """Whether whoever replied was kept from the answers."""


class Crashed(Shape):
    """An agent's command gave no usable reply. The request stays open."""

    kind: Literal["crashed"] = "crashed"
    request: str
    reason: str


class Retried(Shape):
    """The requests on which the agent crashed are to be run again."""

    kind: Literal["retried"] = "retried"


class Unsealed(Shape):
    """The test tasks become requests."""

    kind: Literal["unsealed"] = "unsealed"


class Scored(Shape):
    kind: Literal["scored"] = "scored"
    request: str
    score: Number
    feedback: str = ""
    by_hand: bool = False


class Failed(Shape):
    kind: Literal["failed"] = "failed"
    request: str
    reason: str


class Gated(Shape):
    kind: Literal["gated"] = "gated"
    outcome: Outcome


class Advised(Shape):
    kind: Literal["advised"] = "advised"
    text: Prose
    by: Line
    required: bool = False


class Withdrawn(Shape):
    kind: Literal["withdrawn"] = "withdrawn"
    feedback: str


class Published(Shape):
    """The wiki holds this many entries. Later changes to their pages are people's, and stay."""

    kind: Literal["published"] = "published"
    entries: int = Field(ge=0)


_OfAgents = Replied | Crashed | Retried | Scored | Failed
Event = Started | _OfAgents | Gated | Unsealed | Advised | Withdrawn | Published


class Record(Shape):
    hash: str
    at: str
    event: Event = Field(discriminator="kind")

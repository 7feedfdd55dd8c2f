"""What the journal records. SPEC.md defines it."""

from typing import Annotated, Literal

from pydantic import Field

from mkdocs_okf.learn.schemas import Line, Number, Prose, Reply, Shape, Skill, Tasks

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


class Started(Shape):
    """Opens a batch. Only the first has a skill; a later one takes over the retained skill."""

    kind: Literal["started"] = "started"
    tasks: Tasks
    files: Hashes = Field({})
    private: list[str] = Field(default=[])
    """The paths that held the tasks and their answers, which `--isolate` hides."""
    skill: Skill | None = None
    scorer: Command | None = None
    built_in_scorer: BuiltInScorer | None = None
    rounds: int = Field(ge=1)
    direction: Direction = "maximize"
    min_improvement: Number = Field(0, ge=0)
    publish_runs: bool = False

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

"""The table of warnings. Every view, export and script reads it, and lists them in its order.

To add a warning, give it a row here, and a rule in `verdicts.py` that raises it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from mkdocs_okf.bundle.dependencies import SourceChange


class Severity(StrEnum):
    """How loudly a warning is shown."""

    NOTE = "note"
    WARNING = "warning"
    DANGER = "danger"


@dataclass(frozen=True, slots=True)
class WarningKind:
    name: str
    words: str
    severity: Severity = Severity.WARNING
    travels_as: str | None = None
    """The warning that each page gets which relies on one that has this, at any depth."""
    queues_as: str | None = None
    """The reason for which it puts a page in the review queue."""
    text_key: str | None = None
    """That of its words in a translation's `trust.yml`, unless it is the name with underscores."""


_TABLE = (
    WarningKind(
        "disputed",
        "Disputed",
        Severity.DANGER,
        travels_as="relies-on-disputed",
        queues_as="disputed",
    ),
    WarningKind("deprecated", "Deprecated", Severity.DANGER, travels_as="relies-on-deprecated"),
    WarningKind("draft", "Draft"),
    WarningKind("stale", "Stale", travels_as="relies-on-stale", queues_as="stale"),
    WarningKind("unreadable-date", "Unreadable date", queues_as="stale"),
    WarningKind("source-disagrees", "The source disagrees", queues_as="source_disagrees"),
    WarningKind(
        "failing",
        "Failing",
        travels_as="relies-on-failing",
        queues_as="failing",
        text_key="tests_failed",
    ),
    WarningKind("outdated", "Review outdated", queues_as="outdated", text_key="review_outdated"),
    WarningKind("edit-held", "An edit awaits review", Severity.NOTE, queues_as="edit_held"),
    WarningKind("unchecked", "Review unchecked"),
    WarningKind("source-changed", "A source changed", Severity.NOTE, queues_as="source_changed"),
    WarningKind(
        "relies-on-deprecated",
        "Relies on something deprecated",
        Severity.NOTE,
        queues_as="relies_on_deprecated",
    ),
    WarningKind("relies-on-disputed", "Relies on something disputed"),
    WarningKind("relies-on-failing", "Relies on something failing"),
    WarningKind(
        "relies-on-changed",
        "Relies on something that changed",
        Severity.NOTE,
        queues_as="relies_on_changed",
    ),
    WarningKind("relies-on-stale", "Relies on something stale", Severity.NOTE),
)
WARNINGS: Mapping[str, WarningKind] = {kind.name: kind for kind in _TABLE}


class Cause(NamedTuple):
    """A page whose warning travels to another, or something further up that has changed."""

    path: str
    """Empty if it can't be told what has changed."""
    holds: bool = True
    since: datetime | None = None
    via: tuple[str, ...] = ()
    """The paths of the pages that lead to it, nearest first."""
    change: SourceChange | None = None

    @classmethod
    def of_change(cls, change: SourceChange) -> "Cause":
        path = change.source.path if change.source else change.secret or ""
        return cls(path, via=change.via, change=change)


@dataclass(frozen=True, slots=True)
class PageWarning:
    """One that a page has, or that the clock alone will give it."""

    name: str
    holds: bool = True
    since: datetime | None = None
    """When it began or will begin. None if the clock makes no difference."""
    causes: tuple[Cause, ...] = ()
    """The first few that hold, nearest first, and then the first few to come, soonest first."""
    more_causes: int = 0
    """How many others hold."""

    @property
    def kind(self) -> WarningKind:
        return WARNINGS[self.name]

    @classmethod
    def caused_by(cls, name: str, causes: tuple[Cause, ...], more: int) -> "PageWarning":
        dates = [cause.since for cause in causes if cause.since]
        since = min(dates) if len(dates) == len(causes) else None
        return cls(name, any(cause.holds for cause in causes), since, causes, more)

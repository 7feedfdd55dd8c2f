"""The review queue's page and data, across all bundles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.findings import Finding, Level
from mkdocs_okf.bundle.model import Role, TargetKind
from mkdocs_okf.bundle.paths import parent
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.trust.queue import ReviewItem, ReviewReason, attention
from mkdocs_okf.trust.verdicts import Freshness, Tier

SHOWN = 15
"""Rows of each list on the page. The script shows more of the queue on demand."""
SHOWN_LOOSE_ENDS = 50


@dataclass(frozen=True, slots=True)
class QueueRow:
    entry: PageSummary
    folder: str
    attention: ReviewItem
    backlinks: int

    @property
    def reviewer(self) -> str | None:
        review = self.attention.last_review
        return review.by.removeprefix("human:") if review else None

    def as_json(self) -> dict[str, object]:
        review = self.attention.last_review
        row = {
            "title": self.entry.title,
            "url": self.entry.url,
            "type": self.entry.type,
            "folder": self.folder,
            "reviewer": self.reviewer,
            "reviewed": _time(review.at.instant if review else None),
            "dependants": self.attention.dependants,
            "backlinks": self.backlinks,
            "calls": [[c.need, _time(c.start), _time(c.end)] for c in self.attention.calls],
            **self.entry.standing.as_json(),
        }
        return {key: value for key, value in row.items() if value not in (None, False)}


@dataclass(frozen=True, slots=True)
class WantedPage:
    """A page that others link to, and that nobody has written."""

    name: str
    linked_from: Sequence[PageSummary]


@dataclass(frozen=True, slots=True)
class Queue:
    tasks: Sequence[QueueRow]
    """Every concept that isn't deprecated; first those that most relies on."""
    needs: Mapping[ReviewReason, Sequence[QueueRow]]
    counts: Mapping[tuple[Tier | None, Freshness], int]
    wanted: Sequence[WantedPage]
    orphans: Sequence[PageSummary]
    errors: Sequence[tuple[PageSummary, Finding]]
    shown: int = SHOWN
    shown_loose_ends: int = SHOWN_LOOSE_ENDS

    def as_json(self) -> dict[str, object]:
        return {"shown": self.shown, "tasks": [task.as_json() for task in self.tasks]}


def review_queue(bundles: Sequence[MountedBundle], now: datetime) -> Queue:
    tasks = sorted(
        (task for bundle in bundles for task in _tasks(bundle)),
        key=lambda task: (-task.attention.dependants, -task.backlinks, task.entry.order),
    )
    needs: dict[ReviewReason, list[QueueRow]] = {need: [] for need in ReviewReason}
    for task in tasks:
        for call in task.attention.calls:
            if call.holds(now):
                needs[call.need].append(task)
    return Queue(
        tasks=tasks,
        needs=needs,
        counts=Counter((t.entry.standing.tier, t.entry.standing.freshness) for t in tasks),
        wanted=sorted(
            (wanted for bundle in bundles for wanted in _wanted(bundle)),
            key=lambda wanted: (-len(wanted.linked_from), wanted.name),
        ),
        orphans=[task.entry for task in tasks if not task.backlinks],
        errors=[
            (bundle.entries[found.file], found)
            for bundle in bundles
            for found in bundle.findings
            if found.level is Level.ERROR
        ],
    )


def _tasks(bundle: MountedBundle) -> Iterator[QueueRow]:
    publication = bundle.publication
    verdicts = publication.verdicts
    sources = {
        path: [
            target.path
            for reference, target in publication.links[path]
            if reference.role is Role.SOURCE and target.path in verdicts and target.path != path
        ]
        for path in verdicts
    }
    for each in attention(publication.documents, verdicts, sources):
        folder = bundle.mount.site_path(parent(each.path))
        backlinks = len(bundle.backlinks.get(each.path, ()))
        yield QueueRow(bundle.entries[each.path], folder, each, backlinks)


def _wanted(bundle: MountedBundle) -> Iterator[WantedPage]:
    origins: dict[str, dict[str, PageSummary]] = defaultdict(dict)
    for path, links in bundle.publication.links.items():
        for _, target in links:
            if target.kind is TargetKind.MISSING and not target.path.startswith(".."):
                origins[target.path][path] = bundle.entries[path]
    for name, entries in origins.items():
        yield WantedPage(bundle.mount.site_path(name), list(entries.values()))


def _time(instant: datetime | None) -> str | None:
    return rfc_3339(instant) if instant else None

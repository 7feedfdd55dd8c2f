"""The review queue's page and data, across all bundles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.findings import Finding, Level
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.trust.queue import ReviewItem, ReviewReason, review_items, wanted_pages
from mkdocs_okf.trust.verdicts import Freshness, Tier

SHOWN = 15
"""Rows of each list on the page. The script shows more of the queue on demand."""
SHOWN_LOOSE_ENDS = 50


@dataclass(frozen=True, slots=True)
class QueueRow:
    entry: PageSummary
    folder: str
    attention: ReviewItem

    @property
    def backlinks(self) -> int:
        return self.attention.backlinks

    @property
    def reviewer(self) -> str | None:
        return self.attention.reviewer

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
            "calls": [[p.reason, _time(p.start), _time(p.end)] for p in self.attention.periods],
            **self.entry.standing.for_scripts(),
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
    rows = [
        QueueRow(
            bundle.entries[item.concept.path], bundle.mount.site_path(item.concept.folder), item
        )
        for bundle in bundles
        for item in review_items(bundle.publication)
    ]
    rows.sort(key=lambda row: row.attention.rank)
    needs: dict[ReviewReason, list[QueueRow]] = {reason: [] for reason in ReviewReason}
    for row in rows:
        for reason in row.attention.reasons(now):
            needs[reason].append(row)
    wanted = (
        WantedPage(bundle.mount.site_path(path), [bundle.entries[origin] for origin in origins])
        for bundle in bundles
        for path, origins in wanted_pages(bundle.publication)
    )
    return Queue(
        tasks=rows,
        needs=needs,
        counts=Counter((row.entry.standing.tier, row.entry.standing.freshness) for row in rows),
        wanted=sorted(wanted, key=lambda page: -len(page.linked_from)),
        orphans=[row.entry for row in rows if not row.backlinks],
        errors=[
            (bundle.entries[found.file], found)
            for bundle in bundles
            for found in bundle.findings
            if found.level is Level.ERROR and found.file in bundle.publication.documents
        ],
    )


def _time(instant: datetime | None) -> str | None:
    return rfc_3339(instant) if instant else None

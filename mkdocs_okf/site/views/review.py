"""The review queue's page and data, across all bundles."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from mkdocs_okf.bundle.findings import Finding, Level
from mkdocs_okf.bundle.paths import parent
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.views.banner import shown_cause
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.queue import ReviewItem, review_items, wanted_pages
from mkdocs_okf.trust.verdicts import Freshness, Tier

SHOWN = 15
"""Rows of each list on the page. The script shows more on demand."""


@dataclass(frozen=True, slots=True)
class QueueRow:
    entry: PageSummary
    folder: str
    attention: ReviewItem
    bundle: MountedBundle
    changed_sources: Sequence[str]
    """The names of those that may be named."""
    to_replace: Sequence[tuple[str, str | None]]
    """The title of each deprecated concept that it relies on, and that of its successor."""

    @property
    def words(self) -> int:
        """As the page is now, since `serve` takes in new wording without planning again."""
        concept = self.bundle.publication.documents[self.attention.concept.path]
        return replace(self.attention, concept=concept).words

    @property
    def dispute(self) -> str:
        """The reason for the latest one that is open."""
        disputes = open_disputes(self.attention.concept, self.bundle.publication.now)
        return disputes[-1].reason[:200] if disputes else ""

    def as_json(self) -> dict[str, object]:
        item = self.attention
        row = {
            "title": self.entry.title,
            "url": self.entry.url,
            "type": self.entry.type,
            "folder": self.folder,
            "owner": item.owners,
            "reviewer": item.reviewer,
            "dependants": item.dependants,
            "backlinks": item.backlinks,
            "words": self.words,
            "changed_sources": self.changed_sources,
            "dispute": self.dispute,
            "to_replace": self.to_replace,
            "calls": [[p.reason, _time(p.start), _time(p.end)] for p in item.periods],
            **self.entry.standing.for_scripts(),
        }
        return {key: value for key, value in row.items() if value}


@dataclass(frozen=True, slots=True)
class WantedPage:
    """A page that others link to, and that nobody has written."""

    name: str
    linked_from: Sequence[PageSummary]

    def as_json(self) -> dict[str, object]:
        return {"name": self.name, "from": [[e.title, e.url] for e in self.linked_from]}


@dataclass(frozen=True, slots=True)
class DeletedPage:
    """One that a person had signed off."""

    title: str
    file: str
    type: str | None
    owner: Sequence[str]

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"folder": parent(self.file)}


@dataclass(frozen=True, slots=True)
class Queue:
    now: datetime
    tasks: Sequence[QueueRow]
    """Every concept that isn't deprecated, by rank."""
    wanted: Sequence[WantedPage] = ()
    deleted: Sequence[DeletedPage] = ()
    errors: Sequence[tuple[PageSummary, Finding]] = ()
    shown: int = SHOWN

    @property
    def waiting(self) -> list[QueueRow]:
        rows = (row for row in self.tasks if row.attention.reasons(self.now))
        return sorted(rows, key=lambda row: row.attention.urgency(self.now))

    @property
    def counts(self) -> Mapping[tuple[Tier | None, Freshness], int]:
        return Counter(
            (row.entry.standing.tier, row.entry.standing.freshness) for row in self.tasks
        )

    @property
    def orphans(self) -> Sequence[PageSummary]:
        return [row.entry for row in self.tasks if not row.attention.backlinks]

    def of_owner(self, owner: str) -> "Queue":
        return Queue(self.now, [row for row in self.tasks if owner in row.attention.owners])

    def as_json(self) -> dict[str, object]:
        return {
            "shown": self.shown,
            "tasks": [task.as_json() for task in self.tasks],
            "wanted": [page.as_json() for page in self.wanted],
            "deleted": [page.as_json() for page in self.deleted],
        }


def review_queue(bundles: Sequence[MountedBundle], now: datetime) -> Queue:
    rows = [
        _row(bundle, item)
        for bundle in bundles
        for item in review_items(bundle.publication, shows_diffs=bundle.changes is not None)
    ]
    wanted = (
        WantedPage(bundle.mount.site_path(path), [bundle.entries[origin] for origin in origins])
        for bundle in bundles
        for path, origins in wanted_pages(bundle.publication)
    )
    return Queue(
        now,
        tasks=sorted(rows, key=lambda row: row.attention.rank),
        wanted=sorted(wanted, key=lambda page: -len(page.linked_from)),
        deleted=[
            DeletedPage(
                page.title,
                bundle.mount.site_path(page.path),
                page.type,
                page.meta.owners or bundle.publication.owners(page.path),
            )
            for bundle in bundles
            for page in (bundle.changes.deleted() if bundle.changes else ())
        ],
        errors=[
            (bundle.entries[found.file], found)
            for bundle in bundles
            for found in bundle.findings
            if found.level is Level.ERROR and found.file in bundle.publication.documents
            if bundle.publication.shows(found)
        ],
    )


def _row(bundle: MountedBundle, item: ReviewItem) -> QueueRow:
    path, entries = item.concept.path, bundle.entries
    verdict = bundle.publication.verdicts[path]
    named = (shown_cause(bundle, each).name for each in verdict.causes_of("source-changed"))
    successors = ((entries[old], bundle.successor(old)) for old in item.to_replace)
    to_replace = [(old.title, new.title if new else None) for old, new in successors]
    folder = bundle.mount.site_path(item.concept.folder)
    return QueueRow(entries[path], folder, item, bundle, [*filter(None, named)], to_replace)


def _time(instant: datetime | None) -> str | None:
    return rfc_3339(instant) if instant else None

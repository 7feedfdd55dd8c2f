"""Prints the review queue."""

from collections.abc import Sequence
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Level
from mkdocs_okf.cli.site_config import Settings
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.policy import publish
from mkdocs_okf.trust.queue import NOTICE, ReviewItem, ReviewReason, review_items, wanted_pages
from mkdocs_okf.trust.verdicts import judge, stale_from

_TITLES = {
    ReviewReason.OUTDATED: "Review outdated",
    ReviewReason.STALE: "Stale",
    ReviewReason.DUE: f"Stale within {NOTICE.days} days",
    ReviewReason.SOURCE_CHANGED: "A source changed after the review",
    ReviewReason.RELIES_ON_DEPRECATED: "Relies on a deprecated concept",
    ReviewReason.NEVER_REVIEWED: "Never reviewed",
}


_SHOWN = 15


def show_queue(bundle: Bundle, settings: Settings, now: datetime, *, verbose: bool) -> None:
    verdicts = judge(bundle, now)
    publication = publish(bundle, verdicts, settings.policy, now)
    items = review_items(publication)
    sections = {
        title: [_line(item) for item in items if reason in item.reasons(now)]
        for reason, title in _TITLES.items()
    }
    sections["Most wanted pages"] = [
        f"{path}  (wanted by {counted(len(origins), 'page')})"
        for path, origins in wanted_pages(publication)
    ]
    sections["File errors"] = [
        str(found)
        for found in all_findings(bundle, verdicts, settings.rules)
        if found.level is Level.ERROR and found.file in publication.documents
    ]
    for title, lines in sections.items():
        if lines:
            _show_section(title, lines, len(lines) if verbose else _SHOWN)
    waiting = sum(bool(item.reasons(now)) for item in items)
    say(f"Waiting for a person: {waiting:,} of {counted(len(items), 'concept')}.")
    if hidden := sum(concept.path in publication.hidden for concept in bundle.concepts.values()):
        say(f"The site hides {counted(hidden, 'concept')}; without --config, none is left out.")


def _show_section(title: str, lines: Sequence[str], most: int) -> None:
    say(f"{title} ({len(lines):,})", bold=True)
    for line in lines[:most]:
        say(f"  - {line}")
    if len(lines) > most:
        say(f"  and {len(lines) - most:,} more; --verbose lists them all.")
    say()


def _line(item: ReviewItem) -> str:
    due, dependants = stale_from(item.concept), item.dependants
    facts = (
        f"relied on by {dependants:,}" if dependants else None,
        f"last reviewed by {item.reviewer}" if item.reviewer else None,
        f"due {due.date()}" if due else None,
    )
    about = "; ".join(filter(None, facts))
    name = f"{item.concept.id}  {item.concept.title}"
    return f"{name}  ({about})" if about else name

"""Prints the review queue. The site's own code ranks it, so the two can't disagree."""

from collections.abc import Sequence
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.cli.site_config import Settings
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.site.views.review import SHOWN, QueueRow, review_queue
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.policy import publish
from mkdocs_okf.trust.queue import NOTICE, ReviewReason
from mkdocs_okf.trust.verdicts import judge

_TITLES = {
    ReviewReason.OUTDATED: "Review outdated",
    ReviewReason.STALE: "Stale",
    ReviewReason.DUE: f"Stale within {NOTICE.days} days",
    ReviewReason.SOURCE_CHANGED: "A source changed after the review",
    ReviewReason.RELIES_ON_DEPRECATED: "Relies on a deprecated concept",
    ReviewReason.NEVER_REVIEWED: "Never reviewed",
}


def show_queue(bundle: Bundle, settings: Settings, now: datetime, *, verbose: bool) -> None:
    mounted = _mounted(bundle, settings, now)
    queue = review_queue([mounted], now)
    sections = {
        **{_TITLES[need]: list(map(_line, tasks)) for need, tasks in queue.needs.items()},
        "Most wanted pages": [
            f"{wanted.name}  (wanted by {counted(len(wanted.linked_from), 'page')})"
            for wanted in queue.wanted
        ],
        "File errors": [str(found) for _, found in queue.errors],
    }
    for title, lines in sections.items():
        if lines:
            _show_section(title, lines, len(lines) if verbose else SHOWN)
    waiting = {task.attention.path for tasks in queue.needs.values() for task in tasks}
    say(f"Waiting for a person: {len(waiting):,} of {counted(len(queue.tasks), 'concept')}.")
    if hidden := sum(c.path in mounted.publication.hidden for c in bundle.concepts.values()):
        say(f"The site hides {counted(hidden, 'concept')}; without --config, none is left out.")


def _mounted(bundle: Bundle, settings: Settings, now: datetime) -> MountedBundle:
    verdicts = judge(bundle, now)
    mounted = MountedBundle(
        Mount(bundle.root, "", None),
        publish(bundle, verdicts, settings.policy),
        all_findings(bundle, verdicts, settings.rules),
        name=bundle.root.name,
        log_title="log",
    )
    urls = UrlSpace((), directory_urls=True)
    mounted.claim_pages(urls)
    mounted.claim_listings(urls)
    return mounted


def _show_section(title: str, lines: Sequence[str], most: int) -> None:
    say(f"{title} ({len(lines):,})", bold=True)
    for line in lines[:most]:
        say(f"  - {line}")
    if len(lines) > most:
        say(f"  and {len(lines) - most:,} more; --verbose lists them all.")
    say()


def _line(task: QueueRow) -> str:
    due, dependants = task.entry.standing.stale_after, task.attention.dependants
    facts = (
        f"relied on by {dependants:,}" if dependants else None,
        f"last reviewed by {task.reviewer}" if task.reviewer else None,
        f"due {due.date()}" if due else None,
    )
    about = "; ".join(filter(None, facts))
    name = f"{task.attention.path.removesuffix('.md')}  {task.entry.title}"
    return f"{name}  ({about})" if about else name

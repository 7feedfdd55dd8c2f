"""Prints the review queue."""

from collections.abc import Iterator, Sequence

from mkdocs_okf.bundle.actors import is_named
from mkdocs_okf.bundle.findings import Level, quoted
from mkdocs_okf.bundle.paths import without_suffix
from mkdocs_okf.cli.terminal import counted, print_json, say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.export.verdict import dispute_keys, verdict_keys
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.causes import causes_in_words, failure_in_words
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.queue import ReviewItem, fitting, review_items, wanted_pages
from mkdocs_okf.trust.verdicts import stale_from

_SHOWN = 15


class QueueReport:
    def __init__(self, judged: JudgedBundle, owner: str | None, minutes: int | None) -> None:
        self._publication = publication = judged.publication
        self._owner, self._now = owner, judged.now
        self._require_known_owner()
        self._items = [item for item in review_items(publication) if self._owns(item.owners)]
        self._waiting = [item for item in self._items if item.reasons(judged.now)]
        self._listed = fitting(self._waiting, minutes) if minutes else self._waiting
        self._minutes = minutes
        self._deleted = [
            page
            for page in (judged.changes.deleted() if judged.changes else ())
            if self._owns(page.meta.owners or publication.owners(page.path))
        ]
        self._wanted = [
            (path, origins)
            for path, origins in wanted_pages(publication)
            if any(self._owns(publication.owners(origin)) for origin in origins)
        ]
        self._errors = [
            found
            for found in judged.findings()
            if found.level is Level.ERROR and found.file in publication.documents
            if publication.shows(found) and self._owns(publication.owners(found.file))
        ]
        self._hidden = sum(
            concept.path in publication.hidden for concept in judged.bundle.concepts.values()
        )

    def as_text(self, *, verbose: bool) -> None:
        if self._minutes:
            lines = list(map(self._line, self._listed))
            _show_section(f"For the next {counted(self._minutes, 'minute')}", lines, len(lines))
        sections = {} if self._minutes else self._sections()
        for title, lines in sections.items():
            if lines:
                _show_section(title, lines, len(lines) if verbose else _SHOWN)
        total = counted(len(self._items), "concept")
        words = counted(sum(item.words for item in self._waiting), "word")
        say(f"Waiting for a person: {len(self._waiting):,} of {total}, with {words} to read.")
        if self._hidden:
            hidden = counted(self._hidden, "concept")
            say(f"The site hides {hidden}; --hidden lists those too.")

    def as_json(self) -> None:
        print_json(
            concepts=[self._row(item) for item in self._listed],
            deleted=[{"id": page.id, "title": page.title} for page in self._deleted],
            wanted=[
                {"path": path, "linked_from": list(map(without_suffix, origins))}
                for path, origins in self._wanted
            ],
        )

    def _owns(self, owners: Sequence[str]) -> bool:
        return self._owner is None or any(is_named(each, self._owner) for each in owners)

    def _sections(self) -> dict[str, list[str]]:
        return {
            "Waiting for a review": [self._line(item) for item in self._waiting],
            "Signed pages that were deleted": [
                f"{page.id}  {page.title}" for page in self._deleted
            ],
            "Most wanted pages": [
                f"{path}  (wanted by {counted(len(origins), 'page')})"
                for path, origins in self._wanted
            ],
            "File errors": list(map(str, self._errors)),
        }

    def _require_known_owner(self) -> None:
        if self._owner is None:
            return
        publication = self._publication
        known = sorted(
            {each for path in publication.documents for each in publication.owners(path)}
        )
        if not self._owns(known):
            remedy = (
                f"give one of {', '.join(known[:20])}" if known else "set `owner` on pages first"
            )
            raise UsageError(f"No page is owned by '{self._owner}'; {remedy}.")

    def _row(self, item: ReviewItem) -> dict[str, object]:
        return {
            "id": item.concept.id,
            "title": item.concept.title,
            **verdict_keys(item.concept, self._publication),
            "owners": item.owners,
            "reasons": item.reasons(self._now),
            "changed_sources": self._changed_sources(item),
            "relies_on_deprecated": list(map(without_suffix, item.to_replace)),
            "disputes": dispute_keys(item.concept, self._now),
            "words": item.words,
            "dependants": item.dependants,
        }

    def _changed_sources(self, item: ReviewItem) -> list[str]:
        changes = self._publication.verdicts[item.concept.path].source_changes
        sources = (each.source for each in changes if each.source)
        return [
            without_suffix(s.path) if s.path in self._publication.documents else s.name
            for s in sources
        ]

    def _line(self, item: ReviewItem) -> str:
        facts = (
            *(text for reason in item.reasons(self._now) for text in self._in_words(reason, item)),
            f"{counted(item.words, 'word')} to read",
            f"relied on by {item.dependants:,}" if item.dependants else None,
            f"last reviewed by {item.reviewer}" if item.reviewer else None,
        )
        return f"{item.concept.id}  {item.concept.title}  ({'; '.join(filter(None, facts))})"

    def _in_words(self, reason: str, item: ReviewItem) -> Iterator[str]:
        due = stale_from(item.concept)
        match reason:
            case "disputed":
                for each in open_disputes(item.concept, self._now):
                    yield f"disputed by {each.by or 'someone'}: {quoted(each.reason)}"
            case "edit_held":
                yield "an edit is held"
            case "outdated":
                yield "review outdated"
            case "stale":
                yield f"stale since {due.date()}" if due else "its `stale_after` is unreadable"
            case "due" if due:
                yield f"due {due.date()}"
            case "source_changed":
                names = ", ".join(self._changed_sources(item))
                yield f"source changed: {names}" if names else "a source changed"
            case "relies_on_changed":
                verdict = self._publication.verdicts[item.concept.path]
                named = causes_in_words(verdict, "relies-on-changed", self._publication.documents)
                yield f"changed further up: {named[0]}"
            case "failing":
                verdict = self._publication.verdicts[item.concept.path]
                said = failure_in_words(verdict, item.concept)
                yield ", ".join([*said[:2], "…", said[-1]] if said[3:] else said)
            case "relies_on_deprecated" if item.to_replace:
                for old in item.to_replace:
                    new = self._publication.successors.get(old)
                    advice = (
                        f"replace it with {without_suffix(new)}" if new else "it has no successor"
                    )
                    yield f"{without_suffix(old)} is deprecated: {advice}"
            case _:
                yield reason.replace("_", " ")


def _show_section(title: str, lines: Sequence[str], most: int) -> None:
    say(f"{title} ({len(lines):,})", bold=True)
    for line in lines[:most]:
        say(f"  - {line}")
    if len(lines) > most:
        say(f"  and {len(lines) - most:,} more; --verbose lists them all.")
    say()

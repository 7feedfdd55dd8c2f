"""Which concepts need a person's attention, and why."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from mkdocs_okf.bundle.model import Document, TargetKind, Verification
from mkdocs_okf.markdown.words import count_words
from mkdocs_okf.sources.reliance import Reachability, reversed_edges
from mkdocs_okf.trust.lapses import ALWAYS
from mkdocs_okf.trust.policy import Publication
from mkdocs_okf.trust.verdicts import Freshness, Tier, Verdict, stale_from
from mkdocs_okf.trust.warnings import Cause

NOTICE = timedelta(days=30)


DUE, NEVER_REVIEWED = "due", "never_reviewed"
"""The reasons for a review that are no warning. The table of warnings has the others."""
_URGENCY = {"disputed": -1, DUE: 1, NEVER_REVIEWED: 2}
_WORDS_A_MINUTE = 200
_MINUTES_TO_DECIDE = 0.25


@dataclass(frozen=True, slots=True)
class ReasonPeriod:
    """A reason, and the span of time in which it holds. None is an open end."""

    reason: str
    start: datetime | None = None
    end: datetime | None = None

    def holds(self, now: datetime) -> bool:
        return (self.start is None or self.start <= now) and (self.end is None or now < self.end)


@dataclass(frozen=True, slots=True)
class ReviewItem:
    concept: Document
    periods: tuple[ReasonPeriod, ...]
    dependants: int
    """How many concepts rely on it, at any depth."""
    backlinks: int
    last_review: Verification | None
    owners: tuple[str, ...]
    changed_words: int
    """In the page or its sources, since the review. All of them, where git can't say."""
    code_words: int
    """In the file of its computation."""
    needs_whole_reading: bool
    to_replace: tuple[str, ...]
    """The paths of the first few deprecated concepts that it relies on, if they are published."""

    @property
    def rank(self) -> tuple[float, int, bool, str]:
        """First what most relies on and what changed most. Drafts come last among equals."""
        weight = (1 + self.dependants) * math.log2(2 + self.changed_words)
        return -weight, -self.backlinks, self.concept.is_draft, self.concept.title.casefold()

    @property
    def words(self) -> int:
        """How many a reviewer has to read."""
        whole = self.concept.outline.words + self.code_words
        return whole if self.needs_whole_reading else self.changed_words

    @property
    def minutes(self) -> float:
        """`queue/tasks.js` reckons the same."""
        return self.words / _WORDS_A_MINUTE + _MINUTES_TO_DECIDE

    def urgency(self, now: datetime) -> int:
        """Lower is sooner: a dispute, any other warning, a check that is due soon, no review."""
        return min((_URGENCY.get(reason, 0) for reason in self.reasons(now)), default=3)

    @property
    def reviewer(self) -> str | None:
        return self.last_review.by.removeprefix("human:") if self.last_review else None

    def reasons(self, now: datetime) -> list[str]:
        return [period.reason for period in self.periods if period.holds(now)]


def review_items(publication: Publication, *, shows_diffs: bool = True) -> list[ReviewItem]:
    """One for each concept that isn't deprecated, the most pressing first."""
    verdicts = publication.verdicts
    edges = reversed_edges({path: verdict.relies_on for path, verdict in verdicts.items()})
    above = Reachability(edges, [path for path, verdict in verdicts.items() if verdict.relies_on])
    items = [
        ReviewItem(
            concept,
            periods=tuple(_periods(concept, verdict, verdicts)),
            dependants=(above.of(path) & ~above.bits([path])).bit_count(),
            backlinks=len(publication.backlinks.get(path, ())),
            last_review=verdict.last_review,
            owners=publication.owners(path),
            changed_words=_changed_words(publication, concept, verdict),
            code_words=count_words(code.code)
            if (code := publication.computations.get(path)) and code.file
            else 0,
            needs_whole_reading=not (shows_diffs and _needs_only_the_change(verdict)),
            to_replace=tuple(
                cause.path
                for cause in verdict.causes_of("relies-on-deprecated")
                if cause.path in publication.documents and not cause.via
            ),
        )
        for path, verdict in verdicts.items()
        if not (concept := publication.documents[path]).is_deprecated
    ]
    return sorted(items, key=lambda item: (item.urgency(publication.now), item.rank))


def fitting(items: Iterable[ReviewItem], minutes: float) -> list[ReviewItem]:
    """The most pressing that can be read in that time. One that is too long is passed over."""
    chosen = []
    for item in items:
        if item.minutes <= minutes:
            chosen.append(item)
            minutes -= item.minutes
    return chosen


def _changed_words(publication: Publication, concept: Document, verdict: Verdict) -> int:
    if not (_is_edited(verdict) or verdict.source_changed):
        return 0
    sources = [each.source for each in verdict.source_changes]
    if verdict.changed_words is not None and all(sources):
        return verdict.changed_words
    pages = filter(None, (publication.documents.get(each.path) for each in sources if each))
    return sum(page.outline.words for page in [*pages] or [concept])


def _needs_only_the_change(verdict: Verdict) -> bool:
    """A page that nobody has reviewed has to be read, whatever has changed under it."""
    has_diffs = verdict.source_changed and verdict.changed_words is not None
    has_own_diff = _is_edited(verdict) and verdict.changed_words is not None
    has_changed = has_own_diff or (has_diffs and verdict.tier is Tier.HUMAN_REVIEWED)
    is_in_doubt = "disputed" in verdict.warnings or verdict.freshness not in (
        Freshness.FRESH,
        Freshness.NONE,
    )
    return has_changed and not is_in_doubt


def _is_edited(verdict: Verdict) -> bool:
    return verdict.review_outdated or "edit-held" in verdict.warnings


def wanted_pages(publication: Publication) -> list[tuple[str, list[str]]]:
    """Each path that nobody has written and the pages that link to it, the most wanted first."""
    missing = {
        path: dict.fromkeys(
            target.path
            for reference, target in links
            if target.kind is TargetKind.MISSING and not target.path.startswith("..")
            if not (publication.is_secret(target.path) or publication.file_at(path, reference))
        )
        for path, links in publication.links.items()
    }
    wanted = ((path, list(origins)) for path, origins in reversed_edges(missing).items())
    return sorted(wanted, key=lambda pair: (-len(pair[1]), pair[0]))


def _periods(
    concept: Document, verdict: Verdict, verdicts: Mapping[str, Verdict]
) -> Iterator[ReasonPeriod]:
    for warning in verdict.all_warnings:
        waits = warning.causes and all(_is_queued_between(c, verdicts) for c in warning.causes)
        if (reason := warning.kind.queues_as) and not waits:
            yield ReasonPeriod(reason, start=warning.since)
    if due := stale_from(concept):
        yield ReasonPeriod(DUE, max(due, ALWAYS + NOTICE) - NOTICE, due)
    if verdict.last_review is None:
        yield ReasonPeriod(NEVER_REVIEWED)


def _is_queued_between(cause: Cause, verdicts: Mapping[str, Verdict]) -> bool:
    """Whether a page on the way to a cause is in the queue for it, so that this one only waits."""
    between = [verdicts[path] for path in cause.via if path in verdicts]
    if cause.change is None:
        return any("deprecated" not in each.warnings for each in between)
    names = {"source-changed", "relies-on-changed"}
    return any(names & {*each.warnings} and "deprecated" not in each.warnings for each in between)

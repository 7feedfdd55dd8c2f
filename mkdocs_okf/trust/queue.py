"""Which concepts need a person's attention, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from mkdocs_okf.bundle.model import DEPRECATED, Document, Verification
from mkdocs_okf.trust.reliance import Reachability, reversed_edges
from mkdocs_okf.trust.verdicts import Verdict, stale_from

NOTICE = timedelta(days=30)


class ReviewReason(StrEnum):
    """A reason to look at a concept, from the most pressing to the least."""

    OUTDATED = "outdated"
    STALE = "stale"
    DUE = "due"
    SOURCE_CHANGED = "source_changed"
    RELIES_ON_DEPRECATED = "relies_on_deprecated"
    NEVER_REVIEWED = "never_reviewed"


@dataclass(frozen=True, slots=True)
class ReasonPeriod:
    """A need, and the span of time in which it holds. None is an open end."""

    need: ReviewReason
    start: datetime | None = None
    end: datetime | None = None

    def holds(self, now: datetime) -> bool:
        return (self.start is None or self.start <= now) and (self.end is None or now < self.end)


@dataclass(frozen=True, slots=True)
class ReviewItem:
    path: str
    calls: tuple[ReasonPeriod, ...]
    dependants: int
    """How many concepts rely on it, at any depth."""
    last_review: Verification | None


def attention(
    documents: Mapping[str, Document],
    verdicts: Mapping[str, Verdict],
    sources: Mapping[str, list[str]],
) -> Iterator[ReviewItem]:
    """For each concept that isn't deprecated. `sources` are the concepts that each one cites."""
    edges = reversed_edges({path: verdict.relies_on for path, verdict in verdicts.items()})
    above = Reachability(edges, [path for path, verdict in verdicts.items() if verdict.relies_on])
    for path, verdict in verdicts.items():
        concept = documents[path]
        if concept.status != DEPRECATED:
            reviews = (*verdict.current, *(verification for verification, _ in verdict.lapsed))
            review = next((each for each in reviews if each.is_human), None)
            cited = [documents[source] for source in sources[path]]
            dependants = (above.of(path) & ~above.bits([path])).bit_count()
            yield ReviewItem(
                path, tuple(_calls(concept, verdict, review, cited)), dependants, review
            )


def _calls(
    concept: Document, verdict: Verdict, review: Verification | None, cited: list[Document]
) -> Iterator[ReasonPeriod]:
    if verdict.review_outdated:
        yield ReasonPeriod(ReviewReason.OUTDATED)
    if due := stale_from(concept):
        yield ReasonPeriod(ReviewReason.STALE, start=due)
        yield ReasonPeriod(
            ReviewReason.DUE,
            start=max(due, datetime.min.replace(tzinfo=UTC) + NOTICE) - NOTICE,
            end=due,
        )
    elif concept.meta.stale_after:
        yield ReasonPeriod(ReviewReason.STALE)  # an unreadable date is never fresh
    if review and review.at.instant:
        changes = [source.last_modified for source in concept.meta.sources]
        changes += [document.meta.generated_at for document in cited]
        if any(c and c.instant and c.instant > review.at.instant for c in changes):
            yield ReasonPeriod(ReviewReason.SOURCE_CHANGED)
    if verdict.foundations.has_deprecated:
        yield ReasonPeriod(ReviewReason.RELIES_ON_DEPRECATED)
    if review is None:
        yield ReasonPeriod(ReviewReason.NEVER_REVIEWED)

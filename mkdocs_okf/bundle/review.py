"""Which concepts need a person's attention, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from mkdocs_okf.bundle.model import DEPRECATED, Document, Verification
from mkdocs_okf.bundle.reliance import Reach, reversed_edges
from mkdocs_okf.bundle.trust import Verdict, stale_from

NOTICE = timedelta(days=30)


class Need(StrEnum):
    """A reason to look at a concept, from the most pressing to the least."""

    OUTDATED = "outdated"
    STALE = "stale"
    DUE = "due"
    SOURCE_CHANGED = "source_changed"
    RELIES_ON_DEPRECATED = "relies_on_deprecated"
    NEVER_REVIEWED = "never_reviewed"


@dataclass(frozen=True, slots=True)
class Call:
    """A need, and the span of time in which it holds. None is an open end."""

    need: Need
    start: datetime | None = None
    end: datetime | None = None

    def holds(self, now: datetime) -> bool:
        return (self.start is None or self.start <= now) and (self.end is None or now < self.end)


@dataclass(frozen=True, slots=True)
class Attention:
    path: str
    calls: tuple[Call, ...]
    dependants: int
    """How many concepts rely on it, at any depth."""
    last_review: Verification | None


def attention(
    documents: Mapping[str, Document],
    verdicts: Mapping[str, Verdict],
    sources: Mapping[str, list[str]],
) -> Iterator[Attention]:
    """For each concept that isn't deprecated. `sources` are the concepts that each one cites."""
    edges = reversed_edges({path: verdict.relies_on for path, verdict in verdicts.items()})
    above = Reach(edges, [path for path, verdict in verdicts.items() if verdict.relies_on])
    for path, verdict in verdicts.items():
        concept = documents[path]
        if concept.status != DEPRECATED:
            reviews = (*verdict.current, *(verification for verification, _ in verdict.lapsed))
            review = next((each for each in reviews if each.is_human), None)
            cited = [documents[source] for source in sources[path]]
            dependants = (above.of(path) & ~above.bits([path])).bit_count()
            yield Attention(
                path, tuple(_calls(concept, verdict, review, cited)), dependants, review
            )


def _calls(
    concept: Document, verdict: Verdict, review: Verification | None, cited: list[Document]
) -> Iterator[Call]:
    if verdict.review_outdated:
        yield Call(Need.OUTDATED)
    if due := stale_from(concept):
        yield Call(Need.STALE, start=due)
        yield Call(
            Need.DUE, start=max(due, datetime.min.replace(tzinfo=UTC) + NOTICE) - NOTICE, end=due
        )
    elif concept.meta.stale_after:
        yield Call(Need.STALE)  # an unreadable date is never fresh
    if review and review.at.instant:
        changes = [source.last_modified for source in concept.meta.sources]
        changes += [document.meta.generated_at for document in cited]
        if any(c and c.instant and c.instant > review.at.instant for c in changes):
            yield Call(Need.SOURCE_CHANGED)
    if verdict.foundations.has_deprecated:
        yield Call(Need.RELIES_ON_DEPRECATED)
    if review is None:
        yield Call(Need.NEVER_REVIEWED)

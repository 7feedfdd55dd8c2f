"""Judges each concept: a pure function of the bundle and a clock."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import Enum, StrEnum

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.meaning import V1, V2
from mkdocs_okf.bundle.model import Disagreement, Document, Source, Verification
from mkdocs_okf.bundle.timestamps import Timestamp
from mkdocs_okf.trust.disagreements import is_adopted
from mkdocs_okf.trust.reliance import direct_reliance
from mkdocs_okf.trust.upstream import travelled
from mkdocs_okf.trust.warnings import WARNINGS, PageWarning

CLOCK_SKEW = timedelta(days=1)
_ALWAYS = datetime.min.replace(tzinfo=UTC)


class Tier(StrEnum):
    """Who has confirmed the present content, from the least trusted to the most."""

    UNVERIFIED = "unverified"
    MACHINE_CONFIRMED = "machine-confirmed"
    HUMAN_REVIEWED = "human-reviewed"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {tier: rank for rank, tier in enumerate(Tier)}


class Freshness(StrEnum):
    """What `stale_after` says."""

    FRESH = "fresh"
    STALE = "stale"
    UNREADABLE = "unreadable"
    NONE = "none"


class Lapse(Enum):
    """Why a verification is not current."""

    CHANGED = "changed"
    EDITED = "edited"
    """Changed by its digest or by git, although `generated.at` doesn't say so."""
    SAME_DAY = "same_day"
    """It has no time of day, and the content was written on its day."""
    FUTURE = "future"
    UNDATED = "undated"
    UNKNOWN_DIGEST = "unknown_digest"


@dataclass(frozen=True, slots=True)
class Verdict:
    """How far to trust one concept at one moment."""

    tier: Tier
    freshness: Freshness
    review_outdated: bool
    current: tuple[Verification, ...]
    """Newest first, as is `lapsed`."""
    lapsed: tuple[tuple[Verification, Lapse], ...]
    relies_on: tuple[str, ...]
    """Paths of the concepts that it relies on directly."""
    changed_sources: tuple[str, ...] = ()
    """Paths of those among `relies_on` that changed after the latest review that counts."""
    modified_sources: tuple[Source, ...] = ()
    """Other sources, whose `last_modified` says the same."""
    changed_words: int | None = None
    """About how many changed after the review, here or in those sources. None if git can't say."""
    disagreements: tuple[Disagreement, ...] = ()
    """Those on which no person has taken a side."""
    all_warnings: tuple[PageWarning, ...] = ()
    """With those that the clock will bring, in the table's order."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.all_warnings if each.holds)

    def causes_of(self, name: str) -> list[str]:
        """The paths of the first few pages from which a warning has come."""
        causes = (cause for each in self.all_warnings if each.name == name for cause in each.causes)
        return [cause.path for cause in causes if cause.holds]

    @property
    def source_changed(self) -> bool:
        return bool(self.changed_sources or self.modified_sources)

    @property
    def changed_source_names(self) -> tuple[str, ...]:
        return *self.changed_sources, *(each.resource.text for each in self.modified_sources)

    @property
    def last_review(self) -> Verification | None:
        """A person's newest verification that counts, or else their newest that doesn't."""
        verifications = (*self.current, *(verification for verification, _ in self.lapsed))
        return next((each for each in verifications if each.is_human), None)

    @property
    def outdated_review(self) -> tuple[Verification, Lapse] | None:
        reviews = (pair for pair in self.lapsed if pair[0].is_human)
        return next(reviews) if self.review_outdated else None


def judge(bundle: Bundle, now: datetime | None = None) -> Mapping[str, Verdict]:
    """The verdict on each concept, by id. `now` defaults to the present; a naive one is UTC."""
    now = resolve_now(now)
    edges = direct_reliance(bundle)
    verdicts = {}
    for concept in bundle.concepts.values():
        lapses = _lapses(bundle, concept, now)
        current = tuple(verification for verification, lapse in lapses if lapse is None)
        tier = tier_from(current)
        review = next((verification for verification in current if verification.is_human), None)
        changed = _changed_sources(bundle, concept, edges[concept.path], review)
        verdicts[concept.path] = Verdict(
            tier=tier,
            freshness=freshness(concept, now),
            review_outdated=tier is not Tier.HUMAN_REVIEWED
            and any(verification.is_human for verification in concept.meta.verified),
            current=current,
            lapsed=tuple((verification, lapse) for verification, lapse in lapses if lapse),
            relies_on=tuple(edges[concept.path]),
            changed_sources=changed,
            changed_words=_changed_words(bundle, concept, review, changed, lapses),
            disagreements=tuple(
                each
                for each in concept.meta.disagreements
                if review is None and not is_adopted(each, concept)
            ),
            modified_sources=tuple(
                source
                for source in concept.meta.sources
                if _is_after(source.last_modified, review)
                and bundle.resolver.resolve(concept.path, source.resource).path not in changed
            ),
        )
    warnings = {
        path: [
            *page_warnings(bundle.documents[path], now),
            *_concept_warnings(bundle.documents[path], each),
        ]
        for path, each in verdicts.items()
    }
    for path, warning in list(travelled(warnings, edges, bundle.superseded_by)):
        warnings[path].append(warning)
    order = list(WARNINGS)
    return {
        bundle.documents[path].id: replace(
            verdict, all_warnings=tuple(sorted(warnings[path], key=lambda w: order.index(w.name)))
        )
        for path, verdict in verdicts.items()
    }


def page_warnings(page: Document, now: datetime) -> Iterator[PageWarning]:
    """Those that any page can have, even if it is no concept."""
    if page.is_deprecated or page.is_draft:
        yield PageWarning(page.effective_status)
    if due := stale_from(page):
        yield PageWarning("stale", holds=now >= due, since=due)
    elif page.meta.stale_after:
        yield PageWarning("unreadable-date")


def _concept_warnings(concept: Document, verdict: Verdict) -> Iterator[PageWarning]:
    rules = {
        "source-disagrees": verdict.disagreements,
        "failing": concept.meta.failed_tests,
        "outdated": verdict.review_outdated,
        "source-changed": verdict.source_changed,
    }
    return (PageWarning(name) for name, holds in rules.items() if holds)


def resolve_now(now: datetime | None) -> datetime:
    if now is None:
        return datetime.now(UTC)
    return now if now.tzinfo else now.replace(tzinfo=UTC)


def stale_from(concept: Document) -> datetime | None:
    return concept.meta.stale_after.instant if concept.meta.stale_after else None


def freshness(concept: Document, now: datetime) -> Freshness:
    if concept.meta.stale_after is None:
        return Freshness.NONE
    instant = stale_from(concept)
    if instant is None:
        return Freshness.UNREADABLE
    return Freshness.STALE if now >= instant else Freshness.FRESH


def tier_from(current: tuple[Verification, ...]) -> Tier:
    if any(verification.is_human for verification in current):
        return Tier.HUMAN_REVIEWED
    return Tier.MACHINE_CONFIRMED if current else Tier.UNVERIFIED


def _lapses(
    bundle: Bundle, concept: Document, now: datetime
) -> list[tuple[Verification, Lapse | None]]:
    verified = sorted(concept.meta.verified, key=lambda v: v.at.instant or _ALWAYS, reverse=True)
    return [(each, _lapse(bundle, concept, each, now)) for each in verified]


def _lapse(
    bundle: Bundle, concept: Document, verification: Verification, now: datetime
) -> Lapse | None:
    at, generated = verification.at.instant, concept.meta.generated_at
    by_content = _lapse_by_content(bundle, concept, verification)
    needs_no_date = generated is None or (generated.is_misplaced and verification.digest)
    written = generated.instant if generated and not needs_no_date else _ALWAYS
    if at is None or written is None:
        return Lapse.UNDATED
    if at - now > CLOCK_SKEW:
        return Lapse.FUTURE
    if at >= written:
        return by_content
    is_unordered = at.date() == written.date() and not verification.at.has_time_of_day
    return Lapse.SAME_DAY if is_unordered and by_content is None else Lapse.CHANGED


def _lapse_by_content(
    bundle: Bundle, concept: Document, verification: Verification
) -> Lapse | None:
    if verification.digest is None:
        is_edited = verification in bundle.history.edited.get(concept.path, ())
        return Lapse.EDITED if is_edited or concept.has_finding("conflict-markers") else None
    if bundle.matches(concept, verification):
        return None
    is_known = verification.digest.lower().startswith((V1, V2))
    return Lapse.EDITED if is_known else Lapse.UNKNOWN_DIGEST


def _changed_sources(
    bundle: Bundle, concept: Document, sources: Sequence[str], review: Verification | None
) -> tuple[str, ...]:
    if review is None:
        return ()
    in_git = bundle.history.changed_sources.get(concept.path, {}).get(review, ())
    return tuple(
        path
        for path in sources
        if path in in_git or _is_after(bundle.documents[path].meta.generated_at, review)
    )


def _changed_words(
    bundle: Bundle,
    concept: Document,
    review: Verification | None,
    changed_sources: Sequence[str],
    lapses: Sequence[tuple[Verification, Lapse | None]],
) -> int | None:
    if review:
        known = bundle.history.changed_sources.get(concept.path, {}).get(review, {})
        sizes = [known[path] for path in changed_sources if path in known]
        return sum(sizes) if len(sizes) == len(changed_sources) else None
    last = next((each for each, _ in lapses if each.is_human), None)
    if last is None or bundle.matches(concept, last):
        return 0 if last else None
    return bundle.history.changed_words.get(concept.path, {}).get(last)


def _is_after(time: Timestamp | None, review: Verification | None) -> bool:
    changed, reviewed = time and time.instant, review and review.at.instant
    return bool(changed and reviewed and changed > reviewed)

"""Judges each concept: a pure function of the bundle and a clock."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.dependencies import SourceChange
from mkdocs_okf.bundle.model import Disagreement, Document, Verification
from mkdocs_okf.bundle.proof.reviews import Proof
from mkdocs_okf.sources.column_graph import ColumnGraph
from mkdocs_okf.sources.reliance import direct_reliance, pages_under
from mkdocs_okf.trust.disagreements import is_adopted
from mkdocs_okf.trust.disputes import CLOCK_SKEW, open_disputes
from mkdocs_okf.trust.lapses import Cover, Lapse, cover_of, deciding, lapses
from mkdocs_okf.trust.upstream import changed_further_up, travelled
from mkdocs_okf.trust.warnings import WARNINGS, Cause, PageWarning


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
    cover: Cover = Cover.PAGE
    """The widest among the verifications that give it its tier."""
    source_changes: tuple[SourceChange, ...] = ()
    """In what it rests on directly, since its last check, or else since it was last changed."""
    changed_words: int | None = None
    """About how many changed after the review, here or in those sources. None if git can't say."""
    disagreements: tuple[Disagreement, ...] = ()
    """Those on which no person has taken a side."""
    is_written_in_future: bool = False
    proofs: Mapping[Verification, Proof] | None = None
    """Of those in `current` that have one. None if the bundle has no list of reviewers."""
    lost_columns: tuple[str, ...] = ()
    """Those that its query uses, and their tables no longer have."""
    failing_since: datetime | None = None
    all_warnings: tuple[PageWarning, ...] = ()
    """With those that the clock will bring, in the table's order."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.all_warnings if each.holds)

    @property
    def proven(self) -> bool:
        """Whether a listed key has signed a review that counts."""
        return bool(self.proofs)

    def causes_of(self, name: str) -> list[Cause]:
        """The first few from which a warning has come."""
        if name == "source-changed":
            return [Cause.of_change(each) for each in self.source_changes]
        causes = (cause for each in self.all_warnings if each.name == name for cause in each.causes)
        return [cause for cause in causes if cause.holds]

    @property
    def source_changed(self) -> bool:
        return bool(self.source_changes)

    @property
    def last_check(self) -> Verification | None:
        """The one that changes in its sources are measured from."""
        return deciding(self.current)

    @property
    def last_review(self) -> Verification | None:
        """A person's newest verification that counts, or else their newest that doesn't."""
        verifications = (*self.current, *(verification for verification, _ in self.lapsed))
        return next((each for each in verifications if each.is_human), None)

    @property
    def lapsed_review(self) -> tuple[Verification, Lapse] | None:
        """The newest, if no review by a person counts."""
        reviews = (pair for pair in self.lapsed if pair[0].is_human)
        return None if self.tier is Tier.HUMAN_REVIEWED else next(reviews, None)


def judge(bundle: Bundle, now: datetime | None = None) -> Mapping[str, Verdict]:
    """The verdict on each concept, by id. `now` defaults to the present; a naive one is UTC."""
    now = resolve_now(now)
    edges = direct_reliance(bundle)
    verdicts = {c.path: _verdict(bundle, c, edges[c.path], now) for c in bundle.concepts.values()}
    graph = ColumnGraph(bundle.documents, bundle.links, bundle.computations)
    for path, lost in graph.lost_columns().items():
        times = filter(None, (verdicts[path].failing_since, *lost.values()))
        since = min(times, default=None)
        verdicts[path] = replace(verdicts[path], lost_columns=tuple(lost), failing_since=since)
    warnings = {
        path: [
            *page_warnings(bundle.documents[path], now),
            *_concept_warnings(bundle, bundle.documents[path], each),
        ]
        for path, each in verdicts.items()
    }
    resting = {path: pages_under(bundle, path, direct) for path, direct in edges.items()}
    plain = sorted({other for others in resting.values() for other in others} - verdicts.keys())
    of_plain = {path: list(page_warnings(bundle.documents[path], now)) for path in plain}
    for path, warning in list(travelled(warnings | of_plain, resting, bundle.superseded_by)):
        warnings[path].append(warning)
    order = list(WARNINGS)
    return {
        bundle.documents[path].id: replace(
            verdict, all_warnings=tuple(sorted(warnings[path], key=lambda w: order.index(w.name)))
        )
        for path, verdict in verdicts.items()
    }


def _verdict(bundle: Bundle, concept: Document, relies_on: Sequence[str], now: datetime) -> Verdict:
    """Without its warnings."""
    checked = lapses(bundle, concept, now)
    current = tuple(verification for verification, lapse in checked if lapse is None)
    lapsed = tuple((verification, lapse) for verification, lapse in checked if lapse)
    tier, reviews = tier_from(current), [each for each in current if each.is_human]
    review, lapse = next((pair for pair in checked if pair[0].is_human), (None, None))
    changes = tuple(each for each in bundle.source_changes.get(concept.path, ()) if not each.via)
    written = concept.meta.generated_at and concept.meta.generated_at.instant
    covers = {cover_of(bundle, concept, each) for each in reviews or current}
    is_unchecked = lapse is not None and lapse.is_unchecked
    words = _words_in(changes) if reviews else _words_since(bundle, concept, review)
    proofs = {each: bundle.proofs[each] for each in reviews if each in bundle.proofs}
    failing = concept.meta.failing_since
    return Verdict(
        tier=tier,
        freshness=freshness(concept, now),
        review_outdated=not reviews and lapse not in (None, Lapse.DISPUTED) and not is_unchecked,
        current=current,
        lapsed=lapsed,
        relies_on=tuple(relies_on),
        cover=next((each for each in Cover if each in covers), Cover.PAGE),
        source_changes=changes,
        proofs=proofs if bundle.reviewers else None,
        is_written_in_future=bool(written and written - now > CLOCK_SKEW),
        failing_since=failing.instant if failing and concept.meta.failed_tests else None,
        changed_words=bundle.held.get(concept.path, words),
        disagreements=tuple(
            each
            for each in concept.meta.disagreements
            if not reviews and not is_adopted(each, concept)
        ),
    )


def page_warnings(page: Document, now: datetime) -> Iterator[PageWarning]:
    """Those that any page can have, even if it is no concept."""
    if open_disputes(page, now):
        yield PageWarning("disputed")
    if page.is_deprecated or page.is_draft:
        yield PageWarning(page.effective_status)
    if due := stale_from(page):
        yield PageWarning("stale", holds=now >= due, since=due)
    elif page.meta.stale_after:
        yield PageWarning("unreadable-date")


def _concept_warnings(bundle: Bundle, concept: Document, verdict: Verdict) -> Iterator[PageWarning]:
    rules = {
        "source-disagrees": verdict.disagreements,
        "failing": concept.meta.failed_tests or verdict.lost_columns,
        "outdated": verdict.review_outdated,
        "unchecked": verdict.lapsed_review and verdict.lapsed_review[1].is_unchecked,
        "edit-held": concept.path in bundle.held,
        "source-changed": verdict.source_changed,
    }
    yield from (PageWarning(name) for name, holds in rules.items() if holds)
    if further := [each for each in bundle.source_changes.get(concept.path, ()) if each.via]:
        yield changed_further_up(further)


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


def _words_in(changes: Sequence[SourceChange]) -> int | None:
    known = [each.words for each in changes if each.words is not None]
    return sum(known) if len(known) == len(changes) else None


def _words_since(bundle: Bundle, concept: Document, review: Verification | None) -> int | None:
    in_git = bundle.history.changed_words.get(concept.path, {}).get(review) if review else None
    return 0 if review and in_git is None and bundle.matches(concept, review) else in_git

"""Judges each concept: a pure function of the bundle and a clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, StrEnum
from itertools import chain, islice

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.model import DEPRECATED, Document, Verification
from mkdocs_okf.trust.reliance import Edges, Reachability, direct_reliance, reversed_edges

CLOCK_SKEW = timedelta(days=1)
_ALWAYS = datetime.min.replace(tzinfo=UTC)

MAX_NAMED_RISKS = 5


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
    """Changed by its digest, although `generated.at` doesn't say so."""
    FUTURE = "future"
    UNDATED = "undated"
    UNKNOWN_DIGEST = "unknown_digest"


@dataclass(frozen=True, slots=True)
class UpstreamRisks:
    """What a concept relies on, at any depth, that is deprecated or has a `stale_after`."""

    weak: tuple[str, ...] = ()
    """Paths of the first few that are deprecated or stale, direct ones first."""
    weak_count: int = 0
    expiring: tuple[str, ...] = ()
    """Paths of the first few that will go stale, soonest first."""
    has_deprecated: bool = False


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
    foundations: UpstreamRisks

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
    foundations = dict(_foundations(bundle, edges, now))
    verdicts = {}
    for id_, concept in bundle.concepts.items():
        lapses = _lapses(bundle, concept, now)
        current = tuple(verification for verification, lapse in lapses if lapse is None)
        tier = _tier(current)
        verdicts[id_] = Verdict(
            tier=tier,
            freshness=_freshness(concept, now),
            review_outdated=tier is not Tier.HUMAN_REVIEWED
            and any(verification.is_human for verification in concept.meta.verified),
            current=current,
            lapsed=tuple((verification, lapse) for verification, lapse in lapses if lapse),
            relies_on=tuple(edges[concept.path]),
            foundations=foundations.get(concept.path) or UpstreamRisks(),
        )
    return verdicts


def resolve_now(now: datetime | None) -> datetime:
    if now is None:
        return datetime.now(UTC)
    return now if now.tzinfo else now.replace(tzinfo=UTC)


def stale_from(concept: Document) -> datetime | None:
    return concept.meta.stale_after.instant if concept.meta.stale_after else None


def _freshness(concept: Document, now: datetime) -> Freshness:
    if concept.meta.stale_after is None:
        return Freshness.NONE
    instant = stale_from(concept)
    if instant is None:
        return Freshness.UNREADABLE
    return Freshness.STALE if now >= instant else Freshness.FRESH


def _tier(current: tuple[Verification, ...]) -> Tier:
    if any(verification.is_human for verification in current):
        return Tier.HUMAN_REVIEWED
    return Tier.MACHINE_CONFIRMED if current else Tier.UNVERIFIED


def _lapses(
    bundle: Bundle, concept: Document, now: datetime
) -> list[tuple[Verification, Lapse | None]]:
    verified = sorted(concept.meta.verified, key=lambda v: v.at.instant or _ALWAYS, reverse=True)
    content = digest(bundle, concept) if any(v.digest for v in verified) else None
    return [(each, _lapse(each, concept, content, now)) for each in verified]


def _lapse(
    verification: Verification, concept: Document, content: str | None, now: datetime
) -> Lapse | None:
    at, generated = verification.at.instant, concept.meta.generated_at
    written = generated.instant if generated else _ALWAYS
    if at is None or written is None:
        return Lapse.UNDATED
    if at - now > CLOCK_SKEW:
        return Lapse.FUTURE
    if at < written:
        return Lapse.CHANGED
    if verification.digest is None or verification.digest.lower() == content:
        return None
    return Lapse.EDITED if verification.digest.startswith("v1:") else Lapse.UNKNOWN_DIGEST


def _foundations(
    bundle: Bundle, edges: Edges, now: datetime
) -> Iterator[tuple[str, UpstreamRisks]]:
    weak_from = {
        concept.path: instant
        for concept in bundle.concepts.values()
        if (instant := _ALWAYS if concept.status == DEPRECATED else stale_from(concept))
    }
    at_risk = sorted(weak_from, key=weak_from.__getitem__)
    weak_now = (1 << sum(instant <= now for instant in weak_from.values())) - 1
    below = Reachability(edges, at_risk)
    deprecated = below.bits(p for p in at_risk if bundle.documents[p].status == DEPRECATED)
    replaced = Reachability(
        reversed_edges({a: [b] for a, b in bundle.superseded_by.items()}), at_risk
    )
    for path, direct in edges.items():
        if risks := below.of(path) & ~replaced.of(path) & ~below.bits([path]):
            weak, near = risks & weak_now, below.bits(direct)
            nearest = chain(below.members(weak & near), below.members(weak & ~near))
            yield (
                path,
                UpstreamRisks(
                    weak=tuple(islice(nearest, MAX_NAMED_RISKS)),
                    weak_count=weak.bit_count(),
                    expiring=tuple(islice(below.members(risks & ~weak), MAX_NAMED_RISKS)),
                    has_deprecated=bool(risks & deprecated),
                ),
            )

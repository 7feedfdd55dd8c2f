"""Which of a concept's verifications still count, and why the others don't."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import Enum
from typing import NamedTuple

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import V3, VERSIONS
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.proof.reviews import id_of
from mkdocs_okf.trust.disputes import CLOCK_SKEW, is_cancelled

ALWAYS = datetime.min.replace(tzinfo=UTC)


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
    DISPUTED = "disputed"
    POSTPONED = "postponed"
    """The page's next check is later than the one that was signed."""
    NO_HISTORY = "no_history"
    """It has no digest, and this clone lacks its commit."""
    NOT_RENDERED = "not_rendered"
    """It is of an overlay's page, which MkDocs has not made."""

    @property
    def is_unchecked(self) -> bool:
        return self in (Lapse.NO_HISTORY, Lapse.NOT_RENDERED)


EDITS = (Lapse.CHANGED, Lapse.EDITED, Lapse.SAME_DAY)
"""The lapses that say that the page is another version."""


class Cover(Enum):
    """What a verification that counts is known to hold for, from the most to the least."""

    PAGE = "page"
    FILE = "file"
    """The file's own text, and not what the page takes from elsewhere."""
    DATE = "date"
    """Only dates say that the page has not changed."""


class Period(NamedTuple):
    """The time around `now` in which the clock changes no verdict. Its ends are not in it."""

    start: datetime
    now: datetime
    end: datetime

    def holds(self, time: datetime) -> bool:
        return time == self.now or self.start < time < self.end


def unchanging_period(bundle: Bundle, now: datetime) -> Period:
    """A page goes stale at its date, and any other date counts once it is no longer ahead."""
    changes = [ALWAYS, datetime.max.replace(tzinfo=UTC)]
    for meta in (document.meta for document in bundle.documents.values()):
        dates = [meta.generated_at, *(each.at for each in meta.verified)]
        dates += (each.last_modified for each in meta.sources)
        instants = (each.instant for each in dates if each and each.instant)
        changes += (max(each, ALWAYS + CLOCK_SKEW) - CLOCK_SKEW for each in instants)
        changes += filter(None, [meta.stale_after.instant] if meta.stale_after else [])
    return Period(max(t for t in changes if t <= now), now, min(t for t in changes if t >= now))


def lapses(
    bundle: Bundle, concept: Document, now: datetime
) -> list[tuple[Verification, Lapse | None]]:
    """Newest first. Of two in one second, the one that was added later."""
    written = reversed(concept.meta.verified)
    verified = sorted(written, key=lambda each: each.at.instant or ALWAYS, reverse=True)
    return [(each, _lapse(bundle, concept, each, now)) for each in verified]


def last_check(bundle: Bundle, concept: Document, now: datetime) -> Verification | None:
    """The newest verification that counts: a person's, or else a machine's."""
    return deciding(each for each, lapse in lapses(bundle, concept, now) if lapse is None)


def deciding(current: Iterable[Verification]) -> Verification | None:
    """Of some that are listed newest first."""
    return max(current, key=lambda each: each.is_human, default=None)


def cover_of(bundle: Bundle, concept: Document, verification: Verification) -> Cover:
    is_bound = verification in bundle.history.intact.get(concept.path, ())
    if not (verification.digest or is_bound):
        return Cover.DATE
    if bundle.is_overlay:
        rendered = bundle.rendered_digests.get(concept.path, ())
        return Cover.PAGE if (verification.digest or "").lower() in rendered else Cover.FILE
    return Cover.PAGE if is_bound or verification.version == V3 else Cover.FILE


def _lapse(
    bundle: Bundle, concept: Document, verification: Verification, now: datetime
) -> Lapse | None:
    at, generated = verification.at.instant, concept.meta.generated_at
    by_content = _lapse_by_content(bundle, concept, verification)
    by_content = by_content or _lapse_by_list(bundle, concept, verification)
    needs_no_date = generated is None or (generated.is_misplaced and verification.digest)
    written = generated.instant if generated and not needs_no_date else ALWAYS
    if at is None or written is None:
        return Lapse.UNDATED
    if at - now > CLOCK_SKEW:
        return Lapse.FUTURE
    if at >= written:
        return by_content or (Lapse.DISPUTED if is_cancelled(verification, concept) else None)
    is_unordered = at.date() == written.date() and not verification.at.has_time_of_day
    return Lapse.SAME_DAY if is_unordered and by_content is not Lapse.EDITED else Lapse.CHANGED


def _lapse_by_content(
    bundle: Bundle, concept: Document, verification: Verification
) -> Lapse | None:
    if verification in bundle.history.edited.get(concept.path, ()):
        return Lapse.EDITED
    if verification.digest is None:
        if concept.has_finding("conflict-markers"):
            return Lapse.EDITED
        is_unchecked = verification in bundle.history.unchecked.get(concept.path, ())
        return Lapse.NO_HISTORY if is_unchecked else None
    if bundle.matches(concept, verification):
        return None
    if verification.version == V3 and bundle.is_overlay and concept.path not in bundle.rendered:
        return Lapse.NOT_RENDERED
    return Lapse.EDITED if verification.version in VERSIONS else Lapse.UNKNOWN_DIGEST


def _lapse_by_list(bundle: Bundle, concept: Document, review: Verification) -> Lapse | None:
    if review in bundle.proofs:
        return Lapse.POSTPONED if is_postponed(review.stale_after, concept) else None
    if bundle.reviewers and review.is_human:
        recorded = bundle.reviewers.earlier.get(id_of(review), ())
        return None if any(bundle.has_digest(concept, each) for each in recorded) else Lapse.EDITED
    return None


def is_postponed(due: datetime | None, concept: Document) -> bool:
    """Whether a next check that was due then is now later, unreadable or gone."""
    now_due = concept.meta.stale_after.instant if concept.meta.stale_after else None
    return due is not None and (now_due is None or now_due.replace(microsecond=0) > due)

"""Which of a page's disputes are open, and which verifications they cancel."""

from datetime import datetime, timedelta

from mkdocs_okf.bundle.model import Dispute, Document, Verification

CLOCK_SKEW = timedelta(days=1)


def open_disputes(page: Document, now: datetime) -> list[Dispute]:
    """Those that no person has signed the page off after."""
    reviews = [
        each
        for each in page.meta.verified
        if each.is_human and each.at.instant and each.at.instant - now <= CLOCK_SKEW
    ]
    return [each for each in page.meta.disputes if not any(is_after(r, each) for r in reviews)]


def is_cancelled(verification: Verification, page: Document) -> bool:
    return any(
        each.is_by_person and not is_after(verification, each) for each in page.meta.disputes
    )


def is_after(verification: Verification, dispute: Dispute) -> bool:
    """False if that can't be told, as on the day of a dispute that has no time of day."""
    at, disputed = verification.at.instant, dispute.at
    if not (at and disputed and disputed.instant):
        return False
    return (
        at > disputed.instant if disputed.has_time_of_day else at.date() > disputed.instant.date()
    )

"""Tells a person's review that is proven from one that is only claimed. SPEC.md has the rules."""

from dataclasses import replace
from datetime import datetime
from enum import StrEnum

from mkdocs_okf.bundle.content import hash_of
from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, Reviewers
from mkdocs_okf.bundle.proof.signatures import Signature
from mkdocs_okf.bundle.timestamps import rfc_3339


class Proof(StrEnum):
    """Whose key signed a review."""

    OWN_KEY = "own_key"
    SECURITY_KEY = "security_key"
    SHARED_KEY = "shared_key"
    """One that is listed under a pattern, as a workflow's is."""


class NotProvenError(Exception):
    """The message completes "The review does not count, since …"."""


def message_of(review: Verification) -> bytes:
    """What its signature covers."""
    lines = {
        "okf-review": "1",
        "by": review.by,
        "at": review.at.instant and rfc_3339(review.at.instant),
        "digest": review.digest,
        "sources": review.sources,
        "upstream": review.upstream,
        "stale_after": review.stale_after and rfc_3339(review.stale_after),
        "via": review.via,
    }
    text = "".join(f"{key}: {' '.join(value.split())}\n" for key, value in lines.items() if value)
    return text.encode(errors="replace")


def id_of(review: Verification) -> str:
    """How the list names a review from before it. Without the digest, which a move may rewrite."""
    return hash_of(message_of(replace(review, digest=None)).decode())[:16]


def prove(review: Verification, reviewers: Reviewers, at: datetime | None = None) -> Proof:
    """The key must be listed at the review's own time, or else at `at`. Raises NotProvenError."""
    if not (review.signature and review.digest and review.at.instant):
        raise NotProvenError("it has no signature")
    try:
        signature = Signature.parse(review.signature)
    except ValueError as error:
        raise NotProvenError("its signature is damaged") from error
    key, allowed = signature.key, reviewers.of(review.by, at or review.at.instant)
    if not (lines := [each for each in allowed if each.key == key]):
        raise NotProvenError(f"{REVIEWERS_FILE} does not let the key {key.fingerprint} sign it")
    if not signature.covers(message_of(review)):
        raise NotProvenError("its signature is for something else")
    if signature.lacks_touch:
        raise NotProvenError("nobody touched the security key that signed it")
    if all(each.signs_for_others for each in lines):
        return Proof.SHARED_KEY
    return Proof.SECURITY_KEY if key.is_security_key else Proof.OWN_KEY


def with_claims_apart(
    page: Document, reviewers: Reviewers, report: Report
) -> tuple[Document, dict[Verification, Proof]]:
    """The page with no claim among its verifications, and the proof of each review that has one."""
    proofs, claims = {}, []
    for review in (each for each in page.meta.verified if each.is_human):
        try:
            proofs[review] = prove(review, reviewers)
        except NotProvenError as error:
            if id_of(review) not in reviewers.earlier:
                claims.append(review)
                if reviewers.is_readable:
                    report.add("unproven-review", review.at.line, unproven(review, error))
    if not claims:
        return page, proofs
    counted = tuple(each for each in page.meta.verified if each not in claims)
    return replace(page, meta=replace(page.meta, verified=counted, claims=tuple(claims))), proofs


def unproven(review: Verification, cause: object) -> str:
    return (
        f"The review by {quoted(review.by)} does not count, since {cause}; remove it, and have "
        "them sign the page off."
    )

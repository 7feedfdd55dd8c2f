"""Signs off a concept: adds a verification that is bound to its content."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from mkdocs_okf.bundle.actors import respelled
from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import V3, digest
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.frontmatter.keys import (
    DIGEST,
    SIGNATURE,
    SIGNED_STALE_AFTER,
    SOURCE_MARKS,
    UPSTREAM_MARKS,
    VIA,
)
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.proof.reviewers import Reviewers
from mkdocs_okf.bundle.proof.reviews import NotProvenError, message_of, prove
from mkdocs_okf.bundle.status import DRAFT, STABLE
from mkdocs_okf.bundle.timestamps import Timestamp, rfc_3339
from mkdocs_okf.edit.dispute import without_disputes
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.frontmatter import (
    append_line,
    entry_texts,
    remove_key,
    set_in_items,
    set_value,
    with_frontmatter,
)
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.signing import SigningKey, require_readable, sign
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.disputes import is_after
from mkdocs_okf.trust.lapses import Cover, cover_of
from mkdocs_okf.trust.verdicts import Verdict, stale_from

_SECOND = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class SignOff:
    """One that is ready to be signed and staged."""

    concept: Document
    verdict: Verdict
    """From before it."""
    draft: Draft
    review: Verification
    unbound: Collection[Verification]
    """Earlier ones, which get its digest."""
    note: Note
    stale_after: datetime | None
    """The page's new one, if it gets one."""

    @property
    def is_repeat(self) -> bool:
        return _is_repeat(self.verdict, self.review)


def plan_sign_off(
    writer: Writer,
    bundle: Bundle,
    concept: Document,
    verdict: Verdict,
    by: str,
    stale_after: datetime | None = None,
    *,
    watch: SourceWatch | None,
    is_logged: bool = True,
    if_digest: str | None = None,
    via: str | None = None,
    makes_stable: bool = False,
) -> SignOff:
    """With `watch`, it remembers what the concept rests on. Raises RefusedError."""
    draft = writer.as_loaded(concept)
    _refuse_conflict_in_code(bundle, concept)
    at, content = time_of_signing(concept, writer.now), digest(bundle, concept)
    state = watch.state(concept.path, content) if watch else content
    if if_digest is not None and if_digest.strip().lower() != state:
        what = "It" if state == content else "It, or something that it rests on,"
        raise ChangedError(concept.path, f"{what} has changed since you read it; read it again.")
    taken = {
        each.at.instant for each in (*concept.meta.verified, *concept.meta.claims) if each.by == by
    }
    taken |= {each.at.instant for each in concept.meta.disputes if each.at}
    while at in taken or at + _SECOND in taken:
        at += _SECOND  # only its time tells it from another, or puts it after a dispute
    due = stale_after or stale_from(concept)
    review = Verification(
        by,
        Timestamp(rfc_3339(at), at, 0),
        content,
        (watch and watch.marks.sources(concept.path)) or None,
        (watch and watch.marks.upstream(concept.path)) or None,
        stale_after=due and due.replace(microsecond=0),
        via=via,
    )
    detail = f"was signed off by {escaped(by)}"
    if stale_after and stale_after != stale_from(concept):
        detail += f", and is due for a check on {stale_after.date()}"
    draft = with_frontmatter(draft, "verified")
    if review.is_human:  # one with no date, or a wrong one, would stay open for good
        draft = without_disputes(
            draft, [d for d in concept.meta.disputes if not is_after(review, d)]
        )
    if makes_stable and concept.is_draft:
        draft = _made_stable(draft)
        detail += ", and is no longer a draft"
    # Earlier ones that cover less would keep the tier up through an edit that outdates this one.
    # Giving them its digest only narrows what they claim. A job leaves people's alone.
    unbound = [
        each
        for each in verdict.current
        if each.version != V3 or cover_of(bundle, concept, each) is not Cover.PAGE
        if (review.is_human or not each.is_human) and not each.signature
    ]
    note = Note("Verification", f"{detail}.") if is_logged else UNLOGGED
    new_date = stale_after if stale_after != stale_from(concept) else None
    return SignOff(concept, verdict, draft, review, unbound, note, new_date)


def stage_sign_offs(
    writer: Writer, bundle: Bundle, sign_offs: Sequence[SignOff], key: SigningKey | None = None
) -> list[bool]:
    """Says of each whether it changes its page. Raises RefusedError."""
    reviews = [each.review for each in sign_offs if not each.is_repeat]
    signatures = iter(sign(list(map(message_of, reviews)), key) if key and reviews else ())
    changes = []
    for each in sign_offs:
        draft = writer.staged(each.draft.path) or each.draft
        if not each.is_repeat:
            review = replace(each.review, signature=next(signatures, None))
            if key and bundle.reviewers and review.is_human:
                _require_proven(review, bundle.reviewers, draft.path)
            draft = append_line(draft, "verified", _entry(review))
            draft = with_digest(draft, each.unbound, review.digest or "")
        if each.stale_after:
            draft = set_value(draft, ["stale_after"], rfc_3339(each.stale_after))
        changes.append(writer.stage(draft, each.note))
    return changes


def _made_stable(draft: Draft) -> Draft:
    draft = set_value(remove_key(draft, DRAFT), ["status"], STABLE)
    if draft.document.is_draft:
        raise RefusedError(
            draft.path, "Another key makes it a draft; see `okf check`, and mend it."
        )
    return draft


def _entry(review: Verification) -> dict[str, str]:
    entry = {"by": review.by, "at": review.at.text, DIGEST: review.digest}
    entry |= {SOURCE_MARKS: review.sources, UPSTREAM_MARKS: review.upstream}
    if review.signature:
        entry[SIGNED_STALE_AFTER] = rfc_3339(review.stale_after) if review.stale_after else None
        entry |= {VIA: review.via, SIGNATURE: review.signature}
    return {key: value for key, value in entry.items() if value}


def _require_proven(review: Verification, reviewers: Reviewers, path: str) -> None:
    require_readable(reviewers)
    try:
        prove(review, reviewers)
    except NotProvenError as error:
        message = (
            f"A review by {quoted(review.by)} would not count, since {error}; give another key, or "
            "add this one with `okf reviewers add`."
        )
        raise RefusedError(path, message) from error


def _refuse_conflict_in_code(bundle: Bundle, concept: Document) -> None:
    code = bundle.computations.get(concept.path)
    for found in bundle.findings if code and code.file else ():
        if code and (found.name, found.file) == ("conflict-markers", code.file):
            raise RefusedError(found.file, found.message, found.line)


def with_digest(draft: Draft, verifications: Collection[Verification], content: str) -> Draft:
    """With that digest in those entries of `verified`."""
    if not verifications:
        return draft
    return set_in_items(draft, "verified", DIGEST, content, is_one_of(verifications))


def is_one_of(verifications: Collection[Verification]) -> Callable[[Value], bool]:
    """A test for the entries of `verified`."""
    wanted = {(each.by, each.at.text, each.digest or "") for each in verifications}

    def is_wanted(entry: Value) -> bool:
        texts = entry_texts(entry)
        by, at, signed = texts.get("by", ""), texts.get("at"), texts.get("xokfdigest", "")
        return (respelled(by), at, signed) in wanted

    return is_wanted


def time_of_signing(concept: Document, now: datetime) -> datetime:
    generated, at = concept.meta.generated_at, now.replace(microsecond=0)
    if generated is None:
        return at
    if generated.instant is None or generated.instant > now + _SECOND:
        fault = "lies in the future" if generated.instant else "is unreadable"
        message = (
            f"The date of its last change, {quoted(generated.text)}, {fault}, so a sign-off would "
            f"not count; set `generated.at` to the real time, such as {rfc_3339(now)}."
        )
        raise RefusedError(concept.path, message, generated.line)
    while at < generated.instant:  # times are written in whole seconds
        at += _SECOND
    return at


def _is_repeat(verdict: Verdict, review: Verification) -> bool:
    """A later sign-off of the same content is news if it answers a change, or proves more."""

    def gist(each: Verification) -> tuple[object, ...]:
        day = each.at.instant and each.at.instant.date()
        due = each.stale_after if needs_proof else None
        return each.by, day, each.digest, each.sources, each.upstream, due

    needs_proof = review.is_human and verdict.proofs is not None
    earlier = (verdict.proofs or ()) if needs_proof else verdict.current
    is_answer = not {"disputed", "source-changed", "relies-on-changed"}.isdisjoint(verdict.warnings)
    return not is_answer and gist(review) in map(gist, earlier)

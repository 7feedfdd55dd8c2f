"""Signs off a concept: adds a verification that is bound to its content."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from mkdocs_okf.bundle.actors import HUMAN, respelled
from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import V3, digest
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.frontmatter.keys import DIGEST, SOURCE_MARKS, UPSTREAM_MARKS, in_any_style
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.frontmatter import append_line, set_in_items, set_value
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.lapses import Cover, cover_of
from mkdocs_okf.trust.verdicts import Verdict, stale_from

_SECOND = timedelta(seconds=1)


def verify(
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
) -> bool:
    """Stage the sign-off. False if it would only repeat one of the same day.

    With `watch`, it remembers what the concept rests on.
    """
    draft = as_loaded(writer, concept)
    _refuse_conflict_in_code(bundle, concept)
    at, content = time_of_signing(concept, writer.now), digest(bundle, concept)
    state = watch.state(concept.path, content) if watch else content
    if if_digest is not None and if_digest.strip().lower() != state:
        what = "It" if state == content else "It, or something that it rests on,"
        raise ChangedError(concept.path, f"{what} has changed since you read it; read it again.")
    marks = {
        SOURCE_MARKS: watch.marks.sources(concept.path) if watch else "",
        UPSTREAM_MARKS: watch.marks.upstream(concept.path) if watch else "",
    }
    detail = f"was signed off by {escaped(by)}"
    if not _is_repeat(verdict, by, at, (content, *marks.values())):
        while any(each.key == (by, at) for each in concept.meta.verified):
            at += _SECOND  # git tells two sign-offs apart by their times
        entry = {"by": by, "at": rfc_3339(at), DIGEST: content}
        entry |= {key: value for key, value in marks.items() if value}
        # Earlier ones that cover less would keep the tier up through an edit that outdates this
        # one. Giving them its digest only narrows what they claim. A job leaves people's alone.
        unbound = [
            each
            for each in verdict.current
            if each.version != V3 or cover_of(bundle, concept, each) is not Cover.PAGE
            if by.startswith(HUMAN) or not each.is_human
        ]
        if not draft.document.head:  # as a page may be under `overlay`
            draft = draft.spliced(Splice(0, 0, "---\nverified:\n---\n"))
        draft = with_digest(append_line(draft, "verified", entry), unbound, content)
    if stale_after and stale_after != stale_from(concept):
        draft = set_value(draft, ["stale_after"], rfc_3339(stale_after))
        detail += f", and is due for a check on {stale_after.date()}"
    return writer.stage(draft, Note("Verification", f"{detail}.") if is_logged else UNLOGGED)


def as_loaded(writer: Writer, concept: Document) -> Draft:
    """The concept's draft, provided that the file still is what the bundle was judged on."""
    draft = writer.read(concept.path)
    found = Draft.of(draft.path, draft.original) if concept.irregular_text else draft
    if (found.document.head, found.document.body) != (concept.head, concept.body):
        raise RefusedError(concept.path, "It is being edited; save it, then run this again.")
    return draft


def _refuse_conflict_in_code(bundle: Bundle, concept: Document) -> None:
    code = bundle.computations.get(concept.path)
    for found in bundle.findings if code and code.file else ():
        if code and (found.name, found.file) == ("conflict-markers", code.file):
            raise RefusedError(found.file, found.message, found.line)


def with_digest(draft: Draft, verifications: Collection[Verification], content: str) -> Draft:
    """With that digest in those entries of `verified`."""
    wanted = {(each.by, each.at.text, each.digest or "") for each in verifications}

    def is_wanted(entry: Mapping[str, Value]) -> bool:
        texts = {in_any_style(key): " ".join(str(value).split()) for key, value in entry.items()}
        by, at, signed = texts.get("by", ""), texts.get("at"), texts.get("xokfdigest", "")
        return (respelled(by), at, signed) in wanted

    return set_in_items(draft, "verified", DIGEST, content, is_wanted) if wanted else draft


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


def _is_repeat(verdict: Verdict, by: str, at: datetime, hashes: tuple[str, ...]) -> bool:
    """A later sign-off of the same content is news if it answers a change under the page."""
    return {"source-changed", "relies-on-changed"}.isdisjoint(verdict.warnings) and any(
        (each.by, each.digest, each.sources or "", each.upstream or "") == (by, *hashes)
        and each.at.instant
        and each.at.instant.date() == at.date()
        for each in verdict.current
    )

"""Signs off a concept: adds a verification that is bound to its content."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.bundle.yaml_tree import Value
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import append_item, set_in_items, set_value
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.verdicts import CLOCK_SKEW, stale_from

_SECOND = timedelta(seconds=1)


def verify(
    writer: Writer, bundle: Bundle, concept: Document, by: str, stale_after: datetime | None = None
) -> bool:
    """Stage the sign-off. False if it would only repeat one of the same day."""
    draft = as_loaded(writer, concept)
    at, content = _time_of_signing(concept, writer.now), digest(bundle, concept)
    detail = f"was signed off by {escaped(by)}"
    if not _is_repeat(bundle, concept, by, at, content):
        entry = {"by": by, "at": rfc_3339(at), "x-okf-digest": content}
        draft = _with_earlier_bound(append_item(draft, "verified", entry), by, at, content)
    if stale_after and stale_after != stale_from(concept):
        draft = set_value(draft, ["stale_after"], rfc_3339(stale_after))
        detail += f", and is due for a check on {stale_after.date()}"
    return writer.stage(draft, Note("Verification", f"{detail}."))


def as_loaded(writer: Writer, concept: Document) -> Draft:
    """The concept's draft, provided that the file still is what the bundle was judged on."""
    draft = writer.read(concept.path)
    if (draft.document.head, draft.document.body) != (concept.head, concept.body):
        raise RefusedError(concept.path, "It is being edited; save it, then run this again.")
    return draft


def _with_earlier_bound(draft: Draft, by: str, at: datetime, content: str) -> Draft:
    """Give the digest to verifications that count now and have none.

    They would otherwise keep the tier up through an edit that outdates the new sign-off. This only
    narrows what they claim. A job leaves people's reviews alone.
    """
    meta = draft.document.meta
    written = meta.generated_at.instant if meta.generated_at else None
    unbound = {
        (each.by, each.at.text)
        for each in meta.verified
        if not each.digest and (by.startswith("human:") or not each.is_human)
        if (then := each.at.instant) and (written or then) <= then <= at + CLOCK_SKEW
    }

    def is_unbound(entry: Mapping[str, Value]) -> bool:
        texts = {key.lower(): " ".join(str(value).split()) for key, value in entry.items()}
        return (texts.get("by"), texts.get("at")) in unbound and not texts.get("x-okf-digest")

    return (
        set_in_items(draft, "verified", "x-okf-digest", content, is_unbound) if unbound else draft
    )


def _time_of_signing(concept: Document, now: datetime) -> datetime:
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


def _is_repeat(bundle: Bundle, concept: Document, by: str, at: datetime, content: str) -> bool:
    """A later sign-off of the same content is news if it answers a change in a source."""
    cited = (bundle.documents[path] for path in bundle.linked_concepts(concept.path, Role.SOURCE))
    changes = [each.meta.generated_at for each in (concept, *cited)]
    changes += [source.last_modified for source in concept.meta.sources]
    midnight = at.replace(hour=0, minute=0, second=0)
    since = max([midnight, *(c.instant for c in changes if c and c.instant and c.instant <= at)])
    return any(
        (each.by, each.digest) == (by, content)
        and each.at.instant
        and since <= each.at.instant <= at
        for each in concept.meta.verified
    )

"""Retires a concept, and finds what still refers to it."""

from collections.abc import Iterator
from urllib.parse import quote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document, Kind, Role, TargetKind
from mkdocs_okf.bundle.paths import without_suffix
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import set_value
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.markup import escaped, link_to
from mkdocs_okf.edit.writer import Writer


def deprecate(
    writer: Writer,
    bundle: Bundle,
    concept: Document,
    successor: Document | None = None,
    reason: str = "",
) -> bool:
    """Stage the retirement. False if the concept says all this already."""
    named = bundle.superseded_by.get(concept.path)
    _refuse_cycle(bundle, concept, successor.path if successor else named)
    draft = writer.as_loaded(concept)
    if not draft.document.is_deprecated:  # another page's `supersedes` is not enough
        draft = set_value(draft, ["status"], DEPRECATED)
    if successor and (successor.path != named or not draft.document.meta.superseded_by):
        draft = set_value(draft, ["superseded_by"], f"/{quote(successor.path)}")
    detail = f"was replaced by {link_to(successor)}" if successor else "was retired"
    detail += f": {escaped(reason)}" if reason.strip() else "."
    return writer.stage(draft, Note("Deprecation", detail))


def referrers(bundle: Bundle, concept: Document) -> Iterator[tuple[str, int]]:
    """Each page that links to the concept, with the first line that does. History is left out."""
    for path, links in bundle.links.items():
        if path != concept.path and bundle.documents[path].kind is not Kind.LOG:
            lines = [
                reference.line
                for reference, target in links
                if (target.kind, target.path) == (TargetKind.DOCUMENT, concept.path)
                and reference.role is not Role.SUCCESSOR
            ]
            if lines:
                yield path, min(lines)


def _refuse_cycle(bundle: Bundle, concept: Document, path: str | None) -> None:
    chain = {concept.path: None}
    while path is not None and path not in chain:
        chain[path] = None
        path = bundle.superseded_by.get(path)
    if path is not None:
        circle = " -> ".join(without_suffix(each) for each in (*chain, path))
        message = f"Its successors would form a cycle ({circle}); name a current concept instead."
        raise RefusedError(concept.path, message)

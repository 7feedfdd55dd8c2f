"""The changes that an agent may make to a concept. Each raises RefusedError."""

import re
from collections.abc import Set

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.covered_keys import is_covered
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.content import (
    WRITTEN_KEYS,
    require_same_record,
    require_same_standing,
    superseded_by_it,
    with_content_of,
)
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.frontmatter import (
    copy_key,
    remove_key,
    require_readable,
    span_of,
    top_level_values,
)
from mkdocs_okf.markdown.syntax import comment_spans


def with_replacement(draft: Draft, old: str, new: str) -> Draft:
    """`old` must stand once in the file. Private comments are neither searched nor changed.

    Nor are disputes, which quote the very words that need mending.
    """
    old, new = _with_line_feeds(old), _with_line_feeds(new)
    passed_over = [*_comments(draft), *filter(None, (span_of(draft, key) for key in DISPUTE_KEYS))]
    starts = (found.start() for found in re.finditer(f"(?={re.escape(old)})", draft.text))
    places = [
        start
        for start in (starts if old else ())
        if all(start + len(old) <= first or last <= start for first, last in passed_over)
    ]
    if not places:
        message = (
            "`old` is not in it, so it may have changed; read it again, and quote a few words."
        )
        raise ChangedError(draft.path, message)
    if places[1:]:
        raise RefusedError(draft.path, f"`old` is in it {len(places)} times; quote more around it.")
    edited = draft.spliced(Splice(places[0], places[0] + len(old), new))
    if _comment_texts(draft) - _comment_texts(edited):
        raise RefusedError(draft.path, "This would publish a private comment; change less markup.")
    return _guarded(draft, edited)


def rewritten(draft: Draft, markdown: str) -> Draft:
    """An existing page keeps each key that no review covers, unless `markdown` gives it."""
    given = Draft.of(draft.path, _with_line_feeds(markdown).encode(errors="replace"))
    require_readable(given)
    for key in WRITTEN_KEYS if given.document.head else ():  # the writer stamps it
        given = remove_key(given, key)
    if draft.original is None:
        new = draft.spliced(Splice(0, 0, given.text))
        require_same_record(draft, new)
        if superseded_by_it(new.document):
            raise RefusedError(
                draft.path, "Only a person can retire a page; leave out `supersedes`."
            )
        return new
    if _comments(draft):
        raise RefusedError(
            draft.path, "It holds a private comment, which would go; edit it instead."
        )
    edited = with_content_of(draft, given)
    for key in (key for key in top_level_values(given) if not is_covered(key)):
        edited = copy_key(edited, given, key)
    return _guarded(draft, edited)


def require_no_new_use(bundle: Bundle, edited: Document, files: Set[str]) -> None:
    """Of files that the site doesn't publish, since a link to one would publish it."""
    used = {target.path for _, target in bundle.links.get(edited.path, ())}
    for reference, target in bundle.resolver.links(edited):
        if target.path in files and target.path not in used:
            message = f"Only a person can publish {quoted(reference.text)}; leave that link out."
            raise RefusedError(edited.path, message)


def _guarded(before: Draft, after: Draft) -> Draft:
    require_readable(after)
    require_same_record(before, after)
    require_same_standing(before.document, after.document)
    return after


def _comments(draft: Draft) -> list[tuple[int, int]]:
    page = draft.document
    spans = comment_spans(page.body, page.syntax)
    return [(draft.offset_in_body(start), draft.offset_in_body(end)) for start, end in spans]


def _comment_texts(draft: Draft) -> set[str]:
    return {draft.text[start:end].strip() for start, end in _comments(draft)}


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

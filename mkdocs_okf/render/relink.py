"""Rewrites the links in a body's Markdown, and leaves every other byte as it was."""

import re
from collections.abc import Callable, Iterator

from mkdocs_okf.bundle.links import is_external
from mkdocs_okf.bundle.model import Outline, Reference, Role
from mkdocs_okf.markdown.parser import link_definitions

_SPECIAL = re.compile(r"[\\\[\]<>*`]|\b_|_\b")
_WIKILINK = re.compile(rb"(?<!\\)(!?)\[\[([^\[\]|]*?)(?:\\?\|([^\[\]]*))?\]\]")

Resolve = Callable[[Reference], str | None]
"""The new target of a reference, or None if it leads nowhere and is to become plain text."""

Remark = Callable[[Reference], str]
"""Text to put after a link."""

_Edit = tuple[int, int, str]


def as_text(text: str) -> str:
    """Text that stays text when it is put into Markdown."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def relink(body: str, outline: Outline, resolve: Resolve, remark: Remark = lambda _: "") -> str:
    """`outline` is the body's own, which saves parsing it again."""
    source, parts, done = body.encode(), [], 0
    for start, end, text in sorted(
        (*_link_edits(source, outline, resolve, remark), *_definitions(body))
    ):
        if start >= done:
            parts += [source[done:start], text.encode()]
            done = end
    return b"".join((*parts, source[done:])).decode(errors="replace")


def _definitions(body: str) -> Iterator[_Edit]:
    """Links that used them are now inline."""
    if "]:" in body:
        for target, start, end in link_definitions(body):
            if not _stays(target):
                yield start, end, ""


def _stays(target: str) -> bool:
    return is_external(target) or target.startswith("#")


def _link_edits(
    source: bytes, outline: Outline, resolve: Resolve, remark: Remark
) -> Iterator[_Edit]:
    cursor = 0
    for reference, span in zip(outline.references, outline.spans, strict=True):
        if reference.role is Role.LINK and _stays(reference.text):
            continue
        url = resolve(reference)
        if reference.role is Role.WIKILINK:
            if found := _WIKILINK.search(source, max(cursor, span.start), span.end):
                cursor, label = found.end(), (found[3] or found[2]).decode().strip()
                link = f"{found[1].decode()}[{label}]({url}){remark(reference)}"
                yield *found.span(), link if url else label
        elif source.startswith(b"![", span.start) and span.alt is not None:
            alt = as_text(span.alt)
            yield span.start, span.end, f"![{alt}]({url})" if url else alt
        elif source.startswith(b"[", span.start):
            yield (
                source.find(b"]", span.label_end),
                span.end,
                f"]({url}){remark(reference)}" if url else "",
            )
            if not url:
                yield span.start, span.start + 1, ""
        elif found := _attribute(reference.text).search(source, span.start):
            yield *found.span(1), url or ""


def _attribute(target: str) -> re.Pattern[bytes]:
    return re.compile(rb"""(?i:href|src)\s*=\s*["']?(%s)""" % re.escape(target.encode()))

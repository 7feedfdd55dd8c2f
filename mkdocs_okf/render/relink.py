"""Rewrites the links in a body's Markdown, and leaves every other byte as it was."""

import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.bundle.model import Document, Outline, Reference, Role, Span
from mkdocs_okf.markdown.dialects.source import LINE_START
from mkdocs_okf.markdown.parser import link_definitions
from mkdocs_okf.markdown.syntax import comment_spans

_SPECIAL = re.compile(r"[\\\[\]<>*`]|\b_|_\b")
_MARGIN = re.compile(LINE_START.decode())
_WIKILINK = re.compile(
    rb"(?<!\\)(!?)(?:\\(?=\[\[[^\[\]]*+\]\\\]))?"  # mdformat writes `\[[page]\]`
    rb"\[\[([^\[\]|]*?)(?:\\?\|([^\[\]]*))?\]\\?\]"
)

Edit = tuple[int, int, str]
"""What replaces a range of the body's UTF-8 bytes."""


class Linker(Protocol):
    """What becomes of the references of one body."""

    def url(self, reference: Reference) -> str | None:
        """None if it leads nowhere, and is to become plain text."""

    def remark(self, reference: Reference) -> str:
        """Text to put after a link."""

    def citation(self, reference: Reference, place: str) -> str:
        """What stands for one file of `^[file.md]`."""

    def embed(self, reference: Reference) -> str | None:
        """The Markdown that stands for `![[page]]`, if that is more than a link."""


def as_text(text: str) -> str:
    """Text that stays text when it is put into Markdown."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def relink(
    page: Document, linker: Linker, part: range | None = None, more: Iterable[Edit] = ()
) -> str:
    """The body, or a `part` of its bytes, without its comments."""
    source = page.body.encode()
    part = range(len(source)) if part is None else part
    comments = ((start, end, "") for start, end in comment_spans(page.body, page.syntax))
    edits = (*comments, *_link_edits(source, page.outline, linker, part), *_definitions(page.body))
    pieces, done = [], part.start
    for start, end, text in sorted((*edits, *more)):
        if done <= start < part.stop:
            pieces += [source[done:start], text.encode()]
        if start < part.stop and (done <= start or not text):
            done = max(done, end)
    return b"".join((*pieces, source[done : part.stop])).decode(errors="replace")


def _definitions(body: str) -> Iterator[Edit]:
    """Links that used them are now inline."""
    if "]:" in body:
        for target, start, end in link_definitions(body):
            if not _stays(target):
                yield start, end, ""


def _stays(target: str) -> bool:
    return is_external(target) or target.startswith("#")


def _link_edits(source: bytes, outline: Outline, linker: Linker, part: range) -> Iterator[Edit]:
    cursor = 0
    for reference, span in zip(outline.references, outline.spans, strict=True):
        if span.start not in part or (reference.role is Role.LINK and _stays(reference.text)):
            continue
        if reference.role is Role.CITATION:
            place = source[span.start : span.end].decode().partition(".md")[2].strip(" :#,;]\n")
            yield span.start, span.end, linker.citation(reference, place)
        elif reference.role is not Role.LINK:
            if found := _WIKILINK.search(source, max(cursor, span.start - 1), span.end):
                cursor = found.end()
                yield *found.span(), _for_wikilink(found, reference, linker)
        else:
            yield from _for_link(source, reference, span, linker)


def _for_wikilink(found: re.Match[bytes], reference: Reference, linker: Linker) -> str:
    line = found.string[found.string.rfind(b"\n", 0, found.start()) + 1 : found.start()]
    has_room = not line.lstrip(b" >").startswith((b"|", b"#"))
    if found[1] and has_room and (text := linker.embed(reference)):
        margin = re.sub(r"[^>\t]", " ", _MARGIN.match(line.decode())[0])  # type: ignore[index]
        quoted = f"\n{margin}".join(f"> {each}".rstrip() for each in text.split("\n"))
        above = f"\n{margin}" if line[len(margin) :].strip() else ""
        return f"{above}{quoted}\n{margin}\n{margin}"
    label, url = (found[3] or found[2]).decode().strip(), linker.url(reference)
    if url is None:
        return label
    is_image = found[1] and not url.partition("#")[0].endswith((".md", "/", ".html"))
    return f"{'!' if is_image else ''}[{label}]({url}){linker.remark(reference)}"


def _for_link(source: bytes, reference: Reference, span: Span, linker: Linker) -> Iterator[Edit]:
    url = linker.url(reference)
    if source.startswith(b"![", span.start) and span.alt is not None:
        alt = as_text(span.alt)
        yield span.start, span.end, f"![{alt}]({url})" if url else alt
    elif source.startswith(b"[", span.start):
        ending = f"]({url}){linker.remark(reference)}" if url else ""
        yield source.find(b"]", span.label_end), span.end, ending
        if not url:
            yield span.start, span.start + 1, ""
    elif found := _attribute(reference.text).search(source, span.start):
        yield *found.span(1), url or ""


def _attribute(target: str) -> re.Pattern[bytes]:
    return re.compile(rb"""(?i:href|src)\s*=\s*["']?(%s)""" % re.escape(target.encode()))

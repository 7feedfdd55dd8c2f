"""Removes from an index or log the list items that link to hidden pages."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.model import Document, Outline, Reference
from mkdocs_okf.bundle.outline import reference_in, scan
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import HEADINGS, NO_ATTRIBUTES, Token, TokenKind

_Span = tuple[int, int]


@dataclass(slots=True)
class _Item:
    start: int
    is_html: bool
    doomed: bool = False


def redact(document: Document, is_hidden: Callable[[Reference], bool]) -> Document:
    source = document.body.encode()
    items: list[_Item] = []
    headings: list[Token] = []
    cuts: list[_Span] = []
    for token in tokens(document.body):
        if token.kind is TokenKind.CLOSE and token.text == "li" and items:
            item = items[-1]
            if (item.is_html or token.start == item.start) and items.pop().doomed:
                cuts.append(_whole_lines(source, item.start, token.end))
        elif token.kind is not TokenKind.OPEN:
            continue
        elif token.text == "li":
            # An HTML tag inside a Markdown item neither starts another item nor ends that one.
            is_html = token.attributes is not NO_ATTRIBUTES
            if not is_html or not items or items[-1].is_html:
                items.append(_Item(token.start, is_html))
        elif token.text in HEADINGS and not items:
            headings.append(token)
        elif items and (reference := reference_in(token)) and is_hidden(reference):
            items[-1].doomed = True
    if not cuts:
        return document
    kept = bytearray(source)
    for start, end in cuts:
        _erase(kept, start, end)
    _erase_emptied_sections(kept, headings)
    body = kept.replace(b"\0", b"").decode(errors="replace")
    try:
        outline = scan(body, document.body_line, (), Report(document.path))
    except UnreadableError:  # the dropped items held end tags, and what is left nests too deeply
        body, outline = "", Outline()
    return replace(document, body=body, outline=outline)


def _erase(text: bytearray, start: int, end: int) -> None:
    """Blank a span with NULs, which no body holds, so that other offsets stay valid."""
    text[start:end] = bytes(end - start)


def _whole_lines(source: bytes, start: int, end: int) -> _Span:
    """Take in the item's indentation, and leave the next line's and the blank lines before it."""
    line_start = source.rfind(b"\n", 0, start) + 1
    end = start + len(source[start:end].rstrip(b" \t\n>")) if source[start] != ord("<") else end
    line_end = source.find(b"\n", end) + 1 or len(source)
    if source[line_start:start].strip(b" \t>") or source[end:line_end].strip(b" \t\n>"):
        return start, end
    return line_start, line_end


def _erase_emptied_sections(text: bytearray, headings: list[Token]) -> None:
    ends = dict.fromkeys(HEADINGS.values(), len(text))
    for heading in reversed(headings):
        level = HEADINGS[heading.text]
        section = text[heading.end : ends[level]]
        is_title = heading.start == 0 and level == 1
        if b"\0" in section and not section.strip(b"\0 \t\n") and not is_title:
            _erase(text, heading.start, ends[level])
        ends.update({deeper: heading.start for deeper in ends if deeper >= level})

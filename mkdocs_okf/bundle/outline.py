"""Scans a body once for what matters beyond its page: links, anchors, title and code."""

from collections import Counter
from collections.abc import Collection, Iterable

from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.bundle.limits import MAX_DEPTH
from mkdocs_okf.bundle.model import Computation, Outline, Reference, Role, Span
from mkdocs_okf.markdown.anchors import Anchors
from mkdocs_okf.markdown.raw_html import ELEMENTS, SELF_CLOSING
from mkdocs_okf.markdown.syntax import ReadBody, Syntax, read_body
from mkdocs_okf.markdown.tokens import (
    CLOSE,
    CODE,
    DIAGRAM,
    HEADINGS,
    OPEN,
    TEXT,
    VOID,
    WIKI,
    Token,
    TokenKind,
)
from mkdocs_okf.markdown.words import count_words

_NESTING = ELEMENTS - SELF_CLOSING - VOID - {"a"}


def scan(
    body: str, read: ReadBody, first_line: int, source_ids: Collection[str], report: Report
) -> Outline:
    """Raises UnreadableError for a body that is nested too deeply."""
    scanner, (stream, problems) = _Scanner(body, first_line, source_ids), read
    scanner.read(stream)
    for name, offset, message in problems:
        report.add(name, first_line + body.encode().count(b"\n", 0, offset), message)
    for label, line in scanner.unknown_citations():
        message = (
            f"The footnote {quoted(label)} has no definition and no source; "
            "define it, or add a source with this `id`."
        )
        report.add("unknown-citation", line, message)
    return scanner.outline(count_words(body))


def outline_of(body: str, syntax: Syntax = Syntax.DIALECTS, first_line: int = 1) -> Outline:
    """As `scan` gives it, for a text whose findings don't matter."""
    return scan(body, read_body(body, syntax), first_line, (), Report(""))


def reference_in(token: Token, line: int = 0) -> Reference | None:
    """The reference that an opening token makes, if it is a link or an image."""
    target = token.target
    if target is None:
        return None
    if WIKI in token.attributes:
        return Reference(target, Role.EMBED if token.text == "img" else Role.WIKILINK, line)
    return Reference(target, Role.LINK, line)


class _Scanner:
    def __init__(self, body: str, first_line: int, source_ids: Collection[str]) -> None:
        self._source = body.encode()
        self._offset, self._line = 0, first_line
        self._references: list[Reference] = []
        self._spans: list[Span] = []
        self._links: dict[int, int] = {}  # by where it starts, each open link's place in `_spans`
        self._citations: dict[str, int] = {}
        self._defined = {label.casefold() for label in source_ids}
        self._open: Counter[str] = Counter()
        self._depth = 0
        self._at_start = True
        self._heading: list[str] | None = None
        self._opening_heading: str | None = None
        self._heading_id, self._heading_start = "", 0
        self._anchors = Anchors()
        self._places: dict[str, tuple[str, int]] = {}
        self._unclaimed: list[tuple[str, int]] = []
        self._diagrams: list[tuple[int, str]] = []
        self._h1_count = 0
        self._computation_level: int | None = None
        self._blocks: dict[TokenKind, Computation] = {}

    def read(self, stream: Iterable[Token]) -> None:
        last = Token(TEXT, "", 0, 0)
        for token in stream:
            kind, text = token.kind, token.text
            if kind is TEXT or kind is CODE:
                if self._heading is not None:
                    self._heading.append(text)
                elif self._at_start and text.strip():
                    self._at_start = False
            elif kind is OPEN:
                if text in _NESTING or token.attributes:
                    self._opens(token)
            elif kind is not CLOSE:
                self._take_rare(token)
            elif text in _NESTING:
                self._closes(text)
            elif text == "a":
                self._ends_label(token, last)
            last = token

    def _take_rare(self, token: Token) -> None:
        kind = token.kind
        if kind is TokenKind.CITATION:
            self._citations.setdefault(token.text, self._line_of(token))
        elif kind is TokenKind.CITED_FILE:
            self._references.append(Reference(token.text, Role.CITATION, self._line_of(token)))
            self._spans.append(Span(token.start, token.end, token.end, None))
        elif kind is TokenKind.NOTE_OPEN:
            self._defined.add(token.text.casefold())
        elif kind is not TokenKind.NOTE_CLOSE:
            self._at_start = False
            language = token.attributes.get("language", "")
            if language.lower() == DIAGRAM:
                self._diagrams.append((self._line_of(token), token.text))
            if self._computation_level is not None and token.text.strip():
                code = Computation(token.text, language, is_guessed=kind is TokenKind.INDENTED)
                self._blocks.setdefault(kind, code)

    def outline(self, words: int) -> Outline:
        computation = self._blocks.get(TokenKind.FENCED) or self._blocks.get(TokenKind.INDENTED)
        return Outline(
            tuple(self._references),
            self._opening_heading,
            self._h1_count,
            computation,
            tuple(self._spans),
            self._places,
            tuple(self._diagrams),
            words,
        )

    def unknown_citations(self) -> list[tuple[str, int]]:
        return [pair for pair in self._citations.items() if pair[0].casefold() not in self._defined]

    def _opens(self, token: Token) -> None:
        name = token.text
        if name in _NESTING:
            self._open[name] += 1
            self._depth += 1
            if self._depth > MAX_DEPTH:
                message = f"The body is nested more than {MAX_DEPTH} levels deep; flatten it."
                raise UnreadableError("over-limit", self._line_of(token), message)
        anchor = token.attributes.get("id") or token.attributes.get("name", "")
        if anchor:
            self._unclaimed.append((anchor, token.start))
        if name in HEADINGS:
            self._heading, self._heading_start = [], token.start
            self._heading_id = anchor if anchor in self._claim_ids() else ""
            self._h1_count += name == "h1"
            return
        if anchor and self._heading is None:  # a heading has first choice, over what is in it
            self._claim_ids()
        if token.attributes and (reference := reference_in(token, self._line_of(token))):
            self._references.append(reference)
            self._links[token.start] = len(self._spans)
            alt = token.attributes.get("alt", "") if name == "img" else None
            self._spans.append(Span(token.start, token.end, token.start, alt))

    def _claim_ids(self) -> Collection[str]:
        claimed = {id_: ("", start) for id_, start in self._unclaimed if self._anchors.claim(id_)}
        self._places.update(claimed)
        self._unclaimed.clear()
        return claimed

    def _ends_label(self, closing: Token, last: Token) -> None:
        index = self._links.pop(closing.start, None)
        if index is not None and last.start != closing.start:
            self._spans[index] = self._spans[index]._replace(label_end=last.end)

    def _closes(self, name: str) -> None:
        if self._open.get(name):
            self._open[name] -= 1
            self._depth -= 1
        if name not in HEADINGS or self._heading is None:
            return
        written = "".join(self._heading).replace("\n", " ")
        level, text = HEADINGS[name], " ".join(written.split())
        anchor = self._heading_id or self._anchors.for_heading(written)
        self._places[anchor] = text, self._heading_start
        self._claim_ids()
        if self._at_start and level == 1:
            self._opening_heading = text
        self._heading, self._at_start = None, False
        if self._computation_level is None or level <= self._computation_level:
            self._computation_level = level if text.lower() == "computation" else None

    def _line_of(self, token: Token) -> int:
        if token.start > self._offset:
            self._line += self._source.count(b"\n", self._offset, token.start)
            self._offset = token.start
        return self._line

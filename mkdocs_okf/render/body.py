"""Writes a body's tokens as HTML."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from mkdocs_okf.bundle.model import Reference, Source
from mkdocs_okf.bundle.outline import reference_in
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import ALERT, CLOSE, CODE, HEADINGS, OPEN, TEXT, Token, TokenKind
from mkdocs_okf.render.citations import Citations, split_notes
from mkdocs_okf.render.code import code_block
from mkdocs_okf.render.headings import Anchors, Heading, drop_repeated_title, heading_at
from mkdocs_okf.render.safety import authored_attributes, clean

_CODE_SLOT = re.compile(r'<div data-okf-code="(\d+)"></div>')
_INLINE_ENDS = frozenset({"p", "li", "td", "th", *HEADINGS})


@dataclass(frozen=True, slots=True)
class Destination:
    """Where a link or image leads. With no `url`, it is shown as marked text."""

    url: str | None
    is_image: bool = False
    marks: str = ""
    """Trusted HTML to put after the link."""
    hint: str = ""
    """Why there is no `url`."""


@dataclass(frozen=True, slots=True)
class Note:
    """A source's or footnote's number, its text in the body, and how often it is cited."""

    number: int
    html: str
    citations: int


@dataclass(frozen=True, slots=True)
class Body:
    html: str
    title_anchor: str | None
    headings: tuple[Heading, ...]
    anchors: frozenset[str]
    notes: tuple[Note, ...]
    """One for each source, in order, and then the other footnotes."""


def render_body(
    markdown: str,
    *,
    title: str,
    sources: Sequence[Source],
    destination: Callable[[Reference], Destination],
    words: Mapping[str, str],
) -> Body:
    """`words` holds the title of each kind of alert, and the labels `permalink` and `task`."""
    main, definitions = split_notes(tokens(markdown))
    citations = Citations(sources, definitions)
    writer = _Writer(citations, destination, words)
    repeated = drop_repeated_title(main, title)
    title_anchor = writer.anchors.for_heading(repeated) if repeated else None
    html = writer.write(main)
    headings = tuple(writer.headings)
    texts: list[str] = []
    while len(texts) < len(citations.labels):  # a footnote may cite a further one
        index = len(texts)
        definition = definitions.pop(citations.labels[index] or "", [])
        adds_nothing = index < len(sources) and _only_names(definition, sources[index])
        texts.append("" if adds_nothing else writer.write(definition))
    notes = tuple(Note(n, text, citations.counts[n]) for n, text in enumerate(texts, 1))
    return Body(html, title_anchor, headings, frozenset(writer.anchors.taken), notes)


def _only_names(definition: list[Token], source: Source) -> bool:
    text = "".join(t.text for t in definition if t.kind not in (OPEN, CLOSE)).strip()
    targets = {t.target for t in definition if t.kind is OPEN} - {None, source.resource.text}
    return not targets and text in ("", source.title, source.resource.text)


def _tag(name: str, attributes: Mapping[str, str]) -> str:
    pairs = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>"


class _Writer:
    def __init__(
        self,
        citations: Citations,
        destination: Callable[[Reference], Destination],
        words: Mapping[str, str],
    ) -> None:
        self.anchors = Anchors()
        self.headings: list[Heading] = []
        self._citations = citations
        self._destination = destination
        self._words = words
        self._code: list[str] = []
        self._shift = 0
        self._endings: dict[str, list[str]] = {}  # what closes each element that we changed

    def write(self, stream: Sequence[Token]) -> str:
        self._shift = any(t.kind is OPEN for t in stream if t.text == "h1")
        self._endings = {}
        out = []
        for index, token in enumerate(stream):
            kind, text = token.kind, token.text
            if kind is TEXT:
                out.append(escape(text, quote=False))
            elif kind is OPEN:
                out.append(self._heading(stream, index) if text in HEADINGS else self._open(token))
            elif kind is CLOSE:
                out.append(self._close(text))
            elif kind is CODE:
                out.append(f"<code>{escape(text, quote=False)}</code>")
            elif kind is TokenKind.CITATION:
                out.append(self._citation(text))
            else:  # highlighted code is our own markup, so it goes in after the cleaning
                out.append(f'<div data-okf-code="{len(self._code)}"></div>')
                self._code.append(code_block(text, token.attributes.get("language", "")))
        return _CODE_SLOT.sub(lambda slot: self._code[int(slot[1])], clean("".join(out)))

    def _open(self, token: Token) -> str:
        name = token.text
        if name == "table":
            self._ends_with(name, "</table></div>")
            return f'<div class="okf-table" tabindex="0">{_tag(name, self._attributes(token))}'
        if name == "blockquote":
            return self._quote(token)
        if not token.attributes:
            return f"<{name}>"
        attributes = self._attributes(token)
        if reference := reference_in(token):
            destination = self._destination(reference)
            if name == "img":
                return self._image(reference, destination, attributes)
            opening, ending = _link(destination, attributes)
            self._ends_with(name, ending)
            return opening
        if name == "input":
            attributes |= {"type": "checkbox", "disabled": "", "aria-label": self._words["task"]}
        return _tag(name, attributes)

    def _close(self, name: str) -> str:
        unclosed_link = self._close("a") if name in _INLINE_ENDS and self._endings.get("a") else ""
        endings = self._endings.get(name)
        ending = endings.pop() if endings else f"</{name}>"
        return f"{unclosed_link}{ending}\n" if name in _INLINE_ENDS else ending

    def _ends_with(self, name: str, html: str) -> None:
        self._endings.setdefault(name, []).append(html)

    def _attributes(self, token: Token) -> dict[str, str]:
        attributes = authored_attributes(token.text, token.attributes)
        anchor = attributes.pop("id", "") or token.attributes.get("name", "")
        if self.anchors.claim(anchor):
            attributes["id"] = anchor
        if not attributes.get("title"):
            attributes.pop("title", None)
        return attributes

    def _heading(self, stream: Sequence[Token], index: int) -> str:
        token = stream[index]
        text, _ = heading_at(stream, index)
        attributes = self._attributes(token)
        anchor = attributes.get("id") or self.anchors.for_heading(text)
        level = min(HEADINGS[token.text] + self._shift, 6)
        self.headings.append(Heading(level, text.replace("\u200b", ""), anchor))
        permalink = {"class": "headerlink", "href": f"#{anchor}", "title": self._words["permalink"]}
        self._ends_with(token.text, f"{_tag('a', permalink)}</a></h{level}>")
        return _tag(f"h{level}", attributes | {"id": anchor})

    def _quote(self, token: Token) -> str:
        alert = token.attributes.get(ALERT)
        self._ends_with("blockquote", "</blockquote>")
        if alert is None:
            return _tag("blockquote", self._attributes(token))
        title = f'<p class="okf-alert__title">{escape(self._words[alert])}</p>'
        return f'<blockquote class="okf-alert okf-alert--{alert}">{title}'

    def _image(
        self, reference: Reference, destination: Destination, attributes: dict[str, str]
    ) -> str:
        if destination.url and destination.is_image:
            return _tag("img", {"src": destination.url, "alt": "", **attributes, "loading": "lazy"})
        opening, ending = _link(destination, {})
        return f"{opening}{escape(attributes.get('alt') or reference.text[:200])}{ending}"

    def _citation(self, label: str) -> str:
        cited = self._citations.cite(label)
        if cited is None:
            return escape(f"[^{label}]")
        number, count = cited
        link = f'<a id="__okf-cite-{number}-{count}" href="#__okf-note-{number}">{number}</a>'
        return f'<sup class="okf-cite">{link}</sup>'


def _link(destination: Destination, attributes: Mapping[str, str]) -> tuple[str, str]:
    if destination.url is None:
        return _tag("span", {"class": "okf-missing", "title": destination.hint}), "</span>"
    return _tag("a", {"href": destination.url, **attributes}), f"</a>{destination.marks}"

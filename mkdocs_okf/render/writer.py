"""Writes tokens as HTML."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import count

from mkdocs_okf.bundle.model import Reference, Role
from mkdocs_okf.bundle.outline import reference_in
from mkdocs_okf.cache import NO_CACHE, Cache
from mkdocs_okf.markdown.anchors import Anchors
from mkdocs_okf.markdown.headings import Heading, heading_at
from mkdocs_okf.markdown.inline import sized
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.markdown.tokens import (
    CALLOUT,
    CLOSE,
    CODE,
    DIAGRAM,
    FORMULA,
    HEADINGS,
    OPEN,
    PLACE,
    TAB,
    TAB_SET,
    TEXT,
    TITLE,
    Token,
    TokenKind,
    split_notes,
)
from mkdocs_okf.render.citations import Citations
from mkdocs_okf.render.code import code_block
from mkdocs_okf.render.containers import (
    MAX_TABS,
    callout_tags,
    default_title,
    tab_controls,
    title_tags,
)
from mkdocs_okf.render.diagram import diagram
from mkdocs_okf.render.formula import formula
from mkdocs_okf.render.links import Destination, Embed, Embedded, link, link_tags, tag
from mkdocs_okf.render.safety import authored_attributes, clean

_SLOT = re.compile(r'<(?:div|span) data-okf-slot="(\d+)"></(?:div|span)>')
_EMPTY_PARAGRAPH = re.compile(r"<p>\s*</p>")
_INLINE_ENDS = frozenset({"p", "li", "td", "th", *HEADINGS})
_HOLDS_NO_BLOCKS = ("a", "table", *HEADINGS)


@dataclass(slots=True)
class PageParts:
    """What is numbered or named once on a page, in its body, its notes and what it embeds."""

    citations: Citations
    words: Mapping[str, str]
    syntax: Syntax
    cache: Cache = NO_CACHE
    anchors: Anchors = field(default_factory=Anchors)
    headings: list[Heading] = field(default_factory=list)
    diagrams: Iterator[int] = field(default_factory=count)
    tab_sets: Iterator[int] = field(default_factory=count)


class Writer:
    def __init__(
        self, page: PageParts, destination: Callable[[Reference], Destination], embed: Embed
    ) -> None:
        self._page, self._destination, self._embed = page, destination, embed
        self._shift = 0
        self._endings: dict[str, list[str]] = {}  # what closes each element that we changed
        self._slots: list[str | list[str]] = []
        """Our own markup, which goes in after the cleaning, or the labels of a set of tabs."""
        self._tab_labels: list[list[str]] = []

    def write(self, stream: Sequence[Token]) -> str:
        self._shift = any(t.kind is OPEN for t in stream if t.text == "h1")
        self._endings, self._slots = {}, []
        out = []
        for index, token in enumerate(stream):
            kind, text = token.kind, token.text
            if kind is TEXT:
                out.append(escape(text, quote=False))
            elif kind is OPEN:
                out.append(self._open(stream, index))
            elif kind is CLOSE:
                out.append(self._close(token))
            elif kind is CODE and not token.attributes:
                out.append(f"<code>{escape(text, quote=False)}</code>")
            elif kind is CODE:
                is_block = token.attributes[FORMULA] == "block"
                out.append(self._slot(formula(text, is_block=is_block), "span"))
            elif kind is TokenKind.CITATION or kind is TokenKind.CITED_FILE:
                out.append(self._citation(token))
            else:
                out.append(self._slot(self._code(text, token.attributes.get("language", ""))))
        html = clean("".join(out))
        return _SLOT.sub(self._filled, _EMPTY_PARAGRAPH.sub("", html)) if self._slots else html

    def _slot(self, content: str | list[str], element: str = "div") -> str:
        self._slots.append(content)
        return f'<{element} data-okf-slot="{len(self._slots) - 1}"></{element}>'

    def _filled(self, slot: re.Match[str]) -> str:
        content = self._slots[int(slot[1])]
        if isinstance(content, str):
            return content
        return tab_controls(next(self._page.tab_sets) + 1, content)

    def _code(self, code: str, language: str) -> str:
        if language.lower() == DIAGRAM:
            return diagram(code, next(self._page.diagrams), self._page.words, self._page.cache)
        if language.lower() == "math" and self._page.syntax is Syntax.DIALECTS:
            return formula(code, is_block=True)
        return code_block(code, language)

    def _open(self, stream: Sequence[Token], index: int) -> str:
        token = stream[index]
        name, given = token.text, token.attributes
        if name in HEADINGS:
            return self._heading(stream, index)
        if name == "table":
            self._ends_with(name, "</table></div>")
            return f'<div class="okf-table" tabindex="0">{tag(name, self._attributes(token))}'
        if CALLOUT in given:
            return self._callout(token, is_titled=TITLE in stream[index + 1].attributes)
        if TITLE in given:
            return self._title(stream[index - 1], token, is_empty=stream[index + 1].kind is CLOSE)
        if TAB_SET in given or TAB in given:
            return self._tab_set() if TAB_SET in given else self._tab(stream, index)
        if name in ("blockquote", "div"):
            self._ends_with(name, f"</{name}>")
        if not given:
            return f"<{name}>"
        attributes = self._attributes(token)
        if reference := reference_in(token):
            if name == "img":
                return self._image(reference, attributes)
            opening, ending = link_tags(self._destination(reference), attributes)
            self._ends_with(name, ending)
            return opening
        if name == "input":
            label = self._page.words["task"]
            attributes |= {"type": "checkbox", "disabled": "", "aria-label": label}
        return tag(name, attributes)

    def _close(self, token: Token) -> str:
        name, unclosed_link = token.text, ""
        if TAB_SET in token.attributes:
            self._tab_labels.pop()
        if name in _INLINE_ENDS and self._endings.get("a"):
            unclosed_link = self._endings["a"].pop()
        endings = self._endings.get(name)
        ending = endings.pop() if endings else f"</{name}>"
        return f"{unclosed_link}{ending}\n" if name in _INLINE_ENDS else ending

    def _ends_with(self, name: str, html: str) -> None:
        self._endings.setdefault(name, []).append(html)

    def _attributes(self, token: Token) -> dict[str, str]:
        attributes = authored_attributes(token.text, token.attributes)
        anchor = attributes.pop("id", "") or token.attributes.get("name", "")
        if anchor and self._claim(anchor):
            attributes["id"] = anchor
        if not attributes.get("title"):
            attributes.pop("title", None)
        return attributes

    def _claim(self, anchor: str) -> bool:
        return self._page.anchors.claim(anchor)

    def _heading(self, stream: Sequence[Token], index: int) -> str:
        token, page = stream[index], self._page
        text, _ = heading_at(stream, index)
        attributes = self._attributes(token)
        anchor = attributes.get("id") or page.anchors.for_heading(text)
        level = min(HEADINGS[token.text] + self._shift, 6)
        page.headings.append(Heading(level, text.replace("\u200b", ""), anchor))
        permalink = {"class": "headerlink", "href": f"#{anchor}", "title": page.words["permalink"]}
        self._ends_with(token.text, f"{tag('a', permalink)}</a></h{level}>")
        return tag(f"h{level}", attributes | {"id": anchor})

    def _callout(self, token: Token, *, is_titled: bool) -> str:
        opening, closing = callout_tags(token.attributes, self._attributes(token).get("id", ""))
        self._ends_with("blockquote", closing)
        if is_titled:
            return opening
        title = default_title(token.attributes[CALLOUT], self._page.words)
        return opening + title.join(title_tags(token.attributes))

    def _title(self, container: Token, token: Token, *, is_empty: bool) -> str:
        kind = token.attributes[TITLE]
        if TAB in container.attributes:  # the label shows it, but search and paper need it here
            opening, closing = '<p class="okf-tab-title">', "</p>"
        elif is_empty and not kind:
            opening, closing = "", ""
        else:
            opening, closing = title_tags(container.attributes)
        self._ends_with("p", closing)
        return opening + (default_title(kind, self._page.words) if is_empty else "")

    def _tab_set(self) -> str:
        self._tab_labels.append([])
        self._ends_with("div", "</div></div>")
        controls = self._slot(self._tab_labels[-1])
        opening = '<div class="tabbed-set tabbed-alternate" data-tabs="">'
        return f'{opening}{controls}<div class="tabbed-content">'

    def _tab(self, stream: Sequence[Token], index: int) -> str:
        new_set = ""
        if len(self._tab_labels[-1]) == MAX_TABS:
            new_set = self._close(Token(CLOSE, "div", 0, 0, {TAB_SET: ""})) + self._tab_set()
        end = next(n for n in count(index) if stream[n][:2] == (CLOSE, "p"))
        words = (token.text for token in stream[index:end] if token.kind in (TEXT, CODE))
        self._tab_labels[-1].append("".join(words))
        self._ends_with("div", "</div>")
        return f'{new_set}<div class="tabbed-block">'

    def _image(self, reference: Reference, attributes: dict[str, str]) -> str:
        destination = self._destination(reference)
        attributes = attributes | sized(attributes.get("alt", ""))
        if destination.url and destination.is_image:
            return tag("img", {"src": destination.url, "alt": "", **attributes, "loading": "lazy"})
        has_room = not any(map(self._endings.get, _HOLDS_NO_BLOCKS))
        if reference.role is Role.EMBED and has_room and (embedded := self._embed(reference)):
            return self._slot(_EmbeddedWriter(self._page, embedded, destination).framed())
        label = attributes["alt"] or reference.text[:200]
        return escape(label) if self._endings.get("a") else link(destination, label)

    def _citation(self, token: Token) -> str:
        citations, more = self._page.citations, {}
        if token.kind is TokenKind.CITED_FILE:
            number: int | None = citations.cite_page(Reference(token.text, Role.CITATION, 0))
            more = {"title": place} if (place := token.attributes[PLACE]) else {}
        else:
            number = citations.cite_footnote(token.text)
        if number is None:
            return escape(f"[^{token.text}]")
        anchor = f"__okf-cite-{number}-{citations.counts[number]}"
        opening = tag("a", {"id": anchor, "href": f"#__okf-note-{number}", **more})
        quiet = " okf-cite--quiet" if token.kind is TokenKind.CITED_FILE else ""
        return f'<sup class="okf-cite{quiet}">{opening}{number}</a></sup>'


class _EmbeddedWriter(Writer):
    """The ids, the contents and the sources of embedded text stay on its own page."""

    def __init__(self, page: PageParts, embedded: Embedded, origin: Destination) -> None:
        super().__init__(page, embedded.destination, embedded.embed)
        self._embedded, self._origin = embedded, origin

    def framed(self) -> str:
        name = " › ".join(filter(None, (self._origin.title, self._embedded.heading)))
        text = self.write(split_notes(self._embedded.tokens)[0])
        origin = f'<p class="okf-embed__origin">{link(self._origin, name)}</p>'
        return f'<div class="okf-embed">{origin}{text}</div>'

    def _claim(self, anchor: str) -> bool:
        return False

    def _heading(self, stream: Sequence[Token], index: int) -> str:
        self._ends_with(stream[index].text, "</p>")
        return '<p class="okf-embed__heading">'

    def _citation(self, token: Token) -> str:
        url = f"{(self._origin.url or '').partition('#')[0]}#__okf-sources"
        return f"<sup>{tag('a', {'href': url, 'title': self._page.words['source']})}†</a></sup>"

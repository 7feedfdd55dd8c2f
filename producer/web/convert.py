"""Writes a page's main content as Markdown, by markdownify with stricter rules.

Its own rules leave text, URLs and fences open to being read as syntax.
"""

import re
from collections.abc import Callable
from typing import Any

import markdownify
from bs4 import Tag
from bs4.element import NavigableString

from mkdocs_okf.edit.markup import fenced
from producer.web import idioms, inline
from producer.web.formulas import TEX
from producer.web.inline import BREAK, HEADING, SPACE, Addresses
from producer.web.layout import HEADINGS, Layout, attribute, is_text
from producer.web.tables import holds_data, markdown_table

Context = set[str]
"""The names of the elements around a node, and `_inline` where there can be only one line."""

_STOCK: Any = markdownify.MarkdownConverter  # its stubs leave out what a subclass needs
_CODE = frozenset({"code", "kbd", "pre", "samp", "tt"})
_EMPHASIS = {"b": "**", "strong": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl"}
    | {"dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "legend", "li", "main"}
    | {"ol", "p", "section", "summary", "table", "td", "th", "tr", "ul", *HEADINGS}
)
_NO_SECTIONS = frozenset({"_inline", "blockquote", "dd", "dt", "li"})
_LONGEST_LABEL = 500


class Converter(markdownify.MarkdownConverter):
    def __init__(self, layout: Layout, addresses: Addresses) -> None:
        super().__init__()
        self.section_of: dict[str, int] = {}
        """By an element's id."""
        self._layout = layout
        self._addresses = addresses
        self._section = 0
        self._waiting: list[str] = []  # ids that belong with the next text
        self._numbers: dict[int, int] = {}  # of the next item, by the identity of its list
        self._have_terms: set[int] = set()

    def sections(self) -> list[str]:
        """What precedes the first heading, and then one for each. The top level becomes 1."""
        whole = inline.paragraphs(self._converted(self._layout.main, set()))
        self._place_ids()
        opening, *rest = (part.strip() for part in inline.settled(whole).split(HEADING))
        levels = sorted({part[0] for part in rest})
        return [opening, *("#" * (levels.index(part[0]) + 1) + part[1:] for part in rest)]

    def process_text(self, el: NavigableString, parent_tags: Context) -> str:
        if not is_text(el):
            return ""
        if el.strip():
            self._place_ids()
        return str(_STOCK.process_text(self, el, parent_tags))

    def escape(self, text: str, parent_tags: Context) -> str:
        return inline.text(text)

    def process_tag(self, node: Tag, parent_tags: Context) -> str:
        """Drops furniture, and takes the elements that are not made from their children's text."""
        if self._layout.is_furniture(node):
            return ""
        self._waiting += filter(None, (attribute(node, "id"), attribute(node, "name")))
        is_inline = "_inline" in parent_tags
        if node is self._layout.title_heading:
            self._converted(node, parent_tags)  # for its ids
            return SPACE if is_inline else "\n\n"
        if node.name == TEX:
            is_block = node.has_attr("display") and not is_inline
            return inline.formula(
                node.get_text(), is_block=is_block, in_cell="_cell" in parent_tags
            )
        if node.name in _CODE or (idioms.is_signature(node) and not is_inline):
            return self._code(node, parent_tags)
        if node.name in HEADINGS and parent_tags.isdisjoint(_NO_SECTIONS):
            return self._heading(node, parent_tags)
        if node.name == "a" and "_link" not in parent_tags and node.has_attr("href"):
            return self._link(node, parent_tags)
        if node.name == "table" and not is_inline and holds_data(node):
            return self._table(node, parent_tags)
        idioms.simplify(node)
        return self._converted(node, parent_tags)

    def get_conv_fn(self, tag_name: str) -> Callable[..., str]:
        return self._block if tag_name in _BLOCKS else self._span

    def _converted(self, node: Tag, context: Context) -> str:
        return str(_STOCK.process_tag(self, node, context))

    def _place_ids(self) -> None:
        for id_ in self._waiting:
            self.section_of.setdefault(id_, self._section)
        self._waiting.clear()

    def _span(self, el: Tag, text: str, parent_tags: Context) -> str:
        is_inline = "_inline" in parent_tags
        match el.name:
            case "br":
                return _gap(parent_tags) if is_inline else BREAK
            case "hr":
                return SPACE if is_inline else "\n\n___\n\n"  # `---` could underline a heading
            case "img":
                description = attribute(el, "alt")
                sources = map(self._addresses.image, idioms.image_sources(el))
                source = next(filter(None, sources), None)
                return inline.image(description, source) if source else inline.text(description)
            case "input" if el.get("type") == "checkbox" and "li" in parent_tags:
                return ("☑" if el.has_attr("checked") else "☐") + SPACE
            case "q" if "\n" not in text:
                return f"“{text}”"
            case "sup" if re.fullmatch(r"[-−]?\d+|[a-z]", el.get_text()) and not el.find("a"):
                return f"^{text}"
        return inline.emphasis(text, _EMPHASIS[el.name]) if el.name in _EMPHASIS else text

    def _block(self, el: Tag, text: str, parent_tags: Context) -> str:
        if "_inline" in parent_tags:
            return f"{_gap(parent_tags)}{text}{_gap(parent_tags)}"
        if el.name in ("dt", *HEADINGS) or idioms.is_caption(el):
            text = inline.emphasis(text, "**")
        if not (text := inline.paragraphs(text)):
            return "\n\n"
        match el.name:
            case "li":
                return f"\n{_item(self._marker(el), text)}\n"
            case "dt":
                return self._term(el, text)
            case "dd" if id(el.parent) in self._have_terms:
                return f"\n\n{_item('  ', text)}\n\n"
            case "ul" if el.parent and el.parent.name == "li" and text.startswith("* "):
                return f"\n{text}\n\n"
            case "blockquote":
                text = _STOCK.convert_blockquote(self, el, inline.as_alert(text), parent_tags)
        return f"\n\n{text.strip()}\n\n"

    def _term(self, term: Tag, text: str) -> str:
        """An item of a list, under which its definitions are indented."""
        self._have_terms.add(id(term.parent))
        return f"\n\n{_item('* ', text)}\n\n"

    def _marker(self, item: Tag) -> str:
        if item.parent is None or item.parent.name != "ol":
            return "* "
        start = attribute(item.parent, "start")
        first = int(start) if re.fullmatch(r"[0-9]{1,6}", start) else 1
        number = self._numbers.get(id(item.parent), first)
        self._numbers[id(item.parent)] = number + 1
        return f"{number}. "

    def _heading(self, node: Tag, context: Context) -> str:
        if not inline.cleaned(self._layout.text_of(node)).strip():
            return f"\n\n{inline.one_line(self._converted(node, context | {'_inline'}))}\n\n"
        self._section += 1
        text = inline.one_line(self._converted(node, context | {"_inline"}))
        return f"\n\n{HEADING}{node.name[1]} {inline.heading_text(text)}\n\n"

    def _code(self, node: Tag, context: Context) -> str:
        self._waiting += (attribute(tag, "id") for tag in node.find_all(id=True))
        self._place_ids()
        source = inline.cleaned(self._layout.text_of(node))
        if node.name == "pre" and "_inline" not in context:
            block = fenced(source, idioms.language_of(node)) if source.strip() else ""
            return f"\n\n{block}\n\n"
        span = inline.code_span(source, in_cell="_cell" in context)
        if node.name == "dt":
            return self._term(node, inline.one_line(span))
        inner = node.find("a", href=True) if "_link" not in context else None
        is_link = inner is not None and inner.get_text() == node.get_text()
        target = is_link and self._addresses.link(attribute(inner, "href"))
        return inline.link(span, target) if target else span

    def _link(self, node: Tag, context: Context) -> str:
        reference, words = attribute(node, "href"), node.get_text()
        if reference.startswith("#") and "sup" in context and words.isalnum():
            return inline.text(f"[{words}]")  # a footnote's mark
        target = self._addresses.link(reference)
        is_permalink = reference.startswith("#") and not context.isdisjoint(HEADINGS)
        if not target or is_permalink or len(" ".join(words.split())) > _LONGEST_LABEL:
            return self._converted(node, context)
        link = inline.link(self._converted(node, context | {"_inline", "_link"}), target)
        is_card = "_inline" not in context and node.find(_BLOCKS)
        return f"\n\n{link}\n\n" if is_card else link

    def _table(self, node: Tag, context: Context) -> str:
        def written(cell: Tag) -> str:
            return inline.one_line(self.process_tag(cell, context | {"_inline", "_cell"}))

        caption = node.find("caption")
        above = self.process_tag(caption, context) if caption else "\n\n"
        table = markdown_table(node, written, lambda row: not self._layout.is_furniture(row))
        return f"{above}{table}\n\n"


def _gap(context: Context) -> str:
    """Between blocks that must share a line."""
    return BREAK if "_cell" in context and "_link" not in context else SPACE


def _item(marker: str, text: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)

"""Spells rendered HTML as the Markdown that MkDocs and Zensical read, which is not CommonMark.

It needs only the extension `admonition`, and no other extension finds its syntax in a page's text.
Where Markdown can't say a thing safely, the HTML stays, with nothing in it that could be syntax.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from lxml.html import HtmlElement
from markdown.extensions.toc import slugify

from mkdocs_okf.markdown.reader import ticks_around
from mkdocs_okf.markdown.tokens import HEADINGS

_BLOCKS = frozenset(
    {"article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption"}
    | {"figure", "hr", "li", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th"}
    | {"tr", "ul", *HEADINGS}
)
_KEPT = frozenset({"del", "ins", "kbd", "mark", "q", "s", "small", "sub", "sup", "u"})
_EMPHASIS = {"b": "**", "strong": "**", "em": "*", "i": "*"}
_CAPTIONS = frozenset({"okf-card__title", "okf-embed__heading", "okf-tab-title"})
_APART = "<!-- -->"
"""Keeps a block from being read as part of the one before it."""

_BACKSLASHED = re.compile(r"[\\`*\]{}]|(?<![^\W_])_|_(?![^\W_])")
_AS_ENTITY = re.compile(
    r"[<\[|~^$]|&(?=[#\w])|:(?=[\w+-]+:)(?!\d\d:)|([=+])(?=\1)|-(?=->)"
    r"|\((?=(?:c|r|tm)\))|!\Z"
)
_OPENS_BLOCK = re.compile(r"^(?:[#>+=:?/%-]|!(?!\[)|\d+(?=[.)]))")
_PLAIN_CODE = re.compile(r"(?!#!|:::)[^\s`\\<|&](?:[^`\\<|&]*[^\s`\\<|&])?")


def as_markdown(element: HtmlElement) -> str:
    return "\n\n".join(_blocks(element, is_nested=False)) + "\n"


def _blocks(container: HtmlElement, *, is_nested: bool) -> list[str]:
    return _separated(list(_pieces(container, is_nested)))


def _pieces(container: HtmlElement, is_nested: bool) -> Iterator[tuple[str, str]]:
    """Each block, with its kind if a like one after it would join it."""
    run = _anchor(container) + _text(container.text)
    for child in container:
        if child.tag in _BLOCKS or (child.tag != "a" and _holds_blocks(child)):
            yield from _paragraph(run)
            yield from _block(child, is_nested)
            run = ""
        else:
            run += _inline(child)
        run += _text(child.tail)
    yield from _paragraph(run)


def _holds_blocks(element: HtmlElement) -> bool:
    return any(each.tag in _BLOCKS for each in element.iterdescendants())


def _paragraph(line: str) -> Iterator[tuple[str, str]]:
    if line := _tidied(line):
        yield "", _OPENS_BLOCK.sub(lambda start: _entities(start[0][0], ".") + start[0][1:], line)


def _block(element: HtmlElement, is_nested: bool) -> Iterator[tuple[str, str]]:
    tag, classes = str(element.tag), set(element.classes)
    if tag in HEADINGS:
        own = element.get("id", "")
        if own == slugify(element.text_content(), "-"):
            element.attrib.pop("id", None)
        words = re.sub(r"(#|\\\\)$", lambda end: _entities(end[0][0]), _tidied(_inner(element)))
        yield "", f"{'#' * HEADINGS[tag]} {words}{_anchor(element)}"
    elif tag == "pre":
        yield _code_block(element, is_nested)
    elif tag == "hr":
        yield "", "---" if not is_nested else "<hr>"
    elif tag in ("ol", "ul"):
        yield from _paragraph(_anchor(element))
        yield from [("list", _list(element))] if len(element) else []
    elif tag == "table":
        yield from (each for c in element.findall("caption") for each in _pieces(c, is_nested))
        yield from _table(element)
    elif tag == "details" or "admonition" in classes:
        yield "admonition", _admonition(element)
    elif tag == "blockquote" or "okf-embed" in classes:
        lines = "\n\n".join(_blocks(element, is_nested=True)).split("\n")
        yield "quote", "\n".join(f"> {line}".rstrip() for line in lines)
    elif tag == "dt" or classes & _CAPTIONS:
        yield from _paragraph(_anchor(element) + _emphasised("strong", _inner(element)))
    else:
        yield from _pieces(element, is_nested)


def _code_block(pre: HtmlElement, is_nested: bool) -> tuple[str, str]:
    """A fence inside another block needs an extension, and `--8<--` includes a file anywhere."""
    code, around = pre.text_content().strip("\n"), pre.getparent()
    if not is_nested and "8<" not in code and not re.search(r"^\s*```", code, re.M):
        written = "" if around is None else around.get("data-language", "")
        language = re.sub(r"[^\w#.+-]", "", written)
        return "", f"{(fence := ticks_around(code, 3))}{language}\n{code}\n{fence}"
    if is_nested and code.strip() and not re.search(r"<[^\s=>]|8<|```|~~~|\]:", code):
        return "indented", _indented(code)
    return "", f"<pre><code>{_entities(code)}</code></pre>"


def _list(element: HtmlElement) -> str:
    start = element.get("start", "")
    first = int(start) if start.isascii() and start.isdecimal() and len(start) < 9 else 1
    kept = (item for item in element if item.tag == "li" or item.text_content().strip())
    items = [_opening_with_text(list(_pieces(item, True))) for item in kept]
    is_tight = all(
        [kind for kind, _ in item] in ([""], ["", "list"]) and "\n\n" not in item[-1][1]
        for item in items
    )
    gap, lines = "\n" if is_tight else "\n\n", []
    for number, item in enumerate(items, first):
        marker = f"{number}." if element.tag == "ol" else "-"
        head, *rest = _separated(item)
        lines.append(gap.join([f"{marker} {head}", *map(_indented, rest)]))
    return gap.join(lines)


def _opening_with_text(item: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """No other block can follow a list's marker."""
    is_text = item and not item[0][0] and not item[0][1].startswith(("#", "|"))
    return item if is_text else [("", _APART), *item]


def _admonition(element: HtmlElement) -> str:
    kinds = (name for name in element.classes if name != "admonition" and "okf-" not in name)
    title = next(iter(element), None)
    words = ""
    if title is not None and (title.tag == "summary" or "admonition-title" in title.classes):
        words = _tidied(_inner(title))
        title.drop_tree()
    body = _indented("\n\n".join(_blocks(element, is_nested=True)))
    return f'!!! {next(kinds, "note")} "{words}"\n\n{body}'.rstrip()


def _table(table: HtmlElement) -> Iterator[tuple[str, str]]:
    rows = [*table.findall("tr"), *table.findall("*/tr")]
    cells: dict[tuple[int, int], str] = {}
    for y, row in enumerate(rows):
        x = 0
        for cell in row:
            while (y, x) in cells:
                x += 1
            height, width = (_span(cell, name) for name in ("rowspan", "colspan"))
            cells |= {(y + a, x + b): "" for a in range(height) for b in range(width)}
            cells[y, x] = _tidied(_anchor(cell) + _inner(cell))
    if not cells:
        return
    columns = range(max(x for _, x in cells) + 1)
    grid = [[cells.get((y, x), "") for x in columns] for y in range(len(rows))]
    if any(cell.tag != "th" for cell in rows[0]):
        grid.insert(0, ["" for _ in columns])
    sides = [cell.get("align") for cell in rows[0]] + [None] * len(columns)
    grid.insert(1, [{"center": ":-:", "right": "--:"}.get(sides[x] or "", "---") for x in columns])
    yield "", "\n".join(f"| {' | '.join(row)} |" for row in grid)


def _span(cell: HtmlElement, name: str) -> int:
    text = cell.get(name, "")
    return int(text) if re.fullmatch(r"[1-9][0-9]?", text) else 1


def _inner(element: HtmlElement) -> str:
    return _text(element.text) + "".join(_inline(child) + _text(child.tail) for child in element)


def _inline(element: HtmlElement) -> str:
    tag = str(element.tag)
    if tag == "math":
        return _as_html(element)
    if tag in ("code", "pre", "samp", "tt"):
        code = " ".join(element.text_content().split())
        is_plain = _PLAIN_CODE.fullmatch(code) and not _touches_a_span(element)
        return f"`{code}`" if is_plain else f"<code>{_text(code)}</code>"
    if tag == "img":
        return f"![{_tidied(_text(element.get('alt')))}]({_url(element.get('src', ''))})"
    if tag in ("br", "input"):
        return "<br>" if tag == "br" else "☑ " if element.get("checked") is not None else "☐ "
    text = _inner(element)
    if tag == "a" and (href := element.get("href")):
        text = f"[{text.strip()}]({_url(href)})"
    elif tag in _EMPHASIS:
        is_apart = not (_touches_a_span(element) or _touches_a_word(element))
        text = _emphasised(tag, text) if is_apart else f"<{tag}>{text}</{tag}>"
    elif "okf-mark" in element.classes:
        text = f" <small>({text.strip()})</small>"
    elif tag in _KEPT:
        text = f"<{tag}>{text}</{tag}>"
    elif tag in _BLOCKS and element.getnext() is not None:
        text += "<br>"
    return _anchor(element) + text


def _touches_a_span(element: HtmlElement) -> bool:
    """Their marks would run together."""
    around = element.getparent()
    is_in_span = around is not None and around.tag not in _BLOCKS and around.tag != "a"
    return is_in_span or (not element.tail and element.getnext() is not None)


def _touches_a_word(element: HtmlElement) -> bool:
    before = element.xpath("preceding-sibling::node()[1][self::text()]")
    return any(each.isalnum() for each in ("".join(before)[-1:], (element.tail or "")[:1]))


def _emphasised(tag: str, text: str) -> str:
    if re.fullmatch(r"\w[^*<`\[]*(?<![\s\\])", text):
        return f"{_EMPHASIS[tag]}{text}{_EMPHASIS[tag]}"
    return f"<{tag}>{text}</{tag}>" if text.strip() else text


def _as_html(element: HtmlElement) -> str:
    tag = str(element.tag)
    pairs = "".join(f' {key}="{_entities(value)}"' for key, value in element.items())
    inner = "".join(_as_html(child) + _entities(child.tail or "") for child in element)
    return f"<{tag}{pairs}>{_entities(element.text or '')}{inner}</{tag}>"


def _anchor(element: HtmlElement) -> str:
    id_ = element.get("id")
    return '<span id="{}"></span>'.format(_entities(id_, r"[^\w-]")) if id_ else ""


def _text(text: str | None) -> str:
    spaced = re.sub(r"[\s\x00-\x1f]+", lambda gap: gap[0] if gap[0] == "\xa0" else " ", text or "")
    return _BACKSLASHED.sub(r"\\\g<0>", _AS_ENTITY.sub(lambda c: f"&#{ord(c[0])};", spaced))


def _entities(text: str, pattern: str = r"[\x00-\x1f!-+/:-@\[-`{-~]") -> str:
    return re.sub(pattern, lambda character: f"&#{ord(character[0])};", text)


def _url(url: str) -> str:
    """MkDocs finds an anchor only if its letters are not percent-encoded."""
    return re.sub(r"""[\s\x00-\x1f()<>\[\]{}"'`*\\|^]""", lambda found: quote(found[0]), url)


def _tidied(line: str) -> str:
    return re.sub(r" +", " ", line).strip()


def _indented(text: str) -> str:
    return re.sub(r"^(?=.)", "    ", text, flags=re.M)


def _separated(pieces: Sequence[tuple[str, str]]) -> list[str]:
    blocks: list[str] = []
    last = ""
    for kind, text in pieces:
        is_ambiguous = kind == last != "" or (kind == "indented" and (last or not blocks))
        blocks += [_APART, text] if is_ambiguous else [text]
        last = kind
    return blocks

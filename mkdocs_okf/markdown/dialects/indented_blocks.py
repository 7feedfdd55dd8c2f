"""Material's blocks, whose content is indented: `!!! kind`, `??? kind` and `=== "Tab"`.

Each is given to the parser as an item of a list, whose content is indented in the same way.
"""

import re
from collections.abc import Iterator, Sequence

from mkdocs_okf.markdown.dialects import callout
from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite, StandIn
from mkdocs_okf.markdown.dialects.source import LINE_START, Dialect, Match, Source
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, TAB, TAB_SET, TITLE, Token

_CALLOUT = re.compile(
    LINE_START + rb"(?P<mark>!!!|\?\?\?\+?)[ \t]*+"
    rb"(?P<kind>[A-Za-z][\w-]*+)?(?:[ \t]++inline(?:[ \t]++end)?\b)?[ \t]*+"
    rb'(?:"(?P<title>.*)"[ \t]*+|(?P<unquoted>.*))$',
    re.M,
)
_TAB = re.compile(LINE_START + rb'(?P<mark>===[!+]{0,2})[ \t]++"(?P<title>.+)"[ \t]*+$', re.M)
_FOLDS = {b"!!!": "", b"???": "closed", b"???+": "open"}


def _find(source: Source) -> Iterator[Construct]:
    for line in _CALLOUT.finditer(source.data):
        kind, is_quoted = (line["kind"] or b"").decode().lower(), line["title"] is not None
        if is_quoted or (kind in callout.STYLES if line["unquoted"] else kind):
            fold = _FOLDS[line["mark"]]
            is_titled = bool(fold) or line["title"] != b""
            opening = callout.opening(line, kind or "note", fold, is_titled=is_titled)
            title = line.span("title" if is_quoted else "unquoted")
            yield _as_item(line, title, opening, callout.closing(line, "blockquote"))
    for line in _TAB.finditer(source.data):
        span, joins = line.span(), "" if b"!" in line["mark"] else "joins"
        opening = [
            Token(OPEN, "div", *span, {TAB_SET: joins}),
            Token(OPEN, "div", *span, {TAB: ""}),
            Token(OPEN, "p", *span, {TITLE: ""}),
        ]
        closing = [Token(CLOSE, "div", *span), Token(CLOSE, "div", *span, {TAB_SET: ""})]
        yield _as_item(line, line.span("title"), opening, closing)


def _as_item(
    line: Match, title: tuple[int, int], opening: Sequence[Token], closing: Sequence[Token]
) -> Construct:
    """Its tokens leave the list and enter it again, in case it has items of its own."""
    stand_in = StandIn(
        "h1",
        [Token(CLOSE, "ol", *line.span()), *opening],
        callout.closing(line, "p"),
        parent="li",
        parent_closing=[*closing, Token(OPEN, "ol", *line.span())],
    )
    blank_line = b"\n" + re.sub(rb"[^>\t]", b" ", line["prefix"])  # so that text is in paragraphs
    return (
        Rewrite(line.start("mark"), title[0], b"1)  # ", stand_in),
        callout.title_end(line, title[1], blank_line),
    )


def _finish(stream: list[Token]) -> list[Token]:
    """Drops the lists that are left empty, and joins each tab to the one before it."""
    out: list[Token] = []
    for token in stream:
        is_empty_list = token[:2] == (CLOSE, "ol") and out and out[-1][:2] == (OPEN, "ol")
        is_after_tab = out and out[-1].kind is CLOSE and TAB_SET in out[-1].attributes
        if is_empty_list or (is_after_tab and token.attributes.get(TAB_SET)):
            out.pop()
        else:
            out.append(token)
    lists = []
    for index, token in enumerate(out):  # a list that a block has cut in two must still pair up
        if token[:2] == (OPEN, "ol"):
            lists.append(token)
        elif token[:2] == (CLOSE, "ol") and lists:
            out[index] = Token(CLOSE, "ol", *lists.pop()[2:4])
    return out


DIALECT = Dialect(("!!!", "???", "==="), _find, _finish)

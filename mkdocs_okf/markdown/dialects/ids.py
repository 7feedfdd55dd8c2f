"""Anchors that an author names: `{#id}` after a heading, and `^id` after any other block.

A page that was saved from a website has them as a link with no text in each heading, `[](#id)`.
"""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, inline
from mkdocs_okf.markdown.dialects.source import Dialect, Match, Source, Use
from mkdocs_okf.markdown.tokens import CLOSE, HEADINGS, OPEN, TEXT, Token

_HEADING_ID = re.compile(
    rb"(?P<mark>\{):?[ \t]*+#(?P<id>[^\s{}]++)(?:[ \t]++(?:\.|[\w-]++=)[^\s{}]++)*+[ \t]*+\}"
    rb"(?=[ \t#]*+$)",
    re.M,
)
# Not `^C` or `^18`, which are a key and a version.
_BLOCK_ID = re.compile(
    rb"(?P<id>(?P<mark>\^)(?<!\S.)(?!\d{1,5}\b)[A-Za-z0-9][A-Za-z0-9-]++)(?=[ \t]*+$)", re.M
)
_PERMALINK = re.compile(
    rb'\[(?:\xe2\x80\x8b|\xc2\xb6|#)?\]\(#(?P<id>[\w.:-]++)(?: "[^\n]{0,400}?")?\)'
)
_PENDING = "pending id"
_BLOCKS = frozenset({*HEADINGS, "blockquote", "li", "ol", "p", "table", "ul"})


def _find(source: Source) -> Iterator[Construct]:
    def is_in_heading(match: Match) -> bool:
        return source.is_in_heading(match.start())

    for match in (*source.matches(_HEADING_ID, is_in_heading), *source.matches(_BLOCK_ID)):
        if source.take_if_free(*match.span()):
            mark = Token(TEXT, "", *match.span(), {_PENDING: match["id"].decode()})
            yield [inline(match.span(), mark)]
    for link in _PERMALINK.finditer(source.data):
        if is_in_heading(link) and source.use_of(link.start()) == Use.MARKUP:
            anchor = Token(OPEN, "span", *link.span(), {"id": link["id"].decode()})
            yield [inline(link.span(), anchor, Token(CLOSE, "span", *link.span()))]


def _finish(stream: list[Token]) -> list[Token]:
    """Gives each id to the block that it is in. One that stands alone is for the block above."""
    out: list[Token] = []
    innermost = previous = None
    opened: dict[tuple[object, ...], int] = {}
    is_dropping = False
    for token, after in zip(stream, (*stream[1:], None), strict=True):
        if is_dropping:
            is_dropping = False
        elif (anchor := token.attributes.get(_PENDING)) is None:
            if token.kind is OPEN and token.text in _BLOCKS:
                previous = opened.get(out[-1][1:4]) if out and out[-1].kind is CLOSE else None
                innermost = opened[token[1:4]] = len(out)
            out.append(token)
        elif innermost is not None:
            is_alone = out[-1][:2] == (OPEN, "p") and after and after[:2] == (CLOSE, "p")
            if is_alone and previous is not None:
                out.pop()
                innermost, is_dropping = previous, True
            elif out[-1].kind is TEXT:
                out[-1] = out[-1]._replace(text=out[-1].text.rstrip())
            block = out[innermost]
            out[innermost] = block._replace(attributes={**block.attributes, "id": anchor})
    return out


DIALECT = Dialect(("{#", "{ #", "{:", " ^", "\n^", "](#"), _find, _finish)

"""Reads a body with its dialects, as everything that shows or checks a page does."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from mkdocs_okf.markdown.dialects import (
    carets,
    cjk_emphasis,
    colon_callouts,
    comments,
    escaped_footnotes,
    formulas,
    highlights,
    ids,
    indented_blocks,
    quote_callouts,
    table_wikilinks,
    unsupported,
)
from mkdocs_okf.markdown.dialects.rewrite import parse
from mkdocs_okf.markdown.dialects.source import Dialect, Problem, Source, Use
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import Token


class Syntax(Enum):
    GITHUB = auto()
    """With wikilinks, and no dialect."""
    DIALECTS = auto()


class ReadBody(NamedTuple):
    tokens: Iterable[Token]
    problems: Sequence[Problem] = ()


# Blocks are found first, since they decide what is code. Within a line, the earlier dialect wins.
_BLOCKS = (indented_blocks.DIALECT, quote_callouts.DIALECT, colon_callouts.DIALECT)
_INLINE = (
    comments.DIALECT,
    escaped_footnotes.DIALECT,
    formulas.DIALECT,
    carets.DIALECT,
    ids.DIALECT,
    highlights.DIALECT,
    table_wikilinks.DIALECT,
    cjk_emphasis.DIALECT,
    unsupported.DIALECT,
)


def read_body(body: str, syntax: Syntax) -> ReadBody:
    if syntax is Syntax.GITHUB:
        return ReadBody(tokens(body))
    blocks, inline = _hinted(body, _BLOCKS), _hinted(body, _INLINE)
    if not (blocks or inline):
        return ReadBody(tokens(body))
    source = Source(body.encode())
    found = {dialect: list(dialect.find(source)) for dialect in blocks}
    stream, kept = parse(source.data, list(chain(*found.values())))
    source.tokens = stream
    found_inline = {dialect: list(dialect.find(source)) for dialect in inline}
    if more := list(chain(*found_inline.values())):
        kept = [each for each in kept if source.use_of(each[0].start) != Use.TAKEN]
        stream, _ = parse(source.data, kept + more)
    for dialect, constructs in (found | found_inline).items():
        if constructs and dialect.finish:
            stream = dialect.finish(stream)
    return ReadBody(stream, source.problems)


def comment_spans(body: str, syntax: Syntax) -> list[tuple[int, int]]:
    """The bytes to leave out of any copy of a body's Markdown, in order. They may overlap."""
    if not _hinted(body, [comments.DIALECT]):
        return []
    source = Source(body.encode())
    blocks = _hinted(body, _BLOCKS) if syntax is Syntax.DIALECTS else []
    source.tokens, _ = parse(source.data, [found for each in blocks for found in each.find(source)])
    spans = list(comments.html_comments(source))
    for span in spans:
        source.take(*span)
    if syntax is Syntax.DIALECTS:
        spans += comments.percent_comments(source)
    return sorted(comments.with_its_spaces(source.data, span) for span in spans)


def without_comments(body: str, syntax: Syntax) -> str:
    data, parts, done = body.encode(), [], 0
    for start, end in comment_spans(body, syntax):
        parts.append(data[done:start])
        done = max(done, end)
    return b"".join((*parts, data[done:])).decode()


def _hinted(body: str, dialects: Sequence[Dialect]) -> list[Dialect]:
    return [dialect for dialect in dialects if any(hint in body for hint in dialect.hints)]

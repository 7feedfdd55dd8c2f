"""Private comments, between `%%` and `%%` or in HTML's brackets."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite
from mkdocs_okf.markdown.dialects.source import Dialect, Problem, Source, Use

Span = tuple[int, int]

_MARK = re.compile(rb"(?<!\\)%%")
_ALONE = re.compile(rb"^[ \t>]*+(%%)[ \t]*+$", re.M)
_PERCENTAGE = re.compile(rb"(?<=\d)%%(?![A-Za-z])")
_BLANK_LINE = re.compile(rb"\n[ \t>]*+(?=\n)")
_SPACES = re.compile(rb"[ \t]*+")
_MOST_INDENTED = 200


def html_comments(source: Source) -> Iterator[Span]:
    data, position = source.data, 0
    while (start := data.find(b"<!--", position)) >= 0:
        position = start + 2
        if source.use_of(start) != Use.CODE and data[start - 1 : start] != b"\\":
            if (end := data.find(b"-->", position)) < 0:
                return
            position = end + 3
            yield start, position


def percent_comments(source: Source) -> Iterator[Span]:
    """A stray mark, as in `5%%`, must not pair with the start of a comment and so show it."""
    data = source.data
    found = (mark.start() for mark in _MARK.finditer(data))
    marks = [mark for mark in found if source.use_of(mark) not in (Use.CODE, Use.TAKEN)]
    alone = {line.start(1) for line in _ALONE.finditer(data)}
    breaks = [*(line.start() for line in _BLANK_LINE.finditer(data)), len(data)]
    index = 0
    while index < len(marks):
        mark, left = marks[index], len(marks) - index
        left_in_paragraph = bisect_left(marks, breaks[bisect_left(breaks, mark)]) - index
        if _PERCENTAGE.match(data, mark):
            opens = left_in_paragraph % 2 == 0
        else:
            opens = mark in alone or left_in_paragraph > 1 or left % 2 == 0
        if opens and left == 1:
            message = "This comment is never closed, so it hides the rest of the page; add `%%`."
            source.problems.append(Problem("unclosed-comment", mark, message))
        if opens:
            yield mark, marks[index + 1] + 2 if left > 1 else len(data)
        index += 1 + opens


def with_its_spaces(data: bytes, span: Span) -> Span:
    """What to remove with a comment, so that it leaves no empty line and no indentation."""
    start, end = span
    before = data[max(start - _MOST_INDENTED, 0) : start].rpartition(b"\n")[2]
    if before.strip(b" \t>") or len(before) == _MOST_INDENTED:
        return span
    end = _SPACES.match(data, end).end()  # type: ignore[union-attr]
    return (start - len(before), end + 1) if data[end : end + 1] == b"\n" else (start, end)


def _find(source: Source) -> Iterator[Construct]:
    # The parser drops most HTML comments itself, but not those that cross a blank line.
    for start, end in list(html_comments(source)):
        if source.is_text(start):
            yield [Rewrite(start, end)]
        source.take(start, end)
    for span in list(percent_comments(source)):
        source.take(*span)
        yield [Rewrite(*with_its_spaces(source.data, span))]


DIALECT = Dialect(("%%", "<!--"), _find)

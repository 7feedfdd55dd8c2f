"""Obsidian's callouts: `> [!kind] Title`, with `-` or `+` after the bracket if it folds."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects import callout
from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite, StandIn
from mkdocs_okf.markdown.dialects.source import Dialect, Source
from mkdocs_okf.markdown.tokens import WRAPS

_OPENING = re.compile(
    rb">[ \t]*+(?P<mark>\[!(?P<kind>[^\s\[\]|%<]{1,40})(?:\|[^\[\]\n]*+)?\](?P<fold>[+-]?))"
    rb"(?![(\[])(?P<title>.*)"
)
_BLANK_LINE = re.compile(rb"\n[ \t>]*+\n")
_FOLDS = {b"": "", b"+": "open", b"-": "closed"}
_GITHUB = frozenset({"caution", "important", "note", "tip", "warning"})


def _find(source: Source) -> Iterator[Construct]:
    for line in _OPENING.finditer(source.data):
        kind, fold = line["kind"].decode().lower(), _FOLDS[line["fold"]]
        if kind in _GITHUB and line.end() == line.end("kind") + 1:
            continue  # the parser knows those
        quote, title = callout.opening(line, kind, fold)
        if not fold:
            wraps = "apart" if _BLANK_LINE.match(source.data, line.end()) else "joined"
            title = title._replace(attributes={**title.attributes, WRAPS: wraps})
        stand_in = StandIn(
            "h1",
            [quote, title],
            callout.closing(line, "p"),
            parent="blockquote",
            parent_closing=callout.closing(line, "blockquote"),
        )
        yield Rewrite(*line.span("mark"), b"# ", stand_in), callout.title_end(line, line.end())


DIALECT = Dialect(("[!",), _find)

"""Finds the marks that git leaves in a file when a merge needs a person."""

import re

from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind

_MARKER = re.compile(rb"^(?:<{7}|>{7}) \S|^<{7}$", re.M)
_EXAMPLES = frozenset({"", "console", "diff", "git", "markdown", "md", "patch", "text", "txt"})
"""The languages of code blocks that may show a conflict without having one."""


def report_conflict(text: str, report: Report, *, is_markdown: bool = True) -> None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    examples = [
        range(token.start, token.end)
        for token in (tokens(text) if is_markdown else ())
        if token.kind is TokenKind.FENCED and token.attributes["language"].lower() in _EXAMPLES
    ]
    data = text.encode()
    starts = (marker.start() for marker in _MARKER.finditer(data))
    first = next((start for start in starts if not any(start in each for each in examples)), None)
    if first is not None:
        message = "A merge left conflict markers here; keep the right text, and remove the markers."
        report.add("conflict-markers", data.count(b"\n", 0, first) + 1, message)

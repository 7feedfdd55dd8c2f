"""Puts untrusted text into Markdown as text."""

import re
from urllib.parse import quote

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.model import Document

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def escaped(text: str) -> str:
    """On one line, for use inside a paragraph, a list item or a table's cell."""
    words = " ".join(text.split())
    # Joiners and direction marks are part of some scripts; only controls are spelled out.
    words = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: printable(match[0]), words)
    return _SPECIAL.sub(r"\\\g<0>", words)


def link(title: str, path: str) -> str:
    return f"[{escaped(title)}]({quote(path)})"


def link_to(document: Document) -> str:
    return link(document.title, f"/{document.path}")

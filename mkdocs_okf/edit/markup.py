"""Puts untrusted text into Markdown as text."""

import re
from urllib.parse import quote

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.reader import ticks_around

JOINERS = "\u200c\u200d"
"""Unseen, but part of the spelling in Persian and in Indic scripts."""

_CODE_SPAN = re.compile(r"`([^`]+)`")
_SPECIAL = re.compile(
    r"[\\`*\[\]<|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    # These start dialects.
    r"|%(?=%)|(?<=%)%|(?<![A-Za-z0-9])=(?==\S)|(?<!\S)\^(?=[\w-]+$)"
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MAY_END_FORMULA = re.compile(r"(?<!\s)\$(?![A-Za-z0-9])")


def one_line(text: str) -> str:
    """Joiners and direction marks are part of some scripts, so only controls are spelled out."""
    return _CONTROL.sub(lambda match: printable(match[0]), " ".join(text.split()))


def escaped(text: str) -> str:
    """On one line, for use inside a paragraph, a list item or a table's cell."""
    line = _SPECIAL.sub(r"\\\g<0>", one_line(text))
    return line.replace("$", "\\$") if _MAY_END_FORMULA.search(line.partition("$")[2]) else line


def unescaped(markdown: str) -> str:
    """The text that `with_names` was given."""
    pattern = rf"\\(.)|{_CODE_SPAN.pattern}"
    return re.sub(pattern, lambda match: match[1] or match[0], " ".join(markdown.split()))


def code(text: str) -> str:
    """A code span. Unseen characters are spelled out."""
    text = "".join(c if c in JOINERS else printable(c) for c in text) or " "
    ticks = ticks_around(text, 1)
    pad = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def code_in_cell(text: str) -> str:
    """In a table, a bar needs its backslash even inside a code span."""
    return code(text).replace("|", "\\|")


def paragraph(text: str) -> str:
    """Escaped, and unable to start a heading, a list or a quotation."""
    return re.sub(r"^\d+(?=[.)])|^(?=[#>+=-]|:::|!!!|\?\?\?)", r"\g<0>\\", escaped(text))


def with_names(text: str) -> str:
    """A paragraph in which only code spans keep their meaning."""
    first, *rest = _CODE_SPAN.split(" ".join(text.split()))
    line = paragraph(first) + (" " if first.endswith(" ") else "")
    for span, after in zip(rest[::2], rest[1::2], strict=True):
        line += code(span) + (" " if after.startswith(" ") else "") + escaped(after)
        line += " " if after.endswith(" ") and after != " " else ""
    return line


def fenced(text: str, language: str = "") -> str:
    lines = re.sub(r"\r\n?", "\n", text).strip("\n").rstrip().split("\n")
    text = "\n".join("\t".join(map(printable, line.rstrip().split("\t"))) for line in lines)
    fence = ticks_around(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def link(title: str, path: str) -> str:
    return f"[{escaped(title)}]({quote(path)})"


def link_to(document: Document) -> str:
    return link(document.title, f"/{document.path}")

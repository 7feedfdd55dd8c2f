"""The tokens of a callout, which three dialects spell in their own ways."""

from mkdocs_okf.markdown.dialects.rewrite import Rewrite
from mkdocs_okf.markdown.dialects.source import Match
from mkdocs_okf.markdown.tokens import CALLOUT, CLOSE, FOLD, OPEN, TITLE, Token

STYLES = {
    alias: style
    for style, aliases in {
        "note": ("seealso",),
        "abstract": ("summary", "tldr"),
        "info": ("todo",),
        "tip": ("hint",),
        "important": (),
        "success": ("check", "done"),
        "question": ("faq", "help"),
        "warning": ("attention",),
        "failure": ("fail", "missing"),
        "danger": ("caution", "error"),
        "bug": (),
        "example": (),
        "quote": ("cite",),
    }.items()
    for alias in (style, *aliases)
}
"""The well-known kinds, each with the one that it looks like."""


def opening(line: Match, kind: str, fold: str = "", *, is_titled: bool = True) -> list[Token]:
    """Up to where the title's text starts."""
    attributes = {CALLOUT: kind, **({FOLD: fold} if fold else {})}
    return [
        Token(OPEN, "blockquote", *line.span(), attributes),
        Token(OPEN, "p", *line.span(), {TITLE: kind if is_titled else ""}),
    ]


def closing(line: Match, *elements: str) -> list[Token]:
    return [Token(CLOSE, element, *line.span()) for element in elements]


def title_end(line: Match, start: int, more: bytes = b"") -> Rewrite:
    """Ends the heading that stands in for a title, so that it keeps a `#` of its own."""
    return Rewrite(start, line.end(), b" #" + more)

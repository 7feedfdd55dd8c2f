"""Reads a body's headings. The page's one H1 is its title."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.markdown.tokens import CLOSE, CODE, HEADINGS, OPEN, TEXT, Token


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    anchor: str


def heading_at(tokens: Sequence[Token], start: int) -> tuple[str, int]:
    """The text of the heading that opens at `start`, and the index of the token that ends it."""
    end = start + 1
    while end < len(tokens) and not _is_heading_tag(tokens[end]):
        end += 1
    parts = (t.text for t in tokens[start:end] if t.kind is TEXT or t.kind is CODE)
    return "".join(parts).strip().replace("\n", " "), end


def drop_repeated_title(tokens: list[Token], title: str) -> tuple[str, str] | None:
    """Remove an opening H1 that repeats the title, and return its text and its own id."""
    for index, token in enumerate(tokens):
        if token.kind is OPEN and token.text == "h1":
            text, end = heading_at(tokens, index)
            if _comparable(text) != _comparable(title):
                return None
            del tokens[index : end + 1]
            return text, token.attributes.get("id", "")
        if token.kind not in (OPEN, CLOSE) and token.text.strip():
            break
    return None


def _is_heading_tag(token: Token) -> bool:
    return token.text in HEADINGS and token.kind in (OPEN, CLOSE)


def _comparable(title: str) -> str:
    return "".join(c for c in title.casefold() if c not in "`*_" and not c.isspace())

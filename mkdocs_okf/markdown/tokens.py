"""The flat stream that a body is read as, by the loader and the renderer alike."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple


class TokenKind(Enum):
    """A token's kind. Each comment says what the token's `text` holds."""

    TEXT = auto()  # the text
    OPEN = auto()  # an element's name, whether it was written in Markdown or in HTML
    CLOSE = auto()  # the same; void elements have none
    CODE = auto()  # the code of a span
    FENCED = auto()  # the code of a block, with its `language` among the attributes
    INDENTED = auto()  # the code of a block
    CITATION = auto()  # a footnote's label, whether or not the body defines it
    CITED_FILE = auto()  # the name in `^[file.md]`, with its PLACE among the attributes
    NOTE_OPEN = auto()  # the label of the footnote that is being defined
    NOTE_CLOSE = auto()


# Looking up an enum's member is slow in Python 3.11, and nearly every token is one of these.
TEXT, OPEN, CLOSE, CODE = TokenKind.TEXT, TokenKind.OPEN, TokenKind.CLOSE, TokenKind.CODE

NO_ATTRIBUTES: Mapping[str, str] = MappingProxyType({})

# These attributes hold a space, so raw HTML can't spell them.
WIKI = "is wikilink"
CALLOUT = "callout kind"  # on a `blockquote`
FOLD = "callout fold"  # `open` or `closed`, on a callout that can be folded
# On the `p` that heads a callout or a tab: the kind to name, if it is empty.
TITLE = "default title"
# On a title that wrapping may join to the text: `joined`, or `apart` if a blank line follows it.
WRAPS = "title wraps"
TAB_SET, TAB = "is tab set", "is tab"  # on a `div`
FORMULA = "formula display"  # `block` or `inline`, on the code that is its TeX
UNSHOWN = "dropped source"  # on an empty text, in place of a script, a style or an SVG
PLACE = "place in file"  # the lines or the section that a citation names

UNLABELLED = "written at "
"""Starts the label of a footnote that is written in its place. No other label has a space."""
DIAGRAM = "mermaid"
"""The language of a fence that is drawn."""

HEADINGS = {f"h{level}": level for level in range(1, 7)}
VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})


class Token(NamedTuple):
    """`start` and `end` are offsets into the body's UTF-8 bytes."""

    kind: TokenKind
    text: str
    start: int
    end: int
    attributes: Mapping[str, str] = NO_ATTRIBUTES

    @property
    def target(self) -> str | None:
        """Where a link or image leads."""
        if self.text == "a":
            return self.attributes.get("href")
        return self.attributes.get("src") if self.text == "img" else None


def split_notes(tokens: Iterable[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    """The body without its footnote definitions, and each definition by its folded label."""
    notes: dict[str, list[Token]] = {}
    stack: list[list[Token]] = [[]]
    opens, closes = TokenKind.NOTE_OPEN, TokenKind.NOTE_CLOSE
    for token in tokens:
        if token.kind is opens:
            stack.append([])
            notes.setdefault(token.text.casefold(), stack[-1])
        elif token.kind is closes:
            stack.pop()
        else:
            stack[-1].append(token)
    return stack[0], notes

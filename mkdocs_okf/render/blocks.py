"""Reads a body as a tree of blocks whose leaves are words, for comparing two versions."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mkdocs_okf.bundle.limits import MAX_DEPTH
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import (
    CALLOUT,
    CLOSE,
    CODE,
    HEADINGS,
    OPEN,
    PLACE,
    TEXT,
    UNLABELLED,
    Token,
    TokenKind,
)
from mkdocs_okf.markdown.words import pieces

TEXT_RUN, CODE_BLOCK, TARGET = "text", "pre", "target"

_BLOCKS = frozenset({*HEADINGS, "blockquote", "li", "ol", "table", "td", "th", "tr", "ul"})
_ENDS_RUN = frozenset({"p", "div", "dd", "dt", "summary", "figcaption", "caption", "pre", "hr"})
_STYLES = {"em": "em", "i": "em", "strong": "strong", "b": "strong", "del": "s", "s": "s"}
_STYLES |= {"a": "u", "code": "code", "mark": "mark", "sub": "sub", "sup": "sup"}


class Word(NamedTuple):
    space: str
    text: str
    styles: tuple[str, ...]
    """The elements around it. TARGET is for where a link leads, which shows only if it changed."""


@dataclass
class Block:
    """An element with `children`, a run of `words`, or `code`."""

    name: str
    children: list["Block"] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    code: str = ""

    @cached_property
    def key(self) -> tuple[object, ...]:
        """The same for two blocks that read the same."""
        words = tuple(word[1:] for word in self.words)
        return self.name, self.code, words, tuple(child.key for child in self.children)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        own = (*(word.text for word in self.words), *(text for _, text in pieces(self.code)))
        return frozenset(filter(str.isalnum, own)).union(*(c.vocabulary for c in self.children))


def blocks_of(body: str, syntax: Syntax) -> Block:
    return _TreeBuilder().build(read_body(body, syntax).tokens)


def _label(note: str) -> str:
    """A footnote that is written in its place is labelled by its offset, which any edit moves."""
    return "[*]" if note.startswith(UNLABELLED) else f"[{note}]"


class _TreeBuilder:
    def __init__(self) -> None:
        self._open = [Block("")]
        self._run: Block | None = None
        self._styles: list[Token] = []
        self._space = ""

    def build(self, stream: Iterable[Token]) -> Block:
        for token in stream:
            kind, text = token.kind, token.text
            if kind is TEXT:
                self._add(text)
            elif kind is CODE:
                self._add(text, "code")
            elif kind is OPEN:
                self._opens(token)
            elif kind is CLOSE:
                self._closes(text)
            elif kind is TokenKind.CITED_FILE:
                self._add(f"[{f'{text} {token.attributes[PLACE]}'.strip()}]", "sup")
            elif kind is TokenKind.CITATION:
                self._add(_label(text), "sup")
            elif kind is TokenKind.NOTE_OPEN or kind is TokenKind.NOTE_CLOSE:
                self._run = None
                self._add(f"{_label(text)} " if text else "", "sup")
            else:
                self._open[-1].children.append(Block(CODE_BLOCK, code=text.removesuffix("\n")))
                self._run = None
        return self._open[0]

    def _opens(self, token: Token) -> None:
        name = token.text
        if name in _BLOCKS and len(self._open) <= MAX_DEPTH:
            self._open[-1].children.append(block := Block(name))
            self._open.append(block)
            self._run = None
            if CALLOUT in token.attributes:
                self._add(f"{token.attributes[CALLOUT].capitalize()} ", "strong")
                self._run = None
        elif name in _STYLES:
            self._styles.append(token)
        elif name == "img":
            self._add(f"[{token.attributes.get('alt', '')}]", "u")
            self._add_target(token)
        elif name == "input":
            self._add("☑ " if "checked" in token.attributes else "☐ ")
        elif name == "br":
            self._space = " "

    def _closes(self, name: str) -> None:
        if self._styles and self._styles[-1].text == name:
            self._add_target(self._styles.pop())
        elif name in _BLOCKS or name in _ENDS_RUN:
            self._run, self._styles = None, []
            if name == self._open[-1].name:
                self._open.pop()

    def _add(self, text: str, *more: str) -> None:
        styles = tuple(sorted({*(_STYLES[each.text] for each in self._styles), *more}))
        for space, word in pieces(text):
            self._add_word(Word(" " if space or self._space else "", word, styles))
        self._space = " " if text[-1:].isspace() else ""

    def _add_target(self, token: Token) -> None:
        if token.target:
            self._add_word(Word(" ", token.target[:200], (TARGET,)))

    def _add_word(self, word: Word) -> None:
        if self._run is None:
            self._open[-1].children.append(run := Block(TEXT_RUN))
            self._run = run
        self._run.words.append(word)
        self._space = ""

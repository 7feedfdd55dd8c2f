"""How a dialect gets its tokens into the one stream.

It replaces its own syntax with Markdown that the parser knows: an empty image within a line, or a
heading for a line of its own. The parser so decides what is in a list, a quotation or code. The
stand-in's tokens are then swapped for the dialect's, and every offset is taken back to the body as
it was written.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, Token

_IMAGE = b"![]()"
_ATTEMPTS = 3


class StandIn(NamedTuple):
    """An `img` or an `h1` that the parser is to find, and the tokens that take its place."""

    element: str
    opening: Sequence[Token]
    closing: Sequence[Token] = ()
    parent: str = ""
    """The element that it must be the first child of, which goes with it."""
    parent_closing: Sequence[Token] = ()


class Rewrite(NamedTuple):
    """The parser reads `text` in place of the body's bytes from `start` to `end`."""

    start: int
    end: int
    text: bytes = b""
    stand_in: StandIn | None = None


Construct = Sequence[Rewrite]
"""One use of a dialect. Its rewrites apply together or not at all."""


def inline(span: tuple[int, int], *shown: Token) -> Rewrite:
    return Rewrite(*span, _IMAGE, StandIn("img", shown))


def parse(source: bytes, constructs: Sequence[Construct]) -> tuple[list[Token], list[Construct]]:
    """Also those of the constructs that the parser found where they can stand."""
    for attempt in range(_ATTEMPTS):
        stream, found = _Rewritten(source, (r for each in constructs for r in each)).read()
        kept = [each for each in constructs if all(id(r) in found for r in each if r.stand_in)]
        if len(kept) == len(constructs):
            break
        is_last_try = attempt == _ATTEMPTS - 2  # which takes only deletions, and so can't fail
        constructs = [each for each in kept if not (is_last_try and each[0].stand_in)]
    return stream, list(constructs)


class _Rewritten:
    def __init__(self, source: bytes, rewrites: Iterable[Rewrite]) -> None:
        self._rewrites: list[Rewrite] = []
        self._starts: list[int] = []
        """Where each rewrite's text starts in what the parser reads."""
        self._expected: dict[tuple[str, int], Rewrite] = {}
        parts, done, size = [], 0, 0
        for rewrite in sorted(rewrites, key=lambda each: each[:2]):
            if rewrite.start < done:  # within a comment, or the end of one
                if rewrite.text or rewrite.end <= done:
                    continue
                rewrite = rewrite._replace(start=done)
            size += rewrite.start - done
            parts += [source[done : rewrite.start], rewrite.text]
            self._rewrites.append(rewrite)
            self._starts.append(size)
            if rewrite.stand_in:
                offset = size + max(rewrite.text.find(b"#"), 0)
                self._expected[rewrite.stand_in.element, offset] = rewrite
            size, done = size + len(rewrite.text), rewrite.end
        self._text = b"".join((*parts, source[done:])).decode()

    def read(self) -> tuple[list[Token], set[int]]:
        """The tokens, and the `id` of each rewrite whose stand-in was among them."""
        if not self._rewrites:
            return list(tokens(self._text)), set()
        stream: list[Token] = []
        found: set[int] = set()
        closings: dict[tuple[str, int, int], Sequence[Token]] = {}
        last = Token(CLOSE, "", 0, 0)
        for token in tokens(self._text):
            kind, text, start, end, attributes = token
            rewrite = self._expected.get((text, start)) if kind is OPEN else None
            new = rewrite and rewrite.stand_in
            if new and not new.parent:
                stream += new.opening
            elif new and last[:2] == (OPEN, new.parent):
                parent = stream.pop()
                stream += _spanning(new.opening, parent)
                closings[last.text, last.start, last.end] = _spanning(new.parent_closing, parent)
            elif kind is CLOSE and (text, start, end) in closings:
                stream += closings.pop((text, start, end))
            else:
                stream.append(Token(kind, text, self._start(start), self._end(end), attributes))
                new = None
            if new:
                found.add(id(rewrite))
                closings[text, start, end] = new.closing
            last = token
        return stream, found

    def _start(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        if index < 0:
            return offset
        rewrite = self._rewrites[index]
        past = offset - self._starts[index] - len(rewrite.text)
        return rewrite.start if past < 0 else rewrite.end + past

    def _end(self, offset: int) -> int:
        index = bisect_left(self._starts, offset) - 1
        if index < 0:
            return offset
        rewrite = self._rewrites[index]
        return rewrite.end + max(offset - self._starts[index] - len(rewrite.text), 0)


def _spanning(some: Sequence[Token], parent: Token) -> list[Token]:
    return [token._replace(start=parent.start, end=parent.end) for token in some]

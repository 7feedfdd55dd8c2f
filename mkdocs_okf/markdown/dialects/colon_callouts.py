"""The callouts of Docusaurus, VitePress and MyST: `:::kind Title`, down to a line `:::`."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects import callout
from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite, StandIn
from mkdocs_okf.markdown.dialects.source import LINE_START, Dialect, Match, Source
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, Token, TokenKind

_LINE = re.compile(
    LINE_START + rb"(?P<mark>:{3,}+[ \t]*+)"
    rb"(?:(?:\{\.?(?:callout-)?)?(?P<kind>[A-Za-z][A-Za-z0-9-]*+)\}?"
    rb"(?:\[(?P<label>.*)\](?:\{[^{}\n]*+\})?[ \t]*+|(?P<title>[ \t{].*|)))?$",
    re.M,
)
_MOST_NESTED = 10
"""Deeper than this, a callout ends the one before it, whose last line was surely forgotten."""

_START, _END = "starts colon callout", "ends colon callout"
_CONTAINERS = frozenset({"blockquote", "div", "li", "ol", "ul"})


def _find(source: Source) -> Iterator[Construct]:
    lines = list(_LINE.finditer(source.data))
    last_end = max((line.start() for line in lines if not line["kind"]), default=-1)
    has_opened = False
    for line in lines:
        kind = (line["kind"] or b"").decode().lower()
        # mkdocstrings writes `::: module`, and never closes it.
        if kind and (kind in callout.STYLES or kind == "details" or line.start() < last_end):
            has_opened = True
            yield _opening(line, kind)
        elif has_opened and not kind:
            end = Token(CLOSE, "blockquote", *line.span(), {_END: ""})
            yield [Rewrite(line.start("mark"), line.end(), b"#", StandIn("h1", [end]))]


def _opening(line: Match, kind: str) -> Construct:
    quote, title = callout.opening(line, kind, "closed" if kind == "details" else "")
    quote = quote._replace(attributes={**quote.attributes, _START: ""})
    stand_in = StandIn("h1", [quote, title], callout.closing(line, "p"))
    start, end = line.span("title" if line["label"] is None else "label")
    return Rewrite(line.start("mark"), start, b"# ", stand_in), callout.title_end(line, end)


def _finish(stream: list[Token]) -> list[Token]:
    """A callout ends at its `:::`, or after a list that holds that, or with what it is in."""
    closed = {token[1:4] for token in stream if token.kind is CLOSE and not token.attributes}
    nesting = _Nesting()
    for token in stream:
        if _END in token.attributes:
            nesting.end_callout()
        elif _START in token.attributes:
            nesting.start_callout(token)
        elif token.kind is TokenKind.NOTE_OPEN or (
            token.kind is OPEN and token.text in _CONTAINERS and token[1:4] in closed
        ):
            nesting.enter(token)
        elif nesting.is_left_by(token):
            nesting.leave(token)
        else:
            nesting.out.append(token)
    nesting.close_all()
    return nesting.out


class _Nesting:
    def __init__(self) -> None:
        self.out: list[Token] = []
        self._containers: list[Token] = []
        self._callouts: list[tuple[Token, int]] = []
        """Those that are open, each with the number of containers around it."""
        self._unended: list[Token] = []

    def start_callout(self, token: Token) -> None:
        if len(self._unended) == _MOST_NESTED:
            self.end_callout()
        self._callouts.append((token, len(self._containers)))
        self._unended.append(token)
        self.out.append(token)

    def end_callout(self) -> None:
        del self._unended[-1:]
        self._close_ended()

    def enter(self, container: Token) -> None:
        self._containers.append(container)
        self.out.append(container)

    def is_left_by(self, token: Token) -> bool:
        if not self._containers:
            return False
        if self._containers[-1].kind is TokenKind.NOTE_OPEN:
            return token.kind is TokenKind.NOTE_CLOSE
        return token.kind is CLOSE and token[1:4] == self._containers[-1][1:4]

    def leave(self, closing: Token) -> None:
        self.close_all()
        self._containers.pop()
        self.out.append(closing)
        self._close_ended()

    def close_all(self) -> None:
        """Those in the innermost container."""
        while callout_ := self._innermost():
            if callout_ in self._unended[-1:]:
                self._unended.pop()
            self._close()

    def _close_ended(self) -> None:
        while (callout_ := self._innermost()) and callout_ not in self._unended[-1:]:
            self._close()

    def _innermost(self) -> Token | None:
        is_here = self._callouts and self._callouts[-1][1] == len(self._containers)
        return self._callouts[-1][0] if is_here else None

    def _close(self) -> None:
        opening, _ = self._callouts.pop()
        self.out.append(Token(CLOSE, "blockquote", opening.start, self.out[-1].end))


DIALECT = Dialect((":::",), _find, _finish)

"""Chooses the few lines of a page that answer a query."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, TokenKind
from mkdocs_okf.query.pieces import STRUCK, Piece
from mkdocs_okf.search.matching import Match
from mkdocs_okf.search.words import words_of

_REACH = 2_500
"""A passage comes from so many characters of its page, which `show` gives at once."""
_NEARLY_AS_GOOD = 0.2
_IN_SAME_SECTION = 1.5
_IN_HEADING = 0.5
_WITH_FIGURE = 2.5

_NOT_WORDING = re.compile(r"\]\([^()\s]*\)|\[\^[^\]]*\]|^\s*\d+[.)] ")
_GAPS = {"td": " | ", "th": " | ", "br": " ", "p": " ", "li": " "}
_MARKS = (TokenKind.CITATION, TokenKind.CITED_FILE, TokenKind.NOTE_OPEN, TokenKind.NOTE_CLOSE)

Sought = Sequence[tuple[Match, float]]
"""Each term, with its weight."""


class Passage(NamedTuple):
    markdown: str = ""
    offset: int = 0
    best: Piece | None = None
    """None if no piece has a word that was sought."""


def passage(pieces: Sequence[Piece], sought: Sought, length: int, *, wants_figure: bool) -> Passage:
    """If no piece has a term, it is the first."""
    if not pieces:
        return Passage()
    scores = {piece: _score(piece, sought, wants_figure) for piece in pieces}
    best = max(pieces, key=scores.__getitem__)
    for piece in pieces:
        scores[piece] *= _IN_SAME_SECTION if piece.headings == best.headings else 1
    least = _NEARLY_AS_GOOD * scores[best]
    wanted = sorted((p for p in pieces if scores[p] > least), key=scores.__getitem__, reverse=True)
    if best.markdown.rstrip("*").endswith(":"):  # the answer follows
        after = pieces[pieces.index(best) + 1 :]
        wanted[:0] = [each for each in after if each.headings == best.headings]
    chosen = [best]
    for piece in wanted:
        more = sorted({*chosen, piece})
        if more[-1].offset - more[0].offset <= _REACH and len(_joined(more)) <= length:
            chosen = more
    return Passage(_joined(chosen), chosen[0].offset, best if scores[best] else None)


def _score(piece: Piece, sought: Sought, wants_figure: bool) -> float:
    wording = _NOT_WORDING.sub("", piece.markdown)
    own, above = words_of(wording), words_of(" ".join((*piece.headings[-1:], piece.header)))
    score = sum(w * (each.is_in(own) + _IN_HEADING * each.is_in(above)) for each, w in sought)
    return score * _WITH_FIGURE if wants_figure and re.search(r"\b\d", wording) else score


def _joined(pieces: Sequence[Piece]) -> str:
    """Rows of one table stand under one header."""
    return "\n\n".join(
        header + ("\n" if header else "\n\n").join(piece.markdown for piece in group)
        for header, group in groupby(pieces, lambda piece: piece.header)
    )


def plain_text(piece: Piece) -> str:
    """On one line, and without what is struck or a table's header."""
    parts, struck = list[str](), 0
    for token in tokens(piece.header + piece.markdown):
        if token.kind in (OPEN, CLOSE) and token.text in STRUCK:
            struck += 1 if token.kind is OPEN else -1
        elif token.kind is CLOSE and token.text == "thead":
            parts.clear()
        elif token.kind is OPEN:
            parts.append(_GAPS.get(token.text, ""))
        elif token.kind not in (CLOSE, *_MARKS) and not struck:
            parts.append(token.text)
    return " ".join("".join(parts).split()).removeprefix("| ")

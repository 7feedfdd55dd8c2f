"""Reads a query as it was typed. `search/query.js` is its twin."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from mkdocs_okf.search.words import LETTER, UNSPACED_RUN, fold, words_of

MAX_TERMS = 16
_SHORT_QUERY = 3
"""Words. The only stop word of such a query is meant, as in `mean time`."""

_QUOTED = re.compile(r'\s*["“„«].+["”“»]\s*', re.S)
_NAME = re.compile(rf"{LETTER}+(?:\.{LETTER}+)*")
_DOT_IN_NAME = re.compile(r"(?<!\d)\.|\.(?!\d)")
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")


class TermKind(Enum):
    WORD = auto()
    """Or a name whose parts must stand together, such as `order_id` and `3.5`."""
    STOP_WORD = auto()
    """It adds to a page's score, but finds no page by itself."""
    DOTTED_NAME = auto()
    """Each of its parts is a term too."""
    PHRASE = auto()


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    words: Sequence[str]
    place: int
    """That of its first word among the query's."""
    kind: TermKind = TermKind.WORD


def terms_of(query: str, stop_words: Collection[str]) -> list[Term]:
    """Without the stop words that only make it a sentence."""
    if _QUOTED.fullmatch(query):
        words = words_of(query)
        words = words[:-1] if _ends_run(words, len(words) - 1) else words
        return [Term(query.strip()[1:-1], words, 0, TermKind.PHRASE)] if words else []
    rest = query
    for word in sorted(filter(UNSPACED_RUN.match, stop_words), key=len, reverse=True):
        rest = rest.replace(word, " ")
    terms = [*_terms(rest)] or [*_terms(query)]
    stops = [
        term
        for before, term in zip(["", *(each.text for each in terms)], terms, strict=False)
        if term.text in stop_words or f"{before}-{term.text}" in stop_words
    ]
    if len(stops) < len(terms):
        is_meant = len(stops) == 1 and len(terms) <= _SHORT_QUERY
        capitals = () if query.isupper() else [*map(fold, _CAPITALS.findall(query))]
        terms = [
            replace(term, kind=TermKind.STOP_WORD) if term in stops else term
            for term in terms
            if term not in stops or is_meant or term.text in capitals
        ]
    return terms[:MAX_TERMS]


def _terms(query: str) -> Iterator[Term]:
    place, all_words = 0, words_of(query)
    for name in _NAME.findall(fold(query)):
        start, parts = place, _DOT_IN_NAME.split(name)
        for part in parts:
            words = re.findall(r"[^_.]+", part)
            if words and not _ends_run(all_words, place):
                yield Term(part, words, place)
            place += len(words)
        if parts[1:] and place > start:
            yield Term(name, all_words[start:place], start, TermKind.DOTTED_NAME)


def _ends_run(words: Sequence[str], place: int) -> bool:
    """Whether a word is the last character of Chinese text, which a page may go on from."""
    if place < 1 or not UNSPACED_RUN.match(words[place]):
        return False
    return words[place - 1][1:] == words[place]

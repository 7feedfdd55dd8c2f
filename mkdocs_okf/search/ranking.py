"""Orders pages for a query. `search/rank.js` is its twin, and both pass one table of cases."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from mkdocs_okf.bundle.status import DEPRECATED, DRAFT
from mkdocs_okf.search.query import Term, fold, stem, title_words
from mkdocs_okf.search.words import UNSPACED_RUN

TITLE_WEIGHT = 0.15
"""What a word in the title adds, if the best use of it in any text adds 1."""
TITLE_FIT = 0.1
"""How much a page gains if the query names all of its title."""
MOST_WEIGHT = 3
"""Or one rare word, which the right page may well lack, would outweigh all the others."""
CLOSE = 0.7
"""A page that lacks a word is a close match if it has this share of the best score."""
_DOUBTS = (1, 0.8, 0.8, 1)
"""By `demotion`. A deprecated page comes after the others anyway."""

Matches = Mapping[str, float]
"""The text index's score for each page that holds a term."""


class Band(IntEnum):
    EXACT_TITLE = auto()
    TITLE = auto()
    LISTING_TITLE = auto()
    CLOSE = auto()
    PARTIAL = auto()
    LISTING = auto()


@dataclass
class RankedPage:
    id: str
    title: str
    status: str
    is_stale: bool
    is_listing: bool
    folded: str = field(init=False)
    words: str = field(init=False)
    """Those of its title, and then their stems."""

    def __post_init__(self) -> None:
        words = title_words(self.title)
        self.folded, self.words = (
            fold(self.title),
            f" {words} | {' '.join(map(stem, words.split()))} ",
        )

    @property
    def demotion(self) -> int:
        return 3 if self.status == DEPRECATED else 2 if self.is_stale else int(self.status == DRAFT)


@dataclass(slots=True)
class _Evidence:
    score: float = 0
    terms: int = 0
    """How many the page has."""
    in_title: int = 0


def rank(
    pages: Mapping[str, RankedPage], query: str, terms: Sequence[Term], matches: Sequence[Matches]
) -> list[RankedPage]:
    """`matches` has an entry for each term. With no query, every page is listed."""
    literal, phrase = query.strip().lower(), fold(query)
    evidence = _weigh(pages, terms, matches)
    for page in pages.values():
        if not literal or (phrase and page.folded == phrase) or page.title.lower() == literal:
            evidence[page.id].terms = evidence[page.id].in_title = len(terms)
    most = max((each.terms for each in evidence.values()), default=0)
    found = {id_: each for id_, each in evidence.items() if each.terms >= most / 2}
    scores = {id_: _score(pages[id_], each) for id_, each in found.items()}
    best = max((s for id_, s in scores.items() if not pages[id_].is_listing), default=0)

    def order(page: RankedPage) -> tuple[Band, int, float, str]:
        each, score = found[page.id], scores[page.id]
        is_literal = page.title.lower() == literal  # C++ is not C#
        if is_literal or (phrase and page.folded == phrase):
            band = Band.TITLE if page.status == DEPRECATED else Band.EXACT_TITLE
            band = Band.LISTING_TITLE if page.is_listing else band
            return band, page.demotion, -1e9 * (1 + is_literal), page.folded
        if page.is_listing:
            return Band.LISTING, page.demotion, -score, page.folded
        if each.in_title == len(terms):
            return Band.TITLE, page.demotion, -_title_score(page, phrase, score), page.folded
        is_close = each.terms == most or score >= CLOSE * best
        band = Band.CLOSE if is_close else Band.PARTIAL
        return band, page.status == DEPRECATED, -score * _DOUBTS[page.demotion], page.folded

    return sorted((pages[id_] for id_ in sorted(found)), key=order)


def _weigh(
    pages: Mapping[str, RankedPage], terms: Sequence[Term], matches: Sequence[Matches]
) -> defaultdict[str, _Evidence]:
    """A rare term weighs more."""
    evidence = defaultdict[str, _Evidence](_Evidence)
    for term, scores in zip(terms, matches, strict=True):
        start, form = _title_keys(term)
        titled = {id_ for id_, page in pages.items() if start in page.words or form in page.words}
        holding = titled | scores.keys()
        weight = min(math.log(1 + len(pages) / (len(holding) or 1)), MOST_WEIGHT)
        best = max(scores.values(), default=1)
        for id_ in holding:
            each, is_titled = evidence[id_], id_ in titled
            each.score += weight * (scores.get(id_, 0) / best + TITLE_WEIGHT * is_titled)
            each.terms += 1
            each.in_title += is_titled
    return evidence


def _title_keys(term: Term) -> tuple[str, str]:
    """A title has a term if it has a word that starts with it, or is another form of it."""
    word = fold(term.text) or "\0"
    return word if UNSPACED_RUN.match(word) else f" {word}", f" {stem(word)} "


def _score(page: RankedPage, evidence: _Evidence) -> float:
    fit = min(evidence.in_title / (page.folded.count(" ") + 1), 1)
    return evidence.score * (1 + TITLE_FIT * fit)


def _title_score(page: RankedPage, phrase: str, score: float) -> float:
    """The more of a title the query spells out, the likelier it is the page that was meant."""
    title = f" {page.folded} "
    fit = 1 + (f" {phrase}" in title) + (f" {phrase} " in title)
    return fit * math.log(math.e + score) / len(title) if phrase else 0

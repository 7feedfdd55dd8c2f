"""Orders pages for a query. `search/rank.js` is its twin, and both pass one table of cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from mkdocs_okf.bundle.status import DEPRECATED, DRAFT
from mkdocs_okf.search.matching import Match
from mkdocs_okf.search.query import TermKind
from mkdocs_okf.search.scoring import Evidence
from mkdocs_okf.search.words import words_of

CLOSE = 0.7
"""A page that lacks a word is a close match if it has this share of the best score."""
DOUBT = 0.8
"""What is left of the score of a draft or a stale page."""


class Band(IntEnum):
    EXACT_TITLE = auto()
    WHOLE_NAME = auto()
    TITLE = auto()
    LISTING_TITLE = auto()
    CLOSE = auto()
    PARTIAL = auto()
    LISTING = auto()


@dataclass(frozen=True)
class RankedPage:
    id: str
    title: str
    title_words: Sequence[str]
    status: str
    is_stale: bool
    is_listing: bool
    successor: str | None


def rank(
    pages: Mapping[str, RankedPage],
    query: str,
    matches: Sequence[Match],
    scores: Mapping[str, Evidence],
) -> list[RankedPage]:
    """With no query, every page is listed."""
    literal, words = query.strip().lower(), words_of(query)
    most = max((each.terms for each in scores.values()), default=0)
    found = {id_: each for id_, each in scores.items() if each.terms >= max(most / 2, 1)}
    best = max((each.score for id_, each in found.items() if not pages[id_].is_listing), default=0)
    terms = len({(*each.term.words,) for each in matches})
    names = [each for each in matches if each.term.kind is TermKind.DOTTED_NAME]
    with_name = next((each.places for each in names if each.term.words == words), ())

    def is_exact(page: RankedPage) -> bool:
        return page.title_words == words if words else literal in ("", page.title.lower())

    def band(page: RankedPage, evidence: Evidence) -> Band:
        if page.is_listing:
            return Band.LISTING_TITLE if is_exact(page) else Band.LISTING
        if is_exact(page):
            return Band.TITLE if page.status == DEPRECATED else Band.EXACT_TITLE
        if page.id in with_name:
            return Band.WHOLE_NAME
        if evidence.in_title == terms:
            return Band.TITLE
        is_close = evidence.terms == most or evidence.score >= CLOSE * best
        return Band.CLOSE if is_close else Band.PARTIAL

    def order(page: RankedPage) -> tuple[Band, bool, float, Sequence[str], str]:
        evidence = found.get(page.id, Evidence())
        kept = DOUBT if page.is_stale or page.status == DRAFT else 1
        is_deprecated = page.status == DEPRECATED
        return (
            band(page, evidence),
            is_deprecated,
            -evidence.score * kept,
            page.title_words,
            page.id,
        )

    hits = sorted((p for p in pages.values() if p.id in found or is_exact(p)), key=order)
    return _successors_first({page.id: page for page in hits})


def _successors_first(hits: Mapping[str, RankedPage]) -> list[RankedPage]:
    """Each moves up to stand before the page that it replaces."""
    ids = (id_ for page in hits.values() for id_ in (page.successor or "", page.id))
    return [hits[id_] for id_ in dict.fromkeys(ids) if id_ in hits]

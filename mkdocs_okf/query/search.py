"""Searches a bundle, and finds the section of each page that answers best."""

import re
from collections.abc import Mapping, Sequence

from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.cache import key_of
from mkdocs_okf.markdown.syntax import comment_spans
from mkdocs_okf.query.published import Answer, PublishedBundle
from mkdocs_okf.query.sections import Section, sections_of
from mkdocs_okf.search.documents import labels_of
from mkdocs_okf.search.query import Term, fold, is_phrase, phrase_of, stem, words_of
from mkdocs_okf.search.ranking import RankedPage, rank
from mkdocs_okf.search.text_index import PageText, TextIndex
from mkdocs_okf.search.words import UNSPACED_RUN
from mkdocs_okf.trust.verdicts import Freshness

MAX_QUERY = 300
EXCERPT = 200
_LEAD = 40
_EMPHASIS = re.compile(r"_(?:(?<!\w_)|(?!\w))_*+")
_FEW_PAGES = 20
"""So many are indexed again in less time than the index takes to write."""
_LISTING_LIMIT = 50_000
"""Characters of an index or a log. The rest repeats other pages."""


class Search:
    """Have it `follow` a bundle first. Of a later version, it reads only the pages that changed."""

    def __init__(self) -> None:
        self._followed: PublishedBundle | None = None
        self._index = TextIndex()

    def follow(self, published: PublishedBundle) -> "Search":
        if published is self._followed:
            return self
        self._published, self._key = published, key_of("text index", published.publication.root)
        if self._followed is None:
            self._index = published.cache.get(self._key) or self._index
        self._followed = None  # until the index is whole again
        if published.version:
            listed = published.cache.result(("searched", published.version), self._list_pages)
        else:
            listed = self._list_pages()
        self._pages, versions = listed
        if self._index.update(versions, self._text) > _FEW_PAGES:
            published.cache.put(self._key, self._index)
        self._followed = published
        return self

    def prepare(self) -> None:
        """Does now what the first mistyped word would otherwise wait for."""
        if not self._index.has_vocabulary:
            self._index.vocabulary()
            self._published.cache.put(self._key, self._index)

    def answer(self, query: str, filters: Mapping[str, str | None], limit: int) -> Answer:
        query = query[:MAX_QUERY].encode(errors="replace").decode().replace("\0", " ")
        published, terms = self._published, self._terms(query)
        matches = [self._index.matches(term, is_phrase=is_phrase(query)) for term in terms]
        ranked = rank(self._pages, query, terms, matches)
        paths = published.passing((each.id for each in ranked), filters)
        pages = [published.publication.documents[path] for path in paths[:limit]]
        is_corrected = any(term.is_corrected for term in terms)
        # Of two sections with one word each, the one with the rarer word is meant.
        weights = {
            pattern: 1 + 1 / len(found)
            for term, found in zip(terms, matches, strict=True)
            if found and (pattern := _pattern(term))
        }
        results = [published.about(page) | _place(page, weights) for page in pages]
        return {
            "corrected": " ".join(term.text for term in terms) if is_corrected else None,
            "total": len(paths),
            "results": results,
        }

    def _terms(self, query: str) -> list[Term]:
        if is_phrase(query):
            return [Term(query.strip()[1:-1], [phrase])] if (phrase := phrase_of(query)) else []
        stop_words = set(self._published.text["search"]["stop_words"].split())
        words = words_of(query, stop_words)
        if not all(map(self._index.knows, words)):
            self.prepare()
        return [self._index.term_for(word) for word in words]

    def _list_pages(self) -> tuple[dict[str, RankedPage], dict[str, str]]:
        """Those that are searched, by path, and a hash of all that each one's text comes from."""
        pages, versions = {}, {}
        for path, page in self._published.publication.documents.items():
            if page.meta.is_searched:
                entry = self._published.mounted.entries[path]
                is_stale = entry.standing.freshness is Freshness.STALE
                status = page.effective_status
                pages[path] = RankedPage(path, entry.title, status, is_stale, not page.is_content)
                versions[path] = key_of(*self._fields(page), page.body, page.syntax, page.kind)
        return pages, versions

    def _text(self, path: str) -> PageText:
        page = self._published.publication.documents[path]
        body = _wording(page)
        return PageText(*self._fields(page), body if page.is_content else body[:_LISTING_LIMIT])

    def _fields(self, page: Document) -> tuple[str, str, str]:
        labels = " ".join(labels_of(page, self._published.publication))
        return self._published.mounted.entries[page.path].title, page.description or "", labels


def _place(page: Document, weights: Mapping[re.Pattern[str], float]) -> Answer:
    """A word that the title has says little about which section is meant."""
    wanted = {each: weight for each, weight in weights.items() if not each.search(page.title)}
    sections = sections_of(page) if wanted or not page.description else []
    scores = [_section_score(each, wanted) for each in sections]
    if not any(scores):
        opening = page.description or next((each.text for each in sections if each.text), "")
        return {"section": None, "excerpt": _excerpt(opening, [])}
    best = sections[scores.index(max(scores))]
    return {"section": best.anchor, "excerpt": _excerpt(best.text, list(wanted))}


def _wording(page: Document) -> str:
    """The body without its comments and its links' targets, which needs no second parsing."""
    source, done, pieces = page.body.encode(), 0, []
    targets = (
        (span.start if reference.role is Role.CITATION else span.label_end, span.end)
        for reference, span in zip(page.outline.references, page.outline.spans, strict=True)
        if reference.role is Role.CITATION or span.label_end > span.start
    )
    for start, end in sorted((*targets, *comment_spans(page.body, page.syntax))):
        pieces.append(source[done:start])
        done = max(done, end)
    text = b" ".join((*pieces, source[done:])).decode(errors="replace")
    return _EMPHASIS.sub(" ", text.replace("\\_", "_"))


def _pattern(term: Term) -> re.Pattern[str] | None:
    words = fold(term.text).split()
    if not words:
        return None
    start = "" if UNSPACED_RUN.match(words[0]) else r"(?<![^\W_])"
    return re.compile(start + r"[\W_]*+".join(map(re.escape, (*words[:-1], stem(words[-1])))), re.I)


def _section_score(section: Section, weights: Mapping[re.Pattern[str], float]) -> float:
    """Most for a word in its heading, and then for many different words."""
    score = 0.0
    for pattern, weight in weights.items():
        count = len(pattern.findall(section.text))
        in_heading = 1.5 * bool(pattern.search(section.heading))
        score += weight * (in_heading + bool(count) + min(count, 5) / 10)
    return score


def _excerpt(text: str, patterns: Sequence[re.Pattern[str]]) -> str:
    """The stretch with the most different words of the query."""
    places = sorted(found.start() for each in patterns for found in [*each.finditer(text)][:20])

    def variety(place: int) -> int:
        return sum(bool(each.search(text, place, place + EXCERPT - _LEAD)) for each in patterns)

    place = max(places, key=variety, default=0)
    start = (text.find(" ", place - _LEAD, place) + 1 or place) if place > 2 * _LEAD else 0
    rest = text[start : start + EXCERPT]
    if len(text) > start + EXCERPT:
        rest = f"{rest[: rest.rfind(' ', EXCERPT - 30)]}…"
    return f"…{rest}" if start else rest

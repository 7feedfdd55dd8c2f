"""Searches a bundle, and quotes the passage of each page that answers best."""

from collections.abc import Mapping, Sequence

from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.cache import key_of
from mkdocs_okf.export.markdown import ConceptMarkdown
from mkdocs_okf.markdown.syntax import comment_spans
from mkdocs_okf.query.passages import passage, plain_text
from mkdocs_okf.query.pieces import pieces_of
from mkdocs_okf.query.published import Answer, PublishedBundle, clipped
from mkdocs_okf.query.sections import sections_of
from mkdocs_okf.search.documents import labels_of
from mkdocs_okf.search.matching import Match, as_corrected, match
from mkdocs_okf.search.query import TermKind, terms_of
from mkdocs_okf.search.ranking import RankedPage, rank
from mkdocs_okf.search.scoring import score, weight_of
from mkdocs_okf.search.text_index import TextIndex
from mkdocs_okf.search.vocabulary import Vocabulary
from mkdocs_okf.search.words import PageWords, words_of
from mkdocs_okf.trust.verdicts import Freshness

MAX_QUERY = 300
FIRST_PASSAGE, OTHER_PASSAGE = 1_200, 500
"""Characters."""
EXCERPT = 200
_TITLED = 0.3
"""What is left of the weight of a word that the title has, which says little of where to look."""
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
        if self._index.update(versions, self._words) > _FEW_PAGES:
            published.cache.put(self._key, self._index)
        self._layouts = {page.id: page.layout for page in self._index.pages.values()}
        self._vocabulary = Vocabulary(self._index.counts)
        self._followed = published
        return self

    def answer(self, query: str, filters: Mapping[str, str | None], limit: int) -> Answer:
        query = query[:MAX_QUERY].encode(errors="replace").decode()
        published = self._published
        terms = terms_of(query, set(published.text["search"]["stop_words"].split()))
        matches = match(terms, self._index, self._vocabulary)
        ranked = rank(self._pages, query, matches, score(self._layouts, matches))
        paths = published.passing((each.id for each in ranked), filters)
        pages = [published.publication.documents[path] for path in paths[:limit]]
        return {
            "corrected": as_corrected(query, matches),
            "total": len(paths),
            "results": [
                published.about(page)
                | self._quote(page, query, matches, OTHER_PASSAGE if number else FIRST_PASSAGE)
                for number, page in enumerate(pages)
            ],
        }

    def _quote(self, page: Document, query: str, matches: Sequence[Match], length: int) -> Answer:
        published, title = self._published, words_of(page.title)
        terms = [each for each in matches if each.term.kind is not TermKind.DOTTED_NAME]
        sought = [
            (each, weight_of(each.places, len(self._pages)) * (_TITLED if each.is_in(title) else 1))
            for each in terms
        ]
        text = ConceptMarkdown(published.mounted, page, {}, published.text, "/").content()
        pieces = [*pieces_of(text if page.is_content else text[:_LISTING_LIMIT], page.syntax)]
        asking = set(published.text["search"]["figure_words"].split())
        found = passage(pieces, sought, length, wants_figure=not asking.isdisjoint(words_of(query)))
        best = None if all(each.is_in(title) for each in terms) else found.best
        opening = page.description or "".join(map(plain_text, pieces[:1]))
        return {
            "section": best and _anchor_after(best.headings, page),
            "excerpt": clipped(plain_text(best) if best else opening, EXCERPT),
            "passage": clipped(found.markdown, FIRST_PASSAGE),
            "offset": found.offset,
        }

    def _list_pages(self) -> tuple[dict[str, RankedPage], dict[str, str]]:
        """Those that are searched, by path, and a hash of all that each one's text comes from."""
        pages, versions, publication = {}, {}, self._published.publication
        for path, page in publication.documents.items():
            if page.meta.is_searched:
                entry = self._published.mounted.entries[path]
                pages[path] = RankedPage(
                    path,
                    entry.title,
                    words_of(entry.title),
                    page.effective_status,
                    is_stale=entry.standing.freshness is Freshness.STALE,
                    is_listing=not page.is_content,
                    successor=publication.successors.get(path),
                )
                about = (entry.title, page.description or "", *labels_of(page, publication))
                versions[path] = key_of(*about, page.body, page.syntax, page.kind)
        return pages, versions

    def _words(self, path: str) -> PageWords:
        page = self._published.publication.documents[path]
        body = _wording(page) if page.is_content else _wording(page)[:_LISTING_LIMIT]
        labels = labels_of(page, self._published.publication)
        return PageWords.of(self._pages[path].title, page.description or "", labels, body)


def _anchor_after(headings: Sequence[str], page: Document) -> str | None:
    """That of the last of these headings which is the page's own, and not an embedded one."""
    sections, anchor = sections_of(page), None
    for heading in headings:
        same = (n for n, each in enumerate(sections) if words_of(each.heading) == words_of(heading))
        if (number := next(same, None)) is not None:
            anchor, sections = sections[number].anchor, sections[number + 1 :]
    return anchor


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
    return b" ".join((*pieces, source[done:])).decode(errors="replace").replace("\\_", "_")

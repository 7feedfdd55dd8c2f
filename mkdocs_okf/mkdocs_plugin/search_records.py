"""What our own search is told about each page of a MkDocs site."""

from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup
from mkdocs.structure.pages import Page

from mkdocs_okf.mkdocs_plugin.overlay.pages import without_trust
from mkdocs_okf.mkdocs_plugin.pages import ViewPage
from mkdocs_okf.search.documents import search_text, search_text_of
from mkdocs_okf.search.records import Record
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.views.view import View


def search_records(
    ours: Iterable[ViewPage], ordinary: Iterable[Page], overlaid: Mapping[str, View]
) -> Iterator[Record]:
    for page in ours:
        if page.view.is_searched:
            page.search_text = page.search_text or page.render_article().search_text
            yield from _record(page.view, page.search_text)
    for other in ordinary:
        html = without_trust(other.content or "")
        search, view = other.meta.get("search"), overlaid.get(other.file.src_uri)
        if isinstance(search, dict) and search.get("exclude"):
            continue
        if view:
            yield from _record(view, search_text_of(view, html))
        else:
            entry = PageSummary(Markup(other.title or "").striptags(), other.url)
            yield Record(entry=entry, text=search_text(entry, html))


def _record(view: View, text: bytes) -> Iterator[Record]:
    if view.bundle and (document := view.document):
        yield Record(
            entry=view.entry,
            text=text,
            tags=view.bundle.spellings.tags_of(document),
            successor=view.bundle.successor(document.path),
            is_listing=not document.is_content,
        )

"""What our own search is told about each page of a MkDocs site."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup
from mkdocs.structure.pages import Page

from mkdocs_okf.host.pages import ViewPage
from mkdocs_okf.search.documents import search_text
from mkdocs_okf.search.records import Record
from mkdocs_okf.site.summaries import PageSummary


def search_records(ours: Iterable[ViewPage], ordinary: Iterable[Page]) -> Iterator[Record]:
    for page in ours:
        view = page.view
        if view.bundle and (document := view.document):
            page.search_text = page.search_text or page.render_article().search_text
            yield Record(
                entry=view.entry,
                text=page.search_text,
                tags=document.tags,
                successor=view.bundle.successor(document.path),
                is_listing=not document.is_content,
            )
    for other in ordinary:
        search = other.meta.get("search")
        if not (isinstance(search, dict) and search.get("exclude")):
            entry = PageSummary(Markup(other.title or "").striptags(), other.url)
            yield Record(entry=entry, text=search_text(entry, other.content or ""))

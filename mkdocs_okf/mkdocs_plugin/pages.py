"""Presents views to MkDocs as files and pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_okf.markdown.headings import Heading
from mkdocs_okf.mkdocs_plugin.repo_links import RepoLinks
from mkdocs_okf.search.documents import SearchText, search_text_of
from mkdocs_okf.site.summaries import CODE_SPAN
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.site.views.view import View

_TOC_DEPTH = 4


@dataclass(frozen=True, slots=True)
class PageContext:
    """What the pages of one build share."""

    config: MkDocsConfig
    templates: Templates
    repo_links: RepoLinks
    now: datetime
    has_own_search: bool
    signs_as: str | None
    exports: Mapping[str, OutputPath]

    def markdown_url(self, view: View) -> str | None:
        export = self.exports.get(view.place.url)
        return export.url if export else None


class _Inputs(NamedTuple):
    """What another plugin may change before a page is rendered."""

    markdown: str
    edit_url: str | None
    canonical_url: str | None


@dataclass(frozen=True, slots=True)
class Article:
    """A page without the theme's frame. It is plain data, which a worker can send."""

    inputs: _Inputs
    html: str
    title_anchor: str
    headings: Sequence[Heading]
    anchors: frozenset[str]
    search_text: SearchText | None


class ViewPage(Page):
    """A page that we render. The events of other plugins apply to it as to any other."""

    def __init__(self, view: View, source: str, context: PageContext) -> None:
        file = _file(view, source, context.config, context.repo_links)
        super().__init__(escape(view.entry.title), file, context.config)
        self.view = view
        self.article: Article | None = None
        self.search_text: SearchText | None = None
        self.may_wait = False
        """Whether rendering is put off until a browser asks for the page."""
        self.unfolds = False
        """Whether an explicit `nav` asks for the tree of the folder that this page lists."""
        self.update_date = context.now.date().isoformat()
        self.meta = _meta(view)
        self._context = context
        if view.is_stub:
            self.canonical_url = self.abs_url = None  # which keeps it out of the sitemap

    @property
    def is_bare(self) -> bool:
        """Whether no other plugin has given Material more to draw for it in the navigation."""
        return self.meta.keys().isdisjoint(("icon", "status", "subtitle")) and not (
            hasattr(self, "typeset") or hasattr(self, "encrypted") or hasattr(self, "pages")
        )

    @property
    def is_changed_by_plugin(self) -> bool:
        return self.markdown not in (None, self._body)

    def show(self, view: View, context: PageContext) -> None:
        """Take the view that a later plan has for the same URL."""
        self.view, self._context, self.may_wait = view, context, False

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = self._body

    def render(self, config: MkDocsConfig, files: Files) -> None:
        if self.may_wait and not self.is_changed_by_plugin:
            self.content, self.toc = "", TableOfContents([])
            return
        if self.article is None or self.article.inputs != self._inputs:
            self.article = self.render_article()
        article = self.article
        self.content, self.search_text = article.html, article.search_text
        self.toc = _toc(Heading(1, self.view.entry.title, article.title_anchor), article.headings)
        self.present_anchor_ids = set(article.anchors)

    def render_article(self) -> Article:
        """Changes nothing, so a worker or another thread may call it."""
        view, context, inputs = self.view, self._context, self._inputs
        body = context.templates.body(view, inputs.markdown)
        rendered = context.templates.render(
            view,
            body,
            edit_url=inputs.edit_url,
            report_url=context.repo_links.report_url(view, inputs.canonical_url),
            markdown_url=context.markdown_url(view),
            sign_off=context.repo_links.sign_off(view, context.signs_as),
        )
        text = None
        if context.has_own_search and body and view.is_searched:
            text = search_text_of(view, body.html)
        return Article(
            inputs,
            rendered.html,
            title_anchor=(body and body.title_anchor) or "__okf-title",
            headings=rendered.headings,
            anchors=body.anchors if body else frozenset(),
            search_text=text,
        )

    @property
    def _body(self) -> str:
        return self.view.markdown

    @property
    def _inputs(self) -> _Inputs:
        markdown = self._body if self.markdown is None else self.markdown
        return _Inputs(markdown, self.edit_url, self.canonical_url)


def _file(view: View, source: str, config: MkDocsConfig, repo_links: RepoLinks) -> File:
    document, outside_nav = view.document, InclusionLevel.NOT_IN_NAV
    if document and view.bundle and document.path not in view.bundle.publication.unwritten:
        file = File(source, None, config.site_dir, config.use_directory_urls, inclusion=outside_nav)
        file.abs_src_path = str(view.bundle.mount.root / document.path)
        file.edit_uri = repo_links.edit_uri(view.bundle.mount, document.path)
    else:
        file = File.generated(config, source, content="", inclusion=outside_nav)
    file.dest_uri = view.place.file
    # MkDocs takes a README for its folder's index; here it is a page like any other.
    is_index = view.template in ("folder", "home") and not view.is_later_page
    file.name = "index" if is_index else f"{file.name}-page" if file.name == "index" else file.name
    return file


def _meta(view: View) -> dict[str, Any]:
    """Themes escape nothing and act on many keys, so they get only these, and escaped."""
    meta: dict[str, Any] = {"title": escape(view.entry.title), "template": "okf/main.html"}
    hidden = ["navigation", "toc"] if view.template == "graph" else []
    if view.entry.description:
        meta["description"] = escape(CODE_SPAN.sub(r"\2", view.entry.description))
    if view.bundle and view.document and view.document.tags:
        meta["tags"] = [str(escape(tag)) for tag in view.bundle.spellings.tags_of(view.document)]
        hidden.append("tags")  # the page shows them itself
    if not view.is_searched:
        meta["search"] = {"exclude": True}
    return meta | {"hide": hidden}


def _toc(title: Heading, headings: Sequence[Heading]) -> TableOfContents:
    path = [AnchorLink(escape(title.text), str(escape(title.anchor)), 1)]
    for heading in headings:
        if heading.level <= _TOC_DEPTH and heading.text:
            while path[-1].level >= heading.level:
                path.pop()
            link = AnchorLink(escape(heading.text), str(escape(heading.anchor)), heading.level)
            path[-1].children.append(link)
            path.append(link)
    return TableOfContents(path[:1])

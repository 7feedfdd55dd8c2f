"""Presents views to MkDocs as files and pages."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from markupsafe import escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from mkdocs_okf.host.repo_links import RepoLinks
from mkdocs_okf.render.body import Body
from mkdocs_okf.render.headings import Heading
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.views.view import View

_TOC_DEPTH = 4


class ViewPage(Page):
    """A page that we render. The events of other plugins apply to it as to any other."""

    def __init__(
        self,
        view: View,
        source: str,
        config: MkDocsConfig,
        templates: Templates,
        repository: RepoLinks,
        now: datetime,
    ) -> None:
        super().__init__(escape(view.entry.title), _file(view, source, config, repository), config)
        self.view = view
        self.body_html = ""
        self.unfolds = False
        """Whether an explicit `nav` asks for the tree of the folder that this page lists."""
        self.markdown_url: str | None = None
        self.update_date = now.date().isoformat()
        self.meta = _meta(view)
        self._templates, self._repository = templates, repository
        self._ahead: dict[str, Body | None] = {}
        if view.is_stub:
            self.canonical_url = self.abs_url = None  # which keeps it out of the sitemap

    @property
    def is_bare(self) -> bool:
        """Whether no other plugin has given Material more to draw for it in the navigation."""
        return self.meta.keys().isdisjoint(("icon", "status", "subtitle")) and not (
            hasattr(self, "typeset") or hasattr(self, "encrypted") or hasattr(self, "pages")
        )

    def read_source(self, config: MkDocsConfig) -> None:
        document = self.view.document
        self.markdown = document.body if document else ""

    def render_ahead(self) -> None:
        if document := self.view.document:
            self._ahead = {document.body: self._templates.body(self.view, document.body)}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        markdown = self.markdown or ""  # which another plugin may have changed
        body = self._ahead.get(markdown) or self._templates.body(self.view, markdown)
        self._ahead.clear()
        rendered = self._templates.render(
            self.view,
            body,
            edit_url=self.edit_url,
            report_url=self._repository.report_url(self.view, self.canonical_url),
            markdown_url=self.markdown_url,
        )
        title_anchor = (body and body.title_anchor) or "__okf-title"
        self.content = rendered.html
        self.body_html = body.html if body else ""
        self.toc = _toc(Heading(1, self.view.entry.title, title_anchor), rendered.headings)
        self.present_anchor_ids = set(body.anchors) if body else set()


def _file(view: View, source: str, config: MkDocsConfig, repository: RepoLinks) -> File:
    document, outside_nav = view.document, InclusionLevel.NOT_IN_NAV
    if document and view.bundle:
        file = File(source, None, config.site_dir, config.use_directory_urls, inclusion=outside_nav)
        file.abs_src_path = str(view.bundle.mount.root / document.path)
        file.edit_uri = repository.edit_uri(view.bundle.mount, document.path)
    else:
        file = File.generated(config, source, content="", inclusion=outside_nav)
    file.dest_uri = view.place.file
    # MkDocs takes a README for its folder's index; here it is a page like any other.
    is_index = view.template in ("folder", "home")
    file.name = "index" if is_index else f"{file.name}-page" if file.name == "index" else file.name
    return file


def _meta(view: View) -> dict[str, Any]:
    """Themes escape nothing and act on many keys, so they get only these, and escaped."""
    meta: dict[str, Any] = {"title": escape(view.entry.title), "template": "okf/main.html"}
    hidden = ["navigation", "toc"] if view.template == "graph" else []
    if view.entry.description:
        meta["description"] = escape(view.entry.description)
    if view.document and view.document.tags:
        meta["tags"] = [str(escape(tag)) for tag in view.document.tags]
        hidden.append("tags")  # the page shows them itself
    if view.document is None:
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

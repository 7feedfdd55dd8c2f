"""A build under `overlay`, which is planned twice.

The first plan knows only each page's trust keys. It gives the banners that other plugins see, and
the URLs that links may lead to. Once MkDocs has written the pages, they are read back, and the
second plan is made from what they hold. All that we publish about them comes from that one, and
only then can a review of a rendered page count.
"""

from collections.abc import Iterator, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from jinja2 import Environment
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.model import Content
from mkdocs_okf.mkdocs_plugin import mkdocs_internals, theme
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.build_log import log_findings
from mkdocs_okf.mkdocs_plugin.host_site import place_of
from mkdocs_okf.mkdocs_plugin.overlay.absolute_links import AbsoluteLinks
from mkdocs_okf.mkdocs_plugin.overlay.hiding import (
    assets_of_hidden_pages,
    in_use,
    remove_hidden_pages,
)
from mkdocs_okf.mkdocs_plugin.overlay.shown_body import BodyReader
from mkdocs_okf.mkdocs_plugin.overlay.to_markdown import written_page
from mkdocs_okf.mkdocs_plugin.pages import PageContext, ViewPage
from mkdocs_okf.mkdocs_plugin.written_html import ADDITION, OPENING_TITLE, WrittenHtml
from mkdocs_okf.project.written_pages import WrittenPage, WrittenSite
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.planning import plan_site
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.site.views.view import View
from mkdocs_okf.workers import parallel_map

_NO_ADDITION = "<okf-overlay></okf-overlay>"


class OverlayBuild(Build):
    written: dict[str, WrittenPage]
    """By path."""

    @cached_property
    def _early_html(self) -> dict[str, str]:
        """By URL, each page's content before other plugins took it."""
        return {}

    def take_files(self, listed: Files) -> Files:
        self.config.docs_dir, self.config.exclude_docs = self._docs_settings
        remove_hidden_pages(listed, self.bundles[0], self.config.docs_dir)
        return listed

    def take_final_files(self, files: Files) -> Files:
        """Other plugins, such as the blog, have given the pages their URLs."""
        return self._add_pages(files)

    def rendered(self, html: str, page: Page) -> str:
        html, view = super().rendered(html, page), self._view_of(page)
        # In a build that is only read, a page with no trust key may be about to be signed off.
        is_only_read = not self.bundles[0].policy.hide_private
        if view is None and (isinstance(page, ViewPage) or not is_only_read):
            return html
        self._early_html[page.url] = html
        cut = title.end() if (title := OPENING_TITLE.match(html)) else 0
        above, below = _additions(view, page, self._context) if view else [_NO_ADDITION] * 2
        return html[:cut] + above + html[cut:] + below

    def before_writing(self, env: Environment) -> None:
        self.env, self._own_styles = env, self.config.extra_css
        self._contents = [(url, page.content or "") for url, page in self.ordinary.items()]
        self.withheld_assets: list[File] = assets_of_hidden_pages(self.files, self.bundles[0])
        for file in self.withheld_assets:
            self.files.remove(file)

    def before_page(self, context: TemplateContext, page: Page | None) -> None:
        """Only the pages that we make or add to get our styles."""
        super().before_page(context, page)
        is_ours = isinstance(page, ViewPage) or (page and self._view_of(page))
        styles = theme.styles(signs=bool(self.signs_as))
        added = [name for name in styles if is_ours and name not in self._own_styles]
        context["config"].extra_css = [*added, *self._own_styles]

    def finish(self) -> None:
        """A plugin that translates the site is about to change the config."""
        self.config.extra_css = self._own_styles
        self.config = copy(self.config)
        self.config.theme = deepcopy(self.config.theme)

    def after_all_plugins(self) -> None:
        builds = [each for each in (self, *self.translations) if isinstance(each, OverlayBuild)]
        logged = {found for each in self.site.bundles for found in each.findings}
        self._use_plan(self._plan_from_written_pages(builds))
        for each in self.site.bundles:
            log_findings(each.mount.root, (f for f in each.findings if f not in logged))
        for build in builds:
            for view in build._renew_additions(self.site):
                self.views[view.place.url] = view
            self.ordinary |= build.ordinary
        self._write_own_pages()
        self._write_all_data()
        super().finish()
        if withheld := [file for build in builds for file in build.withheld_assets]:
            contents = (page for build in builds for page in build._contents)
            for file in in_use(withheld, self.config, contents):
                file.copy_file()

    def complete(self, file: str) -> None:
        """What changed in a page takes a build of its old version, so it waits to be asked for."""
        changes = self.site.bundles[0].changes
        for page in (page for page in self.ordinary.values() if page.file.dest_uri == file):
            view = self.views.get(page.url)
            if view and changes and changes.prepare(page.file.src_uri):
                _write_additions(view, page, self._context)

    @property
    def rendered_bodies(self) -> Mapping[str, Content]:
        return self._judged.bundle.rendered

    def written_site(self) -> WrittenSite:
        bundle = self._judged.bundle
        pages = {path: bundle.documents[path] for path in bundle.rendered}
        digests = {path: digest(bundle, page) for path, page in pages.items()}
        keys = {path: page.covered for path, page in pages.items()}
        return WrittenSite(self.written, bundle.rendered, digests, keys)

    def _add_to_theme(self) -> None:
        config = self.config
        theme.add_templates(config)
        if self.has_own_search or self.signs_as or len(self.bundles) > 1:
            theme.add_to_every_page(config, signs=bool(self.signs_as))
        if not any(isinstance(each, AbsoluteLinks) for each in config.markdown_extensions):
            concepts = {each.path for each in self.bundles[0].bundle.concepts.values()}
            config.markdown_extensions.append(AbsoluteLinks(concepts))  # type: ignore[arg-type]

    def _can_wait(self, page: ViewPage) -> bool:
        return not _is_of_mounted_bundle(page.view)

    def _first_plan(self) -> SitePlan:
        docs, *mounted = self.bundles
        pages = dict.fromkeys(self._host.places or ())
        return plan_site([replace(docs, pages=pages), *mounted], self._host)

    def _plan_from_written_pages(self, builds: list["OverlayBuild"]) -> SitePlan:
        docs, *mounted = self.bundles
        files = [file for build in reversed(builds) for file in build.others]
        sources = {file.dest_uri: file.src_uri for file in files}
        places: dict[str, OutputPath] = {}
        for build in reversed(builds):  # a page that has no translation keeps its first URL
            places |= build._host.places or {}
        pages = [
            page
            for build in builds
            for page in build.ordinary.values()
            if page.file.src_uri in docs.bundle.documents
            if places.get(page.file.src_uri) == place_of(page.file)
        ]

        stubs = {v.place.file: v.path for v in self.site.views if v.is_stub and v.path}
        bodies = BodyReader(docs.bundle, Path(self.config.site_dir), stubs | sources)
        early = {url: html for build in builds for url, html in build._early_html.items()}

        def read(page: Page) -> tuple[WrittenPage, Content | None] | None:
            if (written := WrittenHtml.of(page)) is None:
                return None
            body = bodies.read(written, early[page.url]) if page.url in early else None
            return written_page(written, sources), body

        results = zip(pages, parallel_map(read, pages), strict=True)
        found = {page.file.src_uri: result for page, result in results if result}
        self.written = {path: written for path, (written, _) in found.items()}
        # If the pages were rendered beforehand, what is hidden was decided by that.
        rendered = docs.bundle.rendered or {p: body for p, (_, body) in found.items() if body}
        self._judged = replace(docs.with_rendered(rendered), pages=self.written)
        taken = {file for build in builds for file in build._host.files}
        host = replace(self._host, places=places, files=taken)
        return plan_site([self._judged, *mounted], host)

    def _renew_additions(self, site: SitePlan) -> Iterator[View]:
        """Gives the view of each page that has them, at that page's own place."""
        context, places = self.page_context(site), self._host.places or {}
        for page in self.ordinary.values():
            view, place = site.overlaid.get(page.file.src_uri), place_of(page.file)
            if view and places.get(page.file.src_uri) == place:
                yield (view := replace(view, place=place))
                _write_additions(view, page, context)

    def _write_own_pages(self) -> None:
        """MkDocs has written those of the first plan, but empty."""
        config, files = self.config, self.files.documentation_pages()
        for view in self.site.views:
            if not _is_of_mounted_bundle(view):
                page = self.pages.get(view.place.url)
                page = page or ViewPage(view, self.files.source_for(view), self._context)
                page.show(view, self._context)
                mkdocs_internals.populate(page, config, self.files)
                mkdocs_internals.write_page(page, config, files, self.nav.whole, self.env)

    def _view_of(self, page: Page) -> View | None:
        """A blog's second page has its first one's file, and gets no banner."""
        view = self.site.overlaid.get(page.file.src_uri)
        return view if view and view.place.file == page.file.dest_uri else None


def _write_additions(view: View, page: Page, context: PageContext) -> None:
    if (written := WrittenHtml.of(page)) and written.additions:
        html = written.with_additions(*_additions(view, page, context))
        Path(page.file.abs_dest_path).write_bytes(html.encode())


def _additions(view: View, page: Page, context: PageContext) -> list[str]:
    """What goes above the page's text, and what goes below it."""
    rendered = context.templates.render(
        view,
        context.templates.body(view, ""),
        report_url=context.repo_links.report_url(view, page.canonical_url),
        markdown_url=context.markdown_url(view),
        sign_off=context.repo_links.sign_off(view, context.signs_as),
    )
    return ADDITION.findall(rendered.html)


def _is_of_mounted_bundle(view: View) -> bool:
    return view.bundle is not None and not view.bundle.mount.is_overlay

"""One build of the site: what happens at each of MkDocs's events."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.bundle.files import SITE_MARKER
from mkdocs_okf.bundle.model import Content
from mkdocs_okf.export.data_files import data_files
from mkdocs_okf.export.llms import LLMS_FILE
from mkdocs_okf.mkdocs_plugin import theme
from mkdocs_okf.mkdocs_plugin.build_log import as_plugin_errors, log_plan
from mkdocs_okf.mkdocs_plugin.builtin_search import adjust_index_file
from mkdocs_okf.mkdocs_plugin.explicit_nav import nav_names, prepare_explicit
from mkdocs_okf.mkdocs_plugin.files import AliasedFiles, hide_bundles_from_mkdocs, other_files
from mkdocs_okf.mkdocs_plugin.host_site import host_site
from mkdocs_okf.mkdocs_plugin.modes import Mode
from mkdocs_okf.mkdocs_plugin.nav import Nav
from mkdocs_okf.mkdocs_plugin.ordinary_pages import strings_in, with_marks
from mkdocs_okf.mkdocs_plugin.pages import PageContext, ViewPage
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.mkdocs_plugin.repo_links import RepoLinks
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.search.documents import search_text, search_text_of
from mkdocs_okf.search.index import Indexer
from mkdocs_okf.search.records import Record
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.planning import plan_site
from mkdocs_okf.site.summaries import PageSummary, TrustSummary
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import load_text
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.policy import HiddenReason
from mkdocs_okf.workers import Jobs, parallel_map, time_to_clean_up, workers_for


class Build:
    env: Environment

    def __init__(
        self,
        bundles: Sequence[JudgedBundle],
        config: MkDocsConfig,
        progress: Progress,
        mode: Mode,
        signs_as: str | None,
    ) -> None:
        self.bundles, self.config, self.mode, self.signs_as = bundles, config, mode, signs_as
        self.settings, self.now = bundles[0].settings, bundles[0].now
        self.cache = bundles[0].bundle.reader.cache
        self.snapshots = {each.mount: each.snapshot for each in bundles}
        self.nav_setting = config.nav
        self.pages: dict[str, ViewPage] = {}
        """By URL."""
        self.views: dict[str, View] = {}
        """Likewise, with what an overlay adds."""
        self.ordinary: dict[str, Page] = {}
        """Likewise, those that MkDocs renders."""
        self.data: dict[str, Callable[[], str]] = {}
        self.translations: list[Build] = []
        self._has_builtin_search = any(name.endswith("search") for name in config.plugins)
        self.has_own_search = self.settings.search and not self._has_builtin_search
        self._progress = progress
        self._beside_pages: Jobs[None] = Jobs((), workers=1)
        self._add_to_theme()

    @as_plugin_errors()
    def read_config(self) -> None:
        """Once other plugins have had their say on it."""
        config = self.config
        self._language = theme.language(config)
        self._text = load_text(config.theme.dirs, self._language)
        self._docs_settings = config.docs_dir, config.exclude_docs

    def before_listing(self) -> None:
        self.read_config()
        write_file(b"", str(Path(self.config.site_dir, SITE_MARKER)))
        hide_bundles_from_mkdocs(self.config, self.snapshots)

    def take_files(self, listed: Files) -> Files:
        """Before any other plugin has seen them."""
        self.config.docs_dir, self.config.exclude_docs = self._docs_settings
        return self._add_pages(listed)

    def take_final_files(self, files: Files) -> Files:
        return files

    @as_plugin_errors()
    def render_articles(self) -> None:
        """On every core. MkDocs then takes each page through its events, in order."""
        for page in self.pages.values():
            page.may_wait = self._can_wait(page)
        pages = [page for page in self.pages.values() if not page.may_wait]
        step = partial(self._progress.step, "Rendering pages", len(pages))
        articles = parallel_map(ViewPage.render_article, pages, step)
        for page, article in zip(pages, articles, strict=True):
            page.article = article

    def rendered(self, html: str, page: Page) -> str:
        if isinstance(page, ViewPage):
            if page.view.document and hasattr(page, "encryptcontent"):
                raise PluginError(
                    f"'{page.view.path}' is a bundle's page, whose text the search and the exports "
                    "give out, so encrypting it would hide nothing; set `overlay: true` instead."
                )
            return html
        if self.settings.now:
            page.update_date = self.now.date().isoformat()
        self.ordinary[page.url] = page
        is_concept = page.file.src_uri in self.site.overlaid
        return with_marks(html, page.url, partial(self._marks_for, from_concept=is_concept))

    def before_writing(self, env: Environment) -> None:
        """Workers write the data and the search index while MkDocs writes the pages."""
        self.env = env
        if self.mode is Mode.LAZY:
            self.files.withheld = {page.file.dest_uri for page in self.pages.values()}
            return
        jobs = [self._write_all_data, *([] if self.ordinary else [self._write_own_index])]
        self._beside_pages = Jobs(jobs, workers_for(len(self.pages)))

    def before_page(self, context: TemplateContext, page: Page | None) -> None:
        self._progress.step("Writing pages", len(self.pages))
        context["nav"] = self.nav.around(page)

    @as_plugin_errors()
    def finish(self) -> None:
        self.files.withheld = ()
        self._progress.say("Writing data and the search index")
        self._beside_pages.results()
        if self.ordinary:  # which are indexed as they were written
            self._write_own_index()
        if self._has_builtin_search:
            adjust_index_file(Path(self.config.site_dir), self.views.values())
        self._progress.stop()

    def after_all_plugins(self) -> None:
        """Every page is as it will stay, in every language."""

    @property
    def rendered_bodies(self) -> Mapping[str, Content]:
        """Those of an overlay's pages, by path, once they are written."""
        return {}

    def complete(self, file: str) -> None:
        """A browser is asking for that file under site_dir."""

    def stop(self) -> None:
        self._beside_pages.stop()

    def write_data(self, file: str) -> None:
        write_file(self.data[file]().encode(), str(Path(self.config.site_dir, file)))

    def write_search_index(self, indexer: Indexer, stop: Event) -> None:
        indexer.index(self._search_records(), Path(self.config.site_dir), self._language, stop)

    def page_context(self, site: SitePlan) -> PageContext:
        config, text = self.config, self._text
        features, live = config.theme.get("features") or [], self.settings.now is None
        return PageContext(
            config,
            Templates(
                config.theme.dirs, features, text, site, self._urls(site), self.now, live=live
            ),
            RepoLinks(config, text),
            self.now,
            self.has_own_search,
            self.signs_as,
            site.exports,
        )

    def _add_to_theme(self) -> None:
        theme.add_templates(self.config)
        theme.add_to_every_page(self.config, signs=bool(self.signs_as))

    def _can_wait(self, page: ViewPage) -> bool:
        return self.mode is Mode.LAZY

    def _add_pages(self, listed: Files) -> Files:
        config = self.config
        self._progress.say("")
        self.others = other_files(
            listed, config.docs_dir, self.snapshots, signs=bool(self.signs_as)
        )
        self._host = host_site(self.bundles, self.others, config, self._text)
        self._use_plan(self._first_plan())
        log_plan(self.site, self.others.src_uris)
        self.files = AliasedFiles((f for f in self.others if f.dest_uri not in self.data), listed)
        for view in self.site.views:
            page = ViewPage(view, self.files.source_for(view), self._context)
            self.pages[view.place.url] = page
            self.files.add(page.file, view.bundle, None if view.is_later_page else view.path)
        for bundle in self.site.bundles:
            self.files.add_assets(bundle, config)
        if self.nav_setting is not None:
            names = nav_names(self.site, self.pages, self.others, strings_in(self.nav_setting))
            config.nav = prepare_explicit(self.nav_setting, dict(names))
        self.nav = Nav(self.site, self.pages, self._context.templates, self._text, config)
        return self.files

    def _first_plan(self) -> SitePlan:
        return plan_site(self.bundles, self._host)

    def _use_plan(self, site: SitePlan) -> None:
        config, text = self.config, self._text
        self.site, self._context = site, self.page_context(site)
        self.views = {view.place.url: view for view in (*site.views, *site.overlaid.values())}
        self.data = data_files(
            site, text, self.now, description=config.site_description, site_url=config.site_url
        )
        self.data[theme.SETTINGS_FILE] = partial(
            theme.settings_module,
            self._language,
            text,
            self._urls(site),
            self.settings.now,
            search=self.has_own_search,
            signs=bool(self.signs_as),
        )
        own = self.others.get_file_from_path(LLMS_FILE)
        if own and own.inclusion is not InclusionLevel.EXCLUDED:
            del self.data[LLMS_FILE]

    def _urls(self, site: SitePlan) -> dict[str, str]:
        home = "" if self.config.use_directory_urls else "index.html"
        return {name: entry.url for name, entry in site.tools.items()} | {"home": home}

    def _write_all_data(self) -> None:
        for file in self.data:
            self.write_data(file)

    def _write_own_index(self) -> None:
        if self.has_own_search and self.mode is Mode.WHOLE:
            with time_to_clean_up() as stop:  # Pagefind's process and its files
                self.write_search_index(Indexer(self.cache), stop)

    def _search_records(self) -> Iterator[Record]:
        for page in self.pages.values():
            if page.view.is_searched:
                page.search_text = page.search_text or page.render_article().search_text
                if page.search_text:
                    yield Record.of(page.view, page.search_text)
        for url, other in self.ordinary.items():
            from mkdocs_okf.mkdocs_plugin.written_html import WrittenHtml  # slow to import

            if (written := WrittenHtml.of(other)) and written.is_searched:
                if view := self.views.get(url):
                    yield Record.of(view, search_text_of(view, written.text_html))
                else:
                    entry = PageSummary(written.title, url)
                    yield Record(entry=entry, text=search_text(entry, written.text_html))

    def _marks_for(self, url: str, *, from_concept: bool) -> str:
        view, marks = self.views.get(url), self._context.templates.marks
        if view is None or (view.bundle and view.bundle.mount.is_overlay and not from_concept):
            return ""
        if view.is_stub:
            return marks(TrustSummary.of_stub(HiddenReason(view.context["reason"])), "stub")
        return marks(view.entry.standing, "flags")

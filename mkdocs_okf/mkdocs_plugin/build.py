"""One build of the site: what happens at each of MkDocs's events."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from threading import Event

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from mkdocs_okf.bundle.files import SITE_MARKER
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
from mkdocs_okf.mkdocs_plugin.options import Options
from mkdocs_okf.mkdocs_plugin.ordinary_pages import with_marks
from mkdocs_okf.mkdocs_plugin.overlay.hiding import remove_hidden
from mkdocs_okf.mkdocs_plugin.overlay.pages import with_trust
from mkdocs_okf.mkdocs_plugin.pages import PageContext, ViewPage
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.mkdocs_plugin.repo_links import RepoLinks
from mkdocs_okf.mkdocs_plugin.search_records import search_records
from mkdocs_okf.mkdocs_plugin.snapshots import Snapshots
from mkdocs_okf.search.index import Indexer
from mkdocs_okf.site.planning import plan_site
from mkdocs_okf.site.summaries import TrustSummary
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import load_text
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.load import bundle_of
from mkdocs_okf.trust.verdicts import resolve_now
from mkdocs_okf.workers import Jobs, parallel_map, workers_for


class Build:
    def __init__(
        self,
        options: Options,
        config: MkDocsConfig,
        snapshots: Snapshots,
        progress: Progress,
        mode: Mode,
    ) -> None:
        self.options, self.config, self.snapshots = options, config, snapshots
        self.now = resolve_now(options.now)
        self.mode = mode
        self.nav_setting = config.nav
        self.pages: dict[str, ViewPage] = {}
        """By URL."""
        self.views: dict[str, View] = {}
        """Likewise, with what an overlay adds."""
        self.data: dict[str, Callable[[], str]] = {}
        self._has_builtin_search = any(name.endswith("search") for name in config.plugins)
        self.has_own_search = options.search and not self._has_builtin_search
        self._progress = progress
        self._text = load_text(config.theme.dirs, theme.language(config))
        self._docs_settings = config.docs_dir, config.exclude_docs
        self._ordinary: dict[str, Page] = {}
        self._beside_pages: Jobs[None] = Jobs((), workers=1)

    def before_listing(self) -> None:
        write_file(b"", str(Path(self.config.site_dir, SITE_MARKER)))
        hide_bundles_from_mkdocs(self.config, self.snapshots)

    def take_files(self, listed: Files) -> Files:
        """Before any other plugin has seen them."""
        config, options = self.config, self.options
        self._progress.say("")
        config.docs_dir, config.exclude_docs = self._docs_settings
        self._bundles = {
            mount: bundle_of(snapshot, history=options.history)
            for mount, snapshot in self.snapshots.items()
        }
        if not options.overlay:
            return self._add_pages(listed)
        mount, docs = next(iter(self._bundles.items()))
        remove_hidden(listed, config, mount, docs, options.policy, self.now)
        return listed

    def take_final_files(self, files: Files) -> Files:
        """An overlay needs the URLs that other plugins, such as the blog, give to pages."""
        return self._add_pages(files) if self.options.overlay else files

    def _add_pages(self, listed: Iterable[File]) -> Files:
        config, options, text = self.config, self.options, self._text
        self.others = other_files(
            listed, config.docs_dir, self.snapshots, signs=bool(options.signs_as)
        )
        self.site = site = plan_site(
            self._bundles,
            host_site(self._bundles, self.others, config, text),
            options.policy,
            options.rules,
            self.now,
            shows_changes=options.show_changes,
            shows_comments=bool(options.signs_as),
            uses_history=options.history,
        )
        log_plan(site, self.others.src_uris)

        urls = {name: entry.url for name, entry in site.tools.items()}
        urls["home"] = "" if config.use_directory_urls else "index.html"
        features, live = config.theme.get("features") or [], options.now is None
        self._templates = Templates(
            config.theme.dirs, features, text, site, urls, self.now, live=live
        )
        self._context = PageContext(
            config,
            self._templates,
            RepoLinks(config, text),
            self.now,
            self.has_own_search,
            options.signs_as,
            site.exports,
        )
        self.data = self._data_files(urls)
        self.files = self._all_files()
        self.views = {view.place.url: view for view in (*site.views, *site.overlaid.values())}
        if self.nav_setting is not None:
            names = dict(nav_names(site, self.pages, self.others))
            config.nav = prepare_explicit(self.nav_setting, names)
        self.nav = Nav(site, self.pages, self._templates, text, config)
        return self.files

    @as_plugin_errors()
    def render_articles(self) -> None:
        """On every core. MkDocs then takes each page through its events, in order."""
        pages = list(self.pages.values())
        if self.mode is Mode.LAZY:
            for page in pages:
                page.may_wait = True
            return
        step = partial(self._progress.step, "Rendering pages", len(pages))
        articles = parallel_map(ViewPage.render_article, pages, step)
        for page, article in zip(pages, articles, strict=True):
            page.article = article

    def rendered(self, html: str, page: Page) -> str:
        if isinstance(page, ViewPage):
            return html
        if self.options.now:
            page.update_date = self.now.date().isoformat()
        self._ordinary[page.url] = page
        view = self.site.overlaid.get(page.file.src_uri)
        html = with_marks(html, page.url, partial(self._marks_for, is_left_alone=view is None))
        is_at_its_url = view and view.place.file == page.file.dest_uri  # unlike a blog's page 2
        return with_trust(html, page, view, self._context) if view and is_at_its_url else html

    def before_writing(self) -> None:
        """Workers write the data and the search index while MkDocs writes the pages."""
        if self.mode is Mode.LAZY:
            self.files.withheld = {page.file.dest_uri for page in self.pages.values()}
            return
        jobs = [self._write_all_data]
        if self.has_own_search and self.mode is Mode.WHOLE:
            jobs.append(partial(self.write_search_index, Indexer(), Event()))
        self._beside_pages = Jobs(jobs, workers_for(len(self.pages)))

    def nav_for(self, page: Page | None) -> Navigation:
        self._progress.step("Writing pages", len(self.pages))
        return self.nav.around(page)

    @as_plugin_errors()
    def finish(self) -> None:
        self.files.withheld = ()
        self._progress.say("Writing data and the search index")
        self._beside_pages.results()
        if self._has_builtin_search:
            adjust_index_file(Path(self.config.site_dir), self.views.values())
        self._progress.stop()

    def stop(self) -> None:
        self._beside_pages.stop()

    def write_data(self, file: str) -> None:
        write_file(self.data[file]().encode(), str(Path(self.config.site_dir, file)))

    def write_search_index(self, indexer: Indexer, stop: Event) -> None:
        records = search_records(self.pages.values(), self._ordinary.values(), self.site.overlaid)
        indexer.index(records, Path(self.config.site_dir), theme.language(self.config), stop)

    def _write_all_data(self) -> None:
        for file in self.data:
            self.write_data(file)

    def _data_files(self, urls: dict[str, str]) -> dict[str, Callable[[], str]]:
        config, text = self.config, self._text
        data = data_files(
            self.site, text, self.now, description=config.site_description, site_url=config.site_url
        )
        data[theme.SETTINGS_FILE] = partial(
            theme.settings_module, config, text, urls, self.options, self.has_own_search
        )
        own = self.others.get_file_from_path(LLMS_FILE)
        if own and own.inclusion is not InclusionLevel.EXCLUDED:
            del data[LLMS_FILE]
        return data

    def _all_files(self) -> AliasedFiles:
        files = AliasedFiles(file for file in self.others if file.dest_uri not in self.data)
        for view in self.site.views:
            page = self.pages[view.place.url] = ViewPage(
                view, files.source_for(view), self._context
            )
            files.add(page.file, view.bundle, None if view.is_later_page else view.path)
        for bundle in self.site.bundles:
            files.add_assets(bundle, self.config)
        return files

    def _marks_for(self, url: str, *, is_left_alone: bool) -> str:
        view = self.views.get(url)
        if view is None or (is_left_alone and view.bundle and view.bundle.mount.is_overlay):
            return ""
        if view.is_stub:
            return self._templates.marks(TrustSummary(str(view.context["reason"])), "stub")
        return self._templates.marks(view.entry.standing, "flags")

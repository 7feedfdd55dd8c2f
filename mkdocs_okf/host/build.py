"""One build of the site: what happens at each of MkDocs's events."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from mkdocs_okf.bundle.files import SITE_MARKER
from mkdocs_okf.bundle.load import assemble
from mkdocs_okf.bundle.model import DEPRECATED
from mkdocs_okf.export.data_files import data_files
from mkdocs_okf.export.llms import LLMS_FILE
from mkdocs_okf.host import theme
from mkdocs_okf.host.builtin_search import adjust_builtin_index
from mkdocs_okf.host.explicit_nav import nav_names, prepare_explicit
from mkdocs_okf.host.files import AliasedFiles, Blindfold
from mkdocs_okf.host.nav import Nav
from mkdocs_okf.host.options import Options
from mkdocs_okf.host.ordinary_pages import with_marks
from mkdocs_okf.host.pages import ViewPage
from mkdocs_okf.host.planning import plan_site
from mkdocs_okf.host.progress import Progress
from mkdocs_okf.host.repo_links import RepoLinks
from mkdocs_okf.host.snapshots import Snapshots
from mkdocs_okf.search.index import Indexer
from mkdocs_okf.search.records import Record
from mkdocs_okf.site.summaries import PageSummary, TrustSummary
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import load_text
from mkdocs_okf.trust.verdicts import resolve_now


class Build:
    def __init__(
        self, options: Options, config: MkDocsConfig, snapshots: Snapshots, progress: Progress
    ) -> None:
        self.options, self.config, self.snapshots = options, config, snapshots
        self.progress = progress
        self.now = resolve_now(options.now)
        self.nav_setting = config.nav
        self.pages: dict[str, ViewPage] = {}
        """By URL."""
        self.data: dict[str, Callable[[], str]] = {}
        self._text = load_text(config.theme.dirs, theme.language(config))
        self._blindfold = Blindfold(config, snapshots)
        self._ordinary: dict[str, Page] = {}
        self._has_builtin_search = any(name.endswith("search") for name in config.plugins)

    def before_listing(self) -> None:
        write_file(b"", str(Path(self.config.site_dir, SITE_MARKER)))
        self._blindfold.put_on()

    def add_files(self, listed: Iterable[File]) -> Files:
        config, options, text = self.config, self.options, self._text
        self.progress.say("")
        self.others = Files(self._blindfold.take_off(listed))
        bundles = {m: assemble(m.root, r.inventory, r.documents) for m, r in self.snapshots.items()}
        self.site = site = plan_site(bundles, self.others, options, config, text, self.now)
        urls = {name: entry.url for name, entry in site.tools.items()}
        urls["home"] = "" if config.use_directory_urls else "index.html"
        self._templates = Templates(config, text, site, urls, self.now, live=options.now is None)
        self.files = self._register()
        if self.nav_setting is not None:
            names = dict(nav_names(site, self.pages, self.others))
            config.nav = prepare_explicit(self.nav_setting, names)
        self.nav = Nav(site, self.pages, self._templates, text, config)

        search = options.search and not self._has_builtin_search
        self.data = data_files(site, config, text, self.now)
        self.data[theme.SETTINGS_FILE] = lambda: theme.settings_module(
            config, text, urls, options.now, search
        )
        own = self.others.get_file_from_path(LLMS_FILE)
        if own and own.inclusion is not InclusionLevel.EXCLUDED:
            del self.data[LLMS_FILE]
        return self.files

    def render_bodies(self) -> None:
        """Quicker than by turns with the templates, as the processor's caches stay warm."""
        for page in self.pages.values():
            self.progress.step("Rendering Markdown", len(self.pages))
            page.render_ahead()

    def rendered(self, html: str, page: Page) -> str:
        self.progress.step("Rendering pages", len(self.pages))
        if isinstance(page, ViewPage):
            return html
        if self.options.now:
            page.update_date = self.now.date().isoformat()
        self._ordinary[page.url] = page
        return with_marks(html, page.url, self._marks_for)

    def nav_for(self, page: Page | None) -> Navigation:
        self.progress.step("Writing pages", len(self.pages))
        return self.nav.around(page)

    def write_data(self, file: str) -> None:
        write_file(self.data[file]().encode(), str(Path(self.config.site_dir, file)))

    def finish(self, indexer: Indexer, *, serving: bool) -> None:
        for file in self.data:
            self.progress.step("Writing data", len(self.data))
            self.write_data(file)
        self.progress.say("Indexing for search")
        self.index(indexer, background=serving)
        self.progress.stop()

    def index(self, indexer: Indexer, *, background: bool) -> None:
        site_dir = Path(self.config.site_dir)
        if self._has_builtin_search:
            views = [page.view for page in self.pages.values()]
            adjust_builtin_index(
                site_dir,
                left_out={v.place.url for v in views if v.document is None},
                demoted={v.place.url for v in views if v.entry.standing.status == DEPRECATED},
            )
        elif self.options.search:
            records = list(self._records())
            indexer.index(records, site_dir, theme.language(self.config), background=background)

    def _register(self) -> AliasedFiles:
        files, repository = AliasedFiles(self.others), RepoLinks(self.config, self._text)
        for view in self.site.views:
            source = files.source_for(view)
            page = ViewPage(view, source, self.config, self._templates, repository, self.now)
            if export := self.site.exports.get(view.place.url):
                page.markdown_url = export.url
            self.pages[view.place.url] = page
            files.add(page.file, view.bundle, view.path)
        for bundle in self.site.bundles:
            files.add_assets(bundle, self.config)
        return files

    def _marks_for(self, url: str) -> str:
        page = self.pages.get(url)
        if page is None:
            return ""
        if page.view.is_stub:
            return self._templates.marks(TrustSummary(str(page.view.context["reason"])), "stub")
        return self._templates.marks(page.view.entry.standing, "flags")

    def _records(self) -> Iterator[Record]:
        for page in self.pages.values():
            view = page.view
            if view.bundle and (document := view.document):
                yield Record(
                    entry=view.entry,
                    html=page.body_html,
                    tags=document.tags,
                    successor=view.bundle.successor(document.path),
                    is_listing=not document.is_content,
                )
        for ordinary in self._ordinary.values():
            search = ordinary.meta.get("search")
            if not (isinstance(search, dict) and search.get("exclude")):
                entry = PageSummary(Markup(ordinary.title or "").striptags(), ordinary.url)
                yield Record(entry=entry, html=ordinary.content or "")

"""One build of the site: what happens at each of MkDocs's events."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import SITE_MARKER, BundleError
from mkdocs_okf.bundle.load import load
from mkdocs_okf.bundle.model import DEPRECATED, Bundle, ancestors, index_of
from mkdocs_okf.bundle.trust import aware
from mkdocs_okf.config import OkfConfig
from mkdocs_okf.site import theme
from mkdocs_okf.site.assets import Copy
from mkdocs_okf.site.entries import Entry, Standing
from mkdocs_okf.site.mounts import exclusions, find_mounts
from mkdocs_okf.site.nav import Nav, prepare_explicit
from mkdocs_okf.site.outputs import data_files, write
from mkdocs_okf.site.outside import with_marks
from mkdocs_okf.site.pages import AliasedFiles, ViewPage
from mkdocs_okf.site.publishing import plan_site
from mkdocs_okf.site.repository import Repository
from mkdocs_okf.site.search.builtin import adjust_builtin_index
from mkdocs_okf.site.search.index import Indexer
from mkdocs_okf.site.search.records import Record
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import load_text
from mkdocs_okf.site.views import View


class Build:
    def __init__(self, options: OkfConfig, config: MkDocsConfig, *, serving: bool) -> None:
        """Bundles are read before MkDocs empties site_dir, so a wrong path costs no site."""
        self._options, self._config, self._serving = options, config, serving
        self._now = aware(options.now)
        try:
            mounts = find_mounts(options, config)
            self._bundles = {
                mount: load(mount.root, exclusions(mount, mounts, options, config, serving))
                for mount in mounts
            }
        except BundleError as error:
            raise PluginError(str(error)) from error
        theme.install(config)
        self._text = load_text(config.theme.dirs, theme.language(config))
        self._docs_dir, self._exclude_docs = config.docs_dir, config.exclude_docs
        self._pages: dict[str, ViewPage] = {}
        self._ordinary: list[Page] = []

    def roots_outside_docs(self) -> list[Path]:
        return [mount.root for mount in self._bundles if mount.docs_prefix is None]

    def hide_bundles_from_mkdocs(self) -> None:
        """MkDocs would follow links out of the root, and drop a README beside an index."""
        Path(self._config.site_dir).mkdir(parents=True, exist_ok=True)
        Path(self._config.site_dir, SITE_MARKER).touch()
        inside = [mount.docs_prefix for mount in self._bundles if mount.docs_prefix is not None]
        if "" in inside:
            self._config.docs_dir = os.devnull
        elif inside:
            ours = GitIgnoreSpec.from_lines(f"/{glob.escape(prefix)}/**" for prefix in inside)
            self._config.exclude_docs = self._exclude_docs + ours if self._exclude_docs else ours

    def add_files(self, listed: Files) -> Files:
        config = self._config
        config.docs_dir, config.exclude_docs = self._docs_dir, self._exclude_docs
        files = AliasedFiles(file for file in listed if not self._is_ours(file))
        self._site = plan_site(self._bundles, files, self._options, config, self._text, self._now)
        site = self._site
        self._urls = {name: entry.url for name, entry in site.tools.items()}
        self._urls["home"] = "" if config.use_directory_urls else "index.html"
        features = config.theme.get("features") or []
        shared = {
            "urls": self._urls,
            "tag_urls": site.tags.urls,
            "type_urls": site.types.urls,
            "now": self._now,
            "live": self._options.now is None,
            "features": features,
        }
        self._templates = Templates(config.theme.dirs, self._text, shared)
        repository = Repository(config, self._text)
        for view in site.views:
            source = _source(view, files)
            page = ViewPage(view, source, config, self._templates, repository, self._now)
            if export := site.exports.get(view.place.url):
                page.markdown_url = export.url
            self._pages[view.place.url] = page
            names = view.bundle.mount.names_of(view.path) if view.bundle and view.path else []
            self._add(files, page.file, names)
        self._add_assets(files)
        if config.nav is not None:
            config.nav = prepare_explicit(config.nav, dict(self._nav_names()))
        is_explicit = config.nav is not None
        self.nav = Nav(
            site,
            self._pages,
            self._templates,
            self._text,
            is_explicit=is_explicit,
            features=features,
        )
        return files

    def mark_links(self, html: str, page: Page) -> str:
        if isinstance(page, ViewPage):
            return html
        self._ordinary.append(page)
        return with_marks(html, page.url, self._marks_for)

    def finish(self, indexer: Indexer) -> None:
        config, site = self._config, self._site
        site_dir = Path(config.site_dir)
        has_builtin_search = any(name.endswith("search") for name in config.plugins)
        search = self._options.search and not has_builtin_search
        settings = theme.settings_module(config, self._text, self._urls, self._options.now, search)
        write(site_dir / theme.SETTINGS_FILE, settings)
        for file, content in data_files(site, config, self._text, self._now):
            write(site_dir / file, content)
        if has_builtin_search:
            views = [page.view for page in self._pages.values()]
            adjust_builtin_index(
                site_dir,
                left_out={v.place.url for v in views if v.document is None},
                demoted={v.place.url for v in views if v.entry.standing.status == DEPRECATED},
            )
        elif search:
            records = list(self._records())
            indexer.index(records, site_dir, theme.language(config), background=self._serving)

    def _is_ours(self, file: File) -> bool:
        """A bundle's file that MkDocs listed, or our interface text, taken for an asset."""
        if file.src_dir != self._docs_dir:
            return file.src_uri.startswith("okf/text/")
        folders = set(ancestors(file.src_uri))
        return any(mount.docs_prefix in folders for mount in self._bundles)

    def _add(self, files: AliasedFiles, file: File, names: list[str]) -> None:
        files.append(file)
        files.aliases.update(dict.fromkeys(names, file))

    def _add_assets(self, files: AliasedFiles) -> None:
        included = InclusionLevel.INCLUDED
        for bundle in self._site.bundles:
            for path, asset in bundle.assets.items():
                if not isinstance(asset, Copy):
                    continue
                name = bundle.places[path].file
                if old := files.src_uris.get(name):
                    files.remove(old)
                file = File.generated(
                    self._config, name, abs_src_path=str(asset.file), inclusion=included
                )
                if asset.content is not None:
                    file.content_bytes = asset.content
                self._add(files, file, bundle.mount.names_of(path))

    def _nav_names(self) -> Iterator[tuple[str, ViewPage | None]]:
        for name, tool in self._site.tools.items():
            yield f"_okf/{name}/", self._pages[tool.url]
        for mounted in self._site.bundles:
            bundle: Bundle = self._bundles[mounted.mount]
            folders = {folder for path in bundle.documents for folder in ancestors(path)}
            paths = {path: path for path in (*bundle.documents, *map(index_of, folders))}
            paths |= {f"{folder}/".lstrip("/"): index_of(folder) for folder in folders}
            for name, path in paths.items():
                entry = mounted.entries.get(path)
                page = self._pages[entry.url] if entry else None
                for spelling in mounted.mount.names_of(name):
                    spelling = spelling if name else f"{spelling or '.'}/"
                    if not os.path.isfile(os.path.join(self._docs_dir, spelling)) or (
                        mounted.mount.docs_prefix is not None
                    ):
                        yield spelling, page

    def _marks_for(self, url: str) -> str:
        page = self._pages.get(url)
        if page is None:
            return ""
        if page.view.is_stub:
            return self._templates.marks(Standing(str(page.view.context["reason"])), "stub")
        return self._templates.marks(page.view.entry.standing, "flags")

    def _records(self) -> Iterator[Record]:
        for page in self._pages.values():
            view = page.view
            if view.document and view.bundle:
                yield Record(
                    entry=view.entry,
                    html=page.body_html,
                    tags=view.document.tags,
                    successor=view.bundle.successor(view.document.path),
                    is_listing=not view.document.is_content,
                )
        for ordinary in self._ordinary:
            search = ordinary.meta.get("search")
            if not (isinstance(search, dict) and search.get("exclude")):
                entry = Entry(Markup(ordinary.title or "").striptags(), ordinary.url)
                yield Record(entry=entry, html=ordinary.content or "")


def _source(view: View, files: Files) -> str:
    """The path in docs_dir that a page passes for."""
    if view.bundle and view.path and view.path.endswith(".md"):
        source = view.bundle.mount.site_path(view.path)
    else:
        source = f"{view.place.file.removesuffix('.html')}.md"
    while source in files.src_uris:
        source = f"{source.removesuffix('.md')}-okf.md"
    return source

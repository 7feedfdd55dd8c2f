"""The MkDocs plugin. Its events only delegate."""

from collections.abc import Callable
from typing import Any, Literal

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.config import OkfConfig
from mkdocs_okf.site.build import Build
from mkdocs_okf.site.search.index import Indexer


class OkfPlugin(BasePlugin[OkfConfig]):
    def __init__(self) -> None:
        self._indexer = Indexer()
        self._serving = False

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        self._indexer.cancel()
        self._build = Build(self.config, config, serving=self._serving)

    @event_priority(-100)  # last, since MkDocs lists docs_dir straight afterwards
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._build.hide_bundles_from_mkdocs()

    @event_priority(100)  # first, so that other plugins see the bundles' pages
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return self._build.add_files(files)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        return self._build.nav.complete(nav)

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self._build.mark_links(html, page)

    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        context["nav"] = self._build.nav.around(page)

    def on_template_context(self, context: TemplateContext, /, **_: Any) -> None:
        context["nav"] = self._build.nav.around(None)

    @event_priority(-50)  # after the search plugin has written its index, and before `offline`
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._build.finish(self._indexer)

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        for root in self._build.roots_outside_docs():
            server.watch(str(root))

    def on_shutdown(self) -> None:
        self._indexer.cancel()

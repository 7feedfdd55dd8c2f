"""The MkDocs plugin. Its events only delegate."""

from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.config import OkfConfig
from mkdocs_okf.mkdocs_plugin import material
from mkdocs_okf.mkdocs_plugin.state import PluginState

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from mkdocs_okf.mkdocs_plugin.serve.incremental import IncrementalBuilder


class OkfPlugin(BasePlugin[OkfConfig]):
    def __init__(self) -> None:
        self._state = PluginState()
        self._builder: IncrementalBuilder | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._state.start(command, dirty=dirty)

    def on_config(self, config: MkDocsConfig) -> None:
        self._state.start_build(self.config.as_options(), config)

    @event_priority(-100)  # last, since MkDocs lists docs_dir straight afterwards
    def on_pre_build(self, **_: Any) -> None:
        self._state.build.before_listing()

    @event_priority(100)  # first, so that other plugins see the bundles' pages
    def _on_files_first(self, files: Files, /, **_: Any) -> Files:
        return self._state.build.take_files(files)

    @event_priority(-75)  # after the blog, and before `privacy`
    def _on_files_late(self, files: Files, /, **_: Any) -> Files:
        return self._state.build.take_final_files(files)

    on_files = CombinedEvent(_on_files_first, _on_files_late)

    def on_nav(self, nav: Navigation, /, **_: Any) -> Navigation:
        nav = self._state.build.nav.complete(nav)
        self._state.build.render_articles()
        return nav

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self._state.build.rendered(html, page)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, **_: Any) -> None:
        if self._state.build.site.mounted:
            material.use_our_partials(env, config)
        self._state.env = env
        self._state.build.before_writing()

    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        context["nav"] = self._state.build.nav_for(page)

    def on_template_context(self, context: TemplateContext, /, **_: Any) -> None:
        context["nav"] = self._state.build.nav_for(None)

    @event_priority(-50)  # after the search plugin has written its index, and before `offline`
    def on_post_build(self, **_: Any) -> None:
        self._state.build.finish()

    def on_build_error(self, **_: Any) -> None:
        self._state.stop_build()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        from mkdocs_okf.mkdocs_plugin.serve.incremental import (
            IncrementalBuilder,  # a build needs no server and no watcher
        )

        self._builder = IncrementalBuilder(self._state, server)

    def on_shutdown(self) -> None:
        self._state.stop()
        if self._builder:
            self._builder.stop()
            self._builder = None

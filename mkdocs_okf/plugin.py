"""The MkDocs plugin. Its events only delegate."""

from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.mkdocs_plugin import material
from mkdocs_okf.mkdocs_plugin.state import PluginState

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from mkdocs_okf.mkdocs_plugin.serve.incremental import IncrementalBuilder


class OkfPlugin(BasePlugin[LegacyConfig]):
    def __init__(self) -> None:
        self.state = PluginState()
        self._builder: IncrementalBuilder | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """`on_config` checks them, by the same code as when a command finds them."""
        self.config = LegacyConfig((), config_file_path)
        self.config.update(options)
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.state.start(command, dirty=dirty)

    def on_config(self, config: MkDocsConfig) -> None:
        self.state.start_build(self.config, config)

    @event_priority(-100)  # last, since MkDocs lists docs_dir straight afterwards
    def on_pre_build(self, **_: Any) -> None:
        self.state.build.before_listing()

    @event_priority(100)  # first, so that other plugins see the bundles' pages
    def _on_files_first(self, files: Files, /, **_: Any) -> Files:
        return self.state.build.take_files(files)

    @event_priority(-150)  # after the blog and translations have given pages their URLs
    def _on_files_late(self, files: Files, /, **_: Any) -> Files:
        return self.state.build.take_final_files(files)

    on_files = CombinedEvent(_on_files_first, _on_files_late)

    def on_nav(self, nav: Navigation, /, **_: Any) -> Navigation:
        nav = self.state.build.nav.complete(nav)
        self.state.build.render_articles()
        return nav

    @event_priority(100)  # first, so that a plugin which encrypts a page takes in its banner
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self.state.build.rendered(html, page)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, **_: Any) -> None:
        if self.state.build.site.mounted:
            material.use_our_partials(env, config)
        self.state.build.before_writing(env)

    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        self.state.build.before_page(context, page)

    def on_template_context(self, context: TemplateContext, /, **_: Any) -> None:
        self.state.build.before_page(context, None)

    @event_priority(-50)  # after the search plugin has written its index, and before `offline`
    def _on_post_build(self, /, **_: Any) -> None:
        self.state.build.finish()

    @event_priority(-150)  # after hooks have changed the pages, and each translation is built
    def _on_post_build_late(self, /, **_: Any) -> None:
        self.state.end_build()

    on_post_build = CombinedEvent(_on_post_build, _on_post_build_late)

    def on_build_error(self, **_: Any) -> None:
        self.state.abandon_build()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        # A build needs no server and no watcher.
        from mkdocs_okf.mkdocs_plugin.serve.incremental import IncrementalBuilder

        self._builder = IncrementalBuilder(self.state, server)

    def on_shutdown(self) -> None:
        self.state.stop()
        if self._builder:
            self._builder.stop()
            self._builder = None

"""The MkDocs plugin. Its events only delegate."""

from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from mkdocs_okf.config import OkfConfig
from mkdocs_okf.site import frame
from mkdocs_okf.site.run import Run

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from mkdocs_okf.site.serve.live import Live


class OkfPlugin(BasePlugin[OkfConfig]):
    def __init__(self) -> None:
        self._run = Run()
        self._live: Live | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._run.start(command, dirty=dirty)

    def on_config(self, config: MkDocsConfig) -> None:
        self._run.start_build(self.config, config)

    @event_priority(-100)  # last, since MkDocs lists docs_dir straight afterwards
    def on_pre_build(self, **_: Any) -> None:
        self._run.build.before_listing()

    @event_priority(100)  # first, so that other plugins see the bundles' pages
    def on_files(self, files: Files, /, **_: Any) -> Files:
        return self._run.build.add_files(files)

    def on_nav(self, nav: Navigation, /, **_: Any) -> Navigation:
        nav = self._run.build.nav.complete(nav)
        self._run.before_pages()
        return nav

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self._run.build.rendered(html, page)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, **_: Any) -> None:
        frame.speed_up(env, config)
        self._run.env = env

    def on_page_context(self, context: TemplateContext, /, *, page: Page, **_: Any) -> None:
        context["nav"] = self._run.build.nav_for(page)

    def on_template_context(self, context: TemplateContext, /, **_: Any) -> None:
        context["nav"] = self._run.build.nav_for(None)

    @event_priority(-50)  # after the search plugin has written its index, and before `offline`
    def on_post_build(self, **_: Any) -> None:
        self._run.build.finish(self._run.indexer, serving=self._run.serving)

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        from mkdocs_okf.site.serve.live import Live  # a build needs no server and no watcher

        self._live = Live(self._run, server)

    def on_shutdown(self) -> None:
        self._run.stop()
        if self._live:
            self._live.stop()
            self._live = None

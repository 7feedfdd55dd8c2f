"""The only module that uses MkDocs's private names. Incremental rebuilds need them."""

from collections.abc import Sequence

from jinja2 import Environment
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page


def populate(page: Page, config: MkDocsConfig, files: Files) -> None:
    build._populate_page(page, config, files)


def write_page(
    page: Page, config: MkDocsConfig, pages: Sequence[File], nav: Navigation, env: Environment
) -> None:
    is_draft = page.file.inclusion.is_excluded()
    build._build_page(page, config, pages, nav, env, excluded=is_draft)


def write_template(
    name: str, config: MkDocsConfig, files: Files, nav: Navigation, env: Environment
) -> None:
    build._build_theme_template(name, env, files, config, nav)


def watched_paths(server: LiveReloadServer) -> list[str]:
    return list(server._watched_paths)


def request_rebuild(server: LiveReloadServer) -> None:
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()


def never_reload_browsers(server: LiveReloadServer) -> None:
    server._inject_js_into_html = lambda content, epoch: content  # type: ignore[method-assign]

"""Decides how much of a build can be left until the development server is up."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import click
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.mkdocs_plugin.options import Options

_USES_ALL_PAGES = re.compile(r"\{[{%][^}]*\bpages\b")
_KNOWN_PLUGINS = ("okf", "material/search", "material/tags")


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Who may change the bundles from the browser."""

    by: str
    token: str
    hosts: Collection[str]
    """The server's own names, with its port."""


@dataclass(frozen=True, slots=True)
class OwnServer:
    """What `okf serve` tells the plugin."""

    before_rebuild: Callable[[], None] | None = None
    reviewer: Reviewer | None = None


_own_server: ContextVar[OwnServer | None] = ContextVar("own_server", default=None)


class Mode(Enum):
    WHOLE = auto()
    """Everything is written before the build ends."""
    INDEX_LATER = auto()
    """Our search index is left to the server."""
    LAZY = auto()
    """So are our pages and data, until a browser asks for them."""


@contextmanager
def own_server(server: OwnServer) -> Iterator[None]:
    """Says that the block runs MkDocs's server with live reloading."""
    token = _own_server.set(server)
    try:
        yield
    finally:
        _own_server.reset(token)


def running_own_server() -> OwnServer | None:
    return _own_server.get()


def will_reload_live() -> bool:
    """Whether `on_serve` is sure to come. Under `--no-livereload`, we never see a request."""
    command = click.get_current_context(silent=True)
    return bool(running_own_server() or (command and command.params.get("livereload")))


def needs_whole_builds(config: MkDocsConfig, options: Options) -> bool:
    """Whether something that we don't know may depend on every page."""
    names = (name.partition(" #")[0] for name in config.plugins)  # a repeated one gets a number
    if (
        options.overlay
        or config.extra_templates
        or any(name not in _KNOWN_PLUGINS for name in names)
    ):
        return True
    custom = Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    return any(_USES_ALL_PAGES.search(file.read_text("utf-8", "replace")) for file in custom)

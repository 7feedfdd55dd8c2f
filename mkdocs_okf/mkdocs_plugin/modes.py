"""Who runs MkDocs, and how much of a build can be left until the development server is up."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import click
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.project.project import Project
from mkdocs_okf.project.settings import Settings

_USES_ALL_PAGES = re.compile(r"\{[{%][^}]*\bpages\b")
_KNOWN_PLUGINS = ("okf", "material/search", "material/tags")


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Who may change the bundles from the browser."""

    by: str
    token: str
    hosts: Collection[str]
    """The server's own names, with its port."""
    key: Path | None = None


@dataclass(frozen=True, slots=True)
class OkfCommand:
    """What `okf serve` and `okf build` tell the plugin."""

    project: Project | None = None
    """The bundle to publish, with its settings, in a site whose config has none."""
    before_rebuild: Callable[[], None] | None = None
    reviewer: Reviewer | None = None
    shows_everything: bool = False
    """Whether the site is built only to learn what each page of an overlay shows."""


_command: ContextVar[OkfCommand | None] = ContextVar("okf_command", default=None)


class Mode(Enum):
    WHOLE = auto()
    """Everything is written before the build ends."""
    INDEX_LATER = auto()
    """Our search index is left to the server."""
    LAZY = auto()
    """So are our pages and data, until a browser asks for them."""


@contextmanager
def run_by(command: OkfCommand) -> Iterator[None]:
    """Says that the block runs MkDocs for one of our commands, whose server reloads live."""
    token = _command.set(command)
    try:
        yield
    finally:
        _command.reset(token)


def build_site(file: str, command: OkfCommand, **overrides: Any) -> MkDocsConfig:
    """As `mkdocs build` does."""
    with run_by(command):
        config = load_config(file, **overrides)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
    return config


def running_command() -> OkfCommand | None:
    return _command.get()


def will_reload_live() -> bool:
    """Whether `on_serve` is sure to come. Under `--no-livereload`, we never see a request."""
    command = click.get_current_context(silent=True)
    return bool(running_command() or (command and command.params.get("livereload")))


def needs_whole_builds(config: MkDocsConfig, settings: Settings) -> bool:
    """Whether something that we don't know may depend on every page."""
    names = (name.partition(" #")[0] for name in config.plugins)  # a repeated one gets a number
    if (
        settings.is_overlay
        or config.extra_templates
        or any(name not in _KNOWN_PLUGINS for name in names)
    ):
        return True
    custom = Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    return any(_USES_ALL_PAGES.search(file.read_text("utf-8", "replace")) for file in custom)

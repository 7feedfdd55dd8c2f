"""Opens the project that a command works on, with the settings that its options choose."""

from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec

import click

from mkdocs_okf.bundle.files import bundle_root
from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.cache import Cache
from mkdocs_okf.errors import UsageError
from mkdocs_okf.history.git import HistoryError, Repository
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.policy import Publication

P = ParamSpec("P")

tracked_option = click.option(
    "--tracked", is_flag=True, help="Leave out files that git has neither committed nor staged."
)


def config_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds --config and --no-config, which `open_project` reads."""
    config = click.option(
        "--config",
        metavar="FILE",
        expose_value=False,
        callback=_remember,
        help="The site's mkdocs.yml, whose plugins may then run. Default: the one that is found.",
    )
    no_config = click.option(
        "--no-config",
        is_flag=True,
        expose_value=False,
        callback=_remember,
        help="Use the default settings, which hide no draft.",
    )
    return config(no_config(command))


def named_config() -> Path | None:
    chosen = click.get_current_context().meta
    if chosen["okf.config"] is not None and chosen["okf.no_config"]:
        raise UsageError("--config names settings, and --no-config asks for none; give one.")
    return None if chosen["okf.config"] is None else Path(chosen["okf.config"])


def open_project(bundle: str, *, tracked: bool = False, may_be_new: bool = False) -> Project:
    if not may_be_new:
        bundle_root(bundle)
    config = named_config()
    if click.get_current_context().meta["okf.no_config"]:
        project = Project.with_defaults(Path(bundle), in_parallel=True)
    else:
        project = Project.open(Path(bundle), config)
    if tracked:
        project.untracked = _untracked(project.root)
    return project


def read_published(bundle: str) -> JudgedBundle:
    return announced(open_project(bundle).published())


def read_for_answers(bundle: str) -> tuple[Publication, Cache]:
    project = open_project(bundle)
    publication, summary = project.publication()
    announce(summary)
    return publication, project.cache


def announced(judged: JudgedBundle) -> JudgedBundle:
    announce(judged.summary)
    return judged


def announce(summary: str) -> None:
    """Says on standard error which config applies, and how much is hidden."""
    if summary:
        click.echo(printable(summary), err=True)


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta[f"okf.{option.name}"] = value


def _untracked(root: Path) -> Callable[[str], bool]:
    try:
        tracked = {nfc(path) for path in Repository.around(root).tracked()}
    except HistoryError as error:
        raise UsageError(f"--tracked: {error}") from error
    return lambda path: nfc(path) not in tracked and (root / path).is_file()

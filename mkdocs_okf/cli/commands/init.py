"""`okf init`"""

import os
from itertools import count
from pathlib import Path

import click

from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.cli.default_site import as_yaml, default_config, site_name
from mkdocs_okf.cli.editing import os_errors_shown
from mkdocs_okf.cli.project_options import config_options, open_project
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.cli.workflow import plan_workflow
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.project.config_file import CONFIG_NAMES, config_name
from mkdocs_okf.site.output_folder import may_be_emptied

_PAGES = ".mkdocs"


@click.command()
@click.argument("bundle", default=".")
@click.option(
    "--ci",
    type=click.Choice(["github", "gitlab"]),
    help="Also write a workflow that checks pull requests and publishes to Pages.",
)
@click.option(
    "--install-from",
    metavar="SOURCE",
    help="The git URL or path from which CI installs mkdocs-okf. By default, where yours is from.",
)
@click.option(
    "--produce",
    metavar="ARGUMENTS",
    help="Add a nightly job that runs `okf produce` with these, and opens a pull request.",
)
@config_options
def init(bundle: str, ci: str | None, install_from: str | None, produce: str | None) -> None:
    """Write a mkdocs.yml for BUNDLE in the current folder. Nothing is overwritten."""
    for option, value in (("--install-from", install_from), ("--produce", produce)):
        if value is not None and ci is None:
            raise UsageError(f"{option} is for a workflow; add --ci github or --ci gitlab.")
    if not ci and (taken_name := next(filter(os.path.lexists, CONFIG_NAMES), None)):
        raise UserError(
            f"'{taken_name}' exists, and was left as it is; add `okf` to its `plugins` instead."
        )
    project, here = open_project(bundle), Path.cwd().resolve()
    root, found = project.root, project.settings.file and config_name(project.settings.file)
    existing = found or next(filter(os.path.lexists, CONFIG_NAMES), None)
    if not existing:
        project.require_pages()
    if found and not ci:
        raise UserError(f"'{found}' publishes this bundle already, and was left as it is.")
    config = (here / (existing or "mkdocs.yml")).resolve()
    workflow = plan_workflow(ci, project, config, install_from, produce) if ci else None
    if taken := next(filter(os.path.lexists, workflow.files if workflow else ()), None):
        raise UserError(
            f"'{os.path.relpath(taken)}' exists, and was left as it is; "
            "move it aside, run this again, and merge the two."
        )
    if existing:
        advice = "" if found else " Its `plugins` must list `okf`, with this bundle."
        say(f"Kept {existing}.{advice}")
    else:
        _write_config(root, site_name(project), here)
        say("Wrote mkdocs.yml. Run `mkdocs serve` to read the site, or `mkdocs build`.")
    if workflow:
        for file, text in workflow.files.items():
            _create(file, text)
            say(f"Wrote {os.path.relpath(file)}.")
        for line in workflow.advice:
            say(line)


def _write_config(root: Path, name: str, here: Path) -> None:
    path = way_to(root, here) or root.as_posix()
    # MkDocs lets no docs_dir hold its config, so such a bundle is mounted beside an empty one.
    holds_config = here.is_relative_to(root)
    config = default_config(name, *((_PAGES, path) if holds_config else (path, None)))
    names = (f"site-{number}" if number > 1 else "site" for number in count(1))
    config["site_dir"] = next(
        n for n in names if may_be_emptied(here / n) and not root.is_relative_to(here / n)
    )
    if holds_config and not (here / _PAGES / ".gitkeep").exists():
        _create(here / _PAGES / ".gitkeep", "")
    _create(here / "mkdocs.yml", as_yaml(config))


def _create(file: Path, text: str) -> None:
    with os_errors_shown(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)

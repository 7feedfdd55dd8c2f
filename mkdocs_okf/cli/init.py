"""`okf init`"""

import os
from itertools import count
from pathlib import Path

import click

from mkdocs_okf.cli.defaults import as_yaml, default_config, open_bundle
from mkdocs_okf.site.mounts import may_be_emptied

_PAGES = ".mkdocs"


@click.command()
@click.argument("bundle", default=".")
def init(bundle: str) -> None:
    """Write a mkdocs.yml for BUNDLE in the current folder. Nothing is overwritten."""
    root, name = open_bundle(bundle)
    here = Path.cwd().resolve()
    for existing in ("mkdocs.yml", "mkdocs.yaml"):
        if os.path.lexists(existing):
            raise click.ClickException(
                f"'{existing}' exists, and was left as it is; add `okf` to its `plugins` instead."
            )
    path = Path(os.path.relpath(root, here)).as_posix()
    # MkDocs lets no docs_dir hold its config, so such a bundle is mounted beside an empty one.
    holds_config = here.is_relative_to(root)
    config = default_config(name, *((_PAGES, path) if holds_config else (path, None)))
    names = (f"site-{number}" if number > 1 else "site" for number in count(1))
    config["site_dir"] = next(
        n for n in names if may_be_emptied(here / n) and not root.is_relative_to(here / n)
    )
    try:
        if holds_config:
            Path(_PAGES).mkdir(exist_ok=True)
            Path(_PAGES, ".gitkeep").touch()
        with open("mkdocs.yml", "x", encoding="utf-8") as file:
            file.write(as_yaml(config))
    except OSError as error:
        raise click.ClickException(f"mkdocs.yml can't be written here: {error}") from error
    click.echo("Wrote mkdocs.yml. Run `mkdocs serve` to read the site, or `mkdocs build`.")

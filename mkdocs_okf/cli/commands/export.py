"""`okf export`"""

from pathlib import Path

import click

from mkdocs_okf.bundle.files import bundle_root
from mkdocs_okf.cli.arguments import paths_for
from mkdocs_okf.cli.editing import os_errors_shown
from mkdocs_okf.cli.project_options import config_options, read_published
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.export.docs_folder import docs_folder
from mkdocs_okf.export.rendered_site import RenderedSite, plan_alone
from mkdocs_okf.export.single_file import MARK, MAX_MEGABYTES, single_file
from mkdocs_okf.export.written_folder import write_folder
from mkdocs_okf.site.output_folder import replace_file

_PATH = click.Path(path_type=Path, readable=False)


@click.group()
def export() -> None:
    """Write a bundle's pages, with their verdicts, in a form that needs no plugin."""


@export.command(epilog=f"A file of more than {MAX_MEGABYTES} MB is refused.")
@click.argument("bundle")
@click.option("--out", required=True, type=_PATH, metavar="FILE", help="The file to write.")
@click.option("--folder", default="", metavar="FOLDER", help="Only this folder of the bundle.")
@config_options
def html(bundle: str, out: Path, folder: str) -> None:
    """Write BUNDLE as one HTML file, which can be mailed or printed."""
    with os_errors_shown(out):
        if out.is_dir() or (out.exists() and out.stat().st_size and not _is_an_export(out)):
            raise UsageError(f"'{out}' exists, and is no earlier export; give --out another file.")
        site = _rendered(bundle, folder)
        data = single_file(site)
        replace_file(out, data)
    say(f"Wrote {out}: {counted(len(site.views), 'page')}, {len(data) / 1e6:.1f} MB.")


@export.command()
@click.argument("bundle")
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="The folder to write.")
@config_options
def markdown(bundle: str, out: Path) -> None:
    """Write BUNDLE as a docs folder for Zensical, or for MkDocs without the plugin."""
    root, place = bundle_root(bundle), out.resolve()
    if place.is_relative_to(root) or root.is_relative_to(place):
        raise UsageError(f"'{out}' lies in the bundle, or holds it; give --out a folder beside it.")
    with os_errors_shown(out):
        site = _rendered(bundle)
        write_folder(out, docs_folder(site))
    say(f"Wrote {out}: {counted(len(site.views), 'page')}.")
    say("The site's `markdown_extensions` must include `admonition`, as Zensical's do by default.")


def _rendered(bundle: str, folder: str = "") -> RenderedSite:
    judged = read_published(bundle)
    root = judged.bundle.root
    inside, from_here = paths_for(root, folder or "/")
    folder = inside if (root / inside).is_dir() else from_here or inside
    return RenderedSite(plan_alone(judged), judged.now, folder)


def _is_an_export(file: Path) -> bool:
    with file.open("rb") as stream:
        return MARK in stream.read(500)

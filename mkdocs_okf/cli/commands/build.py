"""`okf build`"""

from pathlib import Path

import click
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from mkdocs_okf.cli.default_site import open_bundle, temporary_config, verbose_option
from mkdocs_okf.cli.terminal import Failure, WrongUsage
from mkdocs_okf.site.output_folder import may_be_emptied


@click.command()
@click.argument("bundle")
@click.option("--out", metavar="DIR", default="site", show_default=True, help="The site's folder.")
@click.option("--strict", is_flag=True, help="Fail if a finding is an error.")
@verbose_option
def build(bundle: str, out: str, strict: bool, verbose: bool) -> None:
    """Build BUNDLE into a static site. No config file is needed."""
    root, name = open_bundle(bundle)
    site = Path(out).resolve()
    if root.is_relative_to(site):
        raise WrongUsage(f"'{out}' holds the bundle itself; give --out another folder.")
    try:
        if not may_be_emptied(site):
            raise WrongUsage(
                f"'{out}' holds files and is no earlier site; give --out a new or empty folder."
            )
        with temporary_config(root, name, verbose=verbose) as file:
            config = load_config(file, site_dir=str(site), strict=strict)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                mkdocs_build(config)
            finally:
                config.plugins.on_shutdown()
    except OSError as error:
        raise Failure(f"The site can't be written to '{out}': {error}") from error

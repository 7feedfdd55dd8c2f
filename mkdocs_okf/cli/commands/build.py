"""`okf build`"""

import re
from pathlib import Path

import click
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from mkdocs_okf.cli.default_site import open_bundle, temporary_config, verbose_option
from mkdocs_okf.cli.terminal import Failure, WrongUsage
from mkdocs_okf.site.output_folder import may_be_emptied, replacing

_ADDRESS = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


@click.command()
@click.argument("bundle")
@click.option("--out", metavar="DIR", default="site", show_default=True, help="The site's folder.")
@click.option(
    "--site-url",
    metavar="URL",
    help="Where the site will be published, for its sitemap and its 404 page.",
)
@click.option("--strict", is_flag=True, help="Fail if a finding is an error.")
@verbose_option
def build(bundle: str, out: str, site_url: str | None, strict: bool, verbose: bool) -> None:
    """Build BUNDLE into a static site. No config file is needed.

    The site in --out is replaced only if the build succeeds.
    """
    if site_url is not None and not _ADDRESS.fullmatch(site_url):
        raise WrongUsage(f"--site-url is '{site_url}'; write it as https://example.com/kb/.")
    root, name = open_bundle(bundle)
    site = Path(out).resolve()
    if root.is_relative_to(site):
        raise WrongUsage(f"'{out}' holds the bundle itself; give --out another folder.")
    try:
        if not may_be_emptied(site):
            raise WrongUsage(
                f"'{out}' holds files and is no earlier site; give --out a new or empty folder."
            )
        with temporary_config(root, name, verbose=verbose) as file, replacing(site) as new:
            config = load_config(file, site_dir=str(new), site_url=site_url, strict=strict)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                mkdocs_build(config)
            finally:
                config.plugins.on_shutdown()
    except OSError as error:
        raise Failure(f"The site can't be written to '{out}': {error}") from error

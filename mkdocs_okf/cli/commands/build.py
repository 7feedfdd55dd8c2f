"""`okf build`"""

import re
from functools import partial
from pathlib import Path

import click

from mkdocs_okf.cli.default_site import site_to_run, verbose_option
from mkdocs_okf.cli.project_options import config_options
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.mkdocs_plugin.modes import OkfCommand, build_site
from mkdocs_okf.project.config_file import named_settings
from mkdocs_okf.site.output_folder import may_be_emptied, replacing

_ADDRESS = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


@click.command()
@click.argument("bundle", required=False)
@click.option("--out", metavar="DIR", default="site", show_default=True, help="The site's folder.")
@click.option(
    "--site-url",
    metavar="URL",
    help="Where the site will be published, for its sitemap and its 404 page.",
)
@click.option("--strict", is_flag=True, help="Fail if a finding is an error.")
@config_options
@verbose_option
def build(bundle: str | None, out: str, site_url: str | None, strict: bool, verbose: bool) -> None:
    """Build BUNDLE into a static site. No config file is needed.

    With --config, it builds that whole site, as MkDocs does. The site in --out is replaced only if
    the build succeeds.
    """
    if site_url is not None and not _ADDRESS.fullmatch(site_url):
        raise UsageError(f"--site-url is '{site_url}'; write it as https://example.com/kb/.")
    site = Path(out).resolve()
    try:
        with site_to_run(bundle, verbose=verbose) as (file, project):
            mounts = [project.mount] if project else named_settings(file.absolute(), None).mounts
            if any(mount.root.is_relative_to(site) for mount in mounts):
                raise UsageError(f"'{out}' holds the bundle itself; give --out another folder.")
            with replacing(site, partial(_require_site, out)) as new:
                overrides = {"site_dir": str(new), "site_url": site_url, "strict": strict or None}
                build_site(str(file), OkfCommand(project), **overrides)
    except OSError as error:
        raise UserError(f"The site can't be written to '{out}': {error}") from error


def _require_site(out: str, folder: Path) -> None:
    if not may_be_emptied(folder):
        raise UsageError(
            f"'{out}' holds files and is no earlier site; give --out a new or empty folder."
        )

"""`okf serve`"""

import errno
import ipaddress
import secrets
from functools import partial
from pathlib import Path

import click
from mkdocs.commands.serve import serve as mkdocs_serve

from mkdocs_okf.cli.arguments import git_user, read_actor
from mkdocs_okf.cli.default_site import site_to_run, verbose_option, write_config
from mkdocs_okf.cli.editing import key_option
from mkdocs_okf.cli.project_options import config_options
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.mkdocs_plugin.modes import OkfCommand, Reviewer, run_by
from mkdocs_okf.project.project import Project


@click.command()
@click.argument("bundle", required=False)
@click.option(
    "-a",
    "--dev-addr",
    metavar="HOST:PORT",
    default="127.0.0.1:8000",
    show_default=True,
    help="Where to listen.",
)
@click.option(
    "--review", is_flag=True, help="Show what changed, and let the browser sign pages off."
)
@click.option("--by", metavar="ACTOR", help="With --review, who signs. Default: git's user.")
@key_option
@config_options
@verbose_option
def serve(
    bundle: str | None,
    dev_addr: str,
    review: bool,
    by: str | None,
    key: Path | None,
    verbose: bool,
) -> None:
    """Serve BUNDLE as a site, and reload it on each change. No config file is needed.

    With --config, it serves that whole site, with all its bundles.
    """
    if (by is not None or key) and not review:
        raise UsageError(f"{'--key' if key else '--by'} says who signs; add --review.")
    with site_to_run(bundle, verbose=verbose) as (file, project):
        folder = project.root if project else file.resolve().parent
        actor = git_user(folder) if review and by is None else by
        reviewer = None if actor is None else _reviewer(dev_addr, actor, key)
        before_rebuild = partial(_follow, file, project) if project else None
        try:
            with run_by(OkfCommand(project, before_rebuild, reviewer)):
                mkdocs_serve(str(file), dev_addr=dev_addr)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES):
                raise
            message = f"Can't listen on {dev_addr} ({error.strerror}); choose another with -a."
            raise UserError(message) from error


def _follow(file: Path, project: Project) -> None:
    """Takes in new settings, and a new title."""
    project.follow_settings()
    write_config(file, project)


def _reviewer(address: str, by: str, key: Path | None) -> Reviewer:
    host, _, port = address.rpartition(":")
    if not _is_loopback(host):
        raise UsageError(
            f"--review listens only on this machine, not on '{address}'; use 127.0.0.1:PORT."
        )
    names = {host, "localhost", "127.0.0.1", "[::1]"}
    hosts = {f"{name}:{port}" for name in names} | (names if port == "80" else set())
    return Reviewer(read_actor(by), secrets.token_urlsafe(24), hosts, key)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False

"""`okf serve`"""

import errno
import ipaddress
import secrets
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click
from mkdocs.commands.serve import serve as mkdocs_serve

from mkdocs_okf.cli.arguments import find_root, git_user, read_actor
from mkdocs_okf.cli.default_site import (
    logging_to_terminal,
    open_bundle,
    site_name,
    temporary_config,
    verbose_option,
    write_config,
)
from mkdocs_okf.cli.site_config import require_site
from mkdocs_okf.cli.terminal import Failure, WrongUsage
from mkdocs_okf.mkdocs_plugin.modes import OwnServer, Reviewer, own_server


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
@click.option(
    "--config", metavar="FILE", help="Serve this mkdocs.yml's site, with all its bundles."
)
@verbose_option
def serve(
    bundle: str | None,
    dev_addr: str,
    review: bool,
    by: str | None,
    config: str | None,
    verbose: bool,
) -> None:
    """Serve BUNDLE as a site, and reload it on each change. No config file is needed."""
    if by is not None and not review:
        raise WrongUsage("--by says who signs; add --review.")
    with ExitStack() as stack:
        if config:
            folder = find_root(bundle) if bundle else Path(config).resolve().parent
            require_site(config, folder if bundle else None)
            stack.enter_context(logging_to_terminal(verbose=verbose))
            file, before_rebuild = config, None
        elif bundle:
            folder, name = open_bundle(bundle)
            file = stack.enter_context(temporary_config(folder, name, verbose=verbose))
            before_rebuild = partial(_rename_site, Path(file), folder)
        else:
            raise WrongUsage("Name a bundle's folder, or a site with --config.")
        reviewer = _reviewer(dev_addr, git_user(folder) if by is None else by) if review else None
        try:
            with own_server(OwnServer(before_rebuild, reviewer)):
                mkdocs_serve(file, dev_addr=dev_addr)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES):
                raise
            message = f"Can't listen on {dev_addr} ({error.strerror}); choose another with -a."
            raise Failure(message) from error


def _rename_site(file: Path, root: Path) -> None:
    write_config(file, root, site_name(root))


def _reviewer(address: str, by: str) -> Reviewer:
    host, _, port = address.rpartition(":")
    if not _is_loopback(host):
        raise WrongUsage(
            f"--review listens only on this machine, not on '{address}'; use 127.0.0.1:PORT."
        )
    names = {host, "localhost", "127.0.0.1", "[::1]"}
    hosts = {f"{name}:{port}" for name in names} | (names if port == "80" else set())
    return Reviewer(read_actor(by), secrets.token_urlsafe(24), hosts)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False

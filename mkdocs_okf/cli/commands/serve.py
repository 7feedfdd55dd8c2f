"""`okf serve`"""

import errno
from pathlib import Path

import click
from mkdocs.commands.serve import serve as mkdocs_serve

from mkdocs_okf.cli.default_site import (
    open_bundle,
    site_name,
    temporary_config,
    verbose_option,
    write_config,
)
from mkdocs_okf.cli.terminal import Failure
from mkdocs_okf.host.modes import own_server


@click.command()
@click.argument("bundle")
@click.option(
    "-a",
    "--dev-addr",
    metavar="HOST:PORT",
    default="127.0.0.1:8000",
    show_default=True,
    help="Where to listen.",
)
@verbose_option
def serve(bundle: str, dev_addr: str, verbose: bool) -> None:
    """Serve BUNDLE as a site, and reload it on each change. No config file is needed."""
    root, name = open_bundle(bundle)
    with temporary_config(root, name, verbose=verbose) as file:
        try:
            with own_server(lambda: write_config(Path(file), root, site_name(root))):
                mkdocs_serve(file, dev_addr=dev_addr)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EADDRNOTAVAIL, errno.EACCES):
                raise
            message = f"Can't listen on {dev_addr} ({error.strerror}); choose another with -a."
            raise Failure(message) from error

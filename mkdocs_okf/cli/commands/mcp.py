"""`okf mcp`"""

from importlib.util import find_spec
from pathlib import Path

import click

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.load import list_bundle
from mkdocs_okf.cli.arguments import find_root
from mkdocs_okf.cli.database_options import access_options, limit_options
from mkdocs_okf.cli.reading import hiding_option
from mkdocs_okf.cli.site_config import find_settings
from mkdocs_okf.cli.terminal import Failure, WrongUsage
from mkdocs_okf.computations.attester import Access
from mkdocs_okf.computations.running import RunLimits
from mkdocs_okf.query.live import LiveBundle
from mkdocs_okf.trust.verdicts import Tier


@click.command()
@click.argument("bundle", required=False)
@click.option(
    "--learn",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Also let the agent drive this workspace of `okf learn`. BUNDLE defaults to its wiki.",
)
@hiding_option
@access_options
@limit_options
def mcp(
    bundle: str | None,
    learn: Path | None,
    config: str | None,
    database: str | None,
    project: str | None,
    location: str | None,
    endpoint: str | None,
    seconds: int,
    max_bytes: int,
    min_trust: str,
    allow_deprecated: bool,
    allow_stale: bool,
) -> None:
    """Serve BUNDLE to an agent over standard input and output. No tool changes the bundle.

    With --db, or any of BigQuery's options, it also runs and attests computations.
    """
    if learn is not None:
        from mkdocs_okf.cli.commands.learn.workspace import opened

        with opened(learn) as workspace:
            bundle = bundle or str(workspace.wiki.root)
    if bundle is None:
        raise WrongUsage("There is nothing to serve; give BUNDLE, or --learn DIR.")
    root = find_root(bundle)
    settings = find_settings(config, root)
    try:
        list_bundle(root, settings.excluded)
    except BundleError as error:
        raise WrongUsage(error) from error
    if find_spec("mcp") is None:
        raise Failure("The MCP SDK is missing; install it with `pip install 'mcp>=2,<3'`.")
    from mkdocs_okf.mcp.computations import add_computation_tools
    from mkdocs_okf.mcp.reading import add_reading_tools
    from mkdocs_okf.mcp.server import BundleServer

    server = BundleServer(LiveBundle(root, settings))
    add_reading_tools(server)
    if database or project or location or endpoint:
        access = Access(database, project, endpoint, seconds, location)
        limits = RunLimits(max_bytes, Tier(min_trust), allow_deprecated, allow_stale)
        add_computation_tools(server, access, limits)
    if learn is not None:
        from mkdocs_okf.cli.commands.learn.mcp_tools import add_learning_tools

        add_learning_tools(server, learn)
    server.run()

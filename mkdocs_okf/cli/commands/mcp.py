"""`okf mcp`"""

from importlib.util import find_spec
from pathlib import Path

import click

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.cli.arguments import read_actor
from mkdocs_okf.cli.database_options import access_options, limit_options
from mkdocs_okf.cli.project_options import announce, config_options, open_project
from mkdocs_okf.computations.running import RunLimits
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.errors import UsageError, UserError


@click.command()
@click.argument("bundle", required=False)
@click.option(
    "--learn",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Also let the agent drive this workspace of `okf learn`. BUNDLE defaults to its wiki.",
)
@click.option("--write", is_flag=True, help="Let the agent edit, write and dispute concepts.")
@click.option("--by", metavar="ACTOR", help="With --write, the agent's name, such as helper/1.0.")
@config_options
@access_options
@limit_options
def mcp(
    bundle: str | None,
    learn: Path | None,
    write: bool,
    by: str | None,
    access: Access,
    limits: RunLimits,
) -> None:
    """Serve BUNDLE to an agent over standard input and output. No tool can sign a page off.

    With --db, or any of BigQuery's options, it also runs and attests computations.
    """
    if write != (by is not None):
        raise UsageError("An agent that writes must be named; give both --write and --by ACTOR.")
    actor = None if by is None else read_actor(by)
    if actor and actor.startswith(HUMAN):
        raise UsageError(f"--by is {actor}, and an agent is no person; write it like helper/1.0.")
    if learn is not None:
        from mkdocs_okf.cli.commands.learn.workspace import opened

        with opened(learn) as workspace:
            bundle = bundle or str(workspace.wiki.root)
    if bundle is None:
        raise UsageError("There is nothing to serve; give BUNDLE, or --learn DIR.")
    opened_bundle = open_project(bundle)
    opened_bundle.require_pages()
    if find_spec("mcp") is None:
        raise UserError("The MCP SDK is missing; install it with `pip install 'mcp>=2,<3'`.")
    from mkdocs_okf.mcp.computations import add_computation_tools
    from mkdocs_okf.mcp.reading import add_reading_tools
    from mkdocs_okf.mcp.server import BundleServer
    from mkdocs_okf.mcp.writing import add_writing_tools

    server = BundleServer(opened_bundle, announce)
    add_reading_tools(server, shows_edits=write)
    if actor:
        add_writing_tools(server, actor)
    if access.database or access.project or access.location or access.endpoint:
        add_computation_tools(server, access, limits, agent_writes=write)
    if learn is not None:
        from mkdocs_okf.cli.commands.learn.mcp_tools import add_learning_tools

        add_learning_tools(server, learn)
    server.run()

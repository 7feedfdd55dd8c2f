"""The `okf` command. A subcommand's module is imported only when it is called."""

from importlib import import_module

import click

_COMMANDS = {
    "serve": "Serve a bundle as a site, and reload it on each change.",
    "build": "Build a bundle into a static site.",
    "init": "Write a mkdocs.yml for a bundle, and a workflow that publishes it.",
    "check": "List what is wrong with a bundle, or what a change introduced.",
    "review": "Show what needs a review, or what changed since a sign-off.",
    "verify": "Sign off concepts as they now are.",
    "deprecate": "Retire a concept.",
    "index": "Bring each folder's index.md up to date.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-okf")
def main() -> None:
    """Publish Open Knowledge Format bundles as a site that says how far to trust each page."""

"""The `okf` command. A subcommand's module is imported only when it is called."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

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
    "produce": "Write a bundle from a database or web pages, and keep it current.",
    "run": "Run an Attested Computation, and print its receipt.",
    "attest": "Check that a receipt's result came from the sanctioned query.",
    "learn": "Turn an agent's experience into a bundle of lessons and skills.",
}


class LazyGroup(click.Group):
    """Each command is found in the module of its name, in `package`."""

    def __init__(self, *, package: str, summaries: Mapping[str, str], **settings: Any) -> None:
        super().__init__(**settings)
        self._package, self._summaries = package, summaries

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._summaries:
            return None
        command: click.Command = getattr(import_module(f"{self._package}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._summaries.items()))


@click.group(
    cls=LazyGroup,
    package=__name__,
    summaries=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-okf")
def main() -> None:
    """Publish Open Knowledge Format bundles as a site that says how far to trust each page."""

"""A group of commands that imports each one only when it is called."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from mkdocs_okf.cli.terminal import fail_with_all
from mkdocs_okf.errors import UserError
from mkdocs_okf.garbage_collection import collecting_seldom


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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with collecting_seldom(until_exit=True):
                return super().invoke(ctx)
        except UserError as error:
            fail_with_all([error])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._summaries.items()))

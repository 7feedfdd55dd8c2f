"""docs/cli.md is generated: `python -m tests.cli.test_reference` writes it."""

from pathlib import Path

import click

from mkdocs_okf.cli import main

PAGE = Path(__file__).parents[2] / "docs/cli.md"
INTRODUCTION = """\
# Command reference

<!-- Generated from the code by `python -m tests.cli.test_reference`. -->

Every command exits with 0 for success, 1 for a failed check or job, and 2 for wrong usage.
[Reviewing](reviewing.md) and [CI](ci.md) show the commands at work.
"""


def sections(command, name, parent=None):
    context = click.Context(command, parent, name, terminal_width=96, **command.context_settings)
    yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            yield from sections(command.get_command(context, each), each, context)


def reference():
    return INTRODUCTION + "".join(sections(main, "okf"))


def test_the_reference_is_up_to_date():
    assert PAGE.read_text("utf-8") == reference(), __doc__


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")

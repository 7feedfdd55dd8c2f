"""`okf learn export`"""

from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import PATH, as_usage, folder_argument, opened
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.learn.skills import export as exporting
from mkdocs_okf.learn.skills.skill_file import skill_file


@click.command()
@folder_argument
@click.argument("out", type=PATH)
@click.option("--replace", is_flag=True, help="Replace an existing file, and keep a backup in DIR.")
@click.option("--restore", is_flag=True, help="Put the backup back, unless OUT was edited since.")
def export(folder: Path, out: Path, replace: bool, restore: bool) -> None:
    """Write the retained skill and its provenance to OUT/SKILL.md, or to OUT if it ends in .md."""
    if replace and restore:
        raise UsageError("--restore undoes --replace; give one of them.")
    with opened(folder) as workspace:
        with as_usage():
            file = exporting.target_of(folder, out)
        if restore:
            exporting.restore(folder, file)
            say(f"Restored {file}.")
            return
        text = skill_file(workspace, file)
        backup = exporting.export(folder, file, text.encode(), replace=replace)
        say(f"Wrote {file}." + (f" What it held is in {backup}." if backup else ""))
        if (id_ := workspace.state.retained.id) in workspace.wiki.edited:
            say(f"The edits to {workspace.wiki.pages[id_].path} are left out, as no gate saw them.")

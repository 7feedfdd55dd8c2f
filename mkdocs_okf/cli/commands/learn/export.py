"""`okf learn export`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import PATH, as_usage, folder_argument, opened
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.learn.export import writing
from mkdocs_okf.learn.export.folders import exported_files


@click.command()
@folder_argument
@click.argument("out", type=PATH)
@click.option("--replace", is_flag=True, help="Replace existing files, and keep backups in DIR.")
@click.option("--restore", is_flag=True, help="Put the backups back, unless OUT was edited since.")
@click.option("--yes", is_flag=True, help="Export scripts that a model wrote without asking.")
def export(folder: Path, out: Path, replace: bool, restore: bool, yes: bool) -> None:
    """Write each retained skill, with its files and its provenance, to OUT/NAME.

    An only skill is written to OUT itself. A script that a model wrote or changed is shown first.
    """
    if replace and restore:
        raise UsageError("--restore undoes --replace; give one of them.")
    with opened(folder) as workspace:
        with as_usage():
            writing.target_of(folder, out)
        files = [*exported_files(workspace.state, folder, out)]
        if restore:
            for file in writing.restore(folder, [each.path for each in files]):
                say(f"Restored {file}.")
            return
        _approve([each for each in files if each.is_models_script and not each.is_written], yes)
        backups = writing.export(folder, files, replace=replace)
        for each in files:
            backup = backups.get(each.path)
            say(f"Wrote {each.path}." + (f" What it held is in {backup}." if backup else ""))
        for revision in workspace.state.retained.skills.values():
            if revision.id in workspace.wiki.edited:
                page = workspace.wiki.pages[revision.id].path
                say(f"The edits to {page} are left out, as no gate saw them.")


def _approve(scripts: Sequence[writing.ExportedFile], yes: bool) -> None:
    for script in scripts:
        say(f"A model wrote or changed {script.path}:", bold=True)
        for line in script.data.decode(errors="replace").replace("\r\n", "\n").split("\n"):
            say(f"  | {line}")
    if scripts and not yes:
        with suppress(click.Abort):
            if click.confirm("Agents will run this with your rights. Export it?"):
                return
        raise UserError("Nothing was written; read the script above, then answer y or add --yes.")

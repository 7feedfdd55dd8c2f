"""Makes a workspace: a new one, or one that goes on from another."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from mkdocs_okf.edit.disk import STAGE
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.lock import locked
from mkdocs_okf.learn.events import Command, Started
from mkdocs_okf.learn.journal import HEADER, JOURNAL, Journal, move_file, replace_file
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.tasks.approval import program_of
from mkdocs_okf.learn.tasks.batches import keep_copies, require_unseen
from mkdocs_okf.learn.workspace import PATIENCE, WIKI, Workspace

_UNFINISHED = "journal.starting"
"""Takes the journal's name last, so that a start that was cut short can be run again."""


def command_from(option: str, command: str, seconds: float) -> Command:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
        parsed = Command(command=words, folder=os.getcwd(), seconds=seconds)
    except ValueError as error:
        raise RefusedError(option, "This is no command; check its quotes.") from error
    if program_of(parsed) is None:
        message = f"{words[0]!r} is no program; start with one, as in `python script.py`."
        raise RefusedError(option, message)
    return parsed


def create(
    root: Path,
    batch: Started,
    files: Mapping[str, bytes],
    tasks_file: Path,
    earlier: Workspace | None = None,
) -> None:
    """The earlier journal is copied whole, so rounds go on counting and every source stays real."""
    require_unseen(batch, [*(earlier.state.batches if earlier else ()), batch], tasks_file)
    if earlier and root.resolve().is_relative_to(earlier.root.resolve()):
        raise RefusedError(str(root), "It lies in the earlier workspace; name a folder beside it.")
    if root.is_file():
        raise RefusedError(str(root), "It is a file; name a folder for the workspace.")
    root.mkdir(parents=True, exist_ok=True)
    unfinished = root / _UNFINISHED
    with locked(root, PATIENCE):
        if os.path.lexists(root / JOURNAL):
            remedy = "go on with `okf learn next`, or start in another folder with --from"
            raise RefusedError(str(root), f"It is a workspace already; {remedy}.")
        if os.path.lexists(root / WIKI) and not unfinished.exists():
            raise RefusedError(
                str(root / WIKI), "It is in the way; move it, or use another folder."
            )
        if earlier:
            with locked(earlier.root, PATIENCE), locked(earlier.root / WIKI, PATIENCE):
                replace_file(unfinished, earlier.journal.file.read_bytes())
                shutil.rmtree(root / WIKI, ignore_errors=True)
                unwanted = shutil.ignore_patterns(".git", STAGE)
                shutil.copytree(earlier.root / WIKI, root / WIKI, symlinks=True, ignore=unwanted)
        else:
            replace_file(unfinished, HEADER)
        keep_copies(root, batch, files)
        journal = Journal(unfinished, State().apply)
        journal.catch_up()
        journal.append(batch, datetime.now(UTC))
        move_file(unfinished, root / JOURNAL)

"""Keeps the files that a task wrote, for the scorer."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.history import Run
from mkdocs_okf.learn.journal import replace_file
from mkdocs_okf.learn.tasks.approval import hash_of

_OUTPUTS = "outputs"


def keep_outputs(root: Path, request: str, files: Mapping[str, bytes]) -> None:
    """Of an open request. They lie as the task left them, since code may import its neighbours."""
    shutil.rmtree(root / _OUTPUTS / request, ignore_errors=True)  # what a killed run left
    for name, data in files.items():
        if not is_plain_path(name):
            raise RefusedError(name, "A task's file can't have this name; rename it.")
        replace_file(root / _OUTPUTS / request / name, data)


def outputs_of(root: Path, run: Run) -> Iterator[dict[str, str]]:
    for name, hash_ in run.files.items():
        file = root.resolve() / _OUTPUTS / run.id / name
        if file.resolve() != file or not file.is_file() or hash_of(file) != hash_:
            raise RefusedError(str(file), "It is no longer what the task wrote; restore it.")
        yield {"name": name, "path": str(file)}

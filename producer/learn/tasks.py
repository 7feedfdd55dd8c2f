"""Reads a batch of tasks, and keeps copies of their files so that every skill meets the same."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.edit.errors import RefusedError
from producer.learn.approval import hash_of
from producer.learn.events import Started
from producer.learn.journal import HEADER, replace_file
from producer.learn.schemas import Task, Tasks, parsed, text_of

_COPIES = "task-files"
_MOST_BYTES = 50 << 20


def read_tasks(file: Path, private: Sequence[Path]) -> tuple[Tasks, dict[str, bytes]]:
    """With the content of each file that they name. None may be, or lie in, a `private` path."""
    tasks = parsed(text_of(file), Tasks, str(file))
    seen: set[str] = set()
    files: dict[str, bytes] = {}
    for task in (*tasks.train, *tasks.validation):
        if task.id in seen:
            raise RefusedError(str(file), f"Two tasks have the id {quoted(task.id)}; rename one.")
        seen.add(task.id)
        for name in task.files:
            try:
                files[name] = files.get(name) or _read_confined(file, name, private)
            except (ValueError, OSError) as error:
                cause = error if isinstance(error, ValueError) else "is unreadable; correct it"
                message = f"The file {quoted(name)} of the task {quoted(task.id)} {cause}."
                raise RefusedError(str(file), message) from error
    return tasks, files


def _read_confined(tasks_file: Path, name: str, private: Sequence[Path]) -> bytes:
    folder = tasks_file.parent.resolve()
    real = Path(os.path.realpath(folder / name))
    if os.path.isabs(name) or "\\" in name or not real.is_relative_to(folder):
        raise ValueError("lies outside the tasks' folder; move it in, and give a path with /")
    if any(part.startswith(".") for part in real.relative_to(folder).parts):
        raise ValueError("is hidden; give the task a copy under another name")
    if not real.is_file() or real.stat().st_size > _MOST_BYTES:
        raise ValueError("is no file of up to 50 MB; give its path from the tasks' folder")
    data = real.read_bytes()
    is_private = any(real.is_relative_to(each.resolve()) for each in private)
    if is_private or data.startswith(HEADER) or data == tasks_file.read_bytes():
        raise ValueError("may hold answers, as tasks, scorers and workspaces do; leave it out")
    return data


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def keep_copies(root: Path, batch: Started, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        replace_file(_copy(root, batch, name), data, 0o444)


def copies_of(root: Path, batch: Started, task: Task) -> Iterator[dict[str, str]]:
    for name in task.files:
        copy = _copy(root, batch, name)
        if copy.resolve() != copy or not copy.is_file() or hash_of(copy) != batch.files.get(name):
            message = f"It is no longer the task's file; put a copy of {quoted(name)} here."
            raise RefusedError(str(copy), message)
        yield {"name": name, "path": str(copy)}


def _copy(root: Path, batch: Started, name: str) -> Path:
    return root.resolve() / _COPIES / batch.files.get(name, "")[:16] / PurePosixPath(name).name


def require_unseen(batch: Started, batches: Sequence[Started], file: Path) -> None:
    """A validation task proves nothing if the Maintainer has met it, in this batch or before."""
    trained = {_content(each, task): task.id for each in batches for task in each.tasks.train}
    for task in batch.tasks.validation:
        if twin := trained.get(_content(batch, task)):
            message = f"The validation task {quoted(task.id)} is the training task {quoted(twin)}"
            raise RefusedError(str(file), f"{message}; validate on other tasks.")


def _content(batch: Started, task: Task) -> str:
    files = sorted(batch.files.get(name, "") for name in task.files)
    return json.dumps([task.instruction.split(), task.input, files], sort_keys=True)

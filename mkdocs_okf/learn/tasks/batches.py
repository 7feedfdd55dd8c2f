"""Reads a batch of tasks, and keeps copies of their files so that every skill meets the same."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.lock import locked
from mkdocs_okf.learn.events import Started
from mkdocs_okf.learn.journal import HEADERS, replace_file
from mkdocs_okf.learn.schemas import Task, Tasks
from mkdocs_okf.learn.tasks.approval import hash_of
from mkdocs_okf.learn.tasks.scorers import usable_reference

_COPIES, _GIVEN = "task-files", "given"
MOST_BYTES = 50 << 20

Listed = tuple[Path, Sequence[Task]]
"""Tasks, and the file that has them."""


@dataclass(frozen=True, slots=True)
class TaskSets:
    tasks: Tasks
    files: Mapping[str, bytes]
    """The content of each file that they name."""
    paths: Sequence[str]
    """Of all that was read."""


def gather(sets: Mapping[str, Listed], scorer: str | None, private: Sequence[Path]) -> TaskSets:
    """`scorer` is a built-in one's name. No task's file may be, or lie in, a `private` path."""
    paths = [file for file, _ in sets.values()]
    usable: dict[str, list[Task]] = {name: [] for name in sets}
    ids, files = set[str](), dict[str, bytes]()
    for name, (file, tasks) in sets.items():
        for task in tasks:
            if task.id in ids:
                raise RefusedError(
                    str(file), f"Two tasks have the id {quoted(task.id)}; rename one."
                )
            ids.add(task.id)
            try:
                reference, book = usable_reference(scorer, task.reference, file.parent)
            except ValueError as error:
                raise RefusedError(str(file), f"The task {quoted(task.id)} {error}.") from error
            usable[name].append(task.model_copy(update={"reference": reference}))
            paths += filter(None, [book])
    private = [*private, *paths]
    for file, tasks in sets.values():
        named = [(each, name) for each in tasks for name in each.files]
        for task, name in named:
            try:
                data = _read_confined(file, name, private)
                if files.setdefault(name, data) != data:
                    raise ValueError("has the name of another task's file; rename one")
            except (ValueError, OSError) as error:
                cause = error if isinstance(error, ValueError) else "is unreadable; correct it"
                message = f"The file {quoted(name)} of the task {quoted(task.id)} {cause}."
                raise RefusedError(str(file), message) from error
            paths.append(file.parent / name)
    return TaskSets(Tasks(**usable), files, sorted({str(path.resolve()) for path in paths}))


def _read_confined(tasks_file: Path, name: str, private: Sequence[Path]) -> bytes:
    folder = tasks_file.parent.resolve()
    real = Path(os.path.realpath(folder / name))
    if os.path.isabs(name) or "\\" in name or not real.is_relative_to(folder):
        raise ValueError("lies outside the tasks' folder; move it in, and give a path with /")
    if any(part.startswith(".") for part in real.relative_to(folder).parts):
        raise ValueError("is hidden; give the task a copy under another name")
    if not real.is_file() or real.stat().st_size > MOST_BYTES:
        raise ValueError("is no file of up to 50 MB; give its path from the tasks' folder")
    data = real.read_bytes()
    is_private = any(real.is_relative_to(each.resolve()) for each in private)
    if is_private or data.startswith(HEADERS) or data == tasks_file.read_bytes():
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
        if not is_intact(copy, batch.files.get(name)):
            message = f"It is no longer the task's file; put a copy of {quoted(name)} here."
            raise RefusedError(str(copy), message)
        yield {"name": name, "path": str(copy)}


def lay_out(root: Path, files: Mapping[str, bytes]) -> Path:
    """A folder in the workspace that holds just these files, for an agent to read."""
    wanted = hashes(files)
    folder = root.resolve() / _GIVEN / hashlib.sha256(repr(wanted).encode()).hexdigest()[:16]
    with locked(root, 120):
        for name, data in files.items():
            if not is_intact(folder / name, wanted[name]):
                replace_file(folder / name, data, 0o555)
    return folder


def is_intact(file: Path, hash_: str | None) -> bool:
    return file.resolve() == file and file.is_file() and hash_of(file) == hash_


def _copy(root: Path, batch: Started, name: str) -> Path:
    return root.resolve() / _COPIES / batch.files.get(name, "")[:16] / PurePosixPath(name).name


def require_unseen(batch: Started, batches: Sequence[Started], file: Path) -> None:
    """A task proves nothing if it has shaped the skill, in this batch or before."""
    seen = {_content(b, task): ("training", task.id) for b in batches for task in b.tasks.train}
    gates = {_content(b, t): ("validation", t.id) for b in batches for t in b.tasks.validation}
    for kind, verb, tasks, known in (
        ("validation", "validate", batch.tasks.validation, seen),
        ("test", "test", batch.tasks.test, seen | gates),
    ):
        for task in tasks:
            if twin := known.get(_content(batch, task)):
                message = (
                    f"The {kind} task {quoted(task.id)} is the {twin[0]} task {quoted(twin[1])}"
                )
                raise RefusedError(str(file), f"{message}; {verb} on other tasks.")


def _content(batch: Started, task: Task) -> str:
    files = sorted(batch.files.get(name, "") for name in task.files)
    return json.dumps([task.instruction.split(), task.input, files], sort_keys=True)

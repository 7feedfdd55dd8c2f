"""Has a command answer requests: a new process for each, in a new folder."""

import json
import os
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.agents.driving import reply_from
from mkdocs_okf.learn.agents.isolation import Isolation
from mkdocs_okf.learn.agents.requests import Material, Request
from mkdocs_okf.learn.events import Command, Crashed, Replied
from mkdocs_okf.learn.process import CommandError, ends_of, run_command
from mkdocs_okf.learn.schemas import SKILL_FILE
from mkdocs_okf.learn.tasks.approval import program_of
from mkdocs_okf.learn.tasks.batches import MOST_BYTES
from mkdocs_okf.learn.workspace import Workspace

_TRACE_FILE = ".okf-trace"
_MOST_FILES = 200
_Files = Mapping[str, bytes]


class _Done(NamedTuple):
    text: str
    files: _Files
    trace: str


class CommandAgent:
    def __init__(self, command: Command, by: str, jobs: int, isolation: Isolation | None) -> None:
        """With `isolation`, it raises RefusedError unless a probe shows that it works."""
        self._seconds, self._by, self._jobs, self._isolation = command.seconds, by, jobs, isolation
        # It runs elsewhere, so a file that it names from here gets its whole path.
        files = {word: os.path.join(command.folder, word) for word in command.command[1:]}
        files = {word: path for word, path in files.items() if os.path.isfile(path)}
        files.pop(SKILL_FILE, None)
        program = program_of(command) or command.command[0]
        self._words = [program, *(files.get(word, word) for word in command.command[1:])]
        if isolation:
            with TemporaryDirectory(prefix="okf-agent-") as around:
                (folder := Path(around).resolve() / "probe").mkdir()
                isolation.prove(folder)

    def answer(
        self, workspace: Workspace, requests: Sequence[Request]
    ) -> Generator[str, None, None]:
        """Yields each request's id once its reply, or the crash, is recorded."""
        stop, pool = Event(), ThreadPoolExecutor(self._jobs)
        with TemporaryDirectory(prefix="okf-agent-", ignore_cleanup_errors=True) as around:
            try:
                running = {pool.submit(self._run, each, around, stop): each for each in requests}
                for future in as_completed(running):
                    id_ = running.pop(future).id
                    try:
                        text, files, trace = future.result()
                        reply = reply_from(workspace.state, id_, text, "its reply")
                        if faults := workspace.faults(reply):
                            raise CommandError(f"its reply: {' '.join(faults[:3])}")
                    except (CommandError, RefusedError) as error:
                        workspace.add(Crashed(request=id_, reason=str(error).rstrip(".")))
                    else:
                        about = {"trace": trace, "is_isolated": self._isolation is not None}
                        replied = Replied(request=id_, by=self._by, reply=reply)
                        workspace.record(replied.model_copy(update=about), files)
                    yield id_
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)

    def _run(self, request: Request, around: str, stop: Event) -> _Done:
        with TemporaryDirectory(dir=around, ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            request, given = _moved_to(folder, request)
            words = self._isolation.around(self._words, folder) if self._isolation else self._words
            asked, trace = json.dumps(request.written()).encode(), folder / _TRACE_FILE
            variables = {"OKF_TRACE": str(trace)}
            text, errors = run_command(words, str(folder), asked, self._seconds, stop, variables)
            if trace.is_file() and not trace.is_symlink():  # which might lead to a hidden file
                with trace.open("rb") as stream:
                    errors = f"{ends_of(stream).strip()}\n{errors}"
            return _Done(text, {} if request.task is None else _written(folder, given), errors)


def _moved_to(folder: Path, request: Request) -> tuple[Request, _Files]:
    """Copies the request's files there. Returns it with no path into the workspace, and them."""
    given: dict[str, bytes] = {}

    def put(name: str, data: bytes, mode: int = 0o644) -> str:
        given[name] = data
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(mode)
        return str(folder / name)

    def moved(file: Material, name: str, mode: int = 0o644) -> Material:
        return {**file, "path": put(name, Path(file["path"]).read_bytes(), mode)}

    material = dict(request.material)
    put(SKILL_FILE, material["skill"].encode())
    material["skills"] = [
        {**skill, "files": [moved(f, skill["folder"] + f["name"], 0o755) for f in skill["files"]]}
        for skill in material["skills"]
    ]
    if "traces" in material:
        material["traces"] = [moved(t, f"traces/{t['run']}.txt") for t in material["traces"]]
    if request.task is not None:
        paths = ((file, PurePosixPath(file["name"])) for file in material["task"]["files"])
        files = [moved(file, str(p) if is_plain_path(str(p)) else p.name) for file, p in paths]
        material["task"] = {**material["task"], "files": files}
    return replace(request, material=material), given


def _written(folder: Path, given: _Files) -> _Files:
    """New or changed, and neither hidden nor a link, which might lead to a hidden file."""
    files: dict[str, bytes] = {}
    size = 0
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        is_real = file.resolve() == file and file.is_file()
        if not (is_real and is_plain_path(name)) or "__pycache__" in name:
            continue
        room = MOST_BYTES - size + len(given.get(name, b""))
        if file.stat().st_size > room or len(files) == _MOST_FILES:
            raise CommandError(f"it wrote more than {_MOST_FILES} files or {MOST_BYTES >> 20} MB")
        if (data := file.read_bytes()) != given.get(name):
            files[name], size = data, size + len(data)
    return files

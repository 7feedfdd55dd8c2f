"""Runs an agent's command under bubblewrap, where it sees only what is on a list."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.learn.agents.program_files import installation_of, settings_of
from mkdocs_okf.learn.events import Command, Started
from mkdocs_okf.learn.journal import JOURNAL
from mkdocs_okf.learn.process import CommandError, run_command
from mkdocs_okf.learn.tasks.approval import files_of, program_of

_SUBJECT = "Isolation"
_SYSTEM = ("/bin", "/etc", "/lib", "/lib32", "/lib64", "/nix", "/opt", "/sbin", "/sys", "/usr")
_APART = ("--unshare-pid", "--unshare-ipc", "--new-session", "--cap-drop", "ALL")
_PROBE = 'for file; do if [ -s "$file" ]; then echo "$file"; fi; done'


class _Access(Enum):
    NONE = auto()
    READ = auto()
    WRITE = auto()


def why_no_isolation() -> str | None:
    """Why bubblewrap can't be used here, if it can't."""
    if (program := shutil.which("bwrap")) is None:
        return "it needs bubblewrap, which is for Linux; install that"
    trial = [program, "--ro-bind", "/", "/", "--proc", "/proc", *_APART, "/bin/sh", "-c", ":"]
    try:
        run_command(trial, "/", b"", 60)
    except CommandError as error:
        return f"bubblewrap can't work here, as {error}; allow user namespaces on this machine"
    return None


class Isolation:
    """The agent keeps the network, which it needs for its model."""

    def __init__(
        self,
        root: Path,
        batches: Sequence[Started],
        agent: Command,
        allowed: Sequence[str],
        hidden: Sequence[str],
    ) -> None:
        """The answers stay hidden even in a folder that is `allowed`."""
        program = Path(program_of(agent) or agent.command[0])
        answers = {path.resolve() for path in (*_answers(root, batches), *map(Path, hidden))}
        places = (Path.home(), Path.cwd(), Path(agent.folder), *(each.parent for each in answers))
        own = {(checkout_of(each) or each).resolve() for each in places if each.is_dir()}
        programs = [program, *(Path(e) for e in allowed if os.path.isfile(e) and shutil.which(e))]
        needed = {path for each in programs for path in installation_of(each, own)}
        needed |= {*files_of(agent), *settings_of(program)}
        scorers = (file for batch in batches if batch.scorer for file in files_of(batch.scorer))
        self._needed = [file for file in files_of(agent) if file.stat().st_size]
        self._secrets = answers | {
            file.resolve() for file in scorers if _is_users_own(file.resolve(), own, needed)
        }
        # The later wins for one path. Users' folders may lie in the system's, as /usr/src/app does.
        self._access = dict.fromkeys(own - {Path("/")}, _Access.NONE)
        system = (*map(Path, _SYSTEM), Path("/etc/resolv.conf").resolve())
        for paths, access in (
            (system, _Access.READ),
            (needed, _Access.READ),
            (allowed, _Access.WRITE),
        ):
            self._access |= {place: access for path in paths for place in _places(Path(path))}
        self._access |= {path: _Access.NONE for path in self._secrets if path.exists()}
        self._journal = root.resolve() / JOURNAL

    def around(self, command: Sequence[str], folder: Path) -> list[str]:
        words = ["bwrap", *_APART, "--die-with-parent", "--proc", "/proc", "--dev", "/dev"]
        for each in {"/tmp", tempfile.gettempdir(), os.path.realpath(Path.home())} - {"/"}:
            words += ["--dir", each]
        words += [word for path in sorted(self._access) for word in self._mount(path)]
        if self._is_seen(folder):  # and so would be those of other requests
            words += ["--tmpfs", str(folder.parent)]
        return [*words, "--bind", str(folder), str(folder), "--chdir", str(folder), "--", *command]

    def prove(self, folder: Path) -> None:
        """A probe in an empty `folder` must see its own file and the agent's, and no other."""
        own, other = folder / "probe", folder.parent / "another request's"
        for file in (own, other):
            file.write_text("seen")
        inside = (next(filter(Path.is_file, path.rglob("*")), path) for path in self._secrets)
        unlisted = (
            file
            for path, access in self._access.items()
            if access is _Access.NONE and path.is_dir()
            for file in [*path.iterdir()][:50]
            if not self._is_seen(file.resolve())
        )
        secrets = [other, self._journal, Path(f"/proc/{os.getpid()}/root{self._journal}")]
        secrets += filter(Path.is_file, (*inside, *unlisted))
        needed = [*map(str, (own, *self._needed))]
        probe = ["/bin/sh", "-c", _PROBE, "probe", *needed, *map(str, secrets)]
        try:
            seen = run_command(self.around(probe, folder), str(folder), b"", 60).output.splitlines()
        except CommandError as error:
            raise RefusedError(_SUBJECT, f"The probe failed, as {error}; check --allow.") from error
        if leaked := [path for path in seen if path not in needed]:
            raise RefusedError(_SUBJECT, f"The probe could read '{leaked[0]}'; check bubblewrap.")
        if missing := [path for path in needed if path not in seen]:
            message = f"It would hide '{missing[0]}', which the agent needs; move it."
            raise RefusedError(_SUBJECT, message)

    def _is_seen(self, path: Path) -> bool:
        nearest = next((each for each in (path, *path.parents) if each in self._access), None)
        return nearest is not None and self._access[nearest] is not _Access.NONE

    def _mount(self, path: Path) -> list[str]:
        access, name, is_inside = self._access[path], str(path), self._is_seen(path.parent)
        if access is _Access.NONE:
            mask = ["--tmpfs", name] if path.is_dir() else ["--ro-bind", os.devnull, name]
            return mask if is_inside else []
        if path.is_symlink():
            return [] if is_inside else ["--symlink", os.path.realpath(path), name]
        if any(path.is_relative_to(secret) for secret in self._secrets):
            return []
        if access is _Access.WRITE:
            return ["--dev-bind", name, name]
        return [] if is_inside else ["--ro-bind", name, name]


def _places(path: Path) -> Iterator[Path]:
    """Each link on the way to a path that exists, and then where it really is."""
    if path.exists():
        links = (each for each in (path, *path.parents) if each.is_symlink())
        yield from (*(link.parent.resolve() / link.name for link in links), path.resolve())


def _answers(root: Path, batches: Sequence[Started]) -> Iterator[Path]:
    """The workspace and those beside it, the tasks' files, and git's history of them."""
    paths = [root.resolve(), *(Path(path) for batch in batches for path in batch.private)]
    yield from paths
    yield from (journal.parent for journal in paths[0].parent.glob(f"*/{JOURNAL}"))
    folders = {path.parent for path in paths if path.parent.is_dir()}
    yield from (top / ".git" for top in map(checkout_of, folders) if top)


def _is_users_own(file: Path, own: set[Path], needed: set[Path]) -> bool:
    """Rather than a part of the system, or of the agent."""
    is_shared = any(file.is_relative_to(path.resolve()) for path in needed)
    is_system = any(file.is_relative_to(each) for each in _SYSTEM)
    return not is_shared and (not is_system or any(map(file.is_relative_to, own - {Path("/")})))

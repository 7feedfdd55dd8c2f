"""Reads a repository with git's plumbing. It changes nothing, and runs nothing that a config names.

A downloaded bundle may bring its own `.git`. So no command here checks a file out or compares it
with the work tree, since either would run filters.
"""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_OPTIONS = (
    *("--no-pager", "--literal-pathspecs", "--no-replace-objects"),
    *("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}"),
)
_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, with whatever program its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_PLAIN_DIFF = ("-r", "-z", "--raw", "--find-renames", "--no-ext-diff", "--no-textconv")
_NO_SUBMODULES = "--ignore-submodules=all"

ReadBlob = Callable[[str], bytes | None]
"""Takes a blob's id, or COMMIT:PATH. It gives None if there is no such file."""


class HistoryError(Exception):
    """The past can't be read. The message says why, and what to do."""


class NoRepositoryError(HistoryError):
    """There is no past."""


class Change(NamedTuple):
    """What one commit did to one file. Paths start at the top of the repository."""

    commit: str
    path: str
    blob: str | None
    """None if it deleted the file."""
    renamed_from: str | None


@dataclass(frozen=True, slots=True)
class Repository:
    top: Path
    prefix: str
    """The way from `top` to the bundle's root: empty, or ending in a slash."""

    @classmethod
    def around(cls, root: Path) -> "Repository":
        found = _git(root, "rev-parse", "--show-toplevel")
        if found.returncode == 0:
            top = Path(os.fsdecode(found.stdout).removesuffix("\n")).resolve()
            if root.is_relative_to(top):
                return cls(top, "".join(f"{part}/" for part in root.relative_to(top).parts))
        if found.returncode and b"not a git repository" not in found.stderr:
            raise _failure(found)
        raise NoRepositoryError(
            f"'{root}' is not in a git repository; keep it in one to have a history."
        )

    def ask(self, *arguments: str) -> str | None:
        """What git prints, or None if it fails."""
        done = _git(self.top, *arguments)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    @property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def commit(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def time_of(self, commit: str) -> datetime:
        seconds = self._run("rev-list", "--timestamp", "--max-count=1", commit).split()[0]
        return datetime.fromtimestamp(min(int(seconds), 2**37), UTC)

    def fork_point(self, ref: str) -> str:
        """Where HEAD parted from `ref`, so that what `ref` gained since is not held against it."""
        commit = self.commit(ref)
        if commit is None:
            remedy = (
                "this clone is shallow, so run `git fetch --unshallow`"
                if self.is_shallow
                else "check the name, or fetch it"
            )
            raise HistoryError(f"git knows no commit '{ref}'; {remedy}.")
        return self.ask("merge-base", commit, "HEAD") or commit

    def changes(self, head: str, paths: Iterable[str]) -> list[Change]:
        """All that was done by the commits that touched these files or folders, oldest first."""
        order = ("--full-history", "--topo-order", "--reverse", "--stdin")
        wanted = "".join(f"{line}\n" for line in (head, "--", *(path or "." for path in paths)))
        commits = self._run("rev-list", *order, given=wanted)
        shape = ("--stdin", "--root", "--diff-merges=first-parent", *_PLAIN_DIFF, _NO_SUBMODULES)
        return list(_changes(self._run("diff-tree", *shape, given=commits)))

    def renames(self, commit: str) -> Mapping[str, str]:
        """The path that each of the bundle's files has moved to since then, staged or committed."""
        raw = self._run("diff-index", "--cached", *_PLAIN_DIFF, _NO_SUBMODULES, commit, "--")
        return {
            old.removeprefix(self.prefix): change.path.removeprefix(self.prefix)
            for change in _changes(raw)
            if (old := change.renamed_from) and old.startswith(self.prefix)
        }

    def tracked(self) -> set[str]:
        """The paths from the bundle's root of the files that are staged or committed."""
        paths = self._run("ls-files", "-z", "--cached", "--", self.prefix or ".").split("\0")
        return {path.removeprefix(self.prefix) for path in paths if path}

    def files(self, commit: str, prefix: str) -> Iterator[tuple[str, str, bool]]:
        """Each file's path from `prefix`, its blob, and whether it is a symbolic link."""
        for line in self._run("ls-tree", "-r", "-z", commit, "--", prefix or ".").split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, kind, blob = about.split()
            if kind == "blob":
                yield path.removeprefix(prefix), blob, mode == "120000"

    @contextmanager
    def reading(self) -> Iterator[ReadBlob]:
        """One process answers any number of requests."""
        command, pipe = _command(self.top, "cat-file", "--batch"), subprocess.PIPE
        with subprocess.Popen(
            command, env=_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as process:
            yield lambda name: None if "\n" in name else _read_blob(process, name)

    def _run(self, *arguments: str, given: str = "") -> str:
        done = _git(self.top, *arguments, given=given)
        if done.returncode:
            raise _failure(done)
        return os.fsdecode(done.stdout)


def configured_user(folder: Path) -> str | None:
    """The address, or else the name, that git would put on a commit made there."""
    values = (_git(folder, "config", key).stdout for key in ("user.email", "user.name"))
    return next(filter(None, (value.decode(errors="replace").strip() for value in values)), None)


def checkout_of(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if (f / ".git").exists()), None)


def _changes(raw: str) -> Iterator[Change]:
    fields, commit = iter(raw.split("\0")[:-1]), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        *_, blob, status = field.split()
        old = next(fields) if status.startswith("R") else None
        yield Change(commit, next(fields), None if status == "D" else blob, old)


def _read_blob(process: subprocess.Popen[bytes], name: str) -> bytes | None:
    assert process.stdin
    assert process.stdout
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), os.fsencode(name) + b"\n")
    header = process.stdout.readline().split()
    if not header or (header[-1] == b"missing" and ":" not in name):
        raise HistoryError("this clone lacks the old versions of files; clone without --filter.")
    if not header[-1].isdigit():
        return None
    data = process.stdout.read(int(header[-1]) + 1)[:-1]
    return data if header[1] == b"blob" else None


def _git(folder: Path, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
    command = _command(folder, *arguments)
    try:
        return subprocess.run(
            command, env=_environment(), input=os.fsencode(given), capture_output=True
        )
    except OSError as error:
        raise HistoryError(f"git can't be run ({error.strerror}); install it.") from error


def _command(folder: Path, *arguments: str) -> list[str]:
    return ["git", "-C", str(folder), *_OPTIONS, *arguments]


def _environment() -> dict[str, str]:
    # A hook's GIT_DIR would make git take any folder for the top of the work tree.
    inherited = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    return inherited | _VARIABLES


def _failure(done: subprocess.CompletedProcess[bytes]) -> HistoryError:
    said = " ".join(done.stderr.decode(errors="replace").split())
    return HistoryError(f"git can't read the repository; it says: {said}")

"""Reads a repository with git's plumbing. It changes nothing, and runs nothing that a config names.

A downloaded bundle may bring its own `.git`. So no command here checks a file out or compares it
with the work tree, since either would run filters.
"""

import hashlib
import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from mkdocs_okf.bundle.paths import from_root
from mkdocs_okf.errors import UserError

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

LINK, SUBMODULE = "120000", "160000"
"""Modes of entries."""


class HistoryError(UserError):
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

    def name_of(self, path: str) -> str:
        """A path from the bundle's root, as one from the top."""
        return from_root(self.prefix, path)

    def cut_off_commits(self) -> list[str]:
        """Those whose parents a shallow clone lacks."""
        return self._run("rev-list", "--max-parents=0", "HEAD").split() if self.is_shallow else []

    @property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def state(self) -> list[object]:
        """Whatever can change what git says of the past, or of what has moved since."""
        head = self.commit("HEAD")
        staged = head and self._run("diff-index", "--cached", "-z", "--raw", _NO_SUBMODULES, head)
        deleted = self._run("ls-files", "-z", "--deleted", "--", self.prefix or ".")
        return [head, head and self.cut_off_commits(), staged, deleted]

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

    def first_parents(self, since: str, most: int) -> list[str]:
        """The commits that HEAD has gained, newest first. Only HEAD, if `since` is unknown."""
        known = self.commit(since)
        limit = (f"--max-count={most}", f"^{known}") if known else ("--max-count=1",)
        return self._run("rev-list", "--first-parent", *limit, "HEAD").split()

    def differences(self, old: str, new: str) -> list[Change]:
        return list(_changes(self._run("diff-tree", *_PLAIN_DIFF, _NO_SUBMODULES, old, new)))

    def renames(self, commit: str) -> Mapping[str, str]:
        """Where each file has moved since then, staged or committed, by paths from the top."""
        raw = self._run("diff-index", "--cached", *_PLAIN_DIFF, _NO_SUBMODULES, commit, "--")
        return {each.renamed_from: each.path for each in _changes(raw) if each.renamed_from}

    def listed(self) -> Iterator[str]:
        """The paths from the top of all files that git tracks, or would, with its submodules'."""
        others = self._run("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        yield from (path for path in others if path and not path.endswith("/"))
        for line in self._run("ls-files", "-z", "--stage").split("\0")[:-1]:
            path = line.partition("\t")[2]
            if not line.startswith(SUBMODULE):
                yield path
            elif (self.top / path / ".git").exists():
                # By its commit, since in a hook git would take our index for the submodule's.
                inner = Repository(self.top / path, "").files("HEAD")
                yield from (f"{path}/{name}" for name, _, _ in inner)

    def tracked(self) -> set[str]:
        """The paths from the bundle's root of the files that are staged or committed."""
        paths = self._run("ls-files", "-z", "--cached", "--", self.prefix or ".").split("\0")
        return {path.removeprefix(self.prefix) for path in paths if path}

    def files(self, commit: str) -> Iterator[tuple[str, str, str]]:
        """Each file's path from the bundle's root, its object's id and its mode."""
        listed = self._run("ls-tree", "-r", "-z", commit, "--", self.prefix or ".")
        for line in listed.split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, _, id_ = about.split()
            yield path.removeprefix(self.prefix), id_, mode

    def object_reader(self) -> subprocess.Popen[bytes]:
        """One process, which answers any number of requests."""
        command, pipe = _command(self.top, "cat-file", "--batch"), subprocess.PIPE
        return subprocess.Popen(
            command, env=_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    def _run(self, *arguments: str, given: str = "") -> str:
        done = _git(self.top, *arguments, given=given)
        if done.returncode:
            raise _failure(done)
        return os.fsdecode(done.stdout)


def configured_user(folder: Path) -> str | None:
    """The address, or else the name, that git would put on a commit made there."""
    return configured(folder, "user.email") or configured(folder, "user.name") or None


def configured(folder: Path, key: str) -> str:
    return _git(folder, "config", key).stdout.decode(errors="replace").strip()


def is_blob(data: bytes, id_: str) -> bool:
    algorithm = hashlib.sha1 if len(id_) == 40 else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest() == id_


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

"""Reads a bundle's past from git. Nothing in the repository is changed."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path


class HistoryError(Exception):
    """The past can't be read. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class Repository:
    top: Path
    prefix: str
    """The way from `top` to the bundle's root: empty, or ending in a slash."""

    @classmethod
    def around(cls, root: Path) -> "Repository":
        # A hook's GIT_DIR would make git take the bundle's root for the top of the work tree.
        found = _git(root, "rev-parse", "--show-toplevel", GIT_DIR=None, GIT_WORK_TREE=None)
        if found.returncode == 0:
            top = Path(os.fsdecode(found.stdout).removesuffix("\n")).resolve()
            if root.is_relative_to(top):
                return cls(top, "".join(f"{part}/" for part in root.relative_to(top).parts))
        if found.returncode and b"not a git repository" not in found.stderr:
            raise _failure(found)
        raise HistoryError(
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

    def export(self, commit: str, folder: Path, index: Path) -> None:
        """Write the bundle as it was into `folder`. `index` is a scratch file for git."""
        tree = f"{commit}:{self.prefix}"
        if self.ask("cat-file", "-t", tree) != "tree":
            return
        for step in (["read-tree", tree], ["checkout-index", "--all", f"--prefix={folder}/"]):
            done = _git(self.top, *step, GIT_INDEX_FILE=str(index), GIT_LFS_SKIP_SMUDGE="1")
            if done.returncode:
                raise _failure(done)

    def renames(self, commit: str) -> Mapping[str, str]:
        """The present path of each of the bundle's files that has moved since then."""
        only = ("--find-renames", "--diff-filter=R", f"--relative={self.prefix}")
        fields = (self.ask("diff", "--name-status", "-z", *only, commit, "--") or "").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def versions(self, path: str) -> Iterator[tuple[str, str]]:
        """Each commit that changed a file, newest first, with the file's path from `top` then."""
        shape = ("--follow", "--name-only", "-z", "--format=/%H", "--no-show-signature")
        commit = ""
        for field in (self.ask("log", *shape, "--", self.prefix + path) or "").split("\0"):
            if field.startswith("/"):  # as no path does
                commit = field[1:]
            elif field:
                yield commit, field.removeprefix("\n")

    def read(self, commit: str, path_from_top: str) -> bytes | None:
        done = _git(self.top, "cat-file", "blob", f"{commit}:{path_from_top}")
        return None if done.returncode else done.stdout


def configured_user(folder: Path) -> str | None:
    """The address, or else the name, that git would put on a commit made there."""
    values = (_git(folder, "config", key).stdout for key in ("user.email", "user.name"))
    return next(filter(None, (value.decode(errors="replace").strip() for value in values)), None)


def _git(
    folder: Path, *arguments: str, **variables: str | None
) -> subprocess.CompletedProcess[bytes]:
    wanted = {**os.environ, "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", **variables}
    try:
        return subprocess.run(
            ["git", "--literal-pathspecs", *arguments],
            cwd=folder,
            env={name: value for name, value in wanted.items() if value is not None},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise HistoryError(f"git can't be run ({error.strerror}); install it.") from error


def _failure(done: subprocess.CompletedProcess[bytes]) -> HistoryError:
    said = " ".join(done.stderr.decode(errors="replace").split())
    return HistoryError(f"git can't read the repository; it says: {said}")


def checkout_of(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if (f / ".git").exists()), None)

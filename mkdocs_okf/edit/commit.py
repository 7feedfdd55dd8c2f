"""Commits some files as the user would, with their own hooks and settings."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError


def commit_files(top: Path, files: Sequence[Path], message: str) -> None:
    """Whatever else is staged stays so. Raises RefusedError."""
    for words in (["add"], ["commit", "--only", "--message", message]):
        command = ["git", "-C", str(top), "--literal-pathspecs", *words, "--", *map(str, files)]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if done.returncode:
            said = " ".join((done.stderr or done.stdout).split())[-400:]
            raise RefusedError("git", f"Nothing was committed ({said}); commit in a terminal.")

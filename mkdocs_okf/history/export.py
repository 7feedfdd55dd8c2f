"""Writes a bundle into a folder as it was in some commit."""

import os
from contextlib import suppress
from pathlib import Path

from mkdocs_okf.history.git import Repository


def export(repository: Repository, commit: str, folder: Path) -> None:
    """Whatever the commit holds, nothing is written outside the folder, which must be resolved."""
    files = sorted(repository.files(commit, repository.prefix), key=lambda file: file[2])
    with repository.reading() as read:
        for path, blob, is_link in files:
            file, data = folder / path, read(blob) or b""
            if not Path(os.path.realpath(file.parent)).is_relative_to(folder):
                continue
            with suppress(OSError, ValueError):  # a name that this system can't have
                file.parent.mkdir(parents=True, exist_ok=True)
                if is_link:  # these come last, so that no file is written through one
                    file.symlink_to(os.fsdecode(data))
                else:
                    file.write_bytes(data)

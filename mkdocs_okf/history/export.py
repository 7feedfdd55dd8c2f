"""Writes a folder of a repository elsewhere, as it was in some commit."""

import os
from contextlib import suppress
from pathlib import Path

from mkdocs_okf.history.git import LINK, SUBMODULE, Repository
from mkdocs_okf.history.old_files import OldFiles


def export(repository: Repository, commit: str, folder: Path) -> None:
    """Whatever the commit holds, nothing is written outside the folder, which must be resolved."""
    with OldFiles(repository, {}) as old:
        for path, id_, mode in repository.files(commit):
            if mode == SUBMODULE:
                files = old.files(commit, repository.prefix + path, lambda _, data: data)
                for inner, data in files.items():
                    _write(folder, f"{path}/{inner}", data, is_link=False)
            else:
                _write(folder, path, old.blob(commit, id_), is_link=mode == LINK)


def check_out(repository: Repository, commit: str, folder: Path) -> None:
    """With a `.git` that borrows the repository's objects, for a plugin that asks for dates."""
    folder.mkdir()
    export(repository, commit, folder)
    objects = repository.ask("rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / ".git/refs").mkdir(parents=True)
    (folder / ".git/objects/info").mkdir(parents=True)
    (folder / ".git/objects/info/alternates").write_bytes(os.fsencode(f"{objects}\n"))
    (folder / ".git/HEAD").write_text(f"{commit}\n", "ascii")


def _write(folder: Path, path: str, data: bytes, *, is_link: bool) -> None:
    file = folder / path
    if Path(os.path.realpath(file)).is_relative_to(folder) and "/.git/" not in f"/{path.lower()}/":
        with suppress(OSError, ValueError):  # a name that this system can't have
            file.parent.mkdir(parents=True, exist_ok=True)
            if is_link:
                file.symlink_to(os.fsdecode(data))
            else:
                file.write_bytes(data)

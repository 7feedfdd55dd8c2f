"""Replaces an output, a folder or a file, whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path

from mkdocs_okf.bundle.files import SITE_MARKER
from mkdocs_okf.edit.lock import locked

_SCRATCH = ".okf-building"
_LEAVING, _LEFT = "leaving", "left"
"""The earlier output's folder in the scratch folder: while it moves there, and once it has."""


def may_be_emptied(folder: Path) -> bool:
    """Whether a build may clear this folder. MkDocs leaves names that start with a dot."""
    if not folder.is_dir():
        return not folder.exists()
    names = os.listdir(folder)
    return SITE_MARKER in names or all(name.startswith(".") for name in names)


@contextmanager
def replacing(folder: Path, require_ours: Callable[[Path], None]) -> Iterator[Path]:
    """A place to build in, whose content replaces the folder's if the block succeeds.

    It lies inside the folder, which may be a mount point or be served as we work. A second build
    waits for the first. `require_ours` raises if the folder holds what must not be replaced.
    """
    is_new, scratch = not folder.exists(), folder / _SCRATCH
    if not (is_new or folder.is_dir()):
        require_ours(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, inf):
        _restore(folder)  # what a killed build left
        require_ours(folder)
        try:
            (new := scratch / "new").mkdir(parents=True)
            yield new
            _swap(folder, new)
        finally:
            _restore(folder)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


def replace_file(file: Path, data: bytes) -> None:
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    new = file.with_name(f"{_SCRATCH}-{os.getpid()}")
    try:
        new.write_bytes(data)
        with suppress(FileNotFoundError):
            shutil.copymode(file, new)
        new.replace(file)
    finally:
        new.unlink(missing_ok=True)


def _swap(folder: Path, new: Path) -> None:
    """Until the last rename, `_restore` takes it back."""
    leaving, left = new.with_name(_LEAVING), new.with_name(_LEFT)
    leaving.mkdir()
    for name in sorted(os.listdir(folder)):
        if not name.startswith(".") or (new / name).exists():
            (folder / name).rename(leaving / name)
    leaving.rename(left)
    for name in sorted(os.listdir(new)):
        (new / name).rename(folder / name)
    left.rename(new.with_name("replaced"))


def _restore(folder: Path) -> None:
    """Takes back a swap that was cut short, and removes the scratch folder."""
    scratch = folder / _SCRATCH
    leaving, left = scratch / _LEAVING, scratch / _LEFT
    if any(each.is_symlink() for each in (scratch, leaving, left)):
        raise OSError(f"'{scratch}' is needed as a working folder; remove it")
    if left.is_dir():
        for name in (name for name in os.listdir(folder) if not name.startswith(".")):
            (folder / name).rename(scratch / f"new-{name}")
        left.rename(leaving)
    for name in os.listdir(leaving) if leaving.is_dir() else ():
        (leaving / name).replace(folder / name)
    shutil.rmtree(scratch, ignore_errors=True)

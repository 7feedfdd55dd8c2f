"""The folder that a site is built into."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_okf.bundle.files import SITE_MARKER

_SCRATCH = ".okf-building"


def may_be_emptied(folder: Path) -> bool:
    """Whether a build may clear this folder. MkDocs leaves names that start with a dot."""
    if not folder.is_dir():
        return not folder.exists()
    names = os.listdir(folder)
    return SITE_MARKER in names or all(name.startswith(".") for name in names)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A place to build in, whose content replaces the folder's if the block succeeds.

    It lies inside the folder, which may be a mount point or be served as we work.
    """
    is_new, scratch = not folder.exists(), folder / _SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed build left
    new, old = scratch / "new", scratch / "old"
    old.mkdir(parents=True)
    try:
        yield new
        for entry in list(folder.iterdir()):
            if not entry.name.startswith("."):
                entry.rename(old / entry.name)
        for entry in sorted(new.iterdir()):
            entry.replace(folder / entry.name)
    finally:
        shutil.rmtree(scratch)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()

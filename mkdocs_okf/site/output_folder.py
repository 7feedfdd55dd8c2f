"""The folder that a site is built into."""

import os
from pathlib import Path

from mkdocs_okf.bundle.files import SITE_MARKER


def may_be_emptied(folder: Path) -> bool:
    """Whether a build may clear this folder. MkDocs leaves names that start with a dot."""
    if not folder.is_dir():
        return not folder.exists()
    names = os.listdir(folder)
    return SITE_MARKER in names or all(name.startswith(".") for name in names)

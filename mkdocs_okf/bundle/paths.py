"""Paths from a bundle's or a site's root, which use `/` on every system."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

MAY_BE_A_FILE = re.compile(r"\S+|.*\.\w{1,5}(?:#\S*)?")
"""A value of the frontmatter that is one word, or that ends in a suffix."""

_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]", re.I)


def is_markdown(path: str) -> bool:
    return path[-3:].lower() == ".md"


def without_suffix(path: str) -> str:
    """Only Markdown's suffix is dropped."""
    return path[:-3] if is_markdown(path) else path


def nfc(text: str) -> str:
    """macOS and Linux spell the é of a file's name in different ways, and they compare as this."""
    return unicodedata.normalize("NFC", text)


def paths_by_name(paths: Iterable[str]) -> dict[str, str]:
    """By the `nfc` of each one's path and of its id."""
    return {nfc(name): path for path in paths for name in (without_suffix(path), path)}


def from_root(folder: str, path: str) -> str:
    """Where a path that is written in `folder` leads, whether or not a file is there."""
    whole = path.lstrip("/") if path.startswith("/") else posixpath.join(folder, path)
    normal = posixpath.normpath(whole)
    return "" if normal == "." else normal


def parent(path: str) -> str:
    """The folder of a file or folder. The root is the empty string."""
    return path.rpartition("/")[0]


def ancestors(path: str) -> Iterator[str]:
    while path:
        path = parent(path)
        yield path


def index_of(folder: str) -> str:
    return f"{folder}/index.md" if folder else "index.md"


def joined(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder and path else folder or path


def folded(path: str) -> str:
    """Two paths that fold alike are one file on Windows or macOS."""
    return unicodedata.normalize("NFKC", path).casefold()


def is_reserved_on_windows(stem: str) -> bool:
    """No file or folder can have this name there, with any suffix."""
    return _DEVICE.fullmatch(stem) is not None


def way_to(target: Path, start: Path) -> str | None:
    """The relative path between two folders. On Windows, two drives have none."""
    try:
        return Path(os.path.relpath(target, start)).as_posix()
    except ValueError:
        return None

"""Finds a bundle's root, and decodes its files."""

import codecs
import os
from collections.abc import Callable
from pathlib import Path

from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.errors import UsageError

SITE_MARKER = ".okf-site"
"""Marks a folder as a built site, so that it is never read back as part of a bundle."""

Excluded = Callable[[str], bool]
"""Whether a path from the root is left out of the bundle. A folder's path ends in a slash."""

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class BundleError(UsageError):
    """The bundle, or its settings, can't be read. The message gives the cause and the remedy."""


def nothing_excluded(_path: str) -> bool:
    return False


def bundle_root(path: str | os.PathLike[str]) -> Path:
    root = Path(path).resolve()
    if not root.is_dir():
        problem = "is a file" if root.exists() else "does not exist"
        raise BundleError(f"The bundle '{path}' {problem}; give the folder that holds its files.")
    return root


def read_text(file: Path, report: Report) -> str:
    """The text of a file with `\\n` line ends, however it was saved."""
    return as_text(read_limited(file), report)


def read_limited(file: Path) -> bytes:
    """Raises UnreadableError."""
    try:
        with file.open("rb") as stream:
            if os.fstat(stream.fileno()).st_size <= MAX_FILE_BYTES:
                return stream.read()
    except OSError as error:
        raise unopenable(error) from error
    message = f"The file is larger than {MAX_FILE_BYTES >> 20} MB; split it, or exclude it."
    raise UnreadableError("over-limit", 1, message)


def as_text(data: bytes, report: Report) -> str:
    text = _decode(data, report).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text and not text.startswith("---\n"):
        message = "The file is binary, or UTF-16 without a byte order mark; save it as UTF-8 text."
        raise UnreadableError("unreadable-file", 1, message)
    return text.replace("\0", "\ufffd")


def text_of(data: bytes) -> str | None:
    """None for what is no text."""
    try:
        return as_text(data, Report(""))
    except UnreadableError:
        return None


def read_bytes(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def _decode(data: bytes, report: Report) -> str:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        report.add("not-utf8", line, "Not UTF-8, so it was read as Windows-1252; save it as UTF-8.")
        return data.decode("cp1252", "replace")


def unopenable(error: OSError) -> UnreadableError:
    message = f"It can't be opened ({error.strerror}); check its permissions, or exclude it."
    return UnreadableError("unreadable-file", 1, message)

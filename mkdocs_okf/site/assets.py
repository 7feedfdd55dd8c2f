"""Decides how an asset is published, such that nothing from a bundle is ever served to run."""

import posixpath
from dataclasses import dataclass
from pathlib import Path

from mkdocs_okf.bundle.files import as_text, read_limited
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.site.svg import inert_svg

ALWAYS_PUBLISHED = ("CNAME", "robots.txt")

_IMAGES = frozenset({".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"})
_PASSIVE = _IMAGES | {
    *(".csv", ".json", ".jsonl", ".parquet", ".pdf", ".tsv", ".txt"),
    *(".docx", ".odp", ".ods", ".odt", ".pptx", ".xls", ".xlsx", ".gz", ".tar", ".tgz", ".zip"),
    *(".mov", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".otf", ".ttf", ".woff", ".woff2"),
}
_MAX_SOURCE_CHARACTERS = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Copy:
    """Published as a file: `content`, or else the bytes of `file`."""

    file: Path
    suffix: str = ""
    """Added to the name, so that no browser takes the file for a page."""
    content: bytes | None = None


@dataclass(frozen=True, slots=True)
class SourceCode:
    """Published as a page that shows the text."""

    text: str
    language: str


def is_image(path: str) -> bool:
    return _suffix(path) in _IMAGES


def read_asset(file: Path, held: bytes | None = None, *, trusted: bool) -> Copy | SourceCode:
    """A `trusted` file is one that mkdocs.yml names. Raises OSError if it can't be read.

    `held` are bytes to publish in place of the file's.
    """
    suffix = _suffix(file.name)
    if suffix == ".svg":
        data = file.read_bytes() if held is None else held
        return Copy(file, content=inert_svg(data))
    if held is None:
        file.open("rb").close()
    if trusted or suffix in _PASSIVE:
        return Copy(file, content=held)
    try:
        text = as_text(read_limited(file) if held is None else held, Report(file.name))
    except UnreadableError:
        return Copy(file, ".bin", held)
    if len(text) > _MAX_SOURCE_CHARACTERS:
        return Copy(file, ".txt", held)
    return SourceCode(text, suffix.lstrip("."))


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()

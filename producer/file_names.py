"""Gives untrusted names file names that are safe and distinct on every system."""

import hashlib
import unicodedata
from collections.abc import Iterator

from mkdocs_okf.bundle.paths import is_reserved_on_windows

_MOST_BYTES = 100
_TAKEN = ("", "index", "log", "readme")


def file_stem(name: str) -> str:
    """Letters of any script stay, with digits and `_`. A run of anything else becomes `-`."""
    kept = (
        c if c == "_" or unicodedata.category(c)[0] in "LMN" else " "
        for c in unicodedata.normalize("NFC", name)
    )
    stem = "-".join("".join(kept).split()).encode()[:_MOST_BYTES].decode(errors="ignore")
    return f"{stem}_" if stem.lower() in _TAKEN or is_reserved_on_windows(stem) else stem


def candidates(folder: str, name: str, wish: str) -> Iterator[str]:
    """The plain path, and then ones that a hash of the name sets apart."""
    stem, suffix = file_stem(wish), hashlib.sha256(name.encode(errors="replace")).hexdigest()
    for ending in ("", *(f"-{suffix[:length]}" for length in (6, 12, 64))):
        yield f"{folder}/{stem}{ending}.md".lstrip("/")

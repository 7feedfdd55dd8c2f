"""Replaces a folder, but only one that holds nothing except what an earlier export wrote."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from mkdocs_okf.errors import UserError
from mkdocs_okf.site.output_folder import replacing

RECORD = ".okf-export.json"
FORMAT = 1


def require_ours(folder: Path) -> None:
    """Names that start with a dot are left in place at the top, as `.git` must be."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"'{folder}' is a file; give --out a folder.")
    try:
        record = json.loads((folder / RECORD).read_bytes())
        hashes = dict(record["files"]) if record["format"] == FORMAT else {}
    except (OSError, ValueError, KeyError, TypeError):
        hashes = {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder).as_posix()
        if path.startswith(".") or file.name == ".DS_Store" or file.is_dir():
            continue
        if path not in hashes or hashes[path] != _hash(file.read_bytes()):
            cause = "was edited after the export" if path in hashes else "is not from an export"
            raise UserError(
                f"'{file}' {cause}, so nothing was written; move it, or give --out a new folder."
            )


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with replacing(folder, require_ours) as new:
        hashes = {}
        for path, data in files:
            (new / path).parent.mkdir(parents=True, exist_ok=True)
            (new / path).write_bytes(data)
            hashes[path] = _hash(data)
        record = {"format": FORMAT, "files": hashes}
        (new / RECORD).write_text(json.dumps(record, indent=1, sort_keys=True), "utf-8")


def _hash(data: bytes) -> str:
    """git may change the line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]

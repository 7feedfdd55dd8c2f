"""Writes a file outside the workspace, and keeps what it replaces so that this can be undone."""

import hashlib
import json
import os
import stat
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.lock import locked
from mkdocs_okf.learn.journal import replace_file
from mkdocs_okf.learn.workspace import PATIENCE, WIKI


def target_of(root: Path, out: Path) -> Path:
    """`out` is the file, or its folder."""
    is_file = out.suffix.lower() == ".md" and not out.is_dir()
    file = Path(os.path.realpath(out if is_file else out / "SKILL.md"))
    if file.is_relative_to((root / WIKI).resolve()):
        raise RefusedError(str(out), "It lies in the wiki; export to a folder outside it.")
    if not is_file and out.is_file():
        raise RefusedError(str(out), "It is a file; give a folder, or a name that ends in .md.")
    return file


def export(root: Path, file: Path, data: bytes, *, replace: bool) -> Path | None:
    """Returns the backup, if it made one."""
    with locked(root, PATIENCE):
        if not file.exists():
            replace_file(file, data)
            return None
        if (old := file.read_bytes()) == data:
            return None
        if not replace:
            raise RefusedError(str(file), "It exists; add --replace, which keeps a backup.")
        number, latest = _latest(root, file)
        if latest is None or latest.read_bytes() != old:  # else an export was cut short here
            number += 1
        backup = _folder(root, file) / f"{number}.md"
        replace_file(backup, old, _mode(file))
        record = {"format": 1, "file": str(file), "written": _hash(data)}
        replace_file(backup.with_suffix(".json"), json.dumps(record).encode())
        replace_file(file, data, _mode(file))
        return backup


def restore(root: Path, file: Path) -> None:
    """Undo the latest replacement. Doing so again undoes the one before."""
    with locked(root, PATIENCE):
        _, backup = _latest(root, file)
        if backup is None:
            message = "This workspace holds no backup of it; give the path that was exported to."
            raise RefusedError(str(file), message)
        old, record = backup.read_bytes(), backup.with_suffix(".json")
        if file.exists() and _hash(file.read_bytes()) not in (_written(record), _hash(old)):
            remedy = f"move it away first, or take what you need from {backup}"
            raise RefusedError(str(file), f"It was edited after the export; {remedy}.")
        replace_file(file, old, _mode(backup))
        record.unlink()
        backup.unlink()


def _written(record: Path) -> str:
    try:
        stored = json.loads(record.read_bytes())
        if stored["format"] == 1:
            return str(stored["written"])
        message = "It was written by a later release; upgrade mkdocs-okf."
    except (ValueError, KeyError, TypeError):
        message = "It is damaged; copy the backup beside it by hand."
    raise RefusedError(str(record), message)


def _latest(root: Path, file: Path) -> tuple[int, Path | None]:
    folder = _folder(root, file)
    number = max((int(f.stem) for f in folder.glob("*.json") if f.stem.isdecimal()), default=0)
    return number, folder / f"{number}.md" if number else None


def _folder(root: Path, file: Path) -> Path:
    return root / "backups" / _hash(os.fsencode(file))[:16]


def _mode(file: Path) -> int:
    return stat.S_IMODE(file.stat().st_mode)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""Writes files outside the workspace, and keeps what they replace so that this can be undone."""

import hashlib
import json
import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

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


class ExportedFile(NamedTuple):
    path: Path
    data: bytes
    is_executable: bool = False
    is_models_script: bool = False
    """Whether it may be run, and is not as a person gave it."""

    @property
    def is_written(self) -> bool:
        return self.path.is_file() and self.path.read_bytes() == self.data


def export(root: Path, files: Sequence[ExportedFile], *, replace: bool) -> dict[Path, Path]:
    """Returns the backups. Every file that is there gets one, so that all are restored as one."""
    with locked(root, PATIENCE):
        there = [each for each in files if each.path.exists()]
        differing = [each for each in there if not each.is_written]
        if differing and not replace:
            message = "It exists; add --replace, which keeps a backup."
            raise RefusedError(str(differing[0].path), message)
        backups = {each.path: _back_up(root, each) for each in there if differing}
        for each in files:
            usual = 0o755 if each.is_executable else None
            replace_file(each.path, each.data, _mode(each.path) if each in there else usual)
        return backups


def _back_up(root: Path, new: ExportedFile) -> Path:
    file, old = new.path, new.path.read_bytes()
    number, latest = _latest(root, file)
    # An export that was cut short has left a backup of what is still there.
    if latest is None or latest.read_bytes() != old or _written(latest) == _hash(old):
        number += 1
    backup = _folder(root, file) / f"{number}.md"
    replace_file(backup, old, _mode(file))
    record = {"format": 1, "file": str(file), "written": _hash(new.data)}
    replace_file(backup.with_suffix(".json"), json.dumps(record).encode())
    return backup


def restore(root: Path, files: Sequence[Path]) -> list[Path]:
    """Undo the latest replacement, and say of which files. Doing so again undoes the one before."""
    with locked(root, PATIENCE):
        backups = {file: backup for file in files if (backup := _latest(root, file)[1])}
        if not backups:
            message = "This workspace holds no backup of it; give the path that was exported to."
            raise RefusedError(str(files[0]), message)
        for file, backup in backups.items():
            known = (_written(backup), _hash(backup.read_bytes()))
            if file.exists() and _hash(file.read_bytes()) not in known:
                remedy = f"move it away first, or take what you need from {backup}"
                raise RefusedError(str(file), f"It was edited after the export; {remedy}.")
        for file, backup in backups.items():
            replace_file(file, backup.read_bytes(), _mode(backup))
            backup.with_suffix(".json").unlink()
            backup.unlink()
        return [*backups]


def _written(backup: Path) -> str:
    """The hash of what took its place."""
    record = backup.with_suffix(".json")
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

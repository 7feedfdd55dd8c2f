"""Reads and replaces a bundle's files, atomically and never outside its root."""

import hashlib
import json
import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.bundle.moves import MOVES_FILE, Move, is_plain_path
from mkdocs_okf.bundle.paths import ancestors, folded, is_markdown
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError

STAGE = ".okf-staging"
"""Holds new versions until all are on the disk. Its dot keeps it out of the bundle."""
_JOURNAL = "journal"
_REST = "rest"
GIT_ATTRIBUTES = ".gitattributes"
OTHER_FILES = (GIT_ATTRIBUTES, MOVES_FILE, REVIEWERS_FILE)
"""Those that we write besides Markdown."""
OTHER_CONTENT = "It has other content, and was left as it is; delete it to have it written."


def locate(root: Path, path: str) -> Path:
    parts = path.split("/")
    if path not in OTHER_FILES and (
        not is_markdown(path)
        or any(not part or part[0] == "." or "\\" in part or "\0" in part for part in parts)
        or (sys.platform == "win32" and any(PureWindowsPath(part).drive for part in parts))
    ):
        message = "This is no Markdown file inside the bundle; give a path such as `tables/a.md`."
        raise RefusedError(path, message)
    file = root.joinpath(*parts)
    if Path(os.path.realpath(file)) != file:
        raise RefusedError(path, "It lies behind a symbolic link; change the real file instead.")
    return file


def read(root: Path, path: str) -> bytes | None:
    file = locate(root, path)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RefusedError(path, "This is not a regular file; move it out of the way.")
        if status.st_size > MAX_FILE_BYTES:
            raise RefusedError(path, f"It is larger than {MAX_FILE_BYTES >> 20} MB; split it.")
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        message = f"It can't be read ({error.strerror}); check its name and permissions."
        raise RefusedError(path, message) from error


def add_asset(root: Path, path: str, data: bytes, *, dry_run: bool) -> bool:
    """False if it is there already. A file with other content is never replaced."""
    file = root / path
    if is_markdown(path) or not is_plain_path(path) or Path(os.path.realpath(file)) != file:
        raise RefusedError(path, "This is no path inside the bundle, or is a link; rename it.")
    try:
        if file.exists():
            if file.read_bytes() != data:
                raise RefusedError(path, OTHER_CONTENT)
            return False
        if not dry_run:
            file.parent.mkdir(parents=True, exist_ok=True)
            _write(new := file.with_name(f".{file.name}.new"), data)
            os.replace(new, file)
    except OSError as error:
        raise RefusedError(path, f"It can't be written ({error.strerror}); check it.") from error
    return True


def replace_all(
    root: Path, drafts: Sequence[Draft], journal: bytes, move: Move | None = None
) -> None:
    """Replace the files in order, once every new version is safely on the disk. Then move.

    If this is cut short after the first replacement, `left_journal` returns the journal. Half a
    move would break links, so `finish_move` then does the rest.
    """
    stage, path = root / STAGE, drafts[0].path
    staged = [stage / str(number) for number in range(len(drafts))]
    try:
        stage.mkdir(exist_ok=True)
        (stage / ".gitignore").write_bytes(b"*\n")
        for draft, new in zip(drafts, staged, strict=True):
            path = draft.path
            _write(new, draft.data)
            _take_over_permissions(root, draft, new)
        if move:
            originals = [(draft.path, fingerprint(draft.original)) for draft in drafts]
            _write(stage / _REST, json.dumps([originals, move]).encode())
        _write(stage / "next", journal)
        for draft in drafts:
            _require_unchanged(root, draft)
        os.replace(stage / "next", stage / _JOURNAL)
        for draft, new in zip(drafts, staged, strict=True):
            path, file = draft.path, locate(root, draft.path)
            file.parent.mkdir(parents=True, exist_ok=True)
            _require_unchanged(root, draft)  # an editor takes no lock, so look at the last moment
            os.replace(new, file)
        if move:
            path = move.old
            _rename(root, move)
    except OSError as error:
        remedy = "check the free space and permissions, then run this again"
        raise RefusedError(path, f"It can't be written ({error.strerror}); {remedy}.") from error
    else:
        clear_stage(root)
    finally:
        if not (stage / _JOURNAL).exists():
            clear_stage(root)


def finish_move(root: Path) -> None:
    """That of a writer that was cut short. A file that was edited meanwhile keeps the edit."""
    stage = root / STAGE
    if not (stage / _REST).is_file():
        return
    originals, (old, new) = json.loads((stage / _REST).read_bytes())
    for number, (path, original) in enumerate(originals):
        if (stage / str(number)).is_file() and fingerprint(read(root, path)) == original:
            os.replace(stage / str(number), locate(root, path))
    if os.path.lexists(root / old):
        _rename(root, Move(old, new))


def restore(root: Path, drafts: Sequence[Draft]) -> None:
    """Put back what the files held before these drafts were written, which they must still be."""
    if reversed_ := [draft.reversed() for draft in drafts if draft.original is not None]:
        replace_all(root, reversed_, b"")
    for draft in drafts:
        if draft.original is None:
            locate(root, draft.path).unlink()


def fingerprint(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def require_movable(root: Path, move: Move) -> None:
    for path in move:
        if not is_plain_path(path) or Path(os.path.realpath(root / path)) != root / path:
            message = "This is no path inside the bundle, or is a link; give one such as `a/b.md`."
            raise RefusedError(str(path), message)
    if move.after(move.new) != move.new:
        raise RefusedError(move.new, f"It is, or lies inside, '{move.old}'; give another place.")
    old, new = (root / path for path in move)
    is_respelling = folded(move.old) == folded(move.new) and new.exists() and new.samefile(old)
    if os.path.lexists(new) and not is_respelling:
        raise RefusedError(move.new, "It exists, and was left as it is; give another name.")
    if blocked := next((f for f in ancestors(move.new) if (root / f).is_file()), None):
        raise RefusedError(blocked, "It is a file, and no folder; give another place.")


def _rename(root: Path, move: Move) -> None:
    require_movable(root, move)
    (root / move.new).parent.mkdir(parents=True, exist_ok=True)
    os.rename(root / move.old, root / move.new)
    with suppress(OSError):
        os.removedirs((root / move.old).parent)  # as far up as they are empty


def left_journal(root: Path) -> bytes | None:
    """The journal of a writer that was cut short."""
    stage = root / STAGE
    if not os.path.lexists(stage):
        return None
    if stage.is_symlink() or not stage.is_dir() or any(f.is_symlink() for f in stage.iterdir()):
        raise RefusedError(STAGE, "This name is needed for a working folder; remove what has it.")
    return (stage / _JOURNAL).read_bytes() if (stage / _JOURNAL).is_file() else b""


def clear_stage(root: Path) -> None:
    shutil.rmtree(root / STAGE, ignore_errors=True)


def _write(file: Path, data: bytes) -> None:
    file.unlink(missing_ok=True)  # one that was left behind may carry another file's permissions
    with file.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _take_over_permissions(root: Path, draft: Draft, new: Path) -> None:
    file = locate(root, draft.path)
    if draft.original is None or not file.exists():
        return
    status = file.stat()
    if not status.st_mode & 0o222 or not os.access(file, os.W_OK):
        raise RefusedError(draft.path, "It is read-only; make it writable, then run this again.")
    if sys.platform != "win32":
        for owner in (-1, status.st_uid):  # anyone may keep the group, but only root the owner
            with suppress(OSError):
                os.chown(new, owner, status.st_gid)
    shutil.copymode(file, new)


def _require_unchanged(root: Path, draft: Draft) -> None:
    if read(root, draft.path) != draft.original:
        message = "It changed after it was read, and was left as it is; run this again."
        raise RefusedError(draft.path, message)

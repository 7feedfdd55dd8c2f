"""One writer at a time. The system holds the lock, so it ends with its process."""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mkdocs_okf.edit.errors import RefusedError

_POLL_SECONDS = 0.05


@contextmanager
def locked(root: Path, patience: float) -> Iterator[None]:
    """Waits up to `patience` seconds for another writer to finish."""
    with ExitStack() as held:
        try:
            if not _lock_folder(root, patience, held):
                _lock_file(root, patience, held)
        except TimeoutError as error:
            message = "Another command is changing this bundle; let it finish, then try again."
            raise RefusedError(str(root), message) from error
        yield


def _lock_folder(root: Path, patience: float, held: ExitStack) -> bool:
    """Locking the folder itself leaves no file behind, and holds across users and containers."""
    if sys.platform == "win32":
        return False
    import fcntl

    folder = os.open(root, os.O_RDONLY)
    held.callback(os.close, folder)
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise TimeoutError from None
            time.sleep(_POLL_SECONDS)
        except OSError:  # a network file system may lock only files
            return False
        else:
            return True


def _lock_file(root: Path, patience: float, held: ExitStack) -> None:
    from filelock import FileLock  # slow to import, and seldom needed

    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:32]
    held.enter_context(FileLock(Path(tempfile.gettempdir(), f"okf-{name}.lock"), patience))

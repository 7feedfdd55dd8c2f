"""Keeps the results of pure steps from one run to the next. It changes only how long they take."""

import hashlib
import os
import pickle
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from platformdirs import user_cache_path

Result = TypeVar("Result")

SIZE_LIMIT = 2**30
"""Bytes. Past it, the oldest entries make room."""
_PATIENCE = 2
"""Seconds to wait for another process that is writing."""
_SET_UP = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;  -- an entry that a crash has damaged fails its checksum
CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, checksum INTEGER, data BLOB);
"""
_SIZE = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY 1 LIMIT 50)"


class Cache:
    """Any trouble with its file is a miss. With no `file`, everything is."""

    def __init__(self, file: Path | None = None, limit: int = SIZE_LIMIT) -> None:
        self._file, self._limit, self._can_write = file, limit, True
        self._connection: sqlite3.Connection | None = None
        self._lock = Lock()
        if file and hasattr(os, "register_at_fork"):  # SQLite's locks don't survive one
            os.register_at_fork(before=self.close)

    @staticmethod
    def of_user() -> "Cache":
        if os.environ.get("OKF_NO_CACHE", "") not in ("", "0"):
            return NO_CACHE
        return _in_folder(user_cache_path("mkdocs-okf", appauthor=False))

    @property
    def is_on(self) -> bool:
        return self._file is not None

    def result(self, inputs: tuple[object, ...], make: Callable[[], Result]) -> Result:
        """What `make` gives, which must depend on `inputs` alone."""
        if not self.is_on:
            return make()
        key = key_of(*inputs)
        found: Result | None = self.get(key)
        if found is None:
            self.put(key, found := make())
        return found

    def get(self, key: str) -> Any:
        """None if there is no such entry, or if it is damaged."""
        row, query = None, "SELECT checksum, CAST(data AS BLOB) FROM entries WHERE key = ?"
        if self.is_on:
            with self._surviving_errors():
                row = self._database().execute(query, [key]).fetchone()
        return pickle.loads(row[1]) if row and row[0] == _checksum(key, row[1] or b"") else None

    def put(self, key: str, value: object) -> None:
        if not (self.is_on and self._can_write):
            return
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with self._surviving_errors():
            database, row = self._database(), (key, _checksum(key, data), data)
            database.execute("REPLACE INTO entries VALUES (?, ?, ?)", row)
            while database.execute(_SIZE).fetchone()[0] > self._limit:
                if not database.execute(_DROP_OLDEST).rowcount:
                    break

    def close(self) -> None:
        """It opens again when it is next used."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(
                self._file or "", _PATIENCE, isolation_level=None, check_same_thread=False
            )
            self._connection.executescript(_SET_UP)
        return self._connection

    @contextmanager
    def _surviving_errors(self) -> Iterator[None]:
        """A busy, full or read-only file is written no more. A damaged one is deleted."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, UnicodeError) as error:
                self._can_write = False
                if self._file and not _is_unavailable(error):
                    file, self._file = self._file, None
                    for suffix in ("", "-wal", "-shm"):
                        with suppress(OSError):
                            os.remove(f"{file}{suffix}")


NO_CACHE = Cache()


def key_of(*inputs: object) -> str:
    """A hash of our code and of texts, bytes, and values whose `repr` tells all about them."""
    digest = hashlib.sha256(_code_version())
    for each in inputs:
        text = each if isinstance(each, str | bytes) else repr(each)
        data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


@cache
def _code_version() -> bytes:
    """Of our own files, of Python, and of every package that is installed beside us."""
    digest = hashlib.sha256(f"{sys.version} {sqlite3.sqlite_version}".encode())
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    packages = (each.name for folder in sys.path for each in Path(folder).glob("*.*-info"))
    digest.update(os.fsencode(" ".join(sorted(set(packages)))))
    return digest.digest()


@cache
def _in_folder(folder: Path) -> Cache:
    """Entries are pickles, so a folder that anyone else could have written is not used."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return NO_CACHE
    is_shared = hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o077)
    return NO_CACHE if is_shared else Cache(folder / "cache.sqlite")


def _checksum(key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key.encode()))


def _is_unavailable(error: Exception) -> bool:
    causes = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "READONLY", "TOOBIG")
    return any(cause in getattr(error, "sqlite_errorname", "") for cause in causes)

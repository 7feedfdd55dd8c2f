"""Opens a DuckDB file for reading only. SQLAlchemy has no dialect of its own for DuckDB."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mkdocs_okf.databases.database import read_location
from mkdocs_okf.databases.errors import UnreachableError, WarehouseError

_OFFLINE = {"autoinstall_known_extensions": False, "enable_external_access": False}


def duckdb_file(location: str) -> Path | None:
    """None if the location is another kind of database."""
    url = read_location(location)
    path = Path(url.database or "").expanduser()
    if "://" in location:
        return path if url.get_backend_name() == "duckdb" else None
    try:
        with path.open("rb") as file:
            return path if file.read(12)[8:] == b"DUCK" else None
    except OSError:
        return None


@contextmanager
def connect_duckdb(path: Path) -> Iterator[Any]:
    """A view or a query may name any file or URL, so none can be reached."""
    if not path.is_file():
        raise UnreachableError(f"Can't open '{path}': there is no such file; check the path.")
    try:
        import duckdb
    except ImportError:
        raise WarehouseError(f"'{path}' needs a driver; run `pip install duckdb pytz`.") from None
    try:
        with closing(duckdb.connect(path.resolve(), True, dict(_OFFLINE))) as connection:
            yield connection
    except duckdb.Error as error:
        remedy = "check the path, and close any program that writes to it"
        raise UnreachableError(f"Can't open '{path}': {_cause(error)}; {remedy}.") from None


@contextmanager
def duckdb_cursor(connection: Any, sql: str, values: Mapping[str, object]) -> Iterator[Any]:
    """Raises WarehouseError, also while rows are fetched."""
    import duckdb

    try:
        yield connection.execute(sql, values)
    except duckdb.InterruptException:
        raise WarehouseError("A query was stopped at the time limit.") from None
    except duckdb.Error as error:
        raise WarehouseError(f"A query failed: {_cause(error)}.") from None


@contextmanager
def time_limit(connection: Any, seconds: float) -> Iterator[None]:
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), connection.interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _cause(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".!")

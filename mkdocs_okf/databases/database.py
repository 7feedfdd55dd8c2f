"""Opens a SQL database for reading only, with time limits and errors that hold no password."""

import math
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError, SQLAlchemyError

from mkdocs_okf.databases.errors import UnreachableError, WarehouseError

_CONNECT_SECONDS = 10
_SECRET_KEY = re.compile(r"pass|pwd|secret|token|credential|key|odbc_connect", re.IGNORECASE)
_SECRET_IN_TEXT = re.compile(r"(?i)(?<=password=)\S+|(?<=pwd=)\S+|(?<=:)[^\s:/\\]+(?=@)")
_QUERY_CANCELED = "57014"
_MYSQL_TIMEOUTS = ((3024,), (1969,))
"""The first argument of the error, on MySQL and on MariaDB."""
_MYSQL = ("mysql", "mariadb")
_PACKAGES = {
    "psycopg": "'psycopg[binary]'",
    "psycopg2": "psycopg2-binary",
    "pymysql": "pymysql",
    "mysqldb": "mysqlclient",
    "mysqlconnector": "mysql-connector-python",
    "mariadbconnector": "mariadb",
}
"""By the name of the driver that each provides."""


@contextmanager
def open_database(location: str, *, seconds: float) -> Iterator[Connection]:
    """`location` is a URL or a SQLite file's path. Each statement may take `seconds`.

    SQLite, PostgreSQL and MySQL enforce that, and refuse writes. On others, nothing is committed.
    """
    url = read_location(location)
    engine = _engine(url, seconds)
    try:
        connection = engine.connect()
    except (SQLAlchemyError, sqlite3.Error, ValueError, TypeError) as error:
        remedy = "check the path" if _is_sqlite(url) else "check the URL, and that the server is up"
        raise UnreachableError(
            f"Can't open {shown_location(url)}: {_cause(error, url)}; {remedy}."
        ) from None  # a driver's own message may hold the password
    try:
        yield connection
    except SQLAlchemyError as error:
        raise explained(error, connection) from None
    finally:
        connection.invalidate()  # closes without a rollback, which a lost server would fail
        connection.close()


def explained(error: Exception, connection: Connection) -> WarehouseError:
    """Also ends the failed transaction, so that the connection can be used again."""
    url = connection.engine.url
    is_lost = isinstance(error, DBAPIError) and error.connection_invalidated
    try:
        connection.rollback()
    except SQLAlchemyError:
        is_lost = True
    if isinstance(error, WarehouseError):
        return error
    where, original = shown_location(url), getattr(error, "orig", error)
    if is_lost:
        return UnreachableError(f"Lost {where}: {_cause(error, url)}; try again when it is back.")
    is_interrupted = getattr(original, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
    is_interrupted |= original.args[:1] in _MYSQL_TIMEOUTS
    if is_interrupted or getattr(original, "sqlstate", None) == _QUERY_CANCELED:
        return WarehouseError(f"A query on {where} was stopped at the time limit.")
    return WarehouseError(f"A query on {where} failed: {_cause(error, url)}.")


def read_location(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    # A bare `@` in a password leaves the rest of it where messages would show it.
    if url is None or (not _is_sqlite(url) and url.password and "@" in f"{url.host}{url.database}"):
        raise WarehouseError(
            "The database URL can't be read; write it like postgresql://USER:PASSWORD@HOST/NAME, "
            "with %40 for an @ in the password."
        )
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername in _MYSQL and not find_spec("MySQLdb"):  # SQLAlchemy's choice needs compiling
        return url.set(drivername=f"{url.drivername}+pymysql")
    return url


def shown_location(url: URL) -> str:
    """Without the user, the password and the options."""
    if _is_sqlite(url):
        return f"'{_SECRET_IN_TEXT.sub('***', url.database or '')}'"
    bare = URL.create(url.get_backend_name(), host=url.host, port=url.port, database=url.database)
    return bare.render_as_string()


def _is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def _cause(error: Exception, url: URL) -> str:
    text = str(getattr(error, "orig", None) or error)
    given = [url.password or ""]
    for key, values in url.normalized_query.items():
        given += values if _SECRET_KEY.search(key) else ()
    spellings = {form for each in given for form in (each, quote(each, safe=""), quote_plus(each))}
    for secret in sorted(filter(None, spellings), key=len, reverse=True):
        text = text.replace(secret, "***")
    line = " ".join(text.strip().partition("\n")[0].split())
    return re.sub(r"^connection failed: (connection to server .*? failed: )?", "", line).rstrip(".")


def _engine(url: URL, seconds: float) -> Engine:
    if _is_sqlite(url):
        return _sqlite_engine(url, seconds)
    backend, driver = url.get_backend_name(), url.drivername.partition("+")[2]
    arguments = {}
    if driver == "pg8000":  # its one limit is for every wait
        arguments["timeout"] = seconds + _CONNECT_SECONDS
    elif backend in ("postgresql", *_MYSQL) and "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": str(_CONNECT_SECONDS)})
    try:
        engine = create_engine(url, poolclass=NullPool, connect_args=arguments)
    except NoSuchModuleError:
        raise WarehouseError(
            f"SQLAlchemy has no dialect '{url.drivername}'; check the start of the URL, or "
            "install the package that provides it."
        ) from None
    except ImportError as error:
        package = _PACKAGES.get(driver)
        remedy = f"run `pip install {package}`" if package else f"install '{error.name}'"
        raise WarehouseError(f"{shown_location(url)} needs a driver; {remedy}.") from None
    except (SQLAlchemyError, ValueError, TypeError) as error:
        raise WarehouseError(f"The database URL can't be used: {_cause(error, url)}.") from None
    if backend == "postgresql":
        _restrain_postgres(engine, seconds)
    elif backend in _MYSQL:
        _restrain_mysql(engine, seconds)
    return engine


def _restrain_postgres(engine: Engine, seconds: float) -> None:
    # For each transaction, since a pooler may hand each one another session.
    @event.listens_for(engine, "begin")
    def restrain(connection: Connection) -> None:
        milliseconds = min(math.ceil(seconds * 1000), 2**31 - 1)
        connection.exec_driver_sql(
            f"SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = {milliseconds}; "
            "SET LOCAL standard_conforming_strings = on"
        )


def _restrain_mysql(engine: Engine, seconds: float) -> None:
    @event.listens_for(engine, "engine_connect")
    def restrain(connection: Connection) -> None:
        is_mariadb = getattr(connection.dialect, "is_mariadb", False)
        limit = f"max_statement_time = {seconds}"
        limit = limit if is_mariadb else f"max_execution_time = {math.ceil(seconds * 1000)}"
        connection.exec_driver_sql("SET SESSION TRANSACTION READ ONLY")
        connection.exec_driver_sql(f"SET SESSION {limit}")
        connection.rollback()


def _sqlite_engine(url: URL, seconds: float) -> Engine:
    name = url.database or ""
    path = Path(name.removeprefix("file:") if "uri" in url.query else name).expanduser()
    deadline = math.inf

    def connect() -> sqlite3.Connection:
        try:
            if not path.is_file():
                raise ValueError("it is a folder" if path.is_dir() else "there is no such file")
        except OSError as error:
            raise ValueError(error.strerror) from error
        uri = f"{path.resolve().as_uri()}?mode=ro"
        database = sqlite3.connect(uri, uri=True, timeout=min(seconds, _CONNECT_SECONDS))
        try:
            database.execute("SELECT count(*) FROM sqlite_master")  # is it a database at all?
        except sqlite3.Error:
            database.close()
            raise
        database.execute("PRAGMA query_only = ON")
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        database.text_factory = lambda text: text.decode(errors="backslashreplace")
        database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        return database

    engine = create_engine(URL.create("sqlite", database=name), creator=connect, poolclass=NullPool)

    @event.listens_for(engine, "before_cursor_execute")
    def start_the_clock(*_: Any) -> None:
        nonlocal deadline
        deadline = time.monotonic() + seconds

    @event.listens_for(engine, "handle_error")
    def pass_on_ctrl_c(context: ExceptionContext) -> None:
        # sqlite3 swallows what the progress handler raises, and only stops the statement.
        code = getattr(context.original_exception, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT and time.monotonic() <= deadline:
            raise KeyboardInterrupt

    return engine

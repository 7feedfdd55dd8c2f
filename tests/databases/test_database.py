"""A database is opened for reading only, within a time limit, and no error shows a password."""

import os
import signal
import socket
import sqlite3
import sys
import threading
from contextlib import closing

import pytest
from sqlalchemy.exc import SQLAlchemyError

from mkdocs_okf.databases.database import explained, open_database
from mkdocs_okf.databases.errors import UnreachableError, WarehouseError
from tests.postgres import PASSWORD, execute

SCRIPT = "CREATE TABLE t (n integer); INSERT INTO t VALUES (7)"
ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r"


@pytest.fixture
def sqlite(tmp_path):
    path = tmp_path / "a b#?%41é.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(SCRIPT)
    return str(path)


@pytest.fixture(params=["sqlite", "postgres"])
def location(request):
    found = request.getfixturevalue(request.param)
    if request.param == "postgres":
        execute(found, SCRIPT)
    return found


def ask(location, sql="SELECT n FROM t", seconds=30):
    with open_database(location, seconds=seconds) as connection:
        return connection.exec_driver_sql(sql).scalar()


def test_writes_are_refused_and_reading_goes_on(location):
    with open_database(location, seconds=30) as connection:
        for sql in ("DELETE FROM t", "CREATE TEMP TABLE u (n integer)", "DROP TABLE t"):
            with pytest.raises(SQLAlchemyError) as raised:
                connection.exec_driver_sql(sql)
            assert "readonly" in str(explained(raised.value, connection)).replace("-", "")
        assert connection.exec_driver_sql("SELECT n FROM t").scalar() == 7


def test_time_limit(location):
    with pytest.raises(WarehouseError, match="stopped at the time limit"):
        ask(location, ENDLESS, seconds=0.05)


@pytest.fixture
def ctrl_c_interrupts():
    """A shell's background job starts with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.usefixtures("ctrl_c_interrupts")
def test_ctrl_c_is_not_taken_for_the_time_limit(sqlite):
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with open_database(sqlite, seconds=30) as connection:
        connection.connection.create_function("arm", 0, timer.start)
        with pytest.raises(KeyboardInterrupt):
            connection.exec_driver_sql(ENDLESS.replace("SELECT 1", "SELECT arm()"))


def test_sqlite_makes_no_file(sqlite, tmp_path):
    with pytest.raises(WarehouseError, match="attached"):
        ask(sqlite, f"ATTACH '{tmp_path}/new.db' AS new")
    for missing in (f"{tmp_path}/new.db", f"sqlite:///{tmp_path}/new.db"):
        with pytest.raises(UnreachableError, match=r"new\.db': there is no such file"):
            ask(missing)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("location", "message"),
    [
        (__file__, "file is not a database"),
        (os.path.dirname(__file__), "it is a folder"),
        ("host=127.0.0.1 password=hunter2", "no such file"),
        ("postgresql:/me:hunter2@127.0.0.1/db", "no such file"),
        ("postgresql://me:hunter2/db", "URL can't be read"),
        ("postgresql://me:a@hunter2@127.0.0.1/db", "%40"),
        ("nosuch://me:hunter2@127.0.0.1/db", "no dialect 'nosuch'"),
        ("postgresql://me:hunter2@127.0.0.1:PORT/db", "refused"),
        ("postgres://me@127.0.0.1:PORT/db?password=hunter2", "refused"),
        ("postgres://me@127.0.0.1:PORT/db?password=hunter2&sslmode=hunter2", "sslmode"),
    ],
)
def test_what_cannot_be_opened(location, message):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(WarehouseError, match=message) as raised:
            ask(location.replace("PORT", str(deaf.getsockname()[1])))
    assert "hunter2" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(WarehouseError, match=r"pip install 'psycopg\[binary\]'"):
        ask("postgresql://127.0.0.1/db")


def test_postgres_errors(postgres):
    with pytest.raises(UnreachableError, match="password authentication failed"):
        ask(postgres.replace(PASSWORD, "wrong"))
    with pytest.raises(WarehouseError, match=r'integer: "\*\*\*"'):
        ask(postgres, f"SELECT '{PASSWORD}'::integer")
    with pytest.raises(UnreachableError, match="Lost"):
        ask(postgres, "SELECT pg_terminate_backend(pg_backend_pid())")

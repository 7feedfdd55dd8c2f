"""A desk for each runtime, in an empty folder."""

import sqlite3
from contextlib import closing

import pytest

from tests.bigquery_server import Result, bigquery, field  # noqa: F401
from tests.computations.desk import DATA, Desk


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def on_sqlite():
    desk = Desk("sqlite", "data.db")
    desk.change_data(DATA)
    return desk


@pytest.fixture
def on_postgres(postgres):
    desk = Desk("postgres", postgres)
    desk.change_data(f"CREATE SCHEMA sales; {DATA}")
    return desk


@pytest.fixture
def on_mysql(mariadb):
    desk = Desk("mysql", mariadb)
    desk.change_data(DATA)
    return desk


@pytest.fixture
def on_duckdb():
    desk = Desk("duckdb", "data.duckdb")
    desk.change_data(f"CREATE SCHEMA sales; {DATA}")
    return desk


@pytest.fixture
def on_bigquery(bigquery):  # noqa: F811
    """Its jobs run on SQLite, so that another query really gives another result."""

    def answer(query):
        values = {p["name"]: p["parameterValue"]["value"] for p in query["queryParameters"]}
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(f"ATTACH ':memory:' AS sales; {DATA}")
            return Result(
                [field("total", "INTEGER")], database.execute(query["query"], values).fetchall()
            )

    bigquery.result = answer
    return Desk("bigquery")


@pytest.fixture(params=["sqlite", "postgres", "bigquery"])
def desk(request):
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(params=["sqlite", "postgres", "mysql", "duckdb"])
def on_database(request):
    return request.getfixturevalue(f"on_{request.param}")

"""What `okf produce sql` writes of a real DuckDB and a real MariaDB."""

import sys
from pathlib import Path

import duckdb
import pytest
from sqlalchemy.exc import SQLAlchemyError

from mkdocs_okf.databases.database import open_database
from tests.mariadb import execute
from tests.producer.shop import Shop

pytestmark = pytest.mark.usefixtures("_isolated")

DUCKDB = """
CREATE TYPE state AS ENUM ('open', 'paid');
CREATE TABLE people (id INT PRIMARY KEY, email TEXT NOT NULL UNIQUE);
CREATE TABLE "order" (
  buyer INT REFERENCES people, state state DEFAULT 'open',
  net INT CHECK (net >= 0), tax AS (net / 5)
);
COMMENT ON TABLE "order" IS 'One row a sale.';
COMMENT ON COLUMN "order".net IS 'In euros.';
CREATE SCHEMA marts;
CREATE VIEW marts.buyers AS SELECT email FROM people;
COPY (SELECT 1 AS n) TO 'outside.csv';
CREATE VIEW outside AS FROM 'outside.csv';
"""


@pytest.mark.parametrize("location", ["shop.duckdb", "duckdb:///shop.duckdb"])
def test_duckdb(location):
    with duckdb.connect("shop.duckdb") as database:
        database.execute(DUCKDB)
    before, shop = Path("shop.duckdb").read_bytes(), Shop(location)
    assert "6 created" in shop.produce("--all-schemas")
    order = shop.concept("tables/order")
    assert (order.type, order.description) == ("DuckDB Table", "One row a sale.")
    for text in (
        '* Name in SQL: `"order"`',
        "| `buyer` | `INTEGER`, refers to [people](/tables/people.md) | |",
        "| `state` | `ENUM('open', 'paid')`, default `'open'` | |",
        "| `net` | `INTEGER` | In euros. |",
        "generated as `(net / 5)`",
        "* `(net >= 0)`",
    ):
        assert text in order.body
    assert "`VARCHAR`, required, unique" in shop.read("tables/people.md")
    assert "resource: /tables/people.md" in shop.read("tables/buyers.md")
    assert shop.findings() == []
    assert Path("shop.duckdb").read_bytes() == before


def test_a_mistyped_duckdb_path_makes_no_file():
    assert "there is no such file" in Shop("duckdb:///shpo.duckdb").produce(status=1)
    assert list(Path().iterdir()) == []


MARIADB = """
CREATE TABLE people (id int PRIMARY KEY, email varchar(80) NOT NULL UNIQUE);
CREATE TABLE orders (
  buyer int REFERENCES people (id), state enum('open', 'paid') DEFAULT 'open',
  net int COMMENT 'In euros.' CHECK (net >= 0), tax int AS (net / 5), CHECK (tax < 100)
) COMMENT 'One row a sale.';
CREATE VIEW buyers AS SELECT email FROM people;
"""


def test_mariadb(mariadb):
    execute(mariadb, MARIADB)
    shop = Shop(mariadb)
    assert "4 created" in shop.produce()
    orders = shop.concept("tables/orders")
    assert orders.description == "One row a sale."
    for text in (
        "refers to [people](/tables/people.md)",
        "| `state` | `ENUM('open','paid')`, default `'open'` | |",
        "| In euros. |",
        "generated as ``",
        "`net` >= 0",
        "`tax` < 100",
    ):
        assert text in orders.body
    assert "resource: /tables/people.md" in shop.read("tables/buyers.md")
    assert shop.findings() == []
    assert "4 unchanged" in shop.produce()


def test_mariadb_refuses_writes(mariadb):
    execute(mariadb, MARIADB)
    with open_database(mariadb, seconds=30) as connection:
        for sql in ("DELETE FROM people", "DROP TABLE orders"):
            with pytest.raises(SQLAlchemyError, match="READ ONLY"):
                connection.exec_driver_sql(sql)
            connection.rollback()


def test_the_hint_names_the_package_of_a_missing_driver(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert "run `pip install pymysql`" in Shop("mysql://127.0.0.1/shop").produce(status=1)
    assert "pip install mysqlclient" in Shop("mysql+mysqldb://127.0.0.1/shop").produce(status=1)

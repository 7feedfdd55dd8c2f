"""A small SQLite database in the current folder, and the bundle `kb` that is produced from it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_okf import check, judge, load_bundle
from mkdocs_okf.cli import main

SCHEMA = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT NOT NULL UNIQUE);
CREATE TABLE orders ( -- One row a sale.
  id INTEGER PRIMARY KEY,
  customer_id INTEGER REFERENCES Customers,
  total DECIMAL(8,2), -- In euros.
  state TEXT
);
INSERT INTO customers VALUES (1, 'private@example.org');
"""


class Shop:
    def __init__(self, location="shop.db"):
        self.location = location

    def execute(self, script):
        with closing(sqlite3.connect(self.location)) as database:
            database.executescript(script)

    def okf(self, *arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def produce(self, *options, status=0):
        return self.okf("produce", "sql", self.location, "--out", "kb", *options, status=status)

    def read(self, path):
        return Path("kb", path).read_text("utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        Path("kb", path).write_text(self.read(path).replace(old, new, 1), "utf-8")

    def files(self):
        files = (path for path in Path("kb").rglob("*") if path.is_file())
        return {path.relative_to("kb").as_posix(): path.read_bytes() for path in files}

    def concept(self, id_):
        return load_bundle("kb").concepts[id_]

    def verdict(self, id_):
        return judge(load_bundle("kb"))[id_]

    def findings(self):
        return [str(found) for found in check(load_bundle("kb"))]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shop = Shop()
    shop.execute(SCHEMA)
    return shop

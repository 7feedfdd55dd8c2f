"""A `Desk` runs and attests the computation `kb/q` through the command line."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
from click.testing import CliRunner

from mkdocs_okf.cli import main
from tests import mariadb, postgres
from tests.sites import concept, write_files

SQL = """SELECT sum(cents) AS total FROM sales.orders
WHERE state = 'paid' AND year = @year GROUP BY year"""
YEAR = [{"name": "year", "type": "integer", "required": True}]
DATA = """
CREATE TABLE sales.orders (year integer, state text, cents integer);
INSERT INTO sales.orders VALUES (2026, 'paid', 700), (2026, 'paid', 50), (2026, 'PAID', 9),
  (2025, 'paid', 300);
CREATE TABLE sales.quotes AS SELECT year, state, cents * 2 AS cents FROM sales.orders;
"""


def computation(sql, runtime="sqlite", parameters=(), **more):
    keys = {
        "type": "Attested Computation",
        "runtime": runtime,
        "parameters": list(parameters),
        "attester": {"resource": "mkdocs-okf:builtin"},
    }
    return concept(f"# Computation\n\n```sql\n{sql}\n```\n", **(keys | more))


def okf(*words, status=0, stdin=None):
    result = CliRunner().invoke(main, list(words), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


class Desk:
    def __init__(self, runtime, database=None):
        self.runtime, self.database = runtime, database
        self.sql = self._own(SQL)
        self.define(self.sql, YEAR)

    def _own(self, sql):
        return sql.replace("sales.", "") if self.runtime in ("sqlite", "mysql") else sql

    @property
    def access(self):
        return ["--db", self.database] if self.database else []

    def define(self, sql, parameters=(), **more):
        write_files(Path("kb"), {"q.md": computation(sql, self.runtime, parameters, **more)})

    def change_data(self, script):
        if self.runtime == "postgres":
            postgres.execute(self.database, script)
        elif self.runtime == "mysql":
            mariadb.execute(
                self.database, self._own(script).replace(" text", " text COLLATE latin1_bin")
            )
        elif self.runtime == "duckdb":
            with duckdb.connect(self.database) as database:
                database.execute(script)
        else:
            with closing(sqlite3.connect(self.database)) as database:
                database.executescript(self._own(script))

    def run(self, *options, **values):
        pairs = [f"--param={name}={value}" for name, value in values.items()]
        return json.loads(okf("run", "kb", "q", *self.access, *options, *pairs).stdout)

    def refusal(self, *options, status=1):
        result = okf("run", "kb", "q", *self.access, *options, status=status)
        assert result.stdout == ""
        return result.stderr

    def attest(self, receipt, *options, verdict="attested"):
        data = receipt if isinstance(receipt, bytes) else json.dumps(receipt).encode()
        Path("receipt.json").write_bytes(data)
        words = ["attest", "kb", "q", "--receipt", "receipt.json", *self.access, *options]
        said = json.loads(okf(*words, status=int(verdict != "attested")).stdout)
        assert list(said) == ["ok", "verdict", "reason", "method"]
        assert (said["ok"], said["verdict"]) == (verdict == "attested", verdict), said
        return said

    def fails(self, receipt, *options):
        return self.attest(receipt, *options, verdict="failed")["reason"]

    def cannot_check(self, receipt, *options):
        return self.attest(receipt, *options, verdict="cannot-check")["reason"]

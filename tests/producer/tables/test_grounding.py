"""Which of a model's queries and sentences are let through."""

import pytest

from producer.tables.catalog import Catalog
from producer.tables.facts import Column, Dataset, Table
from producer.tables.grounding import prose_fault, sql_fault, vocabulary

ID, TOTAL = Column("id", "INT"), Column("total", "INT", comment="See net_total.")
DEVICE = Column("device", "RECORD", fields=(Column("os", "STRING"),))
ITEMS = Column("items", "RECORD", repeated=True, fields=(Column("sku", "STRING"), DEVICE))
TABLES = {
    "sqlite": {
        "orders": ("orders", ID, TOTAL),
        "Big Shops": ('"Big Shops"', ID, Column("City", "")),
    },
    "postgres": {"orders": ("s.orders", ID, TOTAL), "Orders": ('s."Orders"', Column("Key", ""))},
    "bigquery": {"events_*": ("`my-p.d.events_*`", ID, DEVICE, ITEMS), "T": ("`my-p.d.T`", ID)},
}


class Tables:
    workers = 1

    def __init__(self, dialect):
        self._dialect = dialect

    def dataset(self):
        return Dataset("d", "Dataset", "test:d", self._dialect)

    def table_names(self):
        return list(TABLES[self._dialect])

    def table(self, name):
        sql_name, *columns = TABLES[self._dialect][name]
        return Table(name, "Table", "test:d/t", sql_name, tuple(columns))


@pytest.mark.parametrize(
    ("dialect", "sql", "fault"),
    [
        ("sqlite", "select ID, sum(total) s from ORDERS group by 1 having s > 1 order by s;", None),
        ("sqlite", 'SELECT city, orders.* FROM orders JOIN "Big Shops" USING (id)', None),
        ("sqlite", "WITH x AS (SELECT total t FROM orders) SELECT t FROM x", None),
        ("sqlite", "SELECT a.id FROM orders a WHERE total > (SELECT avg(total) FROM orders)", None),
        ("sqlite", "SELECT * FROM (SELECT count(*), total + 1 FROM orders) ORDER BY 1", None),
        ("sqlite", "SELECT rank() OVER w FROM orders WINDOW w AS (ORDER BY total)", None),
        ("bigquery", "SELECT id.any.member, NET.HOST(id) FROM d.T", None),
        ("sqlite", "SELECT strftime('%Y', total), date('now') FROM orders", None),
        ("postgres", "SELECT date_trunc('day', total), extract(year FROM id) FROM s.orders", None),
        ("bigquery", "SELECT DATE_TRUNC(id, MONTH), DATE_DIFF(id, id, DAY) FROM d.T", None),
        ("sqlite", "SELECT profit FROM orders", "uses 'profit'"),
        ("sqlite", "SELECT id FROM orders WHERE profit > 0", "uses 'profit'"),
        ("sqlite", "SELECT id FROM orders ORDER BY profit", "uses 'profit'"),
        ("sqlite", "SELECT id FROM orders GROUP BY id HAVING sum(profit) > 0", "uses 'profit'"),
        ("sqlite", 'SELECT o.city FROM orders o JOIN "Big Shops" b ON o.id = b.id', "uses 'city'"),
        ("sqlite", 'SELECT id FROM orders, "Big Shops"', "uses 'id'"),
        ("sqlite", "SELECT x.id FROM orders", "id"),
        ("sqlite", "SELECT id FROM (SELECT total FROM orders)", "uses 'id'"),
        ("sqlite", "SELECT id FROM orders WHERE id IN (SELECT id FROM sales)", "reads 'sales'"),
        ("sqlite", "SELECT id FROM orders UNION SELECT profit FROM orders", "uses 'profit'"),
        ("sqlite", "SELECT 1", "reads no table"),
        ("sqlite", "SELECT FROM WHERE", "does not parse"),
        ("sqlite", "DELETE FROM orders", "not a read-only query"),
        ("sqlite", "SELECT id FROM orders; DROP TABLE orders", "2 statements"),
        ("postgres", 'SELECT "Key", total FROM s."Orders", s.ORDERS', None),
        ("postgres", "SELECT n FROM s.orders, generate_series(1, total) AS g(n)", None),
        ("postgres", 'SELECT Key FROM s."Orders"', "uses 'key'"),
        ("postgres", "SELECT id FROM orders", "write that as s.orders"),
        ("postgres", "SELECT id FROM other.orders", "write that as s.orders"),
        ("bigquery", "SELECT device.os FROM `my-p.d.events_*` WHERE _TABLE_SUFFIX > '2030'", None),
        ("bigquery", "SELECT i.sku, i.device.os FROM `d.events_*` e, UNNEST(e.items) AS i", None),
        ("bigquery", "SELECT sku FROM `my-p.d.events_*`, UNNEST(items)", None),
        ("bigquery", "SELECT T.ID FROM `my-p`.d.T", None),
        ("bigquery", "SELECT device.make FROM `my-p.d.events_*`", "uses 'make'"),
        ("bigquery", "SELECT i.price FROM `d.events_*`, UNNEST(items) AS i", "price"),
        ("bigquery", "SELECT id FROM `other.d.T`", "write that as `my-p.d.T`"),
    ],
)
def test_queries(dialect, sql, fault):
    found = sql_fault(sql, Catalog(Tables(dialect)))
    assert fault in str(found) if fault else found is None, found


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Sum `total` by `orders.id`, or use net_total.", None),
        ("Sum `profit`.", "names 'profit'"),
        ("Group by shop_name.", "names 'shop_name'"),
        ("Log in at https://example.org.", "address"),
        ("Long. " * 20, "longer than 100"),
    ],
)
def test_sentences(text, fault):
    source = Tables("sqlite")
    found = prose_fault(text, vocabulary([source.table("orders")], Catalog(source)), 100)
    assert fault in str(found) if fault else found is None, found

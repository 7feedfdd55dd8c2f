"""What `okf produce sql` writes of a real PostgreSQL."""

from pathlib import Path

import pytest

from mkdocs_okf import load_bundle
from tests.postgres import PASSWORD, execute
from tests.producer.shop import Shop

pytestmark = pytest.mark.usefixtures("_isolated")

POSTGRES = """
CREATE TABLE people (id int PRIMARY KEY);
CREATE SCHEMA sales;
COMMENT ON SCHEMA sales IS 'What we sold.';
CREATE TYPE sales.state AS ENUM ('open', 'paid');
CREATE TABLE sales."Orders" (
  shop int, id bigint, buyer int REFERENCES people, state sales.state, spot point, tags text[],
  PRIMARY KEY (shop, id)
);
COMMENT ON TABLE sales."Orders" IS E'One row a sale.\\n\\n# Not a heading\\n\\n1. Not a list';
COMMENT ON COLUMN sales."Orders".buyer IS E'Who | paid\\nfor `it`';
CREATE TABLE sales.orders (
  shop int, id bigint, day date NOT NULL, FOREIGN KEY (shop, id) REFERENCES sales."Orders"
) PARTITION BY RANGE (day);
CREATE TABLE sales.orders_2030 PARTITION OF sales.orders DEFAULT;
CREATE TABLE sales."100%" ();
CREATE MATERIALIZED VIEW sales.buyers AS
  SELECT p.id FROM sales."Orders" o JOIN people p ON p.id = o.buyer;
"""


def test_a_schema(postgres):
    execute(postgres, POSTGRES)
    shop = Shop(postgres)
    output = shop.produce("--schema", "sales")
    concepts = {each.title: each for each in load_bundle("kb").concepts.values()}
    assert sorted(concepts) == ["100%", "Orders", "buyers", "orders", "sales"]
    assert concepts["sales"].description == "What we sold."
    assert concepts["Orders"].description == "One row a sale."
    for text in (
        "\\# Not a heading\n\n1\\. Not a list",
        '* Name in SQL: `sales."Orders"`',
        "* Primary key: `shop`, `id`",
        "| `buyer` | `integer`, refers to `public.people` | Who \\| paid for \\`it\\` |",
        "| `state` | `sales.state`, one of `open` `paid` | |",
        "| `spot` | `point` | |\n| `tags` | `text[]` | |",
    ):
        assert text in concepts["Orders"].body
    assert "* Partitioned by: RANGE (day)" in concepts["orders"].body
    assert 'orders.shop = "Orders".shop AND orders.id = "Orders".id' in concepts["orders"].body
    assert concepts["100%"].body.endswith('"100%"`\n\n# Schema\n\nThe source lists no columns.\n')
    assert concepts["buyers"].type == "PostgreSQL Materialized View"
    assert [source.resource.text for source in concepts["buyers"].meta.sources] == [
        "the table public.people, which has no page here",
        f"/{concepts['Orders'].path}",
    ]
    assert shop.findings() == []

    before = shop.files()
    execute(postgres, "INSERT INTO people VALUES (1); ANALYZE")
    output += shop.produce("--schema", "sales")
    assert shop.files() == before

    output += shop.produce("--into", "core")
    assert "core/tables/people" in load_bundle("kb").concepts
    output += Shop(postgres.replace(PASSWORD, f"{PASSWORD}-wrong")).produce(status=1)
    assert "authentication failed" in output
    assert PASSWORD not in output + str(shop.files())


ROLES = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE SCHEMA app;
CREATE TABLE app.users (id int PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE app.users_1 PARTITION OF app.users DEFAULT;
CREATE TABLE app.visits (a int REFERENCES users, b int REFERENCES app.users, c text);
CREATE UNIQUE INDEX ON app.visits (b, a) INCLUDE (c);
CREATE UNIQUE INDEX ON app.visits (a, lower(c));
CREATE UNIQUE INDEX ON app.visits (c) WHERE a > 0;
CREATE VIEW app.seen AS SELECT a FROM app.visits, users;
CREATE ROLE app_reader LOGIN PASSWORD 'reader';
GRANT USAGE ON SCHEMA app TO app_reader;
ALTER ROLE app_reader SET search_path = app, public;
"""


def test_pages_depend_on_neither_role_nor_partitions(postgres):
    execute(postgres, ROLES)
    reader = Shop(postgres.replace(f"okf:{PASSWORD}", "app_reader:reader"))
    reader.produce()
    assert "* Name in SQL: `app.visits`\n* Unique together: `b`, `a`\n" in (
        visits := reader.read("tables/visits.md")
    )
    assert (
        "| `a` | `integer`, refers to `public.users` | |\n"
        "| `b` | `integer`, refers to [users](/tables/users.md) | |\n| `c` | `text` | |"
    ) in visits
    before = reader.files()
    execute(postgres, "CREATE TABLE app.users_2 PARTITION OF app.users FOR VALUES FROM (0) TO (9)")
    Shop(postgres).produce("--schema", "app")
    assert reader.files() == before


SCHEMAS = """
CREATE TABLE payment (id int PRIMARY KEY, amount numeric);
CREATE TABLE notes (id int);
CREATE SCHEMA finance;
CREATE TABLE finance.notes (payment_id int REFERENCES payment);
CREATE VIEW finance.takings AS SELECT sum(amount) FROM payment;
"""


@pytest.mark.parametrize(
    "runs",
    [
        ["--all-schemas"],
        ["--schema finance --schema public"],
        ["", "--schema finance"],
    ],
)
def test_schemas_link_to_one_another(postgres, runs):
    execute(postgres, SCHEMAS)
    shop = Shop(postgres)
    for options in runs:
        shop.produce(*options.split())
    assert shop.concept("tables/notes").title == "notes"
    assert shop.concept("tables/finance-notes").title == "finance.notes"
    assert "refers to [public.payment](/tables/payment.md)" in shop.read("tables/finance-notes.md")
    assert "resource: /tables/payment.md" in shop.read("tables/takings.md")
    assert shop.findings() == []
    before = shop.files()
    shop.produce("--all-schemas")
    assert shop.files() == before


def test_a_later_run_mends_the_links_of_an_earlier_one(postgres):
    execute(postgres, SCHEMAS)
    shop = Shop(postgres)
    shop.produce("--schema", "finance")
    assert "public.payment, which has no page here" in shop.read("tables/takings.md")
    shop.produce()
    assert "resource: /tables/payment.md" in shop.read("tables/takings.md")
    assert "[public.payment](/tables/payment.md)" in shop.read("tables/notes.md")

    execute(postgres, "CREATE TABLE more (id int); DROP SCHEMA finance CASCADE")
    shop.produce("--all-schemas", "--retire-all-missing")
    assert shop.concept("tables/takings").status == "deprecated"


def test_rules_and_the_keys_of_partitions(postgres):
    execute(
        postgres,
        """CREATE TABLE staff (id serial PRIMARY KEY, state text DEFAULT 'new');
        CREATE TABLE payment (
          staff_id int, net int CHECK (net >= 0), tax int GENERATED ALWAYS AS (net / 5) STORED
        ) PARTITION BY RANGE (net);
        CREATE TABLE payment_1 PARTITION OF payment DEFAULT;
        ALTER TABLE payment_1 ADD FOREIGN KEY (staff_id) REFERENCES staff""",
    )
    shop = Shop(postgres)
    shop.produce()
    assert "`integer`, primary key | |\n| `state` | `text`, default `'new'` |" in shop.read(
        "tables/staff.md"
    )
    for text in ("refers to [staff]", "generated as `(net / 5)`", "# Checks\n\n* `net >= 0`"):
        assert text in shop.read("tables/payment.md")


def test_pg8000_gives_the_same_pages(postgres):
    execute(postgres, POSTGRES)
    shop = Shop(postgres)
    shop.produce("--all-schemas")
    before = shop.files()
    Shop(postgres.replace("postgresql:", "postgresql+pg8000:")).produce("--all-schemas")
    assert shop.files() == before


@pytest.fixture
def two_databases(postgres):
    server, name = postgres.rsplit("/", 1)
    execute(postgres, f"CREATE DATABASE {name}_b")
    execute(postgres, "CREATE TABLE orders (id int, total int)")
    execute(f"{postgres}_b", "CREATE TABLE pallets (code text)")
    return server, name


def test_the_server_names_a_database_that_the_url_does_not(two_databases, monkeypatch):
    server, name = two_databases
    monkeypatch.setenv("PGDATABASE", name)
    shop = Shop(server)
    shop.produce()
    Shop(f"{server}?dbname={name}_b").produce()
    assert shop.concept("tables/orders").status == "stable"
    assert shop.concept("tables/pallets").meta.resource.text.startswith(f"postgresql:{name}_b/")


def test_pages_whose_origin_has_no_database_are_taken_over(two_databases):
    server, name = two_databases
    shop = Shop(f"{server}?dbname={name}")
    shop.produce()
    for file in Path("kb").rglob("*.md"):
        file.write_text(
            file.read_text().replace(f"origin: postgresql:{name}/", "origin: postgresql:")
        )
    shop.edit("tables/orders.md", "# Schema", "Mine.\n\n# Schema")
    paths = set(shop.files())
    Shop(f"{server}?dbname={name}_b").produce()
    assert "origin: postgresql:public" in shop.read("tables/orders.md")
    shop.produce()
    assert f"origin: postgresql:{name}/public" in shop.read("tables/orders.md")
    assert "Mine." in shop.read("tables/orders.md")
    assert shop.concept("tables/orders").status == "stable"
    assert set(shop.files()) - paths == {"tables/pallets.md", f"datasets/{name}_b.md"}

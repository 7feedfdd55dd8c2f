"""The facts that `okf produce sql` writes."""

import re
from pathlib import Path

import pytest

from mkdocs_okf import load_bundle
from mkdocs_okf.bundle.paths import folded
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import CLOSE, OPEN
from producer.sql.ddl import sqlite_comments
from tests.producer.shop import Shop

REPOSITORY = Path(__file__).parents[3]


def test_a_table_has_its_columns_keys_and_comments(shop):
    before = Path("shop.db").read_bytes()
    assert shop.produce() == "Pages in kb: 3 created.\n"
    orders = shop.concept("tables/orders")
    assert (orders.type, orders.description) == ("SQLite Table", "One row a sale.")
    assert orders.body.endswith(
        "| `id` | `INTEGER`, primary key | |\n"
        "| `customer_id` | `INTEGER`, refers to [customers](/tables/customers.md) | |\n"
        "| `total` | `DECIMAL(8,2)` | In euros. |\n"
        "| `state` | `TEXT` | |\n\n"
        "# Joins\n\n"
        "* [customers](/tables/customers.md) on `orders.customer_id = customers.id`\n"
    )
    assert "`TEXT`, required, unique" in shop.read("tables/customers.md")
    assert "[orders](/tables/orders.md)" in shop.read("datasets/shop.md")
    assert "[orders](orders.md) - One row a sale." in shop.read("tables/index.md")
    assert shop.findings() == []
    assert Path("shop.db").read_bytes() == before
    assert not any(b"private@" in data for data in shop.files().values())


def test_a_view_names_its_tables_as_sources(shop):
    query = "WITH big AS (SELECT * FROM ORDERS) SELECT email FROM big, main.customers"
    shop.execute(f"CREATE VIEW buyers (mail) AS {query};")
    shop.produce()
    view = shop.concept("tables/buyers")
    assert [source.resource.text for source in view.meta.sources] == [
        "/tables/orders.md",
        "/tables/customers.md",
    ]
    assert f"```sql\n{query}\n```" in view.body


@pytest.mark.parametrize(
    ("statement", "own", "columns"),
    [
        ("CREATE TABLE t ( -- T\n a, -- A\n b -- B\n)", "T", {"a": "A", "b": "B"}),
        ("CREATE TABLE t (\n -- A\n -- a\n a,\n /* B */\n b)", "", {"a": "A a", "b": "B"}),
        ("CREATE TABLE t (a X(1, 2), -- A\n UNIQUE (a) -- U\n)", "", {"a": "A"}),
        ("CREATE TABLE t (a DEFAULT '-- no', \"check\" -- C\n)", "", {"a": "", "check": "C"}),
        ("CREATE TABLE t (a CHECK (a IN (1, -- no\n 2)) -- A\n)", "", {"a": "A"}),
        ("CREATE TABLE t (\n a, -- A\n    -- More.\n b -- B\n)", "", {"a": "A More.", "b": "B"}),
        ("CREATE TABLE t (\n a, -- A\n -- and more\n b)", "", {"a": "A and more", "b": ""}),
        ("CREATE TABLE t (\n a, -- A\n -- B\n b)", "", {"a": "A", "b": "B"}),
        ("CREATE VIEW v AS -- V\nSELECT a -- no\nFROM t", "V", {}),
    ],
)
def test_sqlite_comments_are_read_from_the_statement(statement, own, columns):
    assert sqlite_comments(statement) == (own, columns)


def test_sqlite_keys_and_virtual_tables(shop):
    shop.execute("""
        CREATE VIRTUAL TABLE notes USING fts5(text);
        CREATE TRIGGER t AFTER INSERT ON orders BEGIN SELECT 1; END;
        CREATE TABLE t ( -- Mine.
          a DECIMAL(8,2) UNIQUE, "b c" UNIQUE, d, e, f, UNIQUE (E, f));
        CREATE UNIQUE INDEX whole ON t (d);
        CREATE UNIQUE INDEX partly ON t (e) WHERE f;
        CREATE UNIQUE INDEX computed ON t (f, lower(e));
    """)
    shop.produce()
    assert [path for path in shop.files() if "notes" in path] == ["tables/notes.md"]
    page = shop.concept("tables/t")
    assert page.description == "Mine."
    assert re.findall(r"\| `(.+?)` .*, unique", page.body) == ["a", "b c", "d"]
    assert "* Unique together: `e`, `f`\n" in page.body


def test_defaults_checks_and_generated_columns(shop):
    shop.execute("""CREATE TABLE t (
      state TEXT DEFAULT 'new' CHECK (state IN ('new', 'a|b')), net INT, note TEXT DEFAULT NULL,
      gross INT AS (net * (1 + 0.2)), CONSTRAINT sane CHECK (net >= 0 /* always */))""")
    shop.produce()
    assert shop.read("tables/t.md").endswith(
        "| `state` | `TEXT`, default `'new'` | |\n| `net` | `INT` | |\n| `note` | `TEXT` | |\n"
        "| `gross` | `INT`, generated as `net * (1 + 0.2)` | |\n\n"
        "# Checks\n\n* `net >= 0`\n* `state IN ('new', 'a|b')`\n"
    )


def test_a_database_can_be_given_a_name(shop):
    shop.produce("--name", "shop-eu")
    assert shop.concept("datasets/shop-eu").meta.resource.text == "sqlite:shop-eu"


def test_the_diagram_has_every_key_and_is_split_when_large(shop):
    shop.produce()
    assert '  "customers" |o--o{ "orders" : "customer_id"\n' in shop.read("datasets/shop.md")
    for hub in ("stock", "staff"):
        shop.execute(f"CREATE TABLE {hub} (id PRIMARY KEY)")
        for n in range(7):
            shop.execute(f"CREATE TABLE {hub}_{n} (up NOT NULL UNIQUE REFERENCES {hub})")
    shop.produce()
    page = shop.read("datasets/shop.md")
    assert re.findall("## Around (.*)", page) == ["staff", "stock"]
    assert page.count("||--o|") == 14
    assert page.count('"customer_id"') == 1
    shop.produce("--table", "orders")
    assert shop.read("datasets/shop.md") == page
    shop.okf("build", "kb", "--strict")
    assert Path("site/datasets/shop/index.html").read_text().count("okf-diagram") >= 2


def test_a_reserved_word_is_quoted_and_a_joiner_is_kept(shop):
    shop.execute('CREATE TABLE "order" ( -- می\u200cشود\n "group" REFERENCES customers)')
    shop.produce()
    assert '`"order"."group" = customers.id`' in shop.read("tables/order.md")
    assert shop.concept("tables/order").description == "می\u200cشود"


NAMES = [
    *("a|b", "a/b", "a b", "a-b", "A-B", "a\\|b", "a\nb", "`a`", "../../up", ".hidden", "index"),
    *("CON", "订单", "Заказы", "[x](y)", "[[w]]", "<b>", "# h", "*", " ", "a%20b", "x" * 300),
    *("[^n]", "a: b", '"', "---", "é", "e\u0301", "null", "back\\"),
]


def test_odd_names_stay_text_and_get_files_of_their_own(shop):
    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    names = [name for name in NAMES if name != "A-B"]  # SQLite takes it for "a-b"
    columns = ",\n".join(f"{quoted(n)} /* see {' '.join(n.split())} */" for n in names)
    shop.execute(f"CREATE TABLE wide ({columns});")
    shop.execute(
        "".join(
            f"CREATE TABLE {quoted(name)} (id PRIMARY KEY, up REFERENCES {quoted(other)});"
            for name, other in zip(names, reversed(names), strict=True)
        )
    )
    shop.produce()
    assert shop.findings() == []
    paths = [path for path in shop.files() if path.startswith("tables/")]
    assert len(set(map(folded, paths))) == len(names) + 4
    assert all(re.fullmatch(r"tables/[\w-]{1,120}\.md", path) for path in paths)
    assert {"tables/订单.md", "tables/a-b.md", "tables/index_.md"} <= set(paths)
    assert shop.concept("tables/a-b").title == "a-b"

    stream = list(tokens(shop.concept("tables/wide").body))
    assert {t.text for t in stream if t.kind is OPEN} <= {
        *("ul", "li", "a", "h1", "table", "thead", "tr", "th", "td")
    }
    text = "".join("\0" if t.kind is CLOSE else t.text for t in stream if t.kind is not OPEN)
    for name in names:
        note = f"see {' '.join(name.split())}".strip()
        shown = name.replace("\n", "\\n")
        assert f"\0{shown}\0any\0{note}\0" in text

    before = shop.files()
    shop.produce()
    assert shop.files() == before


def test_two_databases_share_a_bundle(shop):
    other = Shop("depot.db")
    other.execute("CREATE TABLE orders (pallet TEXT);")
    shop.produce()
    other.produce()
    assert "3 unchanged" in shop.produce()
    assert shop.concept("tables/orders").status == "stable"
    assert shop.concept("tables/depot-orders").title == "depot.orders"


def test_into_and_table_narrow_the_run(shop):
    shop.produce("--into", "./sales/eu/", "--table", "ord*")
    concepts = ["sales/eu/datasets/shop", "sales/eu/tables/orders"]
    assert list(load_bundle("kb").concepts) == concepts
    assert "refers to `customers`" in shop.read("sales/eu/tables/orders.md")
    assert shop.findings() == []


def test_a_dry_run_shows_the_files_and_makes_none(shop):
    output = shop.produce("--dry-run")
    assert "+title: orders" in output
    assert "+* [orders](orders.md) - One row a sale." in output
    assert not Path("kb").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("missing.db --out kb", 1, "there is no such file"),
        ("notes.txt --out kb", 1, "not a database"),
        ("nothing://x/y --out kb", 1, "has no dialect"),
        ("shop.db --out kb --schema sales", 1, "There is no schema 'sales'"),
        ("shop.db --out kb --table Orders", 1, "No table matches 'Orders'"),
        ("shop.db --out notes.txt", 2, "not a folder"),
        ("shop.db --out kb --into ../up", 2, "name a folder inside the bundle"),
        ("shop.db --out kb --sample-rows 3", 2, "add --model"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(shop, arguments, status, message):
    Path("notes.txt").write_text("Not a database. " * 20)
    assert message in shop.okf("produce", "sql", *arguments.split(), status=status)
    assert sorted(path.name for path in Path().iterdir()) == ["notes.txt", "shop.db"]


def test_the_example_bundle_is_what_its_script_produces(tmp_path, monkeypatch):
    def timeless(data):
        return re.sub(rb"generated: .*|## \d{4}-\d\d-\d\d", b"", data)

    monkeypatch.chdir(tmp_path)
    shed = Shop("toolshed.db")
    shed.execute((REPOSITORY / "examples/toolshed/toolshed.sql").read_text("utf-8"))
    shed.produce()
    example = REPOSITORY / "bundles/toolshed"
    kept = {path.relative_to(example).as_posix(): path for path in example.rglob("*.*")}
    assert {path: timeless(data) for path, data in shed.files().items()} == {
        path: timeless(file.read_bytes()) for path, file in kept.items()
    }

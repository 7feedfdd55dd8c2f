"""A password in a view's or a model's code never reaches a page."""

from pathlib import Path

import pytest

from producer.passwords import without_passwords
from tests.producer.shop import Shop
from tests.sites import Site


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("dblink('host=db user=app password=? dbname=crm', 'select 1')", "Quo;kka&42"),
        ("dblink('password = ?', 'select 1')", "Quokka"),
        ("dblink('host=db password=? port=1', 'select 1')", "''Quo kka''"),
        ("-- it's host=db PGPASSWORD=?\nselect 1", "Quokka"),
        ("openrowset('Server=db;Uid=app;Pwd=?;App=x')", "Quo kka"),
        ("openrowset('Server=db; Pwd=?;App=x')", "{Quo;kka}"),
        ("postgres_scan('postgresql://app:?@db/crm', 'public', 't')", "Quo@kka"),
        ("read_csv('https://example.org/a.csv&sig=?&se=1')", "Quokka"),
        ("create secret (type s3, secret '?')", "Quo''kka"),
        ("credentials = (aws_key_id = 'id' AWS_SECRET_KEY = '?')", "Quokka"),
        ("remote(password => '?')", "Quokka"),
        ("connect to app identified by '?'", "Quokka"),
        ('connect(**{"user": "app", "password": "?"})', "Quokka"),
        ("{{ env_var('DB_PASSWORD', '?') }}", "Quokka"),
    ],
)
def test_only_the_value_goes(code, value):
    assert without_passwords(code.replace("?", value)) == code.replace("?", "***")


@pytest.mark.parametrize(
    "code",
    [
        "select password, 'x' as y from a join b on a.password=b.password",
        'select 1 from a join b on "a"."password" = "b"."password"',
        "select case when kind = 'password' then 'a' end where password = '' or b = 'c'",
        "select 'Enter a password ' || name || '!' where kind in ('password', 'email')",
        "select dblink('host=db password=' || pw || ' port=1') where token = 'USDC'",
        "select dblink('host=db password={{ env_var(\"PW\") }}'), f(password => '{{ pw }}')",
        "select 'https://example.org:8080/a@b'",
    ],
)
def test_other_code_is_left_alone(code):
    assert without_passwords(code) == code


def test_a_view_keeps_its_page(okf, kb):
    Shop("shop.db").execute("CREATE VIEW remote AS SELECT 'host=db password=Quokka42' AS link")
    okf("produce sql shop.db --out kb")
    assert "host=db password=***" in kb.read("tables/remote.md")
    assert Site(Path("kb")).files_holding("quokka") == []

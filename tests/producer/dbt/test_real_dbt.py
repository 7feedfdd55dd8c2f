"""The nightly job with a real dbt, in one story, since each of dbt's commands takes seconds."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mkdocs_okf import judge, load_bundle
from tests.computations.desk import computation
from tests.sites import write_files

DBT = Path(__file__).parents[3] / ".venv-dbt"
SHOP = {
    "dbt_project.yml": "name: shop\nprofile: shop\nvars: {rate: 1}\nmodels: {+materialized: table}",
    "profiles.yml": """shop:
  target: prod
  outputs:
    prod: {type: duckdb, path: shop.duckdb}
    dev: {type: duckdb, path: shop.duckdb, schema: sandbox}""",
    "payments.csv": "id,cents\n1,500\n2,700\n",
    "macros/money.sql": "{% macro money(x) %}{{ x }} / 100{% endmacro %}",
    "models/staging/paid.sql": """select id, cents, {'city': 'Leeds'} as address
from {{ source('till', 'payments') }} where '{{ env_var("SECRET") }}' <> ''""",
    "models/staging/kept.sql": """{{ config(materialized='ephemeral') }}
select * from {{ ref('paid') }}""",
    "models/revenue.sql": """{{ config(tags=[env_var('SECRET')]) }}
select id, {{ money('cents') }} * {{ var('rate') }} as amount from {{ ref('kept') }}""",
    "models/shop.yml": """sources:
- {name: till, meta: {external_location: payments.csv}, tables: [{name: payments}]}
models:
- name: paid
  description: "Ask {{ env_var('SECRET') }} about it."
  columns:
  - name: id
    data_tests: [{unique: {config: {where: "'{{ env_var('SECRET') }}' <> ''"}}}]
- {name: revenue, description: In pounds., columns: [{name: amount, data_tests: [not_null]}]}""",
}


@pytest.fixture
def shop(okf, monkeypatch):
    if not (DBT / "bin/dbt").exists():
        (pytest.fail if os.environ.get("OKF_REQUIRE_DBT") else pytest.skip)("run `make dbt`")
    monkeypatch.setenv("DO_NOT_TRACK", "1")
    write_files(Path("shop"), SHOP)


def run(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, **variables, "OKF_DBT": str(DBT), "SECRET": "Quokka", "PATH": path}
    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def dbt(command):
    run(f'cd shop; "$OKF_DBT/bin/dbt" {command}')


def test_a_page_is_green_only_while_its_number_can_be_trusted(okf, kb, shop):
    def night():
        flow = yaml.safe_load(Path(".github/workflows/okf-produce.yml").read_text())
        scripts = {step.get("name"): step.get("run") for step in flow["jobs"]["produce"]["steps"]}
        return "".join(run(scripts[name], **flow["env"]) for name in ("Build with dbt", "Produce"))

    def verdict(id_):
        return judge(load_bundle("kb"))[id_]

    sources = [{"resource": "/models/revenue.md"}]
    kb.write({"sum.md": computation("SELECT sum(amount) FROM revenue", "duckdb", sources=sources)})
    okf("init kb --ci github --install-from https://example.org/o.git --produce", "dbt shop/target")
    assert "Run `dbt" not in night()
    assert verdict("models/revenue").tier == "machine-confirmed"
    assert "| `address.city` | `TEXT` |" in kb.read("models/staging/paid.md")
    assert "Ask (from the environment) about it." in kb.read("models/staging/paid.md")
    assert not [file for file in kb.root.rglob("*.md") if "quokka" in file.read_text().lower()]
    assert (
        "| `cents` | [till.payments.cents](/sources/till-payments.md) "
        "| [kept.cents](/models/staging/kept.md) | [sum](/sum.md) |"
    ) in okf("show kb models/staging/paid#column-lineage")
    okf("verify kb . --by human:lead")

    # A developer's build is refused.
    dbt("build --target dev")
    assert "--switch-target" in okf("produce dbt shop/target --out kb", status=1)
    assert verdict("models/revenue").tier == "human-reviewed"

    # A macro makes revenue ten times larger, and a payment comes in twice.
    Path("shop/macros/money.sql").write_text(SHOP["macros/money.sql"].replace("100", "10"))
    Path("shop/payments.csv").write_text(SHOP["payments.csv"] + "2,700\n")
    run('cd shop; "$OKF_DBT/bin/dbt" build || [ $? = 1 ]')
    okf("produce dbt shop/target --out kb")
    assert verdict("models/revenue").review_outdated
    assert "failing" in verdict("models/staging/paid").warnings
    said = okf("run kb sum --db shop/shop.duckdb")
    assert "failing ('models/staging/paid.md', through" in said
    assert "failing since 20" in said

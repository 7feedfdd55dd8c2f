"""No secret that dbt's files hold is written into a bundle."""

from pathlib import Path

import pytest
import yaml

from tests.producer.dbt.bakery import PRODUCE, SALES, editing, files
from tests.sites import write_files

pytestmark = pytest.mark.usefixtures("target")

CALL = "{{ env_var('SECRET') }}"
SOURCE = "source.bakery.till.sales"


def write_project(properties=(), **settings):
    with editing("manifest") as manifest:
        file = manifest["sources"][SOURCE]["original_file_path"]
    texts = {"dbt_project.yml": {"name": "bakery", **settings}, file: dict(properties)}
    write_files(Path(), {name: yaml.safe_dump(each) for name, each in texts.items()})


def produced(okf):
    okf(PRODUCE)
    return "\n".join(files().values())


@pytest.mark.parametrize(
    ("written", "rendered"),
    [
        ({"description": f"Ask {CALL}."}, {"description": "Ask Quokka."}),
        ({"description": f"{{% if true %}}{CALL}{{% endif %}}"}, {"description": "Quokka"}),
        ({"config": {"tags": [CALL]}}, {"tags": ["Quokka"]}),
        ({"meta": {"owner": CALL}}, {"meta": {"owner": "Quokka"}}),
        (
            {"columns": [{"meta": {"key": {"deep": [CALL]}}}]},
            {"columns": {"a": {"name": "a", "meta": {"key": {"deep": ["Quokka"]}}}}},
        ),
        ({"database": CALL}, {"database": "Quokka", "relation_name": "Quokka.main.sales"}),
        (
            {"meta": {"external_location": f"s3://{CALL}/{{name}}"}},
            {"meta": {"external_location": "s3://Quokka/{name}"}, "relation_name": "s3://Quokka/a"},
        ),
    ],
)
def test_a_value_from_the_environment_is_left_out(okf, written, rendered):
    kept = {"name": "customers", "description": "People with a loyalty card."}
    write_project({"sources": [{"name": "till", "tables": [{"name": "sales", **written}, kept]}]})
    with editing("manifest") as manifest:
        manifest["sources"][SOURCE] |= rendered
    text = produced(okf)
    assert "quokka" not in text.lower()
    assert "People with a loyalty card." in text


@pytest.mark.parametrize(
    "change",
    [
        {"unrendered_config": {"tags": CALL}, "tags": ["Quokka"]},
        {"raw_code": "{{ config(tags=env_var('SECRET')) }} select 1", "tags": ["Quokka"]},
        {"compiled_code": "select 'Quokka', 1 as a from t where b = 'Quokka'"},
    ],
)
def test_so_is_one_in_a_models_config_or_sql_even_without_the_projects_files(okf, change):
    with editing("manifest") as manifest:
        manifest["nodes"][SALES] |= change
    assert "quokka" not in produced(okf).lower()


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("salt", "Quokka", "`salt`, version `"),
        ("regions", ["Quokka"], "`regions`, version `"),
        ("slack_token", "Quokka", "`slack_token: ***`"),
        ("db_password", 4711, "`db_password: ***`"),
        ("start", "2020-01-01", '`start: "2020-01-01"`'),
    ],
)
def test_a_variable_is_shown_only_if_it_is_a_number_a_flag_or_a_day(okf, name, value, shown):
    write_project(vars={name: value})
    with editing("manifest") as manifest:
        manifest["nodes"][SALES]["raw_code"] += f" where a = {{{{ var('{name}') }}}}"
    text = produced(okf)
    assert shown in text
    assert "Quokka" not in text


@pytest.mark.parametrize("settings", ["", "name: renamed", None])
def test_a_value_is_left_out_even_if_the_projects_settings_dont_fit_the_manifest(okf, settings):
    write_project({"description": f"Ask {CALL}."})
    file = Path("dbt_project.yml")
    file.unlink() if settings is None else file.write_text(settings)
    with editing("manifest") as manifest:
        manifest["sources"][SOURCE]["description"] = "Ask Quokka."
    assert "Quokka" not in produced(okf)

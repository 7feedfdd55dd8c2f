"""What real dbt wrote for `examples/bakery`, and ways to change that."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle

REPOSITORY = Path(__file__).parents[3]
PRODUCE = "produce dbt target --out kb"
SALES = "model.bakery.stg_sales"


@pytest.fixture
def target(_isolated):
    shutil.copytree(REPOSITORY / "examples/bakery/artifacts", "target")


@contextmanager
def editing(name):
    file = Path(f"target/{name}.json")
    data = json.loads(file.read_text())
    yield data
    file.write_text(json.dumps(data))


def set_status(test, status):
    with editing("run_results") as run:
        (result,) = (each for each in run["results"] if f".{test}." in each["unique_id"])
        result["status"] = status


def verdict(id_):
    return judge(load_bundle("kb"))[id_]


def files(root="kb"):
    return {path.relative_to(root): path.read_text() for path in Path(root).rglob("*.md")}


def edit_sql(id_, old, new):
    """As if it had been edited and built."""
    with editing("manifest") as manifest:
        node = manifest["nodes"][id_]
        node |= {key: node[key].replace(old, new) for key in ("raw_code", "compiled_code")}
    Path("target/catalog.json").unlink(missing_ok=True)

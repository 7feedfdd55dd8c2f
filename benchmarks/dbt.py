"""Times `okf produce dbt` on a made-up project, whose SQL is in the style that dbt recommends."""

import json
import random
import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.measure import measure

MODELS = 2_000
COLUMNS = [f"column_{number}" for number in range(30)]
_SOURCES = 20

Json = dict[str, Any]


def write_target(folder: Path, models: int = MODELS) -> None:
    """Each model joins two earlier tables, and has two passing tests. Some have a metric."""
    chance, tables = random.Random(0), [f"raw_{number}" for number in range(_SOURCES)]
    manifest: Json = {name: {} for name in ("nodes", "sources", "semantic_models", "metrics")}
    manifest["sources"] = _by_id(_table(name) | {"source_name": "raw"} for name in tables)
    for number in range(models):
        model = _model(f"model_{number}", f"area_{number % 40}", chance.sample(tables, 2))
        tests = [_test(model, kind) for kind in ("unique", "not_null")]
        manifest["nodes"] |= _by_id([model, *tests])
        tables.append(model["name"])
        if number % 20 == 0:
            semantic, metric = _metric(model)
            manifest["semantic_models"] |= _by_id([semantic])
            manifest["metrics"] |= _by_id([metric])
    columns = {name: {"name": name, "type": "BIGINT", "index": n} for n, name in enumerate(COLUMNS)}
    results = [
        {"unique_id": id_, "status": "pass" if id_.startswith("test") else "success"}
        for id_ in manifest["nodes"]
    ]
    files: dict[str, Json] = {
        "manifest/v12": manifest,
        "catalog/v1": {"nodes": {_id(name): {"columns": columns} for name in tables}},
        "run-results/v6": {"args": {"which": "build"}, "results": results},
    }
    folder.mkdir(parents=True)
    for schema, content in files.items():
        about = {"dbt_schema_version": f"dbt/{schema}.json", "project_name": "big"}
        content |= {"metadata": about | {"adapter_type": "duckdb"}}
        (folder / f"{schema.split('/')[0].replace('-', '_')}.json").write_text(json.dumps(content))


def dbt_times(okf: Path, repeats: int) -> dict[str, float]:
    """Medians, in seconds. A second run that changes a file is an error."""
    times: dict[str, list[float]] = {}
    for models in (MODELS // 4, MODELS) * repeats:
        with tempfile.TemporaryDirectory() as name:
            write_target(Path(name, "target"), models)
            written = []
            for step in ("first run", "nothing changed"):
                cost = measure([okf, "produce", "dbt", "target", "--out", "kb"], Path(name))
                times.setdefault(f"{models:,} models, {step}", []).append(cost.wall)
                written.append({f: f.read_bytes() for f in Path(name, "kb").rglob("*.md")})
            if written[0] != written[1]:
                raise RuntimeError("The second run changed a file.")
    return {step: statistics.median(each) for step, each in times.items()}


def _id(table: str) -> str:
    return f"source.big.raw.{table}" if table.startswith("raw") else f"model.big.{table}"


def _by_id(nodes: Iterable[Json]) -> Json:
    return {node["unique_id"]: node for node in nodes}


def _node(id_: str, *parents: str) -> Json:
    kind, package, *_, name = id_.split(".")
    about = {"unique_id": id_, "name": name, "resource_type": kind, "package_name": package}
    return about | {"depends_on": {"nodes": parents}}


def _table(name: str, *parents: str) -> Json:
    columns = {each: {"name": each, "description": f"The {each} of a row."} for each in COLUMNS}
    place = {"database": "db", "schema": "main", "relation_name": f'"db"."main"."{name}"'}
    return _node(_id(name), *map(_id, parents)) | place | {"columns": columns}


def _model(name: str, folder: str, parents: list[str]) -> Json:
    selected = ",\n    ".join(
        f"a.{each}" if number % 3 else f"coalesce(a.{each}, b.{each}) as {each}"
        for number, each in enumerate(COLUMNS)
    )
    sql = (
        "with a as (select * from {}),\nb as (select * from {}),\nfinal as (\n  select\n"
        f"    {selected}\n  from a join b on a.column_0 = b.column_0\n  where a.column_1 > 0\n)\n"
        "select * from final"
    )
    return _table(name, *parents) | {
        "path": f"{folder}/{name}.sql",
        "raw_code": sql.format(*(f"{{{{ ref('{each}') }}}}" for each in parents)),
        "compiled_code": sql.format(*(f'"db"."main"."{each}"' for each in parents)),
    }


def _test(model: Json, kind: str) -> Json:
    about = {"attached_node": model["unique_id"], "column_name": COLUMNS[0]}
    return _node(f"test.big.{kind}_{model['name']}") | about | {"test_metadata": {"name": kind}}


def _metric(model: Json) -> tuple[Json, Json]:
    semantic = _node(f"semantic_model.big.{model['name']}", model["unique_id"])
    semantic["measures"] = [{"name": "total", "agg": "sum", "expr": COLUMNS[3]}]
    metric = _node(f"metric.big.total_of_{model['name']}", semantic["unique_id"])
    return semantic, metric | {"type_params": {"measure": {"name": "total"}}}

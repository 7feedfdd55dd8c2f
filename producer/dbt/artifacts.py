"""Reads the JSON files in a dbt project's target folder. Keys that we don't use are ignored."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from mkdocs_okf.errors import UserError

OLDEST_MANIFEST = 10


class _Shape(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """dbt writes null for most values that are not set."""
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Metadata(_Shape):
    dbt_schema_version: str
    dbt_version: str = ""
    generated_at: datetime | None = None
    invocation_id: str = ""
    project_name: str = ""
    adapter_type: str = ""


class Owner(_Shape):
    name: str = ""
    email: str | list[str] = ""


class Docs(_Shape):
    show: bool = True


class Config(_Shape):
    materialized: str = ""
    group: str = ""
    meta: dict[str, Any] = {}
    tags: list[str] | str = []
    # Tests:
    where: str = ""
    warn_if: str = "!= 0"
    error_if: str = "!= 0"


class Column(_Shape):
    name: str
    description: str = ""
    data_type: str = ""
    tags: list[str] = []
    meta: dict[str, Any] = {}
    config: Config = Config()


class Dependencies(_Shape):
    nodes: list[str] = []
    macros: list[str] = []


class Checksum(_Shape):
    checksum: str = ""


class GenericTest(_Shape):
    name: str
    kwargs: dict[str, Any] = {}


class Measure(_Shape):
    """Or a dimension or an entity, which have no `agg`."""

    name: str
    agg: str = ""
    expr: str = ""


class Node(_Shape):
    """Any resource of a project. Each kind has only some of these."""

    unique_id: str
    name: str
    resource_type: str
    package_name: str = ""
    original_file_path: str = ""
    path: str = ""
    """From the folder of its kind, such as `models`."""
    patch_path: str = ""
    """Of the YAML file that describes it, after its package's name and `://`."""
    description: str = ""
    created_at: float | None = None
    """When dbt last parsed it. dbt 2 doesn't say."""
    tags: list[str] = []
    meta: dict[str, Any] = {}
    config: Config = Config()
    unrendered_config: dict[str, Any] = {}
    docs: Docs = Docs()
    depends_on: Dependencies = Dependencies()
    # Models, seeds, snapshots and sources:
    columns: dict[str, Column] = {}
    relation_name: str = ""
    database: str = ""
    schema_name: str = Field(default="", alias="schema")
    alias: str = ""
    identifier: str = ""
    is_name_secret: bool = False
    """Ours: whether a part of `relation_name` came from `env_var`."""
    language: str = "sql"
    raw_code: str = ""
    compiled_code: str = ""
    version: str = ""
    latest_version: str = ""
    deprecation_date: datetime | None = None
    source_name: str = ""
    source_description: str = ""
    loader: str = ""
    checksum: Checksum = Checksum()
    # Macros:
    macro_sql: str = ""
    # Tests:
    attached_node: str = ""
    column_name: str = ""
    test_metadata: GenericTest | None = None
    # Metrics, semantic models, exposures and groups:
    label: str = ""
    type: str = ""
    type_params: dict[str, Any] = {}
    filter: dict[str, Any] = {}
    measures: list[Measure] = []
    dimensions: list[Measure] = []
    entities: list[Measure] = []
    maturity: str = ""
    url: str = ""
    owner: Owner = Owner()

    @property
    def table(self) -> tuple[str, ...]:
        """The parts of its name in the warehouse, if it has one."""
        parts = (self.database, self.schema_name, self.identifier or self.alias or self.name)
        return tuple(filter(None, parts)) if self.relation_name else ()


class DocBlock(_Shape):
    name: str
    block_contents: str = ""


class _Artifact(_Shape):
    metadata: Metadata


class Manifest(_Artifact):
    nodes: dict[str, Node]
    sources: dict[str, Node] = {}
    metrics: dict[str, Node] = {}
    exposures: dict[str, Node] = {}
    semantic_models: dict[str, Node] = {}
    saved_queries: dict[str, Node] = {}
    unit_tests: dict[str, Node] = {}
    groups: dict[str, Node] = {}
    macros: dict[str, Node] = {}
    docs: dict[str, DocBlock] = {}


class WarehouseColumn(_Shape):
    name: str
    type: str = ""
    index: int = 0
    comment: str = ""


class Place(_Shape):
    database: str = ""
    schema_name: str = Field(default="", alias="schema")


class Relation(_Shape):
    metadata: Place = Place()
    columns: dict[str, WarehouseColumn] = {}


class Catalog(_Artifact):
    nodes: dict[str, Relation] = {}
    sources: dict[str, Relation] = {}


class Result(_Shape):
    unique_id: str
    status: Annotated[str, StringConstraints(to_lower=True)]
    compiled_code: str = ""
    relation_name: str = ""


class Arguments(_Shape):
    which: str = ""
    empty: bool = False
    sample: Any = None
    target: str = ""
    vars: dict[str, Any] | str = {}


class Results(_Artifact):
    """Of `run_results.json`, or of `sources.json`."""

    results: list[Result]
    args: Arguments = Arguments()


@dataclass(frozen=True, slots=True)
class Artifacts:
    manifest: Manifest
    catalog: Catalog | None
    run_results: Results | None
    freshness: Results | None
    folder: Path
    """The one above the target folder, which is the project's unless that was copied."""


A = TypeVar("A", bound=_Artifact)


def read_artifacts(target: Path) -> Artifacts:
    """`target` is the folder that holds the manifest, the project above that, or the manifest."""
    files = (target, target / "manifest.json", target / "target/manifest.json")
    file = next((each for each in files if each.is_file()), None)
    manifest = _read(file, Manifest, "manifest", "dbt parse") if file else None
    if file is None or manifest is None:
        raise UserError(
            f"'{target}' has no manifest.json; run `dbt build`, and give its target folder."
        )
    return Artifacts(
        manifest,
        _read(file.with_name("catalog.json"), Catalog, "catalog", "dbt docs generate"),
        _read(file.with_name("run_results.json"), Results, "run-results", "dbt build"),
        _read(file.with_name("sources.json"), Results, "sources", "dbt source freshness"),
        file.absolute().parent.parent,
    )


def _read(file: Path, shape: type[A], kind: str, command: str) -> A | None:
    if not file.exists():
        return None
    try:
        data = json.loads(file.read_bytes())
        schema = _Artifact.model_validate(data).metadata.dbt_schema_version
        if not (version := re.search(rf"/{kind}/v(\d{{1,9}})", schema)):
            raise ValueError(f"it is another of dbt's files, not the {kind}")
        if kind == "manifest" and int(version[1]) < OLDEST_MANIFEST:
            raise UserError(
                f"{file}: Its schema is v{version[1]}, and the oldest that can be read is "
                f"v{OLDEST_MANIFEST}; write it with dbt 1.6 or later."
            )
        return shape.model_validate(data)
    except OSError as error:
        cause = error.strerror
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"at `{'.'.join(map(str, first['loc']))}`, {first['msg'].lower()}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise UserError(f"{file}: It can't be read ({cause}); run `{command}` to write it again.")

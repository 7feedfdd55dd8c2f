"""The parts of BigQuery's REST resources that a bundle uses. Nothing volatile is among them."""

import pydantic
from pydantic.alias_generators import to_camel


class _Resource(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(alias_generator=to_camel, frozen=True)


class Reference(_Resource):
    project_id: str
    dataset_id: str
    table_id: str = ""


class _Element(_Resource):
    type: str


class Field(_Resource):
    name: str
    type: str
    mode: str | None = None
    description: str | None = None
    fields: list["Field"] | None = None
    max_length: int | None = None
    precision: int | None = None
    scale: int | None = None
    range_element_type: _Element | None = None


class _Schema(_Resource):
    fields: list[Field] = []


class _TimePartitioning(_Resource):
    type: str = "DAY"
    field: str | None = None
    expiration_ms: int | None = None
    require_partition_filter: bool | None = None


class _Range(_Resource):
    start: int
    end: int
    interval: int


class _RangePartitioning(_Resource):
    field: str
    range: _Range


class _Clustering(_Resource):
    fields: list[str] = []


class _PrimaryKey(_Resource):
    columns: list[str] = []


class _ColumnReference(_Resource):
    referencing_column: str
    referenced_column: str


class _ForeignKey(_Resource):
    referenced_table: Reference
    column_references: list[_ColumnReference]


class Constraints(_Resource):
    primary_key: _PrimaryKey | None = None
    foreign_keys: list[_ForeignKey] | None = None


class _View(_Resource):
    query: str = ""
    use_legacy_sql: bool | None = None


class _External(_Resource):
    source_format: str | None = None
    source_uris: list[str] = []


class _Snapshot(_Resource):
    base_table_reference: Reference


class Described(_Resource):
    description: str | None = None
    friendly_name: str | None = None
    labels: dict[str, str | None] | None = None


class DatasetResource(Described):
    dataset_reference: Reference
    location: str | None = None


class TableResource(Described):
    type: str = "TABLE"
    columns: _Schema | None = pydantic.Field(None, alias="schema")
    """pydantic keeps the name `schema` for itself."""
    time_partitioning: _TimePartitioning | None = None
    range_partitioning: _RangePartitioning | None = None
    require_partition_filter: bool | None = None
    clustering: _Clustering | None = None
    table_constraints: Constraints | None = None
    view: _View | None = None
    materialized_view: _View | None = None
    external_data_configuration: _External | None = None
    snapshot_definition: _Snapshot | None = None

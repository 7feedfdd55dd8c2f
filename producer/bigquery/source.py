"""One BigQuery dataset."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote

from google.cloud.bigquery import DatasetReference
from pydantic import ValidationError

from mkdocs_okf.databases.bigquery import BigQuery
from mkdocs_okf.databases.errors import WarehouseError
from mkdocs_okf.databases.statements import tables_read
from producer.bigquery import resources as rest
from producer.bigquery.shards import family_of, folded, without_day
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName

R = TypeVar("R", bound=rest.Described)

SAMPLE_BYTES = 100 * 2**20
_SAMPLE_SECONDS = 60
_API = "https://bigquery.googleapis.com/v2"
_MOST_FILES = 5
_DAY_MS = 86_400_000
_KINDS = {
    "VIEW": "View",
    "MATERIALIZED_VIEW": "Materialized View",
    "EXTERNAL": "External Table",
    "SNAPSHOT": "Table Snapshot",
}


class BigQuerySource:
    workers = 8  # BigQuery allows a user 100 requests a second

    def __init__(self, bigquery: BigQuery, project: str, dataset: str) -> None:
        self._bigquery = bigquery
        found = bigquery.dataset(DatasetReference(project, dataset))
        self._about = _parsed(rest.DatasetResource, found.to_api_repr())
        # BigQuery's spelling, since a project's number names it too.
        own = self._about.dataset_reference
        self._project, self._dataset = own.project_id, own.dataset_id
        self._reference = DatasetReference(self._project, self._dataset)
        self._resource = self.resource_of(self._dataset)

    def dataset(self) -> Dataset:
        about = self._about
        details = {"Project": self._project, "Location": about.location}
        details["Also called"] = about.friendly_name
        return Dataset(
            self._dataset,
            "BigQuery Dataset",
            self._resource,
            "bigquery",
            about.description or "",
            {label: text for label, text in details.items() if text},
            _tags(about),
        )

    def table_names(self) -> Sequence[str]:
        return sorted(self._ids)

    def table(self, name: str) -> Table:
        id_ = self._ids[name]
        found = self._bigquery.table(self._reference.table(id_))
        about = _parsed(rest.TableResource, found.to_api_repr())

        def steady(text: str) -> str:
            return text if id_ == name else without_day(text, id_)

        details = {label: steady(text) for label, text in _details(about) if text}
        if id_ != name:
            details["Shards"] = f"one table a day, named {steady(id_)}; filter on _TABLE_SUFFIX"
        keys = about.table_constraints or rest.Constraints()
        view = about.view or about.materialized_view
        query = view.query.strip() if view else ""
        return Table(
            name,
            f"BigQuery {_KINDS.get(about.type, 'Table')}",
            f"{self._resource}/tables/{quote(name, safe='*')}",
            self._sql_name(name),
            _columns(about.columns.fields if about.columns else (), steady),
            steady(about.description or ""),
            primary_key=tuple(keys.primary_key.columns if keys.primary_key else ()),
            foreign_keys=tuple(
                ForeignKey(
                    tuple(pair.referencing_column for pair in key.column_references),
                    self._name(_parts(key.referenced_table)),
                    tuple(pair.referenced_column for pair in key.column_references),
                )
                for key in keys.foreign_keys or ()
            ),
            definition=query,
            reads=tuple(map(self._name, tables_read(query, "bigquery"))),
            details=details,
            tags=tuple(tag for tag in _tags(about) if steady(tag) == tag),
        )

    def sample(self, table: Table, rows: int) -> Sequence[Mapping[str, object]]:
        bigquery, id_ = self._bigquery, self._ids[table.name]
        found = bigquery.table(self._reference.table(id_))
        if found.table_type in ("TABLE", "SNAPSHOT"):
            return [dict(row.items()) for row in bigquery.first_rows(found, rows)]
        job = bigquery.start(
            f"SELECT * FROM {self._sql_name(id_)} LIMIT {rows:d}",
            max_bytes=SAMPLE_BYTES,  # LIMIT does not cap the bytes that are read
            seconds=_SAMPLE_SECONDS,
            location=self._about.location,
        )
        return [dict(row.items()) for row in bigquery.rows(job, seconds=_SAMPLE_SECONDS, most=rows)]

    def resource_of(self, dataset: str) -> str:
        project, _, name = dataset.rpartition(".")
        return f"{_API}/projects/{project or self._project}/datasets/{name}"

    def neighbour(self, resource: str) -> None:
        """Another dataset has permissions of its own, so only its own run reads it."""

    @cached_property
    def _ids(self) -> Mapping[str, str]:
        return folded(self._bigquery.table_types(self._reference))

    def _name(self, parts: Sequence[str]) -> TableName:
        """A shard is named by its family, whether or not that day's table still exists."""
        *place, name = parts
        if place in ([], [self._dataset], [self._project, self._dataset]):
            return TableName(name if name in self._ids else family_of(name))
        return TableName(family_of(name), ".".join(place))

    def _sql_name(self, name: str) -> str:
        whole = f"{self._project}.{self._dataset}.{name}"
        return "`" + whole.replace("\\", "\\\\").replace("`", "\\`") + "`"


def _parsed(shape: type[R], resource: object) -> R:
    try:
        return shape.model_validate(resource)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise WarehouseError(
            f"BigQuery's reply has a `{place}` that can't be read; check the endpoint."
        ) from error


def _parts(table: rest.Reference) -> tuple[str, str, str]:
    return table.project_id, table.dataset_id, table.table_id


def _tags(about: rest.Described) -> tuple[str, ...]:
    labels = sorted((about.labels or {}).items())
    return tuple(f"{key}:{value}" if value else key for key, value in labels)


def _columns(fields: Sequence[rest.Field], steady: Callable[[str], str]) -> tuple[Column, ...]:
    return tuple(
        Column(
            field.name,
            _type(field),
            required=field.mode == "REQUIRED",
            repeated=field.mode == "REPEATED",
            comment=steady(field.description or ""),
            fields=_columns(field.fields or (), steady),
        )
        for field in fields
    )


def _type(field: rest.Field) -> str:
    if field.range_element_type:
        return f"{field.type}<{field.range_element_type.type}>"
    sizes = [str(n) for n in (field.max_length, field.precision, field.scale) if n is not None]
    return f"{field.type}({', '.join(sizes)})" if sizes else field.type


def _details(about: rest.TableResource) -> Iterator[tuple[str, str | None]]:
    yield "Also called", about.friendly_name
    if time := about.time_partitioning:
        column = time.field or "ingestion time (_PARTITIONTIME)"
        yield "Partitioned by", f"{column}, by {time.type.lower()}"
        if time.expiration_ms:
            days = f"{time.expiration_ms / _DAY_MS:g}"
            yield "Partitions are kept for", f"{days} day{'' if days == '1' else 's'}"
    if ranges := about.range_partitioning:
        span = ranges.range
        steps = f"from {span.start} to {span.end} in steps of {span.interval}"
        yield "Partitioned by", f"{ranges.field}, {steps}"
    if about.require_partition_filter or (time and time.require_partition_filter):
        yield "Partition filter", "required in every query"
    if about.clustering:
        yield "Clustered by", ", ".join(about.clustering.fields)
    if about.view and about.view.use_legacy_sql:
        yield "Written in", "legacy SQL"
    if about.snapshot_definition:
        yield "Snapshot of", ".".join(_parts(about.snapshot_definition.base_table_reference))
    if external := about.external_data_configuration:
        files = external.source_uris
        yield "Format", external.source_format
        more = ", and others" if len(files) > _MOST_FILES else ""
        yield "Read from", ", ".join(files[:_MOST_FILES]) + more

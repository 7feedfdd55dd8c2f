"""Writes and reads receipts. SPEC.md defines them. What is read is only a claim."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.limits import MAX_DEPTH
from mkdocs_okf.computations.approved_query import ApprovedQuery
from mkdocs_okf.computations.parameters import Argument
from mkdocs_okf.computations.results import Result
from mkdocs_okf.computations.runtimes import Runtime
from mkdocs_okf.computations.values import read_number, shown, spelled
from mkdocs_okf.errors import UserError

FORMAT = 1

_REQUIRED = ("concept", "digest", "parameters", "executed_sql", "result")
_KINDS: Mapping[type, str] = {str: "text", dict: "an object"}
# The upstream sample's spelling of a job, and the one that BigQuery's console shows.
_JOB_PATHS = (
    re.compile(r"bq://(?P<project>[^/]+)/(?P<location>[^/]+)/(?P<job_id>.+)"),
    re.compile(r"(?P<project>.+):(?P<location>[^.:]+)\.(?P<job_id>[^.:]+)"),
)
# These become part of a request's path.
_JOB_PARTS = {
    "job_id": re.compile(r"[\w-]{1,1024}", re.ASCII),
    "project": re.compile(r"\w[\w.:-]{0,200}", re.ASCII),
    "location": re.compile(r"[\w-]{1,64}", re.ASCII),
}

T = TypeVar("T")


class FailedError(UserError):
    """The receipt is shown to be wrong. The message is the reason, in whole sentences."""


class CannotCheckError(UserError):
    """The receipt can be shown neither right nor wrong."""


@dataclass(frozen=True, slots=True)
class JobName:
    job_id: str
    project: str | None = None
    location: str | None = None


@dataclass(frozen=True, slots=True)
class Receipt:
    """A field is None when the receipt makes no claim about it."""

    concept: str | None
    digest: str | None
    parameters: Mapping[str, str | None] | None
    executed_sql: str | None
    rows: Sequence[object]
    is_first_row_only: bool
    job: JobName | None
    fields: frozenset[str]
    """The keys that have a value."""


def fields_written(runtime: Runtime) -> tuple[str, ...]:
    return "format", *_REQUIRED, *(_JOB_PARTS if runtime is Runtime.BIGQUERY else ())


def write_receipt(
    query: ApprovedQuery, arguments: Sequence[Argument], result: Result, job: JobName | None
) -> str:
    """In ASCII, which no shell's redirection garbles."""
    fields = {
        "format": FORMAT,
        "concept": query.concept.id,
        "digest": query.digest,
        "parameters": {each.name: spelled(each.value) for each in arguments},
        "executed_sql": query.sql,
        **({name: getattr(job, name) for name in _JOB_PARTS} if job else {}),
        "result": result.as_json(),
    }
    return json.dumps(fields, indent=2)


def read_receipt(data: bytes, name: str) -> Receipt:
    """`name` is what messages call it. Raises FailedError, or CannotCheckError."""
    try:
        return _receipt(_load(data))
    except ValueError as error:
        raise FailedError(f"{name} is no usable receipt: {error}.") from error


def _load(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(  # from bytes, it reads UTF-16 and byte order marks too
            data,
            parse_float=Decimal,
            parse_int=Decimal,
            parse_constant=str,
            object_pairs_hook=_object,
        )
    except json.JSONDecodeError as error:
        what = f"line {error.lineno} is not JSON" if error.doc.strip() else "it is empty"
        raise ValueError(f"{what}; save just what `okf run` prints") from error
    except UnicodeDecodeError as error:
        raise ValueError("it is neither UTF-8 nor UTF-16; save it as UTF-8") from error
    except ArithmeticError as error:
        raise ValueError("it holds a number beyond any range") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object; save just what `okf run` prints")
    level: list[Any] = [fields]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise ValueError("it is nested too deeply")
    return fields


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values for one key, another reader might show the one that we did not check."""
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"it has the key {quoted(key)} twice")
        fields[key] = value
    return fields


def _receipt(fields: Mapping[str, Any]) -> Receipt:
    written = fields.get("format")
    version = read_number(str(written))
    if version and version > FORMAT:
        raise CannotCheckError(
            f"The receipt has format {shown(version)}, and this release reads {FORMAT}; "
            "upgrade mkdocs-okf."
        )
    if written is not None and version != FORMAT:
        raise ValueError(f"`format` is {shown(written)}, not {FORMAT}")
    if fields.get("error"):
        raise FailedError(f"The receipt reports that the run failed: {shown(fields['error'])}.")
    for key in _REQUIRED if version else ["result"]:
        if fields.get(key) is None:
            raise ValueError(f"it has no `{key}`")
    rows = fields["result"] if isinstance(fields["result"], list) else [fields["result"]]
    is_flat = not version and not all(isinstance(row, dict | list) for row in rows)
    parameters = _field(fields, "parameters", dict)
    return Receipt(
        concept=_field(fields, "concept", str),
        digest=_field(fields, "digest", str),
        parameters=parameters and {name: _text(name, parameters[name]) for name in parameters},
        executed_sql=_field(fields, "executed_sql", str),
        rows=[rows] if is_flat else rows,
        is_first_row_only=is_flat,
        job=_job(fields),
        fields=frozenset(key for key, value in fields.items() if value is not None),
    )


def _field(fields: Mapping[str, Any], key: str, kind: type[T]) -> T | None:
    value = fields.get(key)
    if value is not None and not isinstance(value, kind):
        raise ValueError(f"`{key}` is {shown(value)}, not {_KINDS[kind]}")
    return value


def _text(name: str, value: object) -> str | None:
    if isinstance(value, dict | list):
        raise ValueError(f"the parameter {quoted(name)} is not a single value")
    return None if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


def _job(fields: Mapping[str, Any]) -> JobName | None:
    parts = {key: text for key in _JOB_PARTS if (text := _field(fields, key, str))}
    if "job_id" not in parts:
        return None
    if path := next(filter(None, (each.fullmatch(parts["job_id"]) for each in _JOB_PATHS)), None):
        for key in ("project", "location"):
            if parts.get(key, path[key]).lower() != path[key].lower():
                raise ValueError(f"`{key}` and `job_id` disagree")
        parts = path.groupdict()
    for key, text in parts.items():
        if not _JOB_PARTS[key].fullmatch(text):
            raise ValueError(f"{quoted(text)} can't be a `{key}` in BigQuery")
    return JobName(**parts)

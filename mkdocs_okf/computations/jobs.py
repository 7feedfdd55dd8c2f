"""Runs a sanctioned query on BigQuery, and reads a job's rows back."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from mkdocs_okf.computations.approved_query import ApprovedQuery
from mkdocs_okf.computations.parameters import Argument
from mkdocs_okf.computations.receipt import JobName
from mkdocs_okf.computations.results import MAX_ROWS, Result
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.databases.bigquery import BigQuery, open_bigquery

if TYPE_CHECKING:
    from google.cloud.bigquery import QueryJob


def run_job(
    query: ApprovedQuery, arguments: Sequence[Argument], access: Access, max_bytes: int
) -> tuple[Result, JobName]:
    with open_bigquery(access.project, access.endpoint) as bigquery:
        from google.cloud.bigquery import ScalarQueryParameter  # an extra

        parameters = [
            ScalarQueryParameter(each.name, bigquery_types(each)[0], _sent(each))
            for each in arguments
        ]
        seconds, location = access.seconds, access.location
        job = bigquery.start(
            query.sql, parameters, max_bytes=max_bytes, seconds=seconds, location=location
        )
        return job_result(bigquery, job, seconds), JobName(job.job_id, job.project, job.location)


def job_result(bigquery: BigQuery, job: "QueryJob", seconds: float) -> Result:
    rows = bigquery.rows(job, seconds=seconds, most=MAX_ROWS + 1)
    columns = tuple(rows[0].keys()) if rows else ()
    return Result(columns, [tuple(map(_received, row)) for row in rows])


def bigquery_types(argument: Argument) -> tuple[str, ...]:
    """Those that hold its value without rounding. We bind the first."""
    if argument.type.bigquery != "NUMERIC":
        return (argument.type.bigquery,)
    value = argument.value
    is_big = isinstance(value, Decimal) and (
        value.adjusted() >= 29 or len(f"{value:f}".partition(".")[2].rstrip("0")) > 9
    )
    return ("BIGNUMERIC",) if is_big else ("NUMERIC", "BIGNUMERIC")


def _sent(argument: Argument) -> Any:
    value = argument.value
    if isinstance(value, datetime) and not value.tzinfo:
        return value.isoformat()  # the client would drop the zeros of the year 0001
    return f"{value:f}" if isinstance(value, Decimal) else value


def _received(value: Any) -> Any:
    """The client gives an INTERVAL as a `relativedelta`, whose text is Python's, not BigQuery's."""
    if isinstance(value, list):
        return [_received(item) for item in value]
    if isinstance(value, dict):
        return {key: _received(item) for key, item in value.items()}
    if type(value).__name__ != "relativedelta":
        return value
    months = 12 * value.years + value.months
    calendar = f"{'-' if months < 0 else ''}{abs(value.years)}-{abs(value.months)}"
    parts = (value.hours, value.minutes, value.seconds, value.microseconds)
    clock = "{}:{}:{}.{:06}".format(*map(abs, parts)).rstrip("0").removesuffix(".")
    return f"{calendar} {value.days} {'-' if min(parts) < 0 else ''}{clock}"

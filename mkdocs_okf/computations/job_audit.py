"""Decides from BigQuery's record of a job whether it ran the sanctioned query, and only that."""

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.computations.approved_query import ApprovedQuery
from mkdocs_okf.computations.compare_sql import sql_difference
from mkdocs_okf.computations.jobs import bigquery_types, job_result
from mkdocs_okf.computations.parameters import Argument, ParameterError, bind
from mkdocs_okf.computations.receipt import CannotCheckError, FailedError, JobName
from mkdocs_okf.computations.results import Result
from mkdocs_okf.computations.values import shown
from mkdocs_okf.databases.bigquery import BigQuery
from mkdocs_okf.databases.errors import NotFoundError

if TYPE_CHECKING:
    from google.cloud.bigquery import QueryJob

_REDIRECTS = {
    "defaultDataset": "a default dataset",
    "tableDefinitions": "table definitions of its own",
    "createSession": "a session",
    "connectionProperties": "connection properties",
    "systemVariables": "system variables",
    "userDefinedFunctionResources": "functions of its own",
    "continuous": "continuous output",
}
# Any setting that is in neither list could be a new way to redirect a name.
_HARMLESS = frozenset(
    {"query", "queryParameters", "parameterMode", "useLegacySql", "useQueryCache", "priority"}
    | {"maximumBytesBilled", "maximumBillingTier", "allowLargeResults", "flattenResults"}
    | {"destinationTable", "createDisposition", "writeDisposition", "preserveNulls"}
    | {"destinationEncryptionConfiguration", "writeIncrementalResults", "scriptOptions"}
)
_TYPE_NAMES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL"}


def find_job(bigquery: BigQuery, name: JobName) -> "QueryJob":
    """Only in the attester's own project: a project decides what `dataset.table` means."""
    if name.project not in (None, bigquery.project):
        raise FailedError(
            f"The receipt names a job in the project {quoted(name.project or '')}, not in "
            f"{quoted(bigquery.project)}, so the same SQL could have read other data. If you "
            "trust that project, give it as --project."
        )
    try:
        return bigquery.job(name.job_id, location=name.location)
    except NotFoundError as error:
        where = (
            f" and the location {quoted(name.location)}."
            if name.location
            else ". Outside US and EU, a job is found only if the receipt gives its `location`, "
            "or you give --location."
        )
        raise FailedError(
            f"BigQuery has no query job {quoted(name.job_id)} in the project "
            f"{quoted(bigquery.project)}{where}"
        ) from error


def audited_arguments(job: "QueryJob", query: ApprovedQuery, now: datetime) -> tuple[Argument, ...]:
    """The values that it ran the sanctioned query with. Raises if it did anything else."""
    settings = job.configuration.to_api_repr()["query"]
    if difference := sql_difference(job.query or "", query.sql, query.runtime):
        raise FailedError(f"The job did not run the sanctioned query: {difference}.")
    if job.dry_run:
        raise FailedError("The job was a dry run, which reads no data.")
    if job.error_result:
        raise FailedError(f"The job failed: {quoted(str(job.error_result.get('message')))}.")
    if redirect := _redirect(job, settings):
        raise FailedError(
            f"The job ran with {redirect}, so the same SQL could have given another result."
        )
    arguments = _arguments(settings.get("queryParameters") or [], query)
    edited = query.concept.meta.generated_at
    if edited and edited.instant and job.created and job.created < edited.instant <= now:
        raise FailedError(
            f"The job is from {rfc_3339(job.created)}, before the computation last changed "
            f"({edited.text}); run it again."
        )
    if job.state != "DONE":
        raise CannotCheckError("The job has not finished; try again when it has.")
    if unknown := sorted(key for key in settings.keys() - _HARMLESS if settings[key]):
        raise CannotCheckError(
            f"The job has the setting {quoted(unknown[0])}, whose effect is unknown to this "
            "release; run it without."
        )
    return arguments


def audited_result(bigquery: BigQuery, job: "QueryJob", seconds: float) -> Result:
    """BigQuery serves a job's rows from its destination table, as that table is now."""
    place = job.destination
    is_temporary = place is None or (
        place.project == job.project
        and place.dataset_id.startswith("_")
        and place.table_id.startswith("anon")
    )
    if not is_temporary or job.write_disposition == "WRITE_APPEND":
        raise CannotCheckError(
            f"The job wrote to the table {quoted(str(place))}, which others could write to as "
            "well; run it without a destination table."
        )
    try:
        result = job_result(bigquery, job, seconds)
        # Anyone can give a table such a name. It is looked at last, to see any change till now.
        table = bigquery.table(place) if place and job.ended else None
    except NotFoundError as error:
        raise CannotCheckError(
            "The job's result has expired, as it does after about a day; run it again."
        ) from error
    if table and (table.streaming_buffer or (table.modified and table.modified > job.ended)):
        raise CannotCheckError("The job's result was written to after it ended; run it again.")
    return result


def _redirect(job: "QueryJob", settings: Mapping[str, Any]) -> str | None:
    signs = {
        "a session": job.session_info or job.transaction_info,
        "a script around it": job.parent_job_id or job.num_child_jobs or job.script_statistics,
        "a statement that is no SELECT": job.statement_type not in (None, "SELECT"),
        "legacy SQL": settings.get("useLegacySql") is not False,  # which is the API's default
    }
    found = [what for what, sign in signs.items() if sign]
    found += [what for key, what in _REDIRECTS.items() if settings.get(key)]
    return found[0] if found else None


def _arguments(recorded: list[Mapping[str, Any]], query: ApprovedQuery) -> tuple[Argument, ...]:
    texts: dict[str, str | None] = {}
    types = {}
    for entry in recorded:
        name, value = entry.get("name") or "?", (entry.get("parameterValue") or {}).get("value")
        if name in texts:
            raise FailedError(f"The job has the parameter {quoted(name)} twice.")
        texts[name] = value if value is None or isinstance(value, str) else shown(value)
        type_ = str((entry.get("parameterType") or {}).get("type")).upper()
        types[name] = _TYPE_NAMES.get(type_, type_)
    try:
        arguments = bind(query.parameters, texts)
    except ParameterError as error:
        raise FailedError(f"The job's parameters break the contract: {error}.") from error
    for each in arguments:
        if each.name not in types and query.uses(each.name):
            raise CannotCheckError(f"BigQuery's record of the job lacks {quoted(each.name)}.")
        if each.name in types and types[each.name] not in bigquery_types(each):
            raise FailedError(
                f"The job bound {quoted(each.name)} as {quoted(types[each.name])}, and the "
                f"contract asks for {bigquery_types(each)[0]}."
            )
    return arguments

"""Calls BigQuery with a bound on every wait. Importing this module needs no Google package."""

import os
import re
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from mkdocs_okf.databases.errors import NotFoundError, UnreachableError, WarehouseError
from mkdocs_okf.databases.google import credentials_for

if TYPE_CHECKING:
    from google.cloud import bigquery as sdk

T = TypeVar("T")

PAUSES: Sequence[float] = (0.5, 1, 2, 4)
REQUEST_SECONDS = 10.0
_RETRY_SECONDS = 15.0
# The client's own retries last ten minutes, so `_call` does that job.
_NO_RETRY: Any = None
_PAGE = 1000

# The client puts these into a URL's path as they are.
PROJECT = re.compile(r"(?:[a-z0-9][a-z0-9.-]*:)?[a-z0-9][a-z0-9_-]*", re.ASCII | re.IGNORECASE)
_JOB = re.compile(r"[\w-]+", re.ASCII)


@contextmanager
def open_bigquery(project: str | None, endpoint: str | None = None) -> Iterator["BigQuery"]:
    """`project` runs queries and pays for them; by default it is the credentials' own.

    An endpoint, given here or in BIGQUERY_EMULATOR_HOST, is sent no credentials.
    """
    try:
        from google.cloud.bigquery import Client
    except ImportError as error:
        raise UnreachableError(
            "BigQuery's client is not installed; run `pip install google-cloud-bigquery`."
        ) from error
    if endpoint is None:
        endpoint = os.environ.get("BIGQUERY_EMULATOR_HOST") or None
    # An unset variable in a script must not turn a run against an emulator into a real one.
    if endpoint is not None:
        endpoint = endpoint_url(endpoint)
        if not endpoint:
            raise UnreachableError("BigQuery's endpoint is not a URL like http://localhost:9050.")
    credentials, own_project = credentials_for(endpoint, Client.SCOPE)
    project = project or (os.environ.get("GOOGLE_CLOUD_PROJECT") if endpoint else own_project)
    if not project:
        raise UnreachableError("No project is set to run queries in; set GOOGLE_CLOUD_PROJECT.")
    if not PROJECT.fullmatch(project):
        raise WarehouseError(f"'{project}' is not a project id; give one such as my-project.")
    options = {"api_endpoint": endpoint} if endpoint else None
    with closing(Client(project, credentials, client_options=options)) as client:
        yield BigQuery(client, endpoint)


class BigQuery:
    """Every method may raise `WarehouseError`, and threads may share one instance."""

    def __init__(self, client: "sdk.Client", endpoint: str | None) -> None:
        self._client, self._endpoint = client, endpoint
        self.project: str = client.project

    def dataset(self, dataset: "sdk.DatasetReference") -> "sdk.Dataset":
        return self._call(lambda: self._client.get_dataset(dataset, **_bounds()))

    def table_types(self, dataset: "sdk.DatasetReference") -> dict[str, str]:
        """Such as TABLE or VIEW, by each table's id. From every page, or not at all."""
        types: dict[str, str] = {}
        tokens: list[str | None] = [None]

        def next_page() -> str | None:
            listing = self._client.list_tables(
                dataset, page_size=_PAGE, page_token=tokens[-1], **_bounds()
            )
            page = next(listing.pages)
            types.update({item.table_id: item.table_type for item in page})
            is_last = not listing.next_page_token
            # An emulator stops after one page, and the other tables would seem to be gone.
            if is_last and _PAGE == len(types) < int(page.raw_page.get("totalItems", 0)):
                raise WarehouseError(
                    f"The server lists only the first {_PAGE:,} tables; use a smaller dataset."
                )
            return None if is_last else str(listing.next_page_token)

        while token := self._call(next_page):
            if token in tokens:
                raise WarehouseError("BigQuery's list of tables repeats a page; try again later.")
            tokens.append(token)
        return types

    def table(self, table: "sdk.TableReference") -> "sdk.Table":
        return self._call(lambda: self._client.get_table(table, **_bounds()))

    def first_rows(self, table: "sdk.Table", most: int) -> list["sdk.Row"]:
        """Free of charge, but only for a table whose rows BigQuery stores."""
        return self._call(
            lambda: list(self._client.list_rows(table, max_results=most, **_bounds()))
        )

    def start(
        self,
        sql: str,
        parameters: Sequence["sdk.ScalarQueryParameter | sdk.ArrayQueryParameter"] = (),
        *,
        max_bytes: int,
        seconds: float,
        location: str | None = None,
    ) -> "sdk.QueryJob":
        """BigQuery fails the job if it would bill over `max_bytes`, or outlasts `seconds`."""
        from google.api_core.exceptions import Conflict
        from google.cloud.bigquery import QueryJobConfig

        config = QueryJobConfig(
            query_parameters=list(parameters),
            maximum_bytes_billed=max_bytes,
            job_timeout_ms=max(1, round(seconds * 1000)),
            use_legacy_sql=False,
        )
        job_id = f"okf_{uuid.uuid4().hex}"  # one id for every attempt, so it is billed once

        def insert() -> "sdk.QueryJob":
            try:
                return self._client.query(
                    sql, config, job_id, location=location, job_retry=None, **_bounds()
                )
            except Conflict as error:  # "Already Exists: Job PROJECT:LOCATION.ID"
                named = re.search(rf":([\w-]+)\.{job_id}", str(error))
                return self.job(job_id, location=named[1] if named else location)

        return self._call(insert)

    def job(
        self, job_id: str, *, project: str | None = None, location: str | None = None
    ) -> "sdk.QueryJob":
        """As BigQuery recorded it, whatever its state. The arguments may be untrusted."""
        from google.cloud.bigquery import QueryJob

        project = project or self.project
        if not _JOB.fullmatch(job_id) or not PROJECT.fullmatch(project):
            raise NotFoundError(f"BigQuery can have no job '{job_id}' in a project '{project}'.")
        job = self._call(lambda: self._client.get_job(job_id, project, location, **_bounds()))
        if not isinstance(job, QueryJob):
            raise NotFoundError(f"The BigQuery job '{job_id}' is not a query.")
        return job

    def rows(
        self, job: "sdk.QueryJob", *, seconds: float, most: int | None = None
    ) -> list["sdk.Row"]:
        """Waits up to `seconds` for the job. A job that failed raises its error."""

        def read() -> list["sdk.Row"]:
            try:
                rows = job.result(
                    max_results=most, retry=_NO_RETRY, job_retry=None, timeout=seconds
                )
            except TimeoutError as error:
                with suppress(Exception):  # the job's own time limit ends it otherwise
                    job.cancel(**_bounds())
                raise WarehouseError(
                    f"The query did not finish within {seconds:g} s; narrow it, or try again."
                ) from error
            return list(rows)

        return self._call(read)

    def _call(self, request: Callable[[], T]) -> T:
        from mkdocs_okf.databases.bigquery_faults import FAULTS, explained, is_retryable

        pauses, deadline = iter(PAUSES), time.monotonic() + _RETRY_SECONDS
        while True:
            try:
                return request()
            except FAULTS as error:
                pause = next(pauses, None)
                if pause is None or not is_retryable(error) or time.monotonic() > deadline:
                    raise explained(error, self._endpoint) from error
                time.sleep(pause)


def _bounds() -> dict[str, Any]:
    return {"retry": _NO_RETRY, "timeout": REQUEST_SECONDS}


def endpoint_url(endpoint: str) -> str | None:
    """None unless it is an HTTP address with nothing secret in it."""
    url = endpoint if "://" in endpoint else f"http://{endpoint}"  # as emulators print theirs
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = not (parts.username or parts.password or parts.query or parts.fragment)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            return url.rstrip("/")
    return None

"""BigQuery's REST API on loopback, for the real client. Import the fixture `bigquery`.

bigquery.add_table("p.d.orders", [field("id", "INTEGER")], rows=[[1]], description="…")
bigquery.result = Result([field("total", "NUMERIC")], [["12.50"]])  # of the next queries
bigquery.jobs[job_id]["configuration"]["query"]["query"] = "…"      # a job, as REST has it
bigquery.results[job_id] = Result(…)                                # or `del`, to expire it
bigquery.fail("/tables/orders", 403)
"""

import re
from dataclasses import dataclass
from datetime import datetime

import pytest

from mkdocs_okf.databases import bigquery as client_module
from tests.loopback import JsonServer

_REASONS = {
    400: "invalid",
    401: "authError",
    403: "accessDenied",
    404: "notFound",
    409: "duplicate",
    429: "rateLimitExceeded",
    500: "internalError",
    503: "backendError",
}


@pytest.fixture
def bigquery(monkeypatch):
    """Also found through BIGQUERY_EMULATOR_HOST, with `billing` as the default project."""
    with BigQueryServer() as server:
        monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", server.url)
        monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "billing")
        monkeypatch.setattr(client_module, "PAUSES", [0] * len(client_module.PAUSES))
        monkeypatch.setattr("google.auth.default", _no_lookup)
        yield server


def _no_lookup(*_, **__):
    pytest.fail("Default credentials were looked up.")


def field(name, type_="STRING", mode="NULLABLE", **more):
    return {"name": name, "type": type_, "mode": mode, **more}


def error(status, message="It went wrong", reason=None):
    errors = [{"reason": reason or _REASONS.get(status, "unknown"), "message": message}]
    return status, {"error": {"code": status, "message": message, "errors": errors}}


@dataclass
class Result:
    fields: list = ()
    rows: list = ()
    """Lists of values in the order of `fields`. A record is a list too."""
    error: str = ""
    """Makes the job fail with this message."""
    bytes_read: int = 0
    is_running: bool = False


class BigQueryServer(JsonServer):
    def __init__(self):
        super().__init__()
        self.datasets, self.tables, self.rows, self.jobs, self.results = {}, {}, {}, {}, {}
        self.result = Result()
        """Or a function from a job's `configuration.query` to a Result."""
        self.page_size = 2
        self.location = "US"
        self._faults = []

    def add_dataset(self, id_, **resource):
        project, dataset = id_.rsplit(".", 1)
        reference = {"projectId": project, "datasetId": dataset}
        self.datasets[id_] = {"datasetReference": reference, "location": self.location, **resource}

    def add_table(self, id_, fields=(), rows=(), **resource):
        dataset, table = id_.rsplit(".", 1)
        if dataset not in self.datasets:
            self.add_dataset(dataset)
        self.rows[id_] = rows
        self.tables[id_] = {
            "tableReference": {**self.datasets[dataset]["datasetReference"], "tableId": table},
            "type": "TABLE",
            "schema": {"fields": list(fields)},
            "numRows": str(len(rows)),
            **resource,
        }

    def add_job(self, job_id, sql, result, project="billing", **query):
        """One that somebody else ran. `query` is more of `configuration.query`."""
        reference = {"projectId": project, "jobId": job_id}
        query = {"query": sql, "useLegacySql": False, **query}
        return self._record({"jobReference": reference, "configuration": {"query": query}}, result)

    def fail(self, pattern, answer, *, times=None, after=0):
        """Requests whose path ends in `pattern` get a status, an `error(…)`, DROP or HANG."""
        answer = error(answer) if isinstance(answer, int) else answer
        self._faults.append({"path": pattern, "answer": answer, "times": times, "after": after})

    def mend(self):
        self._faults.clear()

    def answer(self, request):
        for fault in self._faults:
            if re.search(f"(?:{fault['path']})$", request.path) and fault["times"] != 0:
                fault["after"] -= 1
                if fault["after"] < 0:
                    fault["times"] = fault["times"] and fault["times"] - 1
                    return fault["answer"]
        match request.path.removeprefix("/bigquery/v2/projects/").split("/"):
            case [project, "datasets", dataset, *rest]:
                return self._dataset(f"{project}.{dataset}", rest, request.query)
            case [_, "jobs"]:
                return self._insert(request.body)
            case [project, "jobs" | "queries" as kind, job_id, *rest]:
                return self._job(project, job_id, [kind, *rest], request.query)
        return error(404, f"No such path: {request.path}")

    def _dataset(self, id_, rest, query):
        if id_ not in self.datasets:
            return error(404, f"Not found: Dataset {id_}")
        if not rest:
            return 200, self.datasets[id_]
        if rest == ["tables"]:
            listed = [
                {key: table[key] for key in ("tableReference", "type")}
                for name, table in sorted(self.tables.items())
                if name.startswith(f"{id_}.")
            ]
            return 200, self._page(listed, query, "tables", "nextPageToken")
        name = f"{id_}.{rest[1]}"
        if name not in self.tables:
            return error(404, f"Not found: Table {name}")
        table = self.tables[name]
        if rest[2:] != ["data"]:
            return 200, table
        if table["type"] not in ("TABLE", "SNAPSHOT"):
            return error(400, f"Cannot list a table of type {table['type']}.")
        return 200, self._rows(table["schema"]["fields"], self.rows[name], query)

    def _insert(self, job):
        if (id_ := job["jobReference"]["jobId"]) in self.jobs:
            return error(409, f"Already Exists: Job billing:{self.location}.{id_}")
        query = job["configuration"]["query"]
        return 200, self._record(job, self.result(query) if callable(self.result) else self.result)

    def _record(self, job, result):
        reference, query = job["jobReference"], job["configuration"]["query"]
        reference["location"] = reference.get("location") or self.location
        job["configuration"]["jobType"] = "QUERY"
        job["status"] = {"state": "RUNNING" if result.is_running else "DONE"}
        job["statistics"] = {"query": {"statementType": "SELECT"}}
        fault = {"reason": "invalidQuery", "message": result.error} if result.error else None
        if result.bytes_read > int(cap := query.get("maximumBytesBilled", result.bytes_read)):
            message = f"Query exceeded limit for bytes billed: {cap}."
            fault = {"reason": "bytesBilledLimitExceeded", "message": message}
        if fault:
            job["status"] |= {"errorResult": fault, "errors": [fault]}
        # As BigQuery does, it names the temporary table that holds the result.
        table = {"projectId": reference["projectId"], "datasetId": "_0f3a", "tableId": "anon7c1e"}
        query.setdefault("destinationTable", table)
        query.setdefault("writeDisposition", "WRITE_TRUNCATE")
        query.setdefault("priority", "INTERACTIVE")
        self.jobs[reference["jobId"]], self.results[reference["jobId"]] = job, result
        return job

    def _job(self, project, job_id, action, query):
        job = self.jobs.get(job_id)
        reference = job["jobReference"] if job else {}
        # Only a job in a multi-region is found without its location.
        places = [query["location"].upper()] if "location" in query else ["US", "EU"]
        if reference.get("projectId") != project or reference["location"].upper() not in places:
            return error(404, f"Not found: Job {project}:{job_id}")
        if action[0] == "jobs":
            return 200, {"job": job} if action[1:] == ["cancel"] else job
        if fault := job["status"].get("errorResult"):
            return error(400, fault["message"], fault["reason"])
        if job["status"]["state"] != "DONE":
            return 200, {"jobReference": reference, "jobComplete": False}
        if job_id not in self.results:
            return error(404, f"Not found: Table {project}:_0f3a.anon7c1e")
        result = self.results[job_id]
        head = {"jobReference": reference, "jobComplete": True, "schema": {"fields": result.fields}}
        return 200, head | self._rows(result.fields, result.rows, query)

    def _rows(self, fields, rows, query):
        encoded = [_record(fields, row) for row in rows]
        return {"totalRows": str(len(rows)), **self._page(encoded, query, "rows", "pageToken")}

    def _page(self, items, query, key, token):
        start = int(query.get("pageToken") or query.get("startIndex") or 0)
        end = start + min(self.page_size, int(query.get("maxResults", self.page_size)))
        page = {key: items[start:end]} if items[start:end] else {}
        return page | ({token: str(end)} if start < end < len(items) else {})


def _record(fields, values):
    return {"f": [{"v": _cell(*pair)} for pair in zip(fields, values, strict=True)]}


def _cell(field_, value):
    if value is None:
        return None
    if field_.get("mode") == "REPEATED":
        return [{"v": _cell({**field_, "mode": "NULLABLE"}, each)} for each in value]
    if "fields" in field_:
        return _record(field_["fields"], value)
    if field_["type"] == "TIMESTAMP" and isinstance(value, datetime):
        return str(round(value.timestamp() * 1_000_000))
    return str(value).lower() if isinstance(value, bool) else str(value)

"""The built-in attester: compares a receipt with the contract, and with the system that ran it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.computations.approved_query import ApprovedQuery, approved_query
from mkdocs_okf.computations.compare_sql import sql_difference
from mkdocs_okf.computations.databases import location_fault, run_on_database
from mkdocs_okf.computations.job_audit import audited_arguments, audited_result, find_job
from mkdocs_okf.computations.parameters import Argument, ParameterError, bind
from mkdocs_okf.computations.receipt import CannotCheckError, FailedError, Receipt, read_receipt
from mkdocs_okf.computations.results import Result, difference
from mkdocs_okf.computations.run_warnings import run_warnings
from mkdocs_okf.computations.runtimes import BUILT_IN_ATTESTER, Access, Runtime
from mkdocs_okf.computations.values import is_same_text, shown
from mkdocs_okf.databases.bigquery import open_bigquery
from mkdocs_okf.errors import UserError
from mkdocs_okf.project.judged import JudgedBundle

_MAY_HAVE_CHANGED = " Either the receipt is wrong, or the data has changed since the run."


class Outcome(StrEnum):
    ATTESTED = "attested"
    FAILED = "failed"
    CANNOT_CHECK = "cannot-check"


class Method(StrEnum):
    JOB_LOOKUP = "job-lookup"
    RE_RUN = "re-run"
    NONE = "none"
    """The verdict was reached before any database was asked."""


@dataclass(frozen=True, slots=True)
class Claim:
    receipt: bytes
    receipt_name: str
    value: str | None
    """The figure that is about to be reported."""


@dataclass(frozen=True, slots=True)
class Attestation:
    outcome: Outcome
    reason: str
    method: Method

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.ATTESTED

    def as_json(self) -> str:
        fields = {"verdict": self.outcome, "reason": self.reason, "method": self.method}
        return json.dumps({"ok": self.ok, **fields}, indent=2)


def attest(judged: JudgedBundle, path: str, claim: Claim, access: Access) -> Attestation:
    bundle, concept, now = judged.bundle, judged.bundle.documents[path], datetime.now(UTC)
    method, outcome = Method.NONE, Outcome.ATTESTED
    attester = concept.meta.contract.attester if concept.meta.contract else None
    try:
        query = approved_query(bundle, concept)
        if attester is None:
            raise CannotCheckError(
                f"{concept.path} has no `attester`; set `attester.resource` to {BUILT_IN_ATTESTER}."
            )
        receipt = read_receipt(claim.receipt, claim.receipt_name)
        claimed = _claimed_arguments(receipt, query)
        if fault := location_fault(access.database, query.runtime):
            raise CannotCheckError(fault)
        if access.database:
            method, used = Method.RE_RUN, claimed or ()
            result = run_on_database(query, used, access.database, access.seconds)
            gave = _compare(query, receipt, claim.value, result, _MAY_HAVE_CHANGED)
            reason = f"The sanctioned query was run again{_with(query, used)}, and gave {gave}."
        else:
            method = Method.JOB_LOOKUP
            reason = _look_up(query, receipt, claimed, claim, access, now)
        reason = " ".join([reason, *run_warnings(judged, path).notices])
    except FailedError as error:
        outcome, reason = Outcome.FAILED, str(error)
    except UserError as error:  # also from a broken contract, or a database
        outcome, reason = Outcome.CANNOT_CHECK, str(error)
    judge = "The built-in attester judged"
    if attester and attester.text != BUILT_IN_ATTESTER:
        judge += f"; the bundle's own, {quoted(attester.text)}, was not run"
    return Attestation(outcome, f"{reason} {judge}.", method)


def _claimed_arguments(receipt: Receipt, query: ApprovedQuery) -> tuple[Argument, ...] | None:
    """After every check that needs no database. None if the job is left to say what they were."""
    id_ = query.concept.id
    if receipt.concept not in (None, id_, query.concept.path):
        raise FailedError(f"The receipt is for {quoted(receipt.concept or '')}, not {quoted(id_)}.")
    if lacking := [field for field in query.receipt_fields if field not in receipt.fields]:
        raise FailedError(
            f"The receipt lacks {quoted(lacking[0])}, which `executor.receipt` lists."
        )
    if receipt.digest is not None and receipt.digest not in query.digests:
        raise FailedError("The computation has been edited since this run; run it again.")
    if (ran := receipt.executed_sql) is not None and (
        how := sql_difference(ran, query.sql, query.runtime)
    ):
        raise FailedError(f"The receipt's SQL is not the sanctioned query: {how}.")
    if query.runtime is Runtime.BIGQUERY and receipt.parameters is None:
        return None
    try:
        return bind(query.parameters, receipt.parameters or {})
    except ParameterError as error:
        raise FailedError(f"The receipt's parameters break the contract: {error}.") from error


def _look_up(
    query: ApprovedQuery,
    receipt: Receipt,
    claimed: Sequence[Argument] | None,
    claim: Claim,
    access: Access,
    now: datetime,
) -> str:
    if receipt.job is None:
        raise FailedError("The receipt has no `job_id`, so nothing shows that a query ran.")
    with open_bigquery(access.project, access.endpoint) as bigquery:
        job = find_job(
            bigquery, replace(receipt.job, location=receipt.job.location or access.location)
        )
        arguments = audited_arguments(job, query, now)
        for theirs, ours in zip(claimed or arguments, arguments, strict=True):
            if theirs != ours:
                raise FailedError(
                    f"The receipt has {shown(theirs.value)} for the parameter {quoted(ours.name)}, "
                    f"and the job had {shown(ours.value)}."
                )
        result = audited_result(bigquery, job, access.seconds)
    gave = _compare(query, receipt, claim.value, result)
    return (
        f"BigQuery's job {quoted(receipt.job.job_id)} ran the sanctioned query"
        f"{_with(query, arguments)}, and gave {gave}."
    )


def _compare(
    query: ApprovedQuery, receipt: Receipt, value: str | None, result: Result, doubt: str = ""
) -> str:
    """What was found to be the same."""
    count, gave = len(result.rows), "the receipt's result"
    if receipt.is_first_row_only and count > 1:
        result = Result(result.columns, result.rows[:1])
        gave = f"the receipt's row as the first of {count:,}"
    if how := difference(receipt.rows, result, is_ordered=query.is_ordered):
        raise FailedError(f"The receipt's result is not the query's: {how}.{doubt}")
    if not count:
        gave += ", which is empty"
    elif any(cell is None for cell in result.rows[0]):
        gave += ", whose first row has a null"
    if value is None:
        return gave
    if not count:
        raise FailedError(f"The claimed value is {quoted(value)}, and the query gave no rows.")
    if count > 1 and not query.is_ordered:
        raise CannotCheckError(
            f"The query gave {count:,} rows and has no ORDER BY, so no value comes first; "
            "attest the receipt without --value."
        )
    column, actual = quoted(result.columns[0]), result.rows[0][0]
    if not is_same_text(value, actual):
        raise FailedError(
            f"The claimed value is {quoted(value)}, and the query's {column} is {shown(actual)}."
        )
    return f"{gave}, with the claimed value for {column}"


def _with(query: ApprovedQuery, arguments: Sequence[Argument]) -> str:
    used = [f"{each.name}={shown(each.value)}" for each in arguments if query.uses(each.name)]
    return f" with {', '.join(used)}" if used else ""

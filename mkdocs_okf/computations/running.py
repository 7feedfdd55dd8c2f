"""Runs a computation, if its trust and its parameters allow that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.computations.approved_query import ApprovedQuery, approved_query
from mkdocs_okf.computations.databases import location_fault, run_on_database
from mkdocs_okf.computations.jobs import run_job
from mkdocs_okf.computations.parameters import bind
from mkdocs_okf.computations.receipt import fields_written, write_receipt
from mkdocs_okf.computations.run_warnings import RunWarnings, run_warnings
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.verdicts import Tier


@dataclass(frozen=True, slots=True)
class RunLimits:
    max_bytes: int
    min_trust: Tier
    allow_deprecated: bool
    allow_stale: bool


def run_computation(
    judged: JudgedBundle,
    path: str,
    values: Mapping[str, str],
    access: Access,
    limits: RunLimits,
    notify: Callable[[str], object],
) -> str:
    """The receipt. `notify` is told of each doubt before the run. Raises UserError."""
    trust = run_warnings(judged, path)
    if trust.deprecated and not limits.allow_deprecated:
        raise UserError(f"{trust.deprecated} To run it anyway, add --allow-deprecated.")
    query = approved_query(judged.bundle, judged.bundle.documents[path])
    _require(trust, query, limits)
    arguments = bind(query.parameters, values)
    if fault := location_fault(access.database, query.runtime):
        raise UsageError(fault)
    for notice in [*trust.notices, *_contract_notices(query)]:
        notify(notice)
    if access.database:
        result, job = run_on_database(query, arguments, access.database, access.seconds), None
    else:
        result, job = run_job(query, arguments, access, limits.max_bytes)
    return write_receipt(query, arguments, result, job)


def _require(trust: RunWarnings, query: ApprovedQuery, limits: RunLimits) -> None:
    written = fields_written(query.runtime)
    if lacking := [field for field in query.receipt_fields if field not in written]:
        raise UserError(
            f"{query.concept.path}: OKF 0.3 §10.2: A run must return {quoted(lacking[0])}, which "
            f"this one can't; list only {', '.join(written)} in `executor.receipt`."
        )
    if trust.stale and not limits.allow_stale:
        raise UserError(f"{trust.stale} Have it checked, or add --allow-stale.")
    if trust.verdict.tier.rank < limits.min_trust.rank:
        outdated = " since its review is outdated" if trust.verdict.review_outdated else ""
        raise UserError(
            f"{quoted(query.concept.id)} is {trust.verdict.tier}{outdated}, and --min-trust asks "
            f"for {limits.min_trust}; have it verified."
        )


def _contract_notices(query: ApprovedQuery) -> list[str]:
    notices = [
        f"The SQL never uses {quoted(each.name)}, so its value changes nothing."
        for each in query.parameters
        if not query.uses(each.name)
    ]
    contract = query.concept.meta.contract
    if contract and contract.attester is None:
        notices.append("The computation has no `attester`, so this run can't be attested.")
    return notices

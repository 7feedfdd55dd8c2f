"""`okf run`"""

from datetime import UTC, datetime

import click

from mkdocs_okf.attest.approved_query import ApprovedQuery, ContractError, approved_query
from mkdocs_okf.attest.databases import location_fault, run_on_database
from mkdocs_okf.attest.jobs import run_job
from mkdocs_okf.attest.parameters import ParameterError, bind
from mkdocs_okf.attest.receipt import fields_written, write_receipt
from mkdocs_okf.attest.run_warnings import RunWarnings, run_warnings
from mkdocs_okf.bundle.findings import printable, quoted
from mkdocs_okf.cli.arguments import find_concept, find_root, read_bundle
from mkdocs_okf.cli.database_options import access_options
from mkdocs_okf.cli.terminal import Failure, WrongUsage
from mkdocs_okf.trust.verdicts import Tier
from mkdocs_okf.warehouse.bigquery import open_bigquery
from mkdocs_okf.warehouse.errors import WarehouseError


@click.command()
@click.argument("bundle")
@click.argument("concept")
@click.option(
    "--param",
    "pairs",
    metavar="NAME=VALUE",
    multiple=True,
    help="The value of a declared parameter. May be repeated.",
)
@access_options
@click.option(
    "--max-bytes",
    metavar="N",
    type=click.IntRange(1, 2**63 - 1),
    default=10**10,
    help="The most bytes that BigQuery may bill. Default: 10 GB.",
)
@click.option(
    "--min-trust",
    type=click.Choice([tier.value for tier in Tier]),
    default=Tier.UNVERIFIED.value,
    show_default=True,
    help="Refuse a computation below this tier.",
)
@click.option("--allow-deprecated", is_flag=True, help="Run it even if it is deprecated.")
@click.option("--allow-stale", is_flag=True, help="Run it even if it is stale.")
def run(
    bundle: str,
    concept: str,
    pairs: tuple[str, ...],
    database: str | None,
    project: str | None,
    location: str | None,
    endpoint: str | None,
    seconds: int,
    max_bytes: int,
    min_trust: str,
    allow_deprecated: bool,
    allow_stale: bool,
) -> None:
    """Run CONCEPT's sanctioned query read-only, and print a receipt for `okf attest`.

    CONCEPT is the id or path of an Attested Computation whose runtime is bigquery, postgres or
    sqlite.
    """
    loaded = read_bundle(find_root(bundle))
    computation = find_concept(loaded, concept)
    trust = run_warnings(loaded, computation, datetime.now(UTC))
    if trust.deprecated and not allow_deprecated:
        raise Failure(f"{trust.deprecated} To run it anyway, add --allow-deprecated.")
    try:
        query = approved_query(loaded, computation)
        _require(trust, query, Tier(min_trust), allow_stale=allow_stale)
        arguments = bind(query.parameters, _read_pairs(pairs))
        if fault := location_fault(database, query.runtime):
            raise WrongUsage(fault)
        for notice in [*trust.notices, *_contract_notices(query)]:
            click.echo(printable(f"Note: {notice}"), err=True)
        if database:
            result, job = run_on_database(query, arguments, database, seconds), None
        else:
            with open_bigquery(project, endpoint) as bigquery:
                result, job = run_job(
                    bigquery,
                    query,
                    arguments,
                    max_bytes=max_bytes,
                    seconds=seconds,
                    location=location,
                )
    except ParameterError as error:
        raise WrongUsage(f"--param: {error}.") from error
    except (ContractError, WarehouseError) as error:
        raise Failure(error) from error
    click.echo(write_receipt(query, arguments, result, job))


def _require(trust: RunWarnings, query: ApprovedQuery, least: Tier, *, allow_stale: bool) -> None:
    written = fields_written(query.runtime)
    if lacking := [field for field in query.receipt_fields if field not in written]:
        raise Failure(
            f"{query.concept.path}: OKF 0.3 §10.2: A run must return {quoted(lacking[0])}, which "
            f"this one can't; list only {', '.join(written)} in `executor.receipt`."
        )
    if trust.stale and not allow_stale:
        raise Failure(f"{trust.stale} Have it checked, or add --allow-stale.")
    if trust.verdict.tier.rank < least.rank:
        outdated = " since its review is outdated" if trust.verdict.review_outdated else ""
        raise Failure(
            f"{quoted(query.concept.id)} is {trust.verdict.tier}{outdated}, and --min-trust asks "
            f"for {least}; have it verified."
        )


def _read_pairs(pairs: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise ParameterError(f"{quoted(pair)} has no value; write it as NAME=VALUE")
        if name in values:
            raise ParameterError(f"{quoted(name)} is given twice; give it once")
        values[name] = value
    return values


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

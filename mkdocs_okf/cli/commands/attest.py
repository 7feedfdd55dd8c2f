"""`okf attest`"""

import click

from mkdocs_okf.cli.arguments import find_published
from mkdocs_okf.cli.database_options import access_options
from mkdocs_okf.cli.project_options import config_options, read_published
from mkdocs_okf.computations import attester
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.errors import UsageError


@click.command()
@click.argument("bundle")
@click.argument("concept")
@click.option(
    "--receipt",
    metavar="FILE",
    required=True,
    help="What `okf run` printed, or `-` for standard input.",
)
@click.option(
    "--value",
    metavar="CLAIMED",
    help="The figure to be reported. It must equal the first value of the first row.",
)
@config_options
@access_options
def attest(bundle: str, concept: str, receipt: str, value: str | None, access: Access) -> None:
    """Check that a receipt's result came from CONCEPT's sanctioned query.

    It reads the job from BigQuery, or runs the query again on any other database. It prints the
    verdict as JSON, and exits 0 only if that is `attested`.
    """
    judged = read_published(bundle)
    computation = find_published(judged, concept)
    name = "Standard input" if receipt == "-" else f"The file '{receipt}'"
    try:
        with click.open_file(receipt, "rb") as stream:
            claim = attester.Claim(stream.read(), name, value)
    except OSError as error:
        raise UsageError(f"{name} can't be read ({error.strerror}); check --receipt.") from error
    verdict = attester.attest(judged, computation.path, claim, access)
    click.echo(verdict.as_json())
    if not verdict.ok:
        raise SystemExit(1)

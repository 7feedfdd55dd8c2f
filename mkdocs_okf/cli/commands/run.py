"""`okf run`"""

import click

from mkdocs_okf.bundle.findings import printable, quoted
from mkdocs_okf.cli.arguments import find_published
from mkdocs_okf.cli.database_options import access_options, limit_options
from mkdocs_okf.cli.project_options import config_options, read_published
from mkdocs_okf.computations.parameters import ParameterError
from mkdocs_okf.computations.running import RunLimits, run_computation
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.errors import UsageError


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
@config_options
@access_options
@limit_options
def run(
    bundle: str, concept: str, pairs: tuple[str, ...], access: Access, limits: RunLimits
) -> None:
    """Run CONCEPT's sanctioned query read-only, and print a receipt for `okf attest`.

    CONCEPT is the id or path of an Attested Computation whose runtime is bigquery, postgres or
    sqlite.
    """
    judged = read_published(bundle)
    computation = find_published(judged, concept)
    try:
        values = _read_pairs(pairs)
        click.echo(run_computation(judged, computation.path, values, access, limits, _note))
    except ParameterError as error:
        raise UsageError(f"--param: {error}.") from error


def _note(notice: str) -> None:
    click.echo(printable(f"Note: {notice}"), err=True)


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

"""The options by which commands reach a database, and limit what runs on it."""

from collections.abc import Callable
from functools import wraps

import click

from mkdocs_okf.computations.running import RunLimits
from mkdocs_okf.computations.runtimes import Access
from mkdocs_okf.trust.verdicts import Tier


def access_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one argument, `access`."""

    @click.option(
        "--db",
        "database",
        metavar="URL",
        help="For sqlite and duckdb, the file's path; for postgres and mysql, the URL.",
    )
    @click.option(
        "--project",
        metavar="ID",
        help="The BigQuery project whose jobs run the query. Default: that of your credentials.",
    )
    @click.option(
        "--location",
        metavar="NAME",
        help="Where BigQuery runs the job, such as EU or europe-west2. Default: where the data is.",
    )
    @click.option(
        "--endpoint", metavar="URL", help="Another BigQuery server. It is sent no credentials."
    )
    @click.option(
        "--timeout",
        "seconds",
        metavar="SECONDS",
        type=click.IntRange(1, 86_400),
        default=120,
        show_default=True,
        help="How long the query may take.",
    )
    @wraps(command)
    def with_access(
        database: str | None,
        project: str | None,
        location: str | None,
        endpoint: str | None,
        seconds: int,
        **others: object,
    ) -> None:
        command(access=Access(database, project, endpoint, seconds, location), **others)

    return with_access


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one argument, `limits`."""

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
    @wraps(command)
    def with_limits(
        max_bytes: int, min_trust: str, allow_deprecated: bool, allow_stale: bool, **others: object
    ) -> None:
        limits = RunLimits(max_bytes, Tier(min_trust), allow_deprecated, allow_stale)
        command(limits=limits, **others)

    return with_limits

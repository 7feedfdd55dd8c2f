"""`okf produce dbt`"""

from datetime import UTC, datetime
from pathlib import Path

import click

from mkdocs_okf.cli.commands.produce.producer_run import bundle_options, producing, retiring_option
from mkdocs_okf.cli.progress import tracked
from producer.dbt.artifacts import read_artifacts
from producer.dbt.produce import produce_project
from producer.dbt.targets import SWITCHING_FLAG


@click.command()
@click.argument("target")
@bundle_options
@retiring_option
@click.option(
    SWITCHING_FLAG,
    "may_switch_target",
    is_flag=True,
    help="Rewrite the pages even if they were produced from another of dbt's targets.",
)
def dbt(target: str, out: str, into: str, dry_run: bool, **allowed: bool) -> None:
    """Describe a dbt project, from the files that dbt wrote. Its tests confirm the pages.

    TARGET is the folder that holds manifest.json. Neither dbt nor the warehouse is needed.
    """
    artifacts = read_artifacts(Path(target))
    with producing(out, dry_run, in_parallel=True) as run:
        now = datetime.now(UTC)
        produce_project(artifacts, run, into, now, tracked, **allowed)

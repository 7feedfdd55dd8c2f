"""`okf produce dbt`"""

from datetime import UTC, datetime
from pathlib import Path

import click

from mkdocs_okf.cli.commands.produce.producer_run import bundle_options, producing, retiring_option
from mkdocs_okf.cli.progress import tracked
from producer.dbt.artifacts import read_artifacts
from producer.dbt.produce import produce_project


@click.command()
@click.argument("target")
@bundle_options
@retiring_option
def dbt(target: str, out: str, into: str, dry_run: bool, may_retire_most: bool) -> None:
    """Describe a dbt project, from the files that dbt wrote. Its tests confirm the pages.

    TARGET is the folder that holds manifest.json. Neither dbt nor the warehouse is needed.
    """
    artifacts = read_artifacts(Path(target))
    with producing(out, dry_run) as run:
        now = datetime.now(UTC)
        produce_project(artifacts, run, into, now, tracked, may_retire_most=may_retire_most)

"""`okf review`"""

import click

from mkdocs_okf.cli.arguments import find_concept
from mkdocs_okf.cli.changes_report import show_changes
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.queue_report import QueueReport
from mkdocs_okf.cli.terminal import format_option


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--owner", metavar="ACTOR", help="Show only this owner's part of the queue.")
@click.option("--hidden", is_flag=True, help="List the pages that the site hides, too.")
@format_option
@config_options
@click.option("-v", "--verbose", is_flag=True, help="List the whole queue, however long.")
def review(
    bundle: str,
    concept: str | None,
    owner: str | None,
    hidden: bool,
    format_: str,
    verbose: bool,
) -> None:
    """Show BUNDLE's review queue, or what changed in CONCEPT since a person signed it off.

    CONCEPT is an id or a path. The diff comes from git history.
    """
    project = open_project(bundle)
    if concept is not None:
        judged = announced(project.judged()).for_reviewer(with_private=True)
        show_changes(judged, find_concept(judged.bundle, concept), as_json=format_ == "json")
        return
    if hidden:
        judged = announced(project.judged()).for_reviewer(with_private=True)
    else:
        judged = announced(project.published())
    if format_ == "json":
        QueueReport(judged, owner).as_json()
    else:
        QueueReport(judged, owner).as_text(verbose=verbose)

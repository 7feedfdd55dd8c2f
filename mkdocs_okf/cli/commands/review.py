"""`okf review`"""

import click

from mkdocs_okf.cli.arguments import find_concept, find_root, read_bundle
from mkdocs_okf.cli.changes_report import show_changes
from mkdocs_okf.cli.queue_report import QueueReport
from mkdocs_okf.cli.site_config import find_settings
from mkdocs_okf.cli.terminal import format_option
from mkdocs_okf.trust.verdicts import resolve_now


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--owner", metavar="ACTOR", help="Show only this owner's part of the queue.")
@format_option
@click.option("--config", metavar="FILE", help="Show the queue of this mkdocs.yml's site.")
@click.option("-v", "--verbose", is_flag=True, help="List the whole queue, however long.")
def review(
    bundle: str,
    concept: str | None,
    owner: str | None,
    format_: str,
    config: str | None,
    verbose: bool,
) -> None:
    """Show BUNDLE's review queue, or what changed in CONCEPT since a person signed it off.

    CONCEPT is an id or a path. The diff comes from git history.
    """
    root = find_root(bundle)
    settings = find_settings(config, root)
    loaded = read_bundle(root, settings, in_parallel=True)
    now = resolve_now(settings.now)
    if concept is not None:
        show_changes(
            loaded, find_concept(loaded, concept), settings, now, as_json=format_ == "json"
        )
    elif format_ == "json":
        QueueReport(loaded, settings, now, owner).as_json()
    else:
        QueueReport(loaded, settings, now, owner).as_text(verbose=verbose)

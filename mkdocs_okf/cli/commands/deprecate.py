"""`okf deprecate`"""

import click

from mkdocs_okf.cli.arguments import find_concept, with_pages_as_concepts
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import counted, say, shown
from mkdocs_okf.edit.deprecate import deprecate as retire
from mkdocs_okf.edit.deprecate import referrers


@click.command()
@click.argument("bundle")
@click.argument("concept")
@click.option("--successor", metavar="CONCEPT", help="The concept that replaces it.")
@click.option("--reason", metavar="TEXT", default="", help="Why, for the entry in log.md.")
@config_options
@dry_run_option
def deprecate(bundle: str, concept: str, successor: str | None, reason: str, dry_run: bool) -> None:
    """Retire CONCEPT, and list the pages that still link to it. CONCEPT is an id or a path."""
    project = open_project(bundle)
    with changing(project, dry_run=dry_run) as writer:
        loaded = announced(project.judged_files()).bundle
        loaded = with_pages_as_concepts(loaded, filter(None, (concept, successor)))
        old = find_concept(loaded, concept)
        new = None if successor is None else find_concept(loaded, successor)
        is_changed = retire(writer, loaded, old, new, reason)
        drafts = writer.commit()
    if not is_changed:
        say(f"No change: {old.id} is already deprecated.")
    elif dry_run:
        show_dry_run(bundle, drafts)
    else:
        say(f"Deprecated {old.id}" + (f" in favour of {new.id}." if new else "."))
    if new and new.is_deprecated:
        say(f"{new.id} is deprecated too, so readers are sent on to its successor, if it has one.")
    if pages := list(referrers(loaded, old)):
        say(f"Still linked from {counted(len(pages), 'page')}:", bold=True)
        for path, line in pages:
            say(f"  {shown(bundle, path)}:{line}")

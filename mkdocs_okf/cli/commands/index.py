"""`okf index`"""

import click

from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project, tracked_option
from mkdocs_okf.cli.terminal import say, show_error, shown
from mkdocs_okf.edit.index import update_indexes


@click.command()
@click.argument("bundle")
@click.option("--check", is_flag=True, help="Write nothing, and fail if an index is out of date.")
@config_options
@tracked_option
@dry_run_option
def index(bundle: str, check: bool, tracked: bool, dry_run: bool) -> None:
    """Bring the index.md of each folder in BUNDLE up to date.

    Pages that an index doesn't mention are listed, and deprecated ones are marked. Frontmatter and
    what people wrote are kept.
    """
    project = open_project(bundle, tracked=tracked)
    with changing(project, dry_run=dry_run or check) as writer:
        loaded = announced(project.judged_files()).bundle
        if project.mount.is_overlay:
            say("Under `overlay`, the site's navigation lists the pages, so no index is kept.")
            return
        refused = update_indexes(writer, loaded, project.leaves_out)
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
    elif check:
        for draft in drafts:
            say(f"{shown(bundle, draft.path)}: It is out of date; run `okf index`.")
    else:
        for draft in drafts:
            say(f"Wrote {shown(bundle, draft.path)}.")
    for error in refused:
        show_error(error)
    if refused or (check and drafts):
        raise SystemExit(1)
    if not drafts:
        say("Every index is up to date.")

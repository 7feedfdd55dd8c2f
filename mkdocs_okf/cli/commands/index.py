"""`okf index`"""

import click

from mkdocs_okf.cli.arguments import find_root, read_bundle
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.site_config import find_settings, tracked_option, without_untracked
from mkdocs_okf.cli.terminal import Failure, WrongUsage, say, shown
from mkdocs_okf.edit.index import update_indexes
from mkdocs_okf.markdown.syntax import Syntax


@click.command()
@click.argument("bundle")
@click.option("--check", is_flag=True, help="Write nothing, and fail if an index is out of date.")
@click.option("--config", metavar="FILE", help="Leave out the files that a mkdocs.yml excludes.")
@tracked_option
@dry_run_option
def index(bundle: str, check: bool, config: str | None, tracked: bool, dry_run: bool) -> None:
    """Bring the index.md of each folder in BUNDLE up to date.

    Pages that an index doesn't mention are listed, and deprecated ones are marked. Frontmatter and
    what people wrote are kept.
    """
    root = find_root(bundle)
    settings = find_settings(config, root)
    if settings.syntax is Syntax.MKDOCS:
        raise WrongUsage(
            f"{config}: Under `overlay`, an index.md is your own page; edit it by hand."
        )
    settings = without_untracked(settings, root) if tracked else settings
    with changing(root, dry_run=dry_run or check) as writer:
        refused = update_indexes(
            writer, read_bundle(root, settings, history=False), settings.excluded
        )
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
        Failure(error).show()
    if refused or (check and drafts):
        raise SystemExit(1)
    if not drafts:
        say("Every index is up to date.")

"""`okf restore`"""

import shlex

import click

from mkdocs_okf.cli.arguments import find_concept
from mkdocs_okf.cli.editing import changing, dry_run_option
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import say, show_diff, shown
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.restore import restored


@click.command()
@click.argument("bundle")
@click.argument("concept")
@config_options
@dry_run_option
def restore(bundle: str, concept: str, dry_run: bool) -> None:
    """Put back the version of CONCEPT that a person last signed off, and print what that changes.

    Its status, owner, next check and disputes stay as they are now.
    """
    project = open_project(bundle)
    with changing(project, dry_run=dry_run) as writer:
        judged = announced(project.judged_files(writer.now))
        page = find_concept(judged.bundle, concept)
        draft = writer.as_loaded(page)
        signed = restored(draft, judged.bundle, judged.verdicts[page.id], judged.watch.git)
        show_diff(shown(bundle, page.path), draft.text, signed.draft.text)
        note = Note("Update", "was put back as it was signed off.")
        is_changed = writer.stage(signed.draft, note, keeps_date=True)
        writer.commit()
    if dry_run:
        say("This was a dry run, so nothing was written.")
    else:
        say(
            f"Restored {page.id}." if is_changed else f"No change: {page.path} is as it was signed."
        )
    for path in signed.files:  # other pages may show it too
        command = shlex.join(
            ["git", "restore", f"--source={signed.commit[:12]}", shown(bundle, path)]
        )
        say(f"{path} has changed too, and was left as it is. To put it back: {command}")

"""`okf move`"""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

import click

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.moves import Move
from mkdocs_okf.bundle.paths import is_markdown, joined
from mkdocs_okf.cli.arguments import paths_for
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import counted, fail_with_all, say
from mkdocs_okf.edit.move import require_still_excluded, stage_indexes, stage_move
from mkdocs_okf.errors import UsageError
from mkdocs_okf.project.judged import JudgedBundle


@click.command()
@click.argument("bundle")
@click.argument("old")
@click.argument("new")
@config_options
@dry_run_option
def move(bundle: str, old: str, new: str, dry_run: bool) -> None:
    """Move a page or a folder, and rewrite the links to it. Reviews go on counting.

    OLD and NEW are ids or paths. End NEW with a slash to move OLD into that folder.
    """
    project = open_project(bundle)
    with changing(project, dry_run=dry_run) as writer:
        judged = announced(project.judged_files(writer.now))
        loaded, root = judged.bundle, project.root
        wanted = _read_move(loaded, old, new)
        if os.path.lexists(root / wanted.old):
            require_still_excluded(root, wanted, project.excluded)
            relinked = stage_move(writer, loaded, judged.verdicts, wanted)
            drafts = writer.commit()
            verb, pages = "would be" if dry_run else "was", counted(len(relinked), "page")
            say(f"{wanted.old} {verb} moved to {wanted.new}, with changes to {pages}.")
        else:
            drafts = []
            say(f"{wanted.old} has been moved to {wanted.new}.")
        if dry_run:
            show_dry_run(bundle, drafts)
            return
        if project.mount.is_overlay:
            say(f"If the site's navigation names {wanted.old}, change it there too.")
            return
        moved = project.scan().bundle()
        for id_ in _unproven_by(wanted, judged, moved):
            say(f"That outdates the signed review of {id_}; sign it off again.")
        refused = stage_indexes(writer, moved, wanted, project.leaves_out)
        writer.commit()
    fail_with_all(refused)


def _unproven_by(move: Move, before: JudgedBundle, after: Bundle) -> Iterator[str]:
    """The ids of the pages. Any other review would get the new digest."""
    for id_, verdict in before.verdicts.items():
        page = after.documents.get(move.after(before.bundle.concepts[id_].path))
        if page and verdict.proofs and not any(after.matches(page, r) for r in verdict.proofs):
            yield page.id


def _read_move(bundle: Bundle, old: str, new: str) -> Move:
    """One that is on record counts too, so that a second run can finish it."""
    inside, from_here = paths_for(bundle.root, old)
    places = [(inside, 0), *([(from_here, 1)] if from_here else [])]
    for path, reading in places:
        page = None if old.endswith("/") else bundle.path_of(path)
        for candidate in dict.fromkeys(filter(None, (page, path, f"{path}.md"))):
            wanted = Move(candidate, _destination(bundle.root, candidate, new, reading))
            if os.path.lexists(bundle.root / candidate) or wanted in bundle.moves:
                return wanted
    raise UsageError(f"The bundle has no page or folder '{old}'; give its path from the root.")


def _destination(root: Path, old: str, new: str, reading: int) -> str:
    """`reading` is 1 if OLD was a path from the current folder, as NEW then is."""
    readings = paths_for(root, new)
    path = readings[0] if readings[reading] is None else str(readings[reading])
    if new.endswith(("/", os.sep)) or not path:
        return joined(path, posixpath.basename(old))
    return f"{path}.md" if is_markdown(old) and not is_markdown(path) else path

"""Which files of a bundle's folder its site leaves out."""

import posixpath
from collections.abc import Set
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import Excluded, nothing_excluded
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.project.mounts import path_within
from mkdocs_okf.project.settings import Settings


def excluded_by_patterns(settings: Settings, root: Path) -> Excluded:
    """By the option `exclude`, and by MkDocs's `exclude_docs` and `draft_docs`."""
    if not settings.excludes:
        return nothing_excluded
    texts = (settings.exclude, settings.exclude_docs, settings.draft_docs)
    own, *of_site = specs = [GitIgnoreSpec.from_lines(nfc(text).splitlines()) for text in texts]
    negates = any(pattern.include is False for spec in specs for pattern in spec.patterns)
    mounts = {posixpath.join(m.root.as_posix(), ""): m for m in settings.mounts_at(root)}
    prefix = posixpath.join(root.as_posix(), "")

    def excluded(path: str) -> bool:
        if negates and path.endswith("/"):
            return False  # a later `!pattern` may let a file of the folder back in
        for start, mount in mounts.items():
            if (prefix + path).startswith(start) and (inner := nfc((prefix + path)[len(start) :])):
                names = map(nfc, mount.names_of(inner))
                if own.match_file(inner) or any(s.match_file(n) for n in names for s in of_site):
                    return True
        return False

    return excluded


def other_folders(settings: Settings, root: Path) -> Set[str]:
    """The site's other folders are no part of a bundle that happens to enclose them."""
    folders = [*settings.other_folders]
    if any(mount.root == root for mount in settings.mounts):
        folders += filter(None, (settings.docs_dir, *(mount.root for mount in settings.mounts)))
    return {f"{path}/" for folder in folders if (path := path_within(root, folder))}

"""Lists a bundle's files. Nothing outside the root is followed, unless asked."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs_okf.bundle.files import SITE_MARKER, Excluded, unopenable
from mkdocs_okf.bundle.findings import Finding, UnreadableError, finding, printable, quoted
from mkdocs_okf.bundle.limits import MAX_DEPTH
from mkdocs_okf.bundle.paths import is_markdown, without_suffix


@dataclass(frozen=True, slots=True)
class Inventory:
    """The files of a bundle, as sorted paths from its root."""

    markdown: tuple[str, ...]
    assets: tuple[str, ...]
    findings: tuple[Finding, ...]
    folders: tuple[str, ...] = field(default=(), compare=False)
    """Those that were looked into, each with a slash after it, but for the root."""


def take_inventory(root: Path, excluded: Excluded, *, follows_links: bool) -> Inventory:
    """`follows_links` is for a site's own docs_dir, where MkDocs follows them anywhere."""
    paths: list[str] = []
    findings: list[Finding] = []
    folders = [""]
    for folder in folders:
        try:
            entries = _entries(root, folder)
        except UnreadableError as error:
            findings.append(finding(error.name, folder or ".", error.line, error.message))
            continue
        for entry in entries:
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=follows_links):
                if not excluded(f"{path}/"):
                    folders.append(f"{path}/")
            elif excluded(path):
                continue
            elif not _is_unicode(path):
                message = "The name is not valid Unicode; rename the file."
                findings.append(finding("unreadable-file", printable(path), 1, message))
            elif follows_links and entry.is_file():
                paths.append(path)
            elif reason := _reason_to_skip(entry, root, excluded):
                findings.append(finding("skipped-file", path, 1, reason))
            else:
                paths.append(path)
    markdown: dict[str, str] = {}
    for path in sorted(filter(is_markdown, paths), reverse=True):  # `.md` before `.MD`
        if (first := markdown.setdefault(without_suffix(path), path)) != path:
            message = f"It has the same id as {quoted(first)}; rename one of the two."
            findings.append(finding("skipped-file", path, 1, message))
    return Inventory(
        markdown=tuple(sorted(markdown.values())),
        assets=tuple(sorted(path for path in paths if not is_markdown(path))),
        findings=tuple(sorted(findings)),
        folders=tuple(folders),
    )


def _entries(root: Path, folder: str) -> list[os.DirEntry[str]]:
    if folder.count("/") > MAX_DEPTH:
        message = f"The folder lies more than {MAX_DEPTH} levels deep; move it up."
        raise UnreadableError("over-limit", 1, message)
    try:
        with os.scandir(root / folder) as scan:
            entries = list(scan)
    except OSError as error:
        raise unopenable(error) from error
    if folder and any(entry.name == SITE_MARKER for entry in entries):
        return []
    return [entry for entry in entries if not entry.name.startswith(".")]


def _is_unicode(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= c <= "\udfff" for c in path)


def _reason_to_skip(entry: os.DirEntry[str], root: Path, excluded: Excluded) -> str | None:
    if not entry.is_symlink():
        return None if entry.is_file() else "This is not a regular file; remove it or exclude it."
    target = Path(os.path.realpath(entry.path))
    if target.is_relative_to(root) and os.path.isfile(target):
        inside = target.relative_to(root).as_posix()
        # A link under another suffix could publish a hidden page as an asset.
        same_kind = is_markdown(inside) == is_markdown(entry.name)
        if same_kind and "/." not in f"/{inside}" and not excluded(inside):
            return None
    return (
        "A symbolic link is followed only to a file of the same kind inside the bundle; "
        "put a copy here instead."
    )

"""Tells how much of a build a change leaves valid."""

from collections.abc import Mapping

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Level
from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.snapshot import Snapshot
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.trust.verdicts import resolve_now


def edited_prose(
    build: Build, snapshots: Mapping[Mount, Snapshot]
) -> list[tuple[MountedBundle, Document]] | None:
    """The documents whose wording alone has changed, or None if more has."""
    includes_files = any("snippets" in str(name) for name in build.config.markdown_extensions)
    if includes_files or _clock_has_moved_on(build):
        return None
    edited = []
    for bundle, judged in zip(build.site.bundles, build.bundles, strict=True):
        old, new = build.snapshots[bundle.mount], snapshots[bundle.mount]
        assets = new.inventory.assets
        if old.inventory != new.inventory or any(
            not new.stamps[path] or new.stamps[path] != old.stamps.get(path) for path in assets
        ):
            return None
        for path, document in new.documents.items():
            if document is not old.documents[path]:
                if not _only_wording_differs(old.documents[path], document, bundle, judged.bundle):
                    return None
                edited.append((bundle, document))
    return edited


def _clock_has_moved_on(build: Build) -> bool:
    then, now = build.now, resolve_now(build.settings.now)
    periods = (period for row in build.site.queue.tasks for period in row.attention.periods)
    dates = (node.entry.standing.stale_after for node in build.site.nodes)
    turns = (*dates, *(period.start for period in periods))
    return then.date() != now.date() or any(turn and then < turn <= now for turn in turns)


def _only_wording_differs(
    old: Document, new: Document, bundle: MountedBundle, judged: Bundle
) -> bool:
    is_part_of_more = (
        not new.is_content
        or new.path in bundle.publication.hidden
        or new.meta.contract is not None
        or new.outline.metric_sql != old.outline.metric_sql
        or bool(new.meta.verified)
        or new.meta != judged.documents[new.path].meta  # as when another page supersedes it
        or new.path in judged.source_changes
        or any(s.path == new.path for sources in judged.dependencies.values() for s in sources)
        or any(code.file == new.path for code in bundle.publication.computations.values())
        or _is_pointed_into(old, new, bundle)
        # The review queue gives an error's line, which a new paragraph moves.
        or any(found.file == new.path and found.level is Level.ERROR for found in bundle.findings)
    )
    return not is_part_of_more and _frame(old) == _frame(new)


def _is_pointed_into(old: Document, new: Document, bundle: MountedBundle) -> bool:
    """Whether a page embeds it, or links to a section of it when those have changed."""
    keeps_sections = _sections(old) == _sections(new)
    return any(
        target.path == new.path
        and (reference.role is Role.EMBED or (target.fragment and not keeps_sections))
        for links in bundle.publication.links.values()
        for reference, target in links
    )


def _sections(document: Document) -> list[tuple[str, str]]:
    return [(anchor, text) for anchor, (text, _) in document.outline.anchors.items()]


def _frame(document: Document) -> tuple[object, ...]:
    targets = [(reference.text, reference.role) for reference in document.outline.references]
    findings = [found.name for found in document.findings]
    diagrams = [code for _, code in document.outline.diagrams]
    return document.meta, document.kind, document.title, document.fault, targets, findings, diagrams

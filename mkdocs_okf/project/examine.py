"""Adds to a bundle all that its verdicts need besides its own files: history, and its sources."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.findings import Finding, finding, quoted
from mkdocs_okf.bundle.model import Content, TargetKind
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.history.reviews import read_history
from mkdocs_okf.project.settings import Settings
from mkdocs_okf.sources.changes import find_changes
from mkdocs_okf.sources.naming import REPO_SCHEME
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.disputes import CLOCK_SKEW
from mkdocs_okf.trust.lapses import last_check
from mkdocs_okf.trust.supersedes import with_superseded_retired


def watch_of(bundle: Bundle, settings: Settings, *, in_parallel: bool) -> SourceWatch:
    """Its bundle has its history."""
    git = PastOnDemand(bundle, is_on=settings.history)
    site = settings.file and settings.file.parent.resolve()
    repo_url = settings.repo_url if site and checkout_of(site) == checkout_of(bundle.root) else ""
    top = top_of(bundle.root, settings, repo_folders(bundle))
    bundle = replace(bundle, history=read_history(git, bundle, in_parallel=in_parallel))
    return SourceWatch(bundle, git, top, repo_url)


def with_rendered(bundle: Bundle, rendered: Mapping[str, Content]) -> Bundle:
    """With the bodies of an overlay's pages, by path."""
    digests = {
        path: Shown(bundle.tree, bundle.documents[path], rendered[path]).digests(bundle.moves)
        for path in rendered.keys() & bundle.digests.keys()
    }
    return replace(bundle, rendered=rendered, rendered_digests=digests)


def examined(bundle: Bundle, watch: SourceWatch, now: datetime, *, in_parallel: bool) -> Bundle:
    """With the changes in its sources, and with the pages that others supersede retired."""
    checks = {each.path: last_check(bundle, each, now) for each in bundle.concepts.values()}
    reviewed = {path for path, check in checks.items() if check and check.is_human}
    # A producer has just compared its page with its source.
    watched = {
        path: check
        for path, check in checks.items()
        if path in reviewed or not bundle.documents[path].meta.is_produced
    }
    changes = find_changes(watch, watched, now + CLOCK_SKEW, in_parallel=in_parallel)
    bundle = replace(
        bundle,
        history=replace(bundle.history, gap=watch.git.gap),
        dependencies=watch.dependencies,
        file_sources=watch.file_sources,
        source_changes=changes,
        findings=tuple(_with_file_sources(bundle, watch)),
    )
    return with_superseded_retired(bundle, reviewed)


def repo_folders(bundle: Bundle) -> list[str]:
    """The first part of each `repo://` path."""
    texts = (link.reference.text for links in bundle.links.values() for link in links)
    return sorted({text.split("/")[2] for text in texts if text.startswith(REPO_SCHEME)} - {""})


def top_of(root: Path, settings: Settings, starts: Sequence[str]) -> Path:
    """That of the repository. Without git, the nearest folder above that has one of `starts`.

    Failing that it is the highest. None is higher than the site's folder or the current one,
    unless it is the bundle's parent.
    """
    if top := checkout_of(root):
        return top
    above, site = root.parents, settings.file and settings.file.parent.resolve()
    limits = [each for each in (site, Path.cwd(), root.parent) if each and each in above]
    folders = [each for each in above if any(map(each.is_relative_to, limits))] or [root]
    holding = (f for f in folders if any(os.path.exists(os.path.join(f, s)) for s in starts))
    return next(holding, folders[-1])


def _with_file_sources(bundle: Bundle, watch: SourceWatch) -> Iterator[Finding]:
    """The bundle's findings. A source that is a file of the repository is no broken link."""
    explained = set()
    for reference, source in (
        pair for some in watch.file_sources.values() for pair in some.items()
    ):
        target = bundle.resolver.resolve(source.origin, reference)
        is_beside = source.path.startswith("../") and target.kind is not TargetKind.PROSE
        if source.has_files or is_beside:
            explained.add((source.origin, reference.line, target.path))
        if not source.has_files and (is_beside or target.kind is TargetKind.EXTERNAL):
            message = (
                f"The source {quoted(reference.text)} is no file that git tracks, or would; "
                "correct the path, or remove the source."
            )
            yield finding("missing-source", source.origin, reference.line, message, source.path)
    for found in bundle.findings:
        if found.name != "broken-link" or (found.file, found.line, found.about) not in explained:
            yield found

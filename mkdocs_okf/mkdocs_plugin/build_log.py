"""Tells the build's log what is wrong, in a few lines however many findings there are."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger

from mkdocs_okf.bundle.findings import Finding, Level
from mkdocs_okf.errors import UserError
from mkdocs_okf.render.diagram import NEEDS_EXTRA, can_draw
from mkdocs_okf.site.plan import SitePlan

log = get_plugin_logger("okf")

_MAX_ERRORS_OF_A_KIND = 50


@contextmanager
def as_plugin_errors() -> Iterator[None]:
    """MkDocs shows a PluginError as one line, and anything else with a traceback."""
    try:
        yield
    except UserError as error:
        raise PluginError(str(error)) from error


def log_plan(site: SitePlan, ordinary: Container[str]) -> None:
    """`ordinary` has the paths of the other files in docs_dir."""
    for bundle in site.bundles:
        log_findings(bundle.mount.root, bundle.findings)
    for bundle in site.mounted:
        for path in bundle.page_paths:
            if (name := bundle.mount.site_path(path)) in ordinary:
                url = bundle.places[path].url
                log.warning(
                    "%s",
                    f"'{name}' is both an ordinary page and a page of '{bundle.mount.root}', which "
                    f"moves to '{url}'; rename one, or change the bundle's `mount`.",
                )


def log_findings(root: Path, findings: Iterable[Finding]) -> None:
    """Errors are MkDocs warnings, which fail `--strict`. `--verbose` lists every finding."""
    folder = _shortest(root)
    groups: dict[tuple[Level, str], list[Finding]] = defaultdict(list)
    for found in findings:
        groups[found.level, found.name].append(
            replace(found, file=os.path.join(folder, found.file))
        )
    for level in (Level.ERROR, Level.WARNING):
        say, most = (log.warning, _MAX_ERRORS_OF_A_KIND) if level is Level.ERROR else (log.info, 1)
        for group in (group for key, group in sorted(groups.items()) if key[0] is level):
            rest = group[most:]
            for found in group[:most]:
                more = f" (and {len(rest):,} more)" if rest and found is group[most - 1] else ""
                say("%s", f"{found}{more}")
            _debug(rest)
    for found in groups.pop((Level.NOTE, "unread-history"), ()):
        log.info("%s", f"{folder}: {found.message}")
    if (Level.NOTE, "bad-diagram") in groups and not can_draw():
        log.info("%s", f"{folder}: Its diagrams are shown as code. {NEEDS_EXTRA}.")
    notes = {name: group for (level, name), group in sorted(groups.items()) if level is Level.NOTE}
    if notes:
        counts = ", ".join(f"{len(group):,} {name}" for name, group in notes.items())
        log.info("%s", f"Notes on {folder}: {counts}. Use --verbose to list every finding.")
        _debug(found for group in notes.values() for found in group)


def _debug(findings: Iterable[Finding]) -> None:
    for found in findings:
        log.debug("%s", found)


def _shortest(root: Path) -> str:
    here = Path.cwd()
    return str(root.relative_to(here) if root.is_relative_to(here) else root)

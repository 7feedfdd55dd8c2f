"""A project's bundle as other commits have it, for a workflow that signs."""

import json
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.model import Content, Reference, Role, ShownLink
from mkdocs_okf.cache import NO_CACHE
from mkdocs_okf.history.export import check_out
from mkdocs_okf.history.git import Repository
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.project import Project
from mkdocs_okf.project.written_pages import build_old_site

FORMAT = 1
_PRESENT = "present"


class Versions(ExitStack):
    """A context manager. With `saved`, it takes an overlay's pages from there, and runs no site."""

    def __init__(self, project: Project, now: datetime, saved: Path | None = None) -> None:
        super().__init__()
        self._project, self._now, self._saved = project, now, saved
        self._bodies: dict[str, Mapping[str, Content]] = {}
        """By commit."""
        self.at = cache(self._at)
        if saved and project.mount.is_overlay:
            self._bodies = _read_bodies(saved)

    def present(self) -> JudgedBundle:
        judged = self._project.judged_files(self._now)
        if judged.mount.is_overlay and self._saved:
            return judged.with_rendered(self._bodies[_PRESENT])
        judged = self._project.rendered(judged)
        self._bodies[_PRESENT] = judged.bundle.rendered
        return judged

    def save(self, file: Path) -> None:
        """The pages of each version that has been asked for."""
        versions = {
            commit: {
                path: [each.hash, list(map(_spelled, each.links))] for path, each in bodies.items()
            }
            for commit, bodies in self._bodies.items()
        }
        file.write_text(json.dumps({"format": FORMAT, "versions": versions}), "ascii")

    def _at(self, commit: str) -> JudgedBundle | None:
        """By that commit's own settings. None if it has no such bundle."""
        root, config = self._project.root, self._project.settings.file
        top = Repository.around(root).top
        scratch = self.enter_context(tempfile.TemporaryDirectory(prefix="okf-"))
        copy = Path(scratch, top.name).resolve()
        check_out(Repository(top, ""), commit, copy)
        with suppress(BundleError, ValueError):
            old_root = copy / root.relative_to(top)
            old_config = config and copy / config.resolve().relative_to(top)
            project = (
                Project.open(old_root, old_config)
                if old_config
                else Project.with_defaults(old_root)
            )
            project.cache, project.in_parallel = NO_CACHE, False
            judged = project.judged_files(self._now)
            if not judged.mount.is_overlay:
                return judged
            if config and not self._saved and (site := build_old_site(config, top, commit)):
                self._bodies[commit] = site.bodies
            if commit in self._bodies:
                return judged.with_rendered(self._bodies[commit])
        return None


def _spelled(link: ShownLink) -> list[object]:
    return [link.reference.text, link.reference.role.value, link.is_image, link.shows_name]


def _read_bodies(file: Path) -> dict[str, Mapping[str, Content]]:
    def content(hash_: str, links: list[tuple[str, str, bool, bool]]) -> Content:
        shown = (ShownLink(Reference(str(t), Role(r), 0), bool(i), bool(n)) for t, r, i, n in links)
        return Content(str(hash_), tuple(shown))

    try:
        saved = json.loads(file.read_bytes())
        if saved["format"] != FORMAT or _PRESENT not in saved["versions"]:
            raise ValueError(saved["format"])
        return {
            commit: {path: content(*each) for path, each in bodies.items()}
            for commit, bodies in saved["versions"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise BundleError(
            f"'{file}' does not hold this overlay's pages; write it with --save-pages, as the "
            "workflow from `okf init --ci github` does for an overlay."
        ) from error

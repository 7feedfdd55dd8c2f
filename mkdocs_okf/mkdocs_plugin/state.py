"""What outlasts one build while `mkdocs serve` runs."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.model import Role
from mkdocs_okf.cache import NO_CACHE
from mkdocs_okf.garbage_collection import collecting_seldom
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.build_log import as_plugin_errors, log
from mkdocs_okf.mkdocs_plugin.host_site import site_settings
from mkdocs_okf.mkdocs_plugin.modes import (
    Mode,
    OkfCommand,
    needs_whole_builds,
    running_command,
    will_reload_live,
)
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.verdicts import Tier, resolve_now


class PluginState:
    build: Build

    def __init__(self) -> None:
        self.serving = False
        self.command = OkfCommand()
        self.projects: list[Project] = []
        self._is_live = self._is_dirty = False
        self._under_way: list[Build] = []
        """A plugin that translates the site starts a build for each language, inside the first."""
        self._until_stopped = ExitStack()

    def start(self, command: str, *, dirty: bool) -> None:
        self.serving, self._is_dirty = command == "serve", dirty
        self.command = running_command() or OkfCommand()
        self._is_live = self.serving and will_reload_live()
        self._until_stopped.enter_context(collecting_seldom(until_exit=True))

    def stop(self) -> None:
        self.abandon_build()
        self._until_stopped.close()

    @as_plugin_errors()
    def start_build(self, options: Mapping[str, Any], config: MkDocsConfig) -> None:
        """Bundles are read before MkDocs empties site_dir, so a wrong path costs no site."""
        if not config.site_url and (url := os.environ.get("OKF_SITE_URL")):  # set by our workflows
            config.site_url = f"{url.rstrip('/')}/"
        own = self.command.project
        self.projects = [own] if own else self._open(options, config)
        progress, reviewer = Progress(), self.command.reviewer
        for project in self.projects if reviewer else ():
            project.cache = NO_CACHE  # what is signed is read from the files themselves
        bundles = self.judged(progress)
        if self._must_render_first(bundles[0], config):
            first = self._under_way[0].bundles[0].bundle.rendered if self._under_way else None
            docs = self.projects[0]
            rendered = first or docs.rendered(bundles[0], Path.cwd()).bundle.rendered
            bundles[0] = bundles[0].with_rendered(rendered)
        for each in bundles:
            if each.summary and (own or each.hidden) and not self._under_way:
                log.info("%s", each.summary)
        kind = Build
        if bundles[0].mount.is_overlay:
            from mkdocs_okf.mkdocs_plugin.overlay.build import OverlayBuild  # slow to import

            kind = OverlayBuild
        self.build = kind(
            bundles, config, progress, self._mode(config), reviewer.by if reviewer else None
        )
        self._under_way.append(self.build)

    @as_plugin_errors()
    def end_build(self) -> None:
        ended = self.build = self._under_way.pop()
        if self._under_way:
            self.build = self._under_way[-1]
            self.build.translations.append(ended)
        else:
            ended.after_all_plugins()

    def abandon_build(self) -> None:
        while self._under_way:
            self._under_way.pop().stop()

    @as_plugin_errors()
    def judged(self, progress: Progress) -> list[JudgedBundle]:
        """Every bundle as it is now, by one clock."""
        step = partial(progress.step, "Reading files")
        now = resolve_now(self.projects[0].settings.now)
        bundles = [project.judged_files(now, step=step) for project in self.projects]
        if self.command.reviewer or self.command.shows_everything:
            return [b.for_reviewer(with_private=self.command.shows_everything) for b in bundles]
        return [
            project.for_readers(each) for project, each in zip(self.projects, bundles, strict=True)
        ]

    def _must_render_first(self, docs: JudgedBundle, config: MkDocsConfig) -> bool:
        """Whether an overlay's verdicts are needed before its pages are written.

        They are if they decide what is hidden, or if a banner is to be encrypted with its page.
        """
        if not docs.mount.is_overlay or self.command.shows_everything:
            return False
        if any("encrypt" in name for name in config.plugins):  # its Sign off button is, too
            return docs.needs_rendering or bool(self.command.reviewer or config.repo_url)
        if self.command.reviewer:  # who is shown every page
            return False
        roles = (each.role for links in docs.bundle.links.values() for each, _ in links)
        hides_by_tier = docs.policy.min_trust is not Tier.UNVERIFIED or Role.PREDECESSOR in roles
        return hides_by_tier and docs.needs_rendering

    def _open(self, options: Mapping[str, Any], config: MkDocsConfig) -> list[Project]:
        settings = site_settings(options, config, shows_draft_docs=self.serving)
        known = {project.mount: project for project in self.projects}
        projects = [known.get(mount) or Project(mount, settings) for mount in settings.mounts]
        for project in projects:
            project.use(project.mount, settings)
        return projects

    def _mode(self, config: MkDocsConfig) -> Mode:
        if not self._is_live:
            return Mode.WHOLE
        is_whole = self._is_dirty or needs_whole_builds(config, self.projects[0].settings)
        return Mode.INDEX_LATER if is_whole else Mode.LAZY

"""What outlasts one build while `mkdocs serve` runs."""

import atexit
import gc
import os
from dataclasses import replace

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.mkdocs_plugin import theme
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.build_log import as_plugin_errors
from mkdocs_okf.mkdocs_plugin.modes import (
    Mode,
    OwnServer,
    needs_whole_builds,
    running_own_server,
    will_reload_live,
)
from mkdocs_okf.mkdocs_plugin.mounts import refuse_blog_in_bundle
from mkdocs_okf.mkdocs_plugin.options import Options
from mkdocs_okf.mkdocs_plugin.overlay.absolute_links import AbsoluteLinks
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.mkdocs_plugin.snapshots import Snapshots, read_bundles
from mkdocs_okf.trust.policy import Policy

_GC_THRESHOLD = 200_000
"""A large site is millions of long-lived objects, which Python would walk again and again."""


class PluginState:
    build: Build
    env: Environment

    def __init__(self) -> None:
        self.serving = False
        self.own_server: OwnServer | None = None
        self._is_live = self._is_dirty = False
        self._snapshots: Snapshots = {}
        self._usual_gc = gc.get_threshold()

    def start(self, command: str, *, dirty: bool) -> None:
        self.serving, self._is_dirty = command == "serve", dirty
        self.own_server = running_own_server()
        self._is_live = self.serving and will_reload_live()
        gc.set_threshold(_GC_THRESHOLD)
        atexit.register(gc.freeze)  # nor need it walk them when the process ends

    def stop(self) -> None:
        self.stop_build()
        gc.set_threshold(*self._usual_gc)

    @as_plugin_errors()
    def start_build(self, options: Options, config: MkDocsConfig) -> None:
        """Bundles are read before MkDocs empties site_dir, so a wrong path costs no site."""
        progress = Progress()
        if not config.site_url and (url := os.environ.get("OKF_SITE_URL")):  # set by our workflows
            config.site_url = f"{url.rstrip('/')}/"
        if reviewer := self.own_server and self.own_server.reviewer:
            # What a site hides is what most needs a review.
            options = replace(options, policy=Policy(), show_changes=True, signs_as=reviewer.by)
        snapshots = self.read(options, config, progress)
        refuse_blog_in_bundle(config, snapshots)
        if options.overlay:
            config.markdown_extensions.append(AbsoluteLinks())  # type: ignore[arg-type]
        theme.install(config, options)
        self.build = Build(options, config, snapshots, progress, self._mode(config, options))

    def stop_build(self) -> None:
        if hasattr(self, "build"):
            self.build.stop()

    @as_plugin_errors()
    def read(self, options: Options, config: MkDocsConfig, progress: Progress) -> Snapshots:
        self._snapshots = read_bundles(options, config, self._snapshots, progress, self.serving)
        return self._snapshots

    def _mode(self, config: MkDocsConfig, options: Options) -> Mode:
        if not self._is_live:
            return Mode.WHOLE
        is_whole = self._is_dirty or needs_whole_builds(config, options)
        return Mode.INDEX_LATER if is_whole else Mode.LAZY

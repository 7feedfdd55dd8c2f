"""Rebuilds the served site with as little work as a change allows."""

import posixpath
import time
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from threading import RLock
from typing import Any

import click
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import set_exclusions
from mkdocs.structure.nav import get_navigation

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.mkdocs_plugin import mkdocs_internals
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.build_log import log
from mkdocs_okf.mkdocs_plugin.builtin_search import INDEX_FILE
from mkdocs_okf.mkdocs_plugin.modes import Mode, needs_whole_builds
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.mkdocs_plugin.serve.background_search import BackgroundSearch
from mkdocs_okf.mkdocs_plugin.serve.changes import edited_prose
from mkdocs_okf.mkdocs_plugin.serve.lazy_site import LazySite
from mkdocs_okf.mkdocs_plugin.serve.review_api import ReviewApi
from mkdocs_okf.mkdocs_plugin.serve.watch import Watcher, stamps_outside
from mkdocs_okf.mkdocs_plugin.state import PluginState
from mkdocs_okf.project.project import Project
from mkdocs_okf.project.snapshot import Stamp, stamp


class IncrementalBuilder:
    """Stands between the server and both its builder and its requests."""

    def __init__(self, state: PluginState, server: LiveReloadServer) -> None:
        self._state, self._server = state, server
        self._build_whole = server.builder
        self.lock = RLock()
        self._generation = 0
        self._watcher = Watcher(server)
        self._search = BackgroundSearch(state.build.cache)
        self._site = self._new_site()
        self._outside: Mapping[str, Stamp] | None = self._stamps_outside()
        self._inside: Mapping[str, Stamp] = {}
        self._watch()
        self._index_what_the_build_left()
        server.builder = self.rebuild
        server.set_app(self.respond)
        if reviewer := state.command.reviewer:
            server.set_app(ReviewApi(reviewer, self, server.mount_path))
            # Nobody should sign a text that replaced the one that they were reading.
            mkdocs_internals.never_reload_browsers(server)
            queue = server.url + self.build.site.review.place.url
            click.echo(f"To review as {reviewer.by}, open {queue}?token={reviewer.token}")

    @property
    def build(self) -> Build:
        return self._site.build

    def project_at(self, root: Path) -> Project:
        return next(project for project in self._state.projects if project.root == root)

    def stop(self) -> None:
        self._watcher.stop()
        self._search.cancel()

    def rebuild(self) -> None:
        """MkDocs would leave every request hanging after an error, so none gets through."""
        with self.lock:
            if self._is_current():
                return
            self._generation += 1
            self._search.cancel()
            # After a failure, only a whole build is sure to put things right.
            before, self._outside = self._outside, None
            try:
                if prepare := self._state.command.before_rebuild:
                    prepare()
                outside = self._stamps_outside()
                if outside != before or not self._update():
                    self._inside = self._stamps_inside()
                    self._build_whole()
                    self._site = self._new_site()
                    self._index_what_the_build_left()
                # The pages may now name other sources.
                self._outside = {
                    f: outside.get(f, new) for f, new in self._stamps_outside().items()
                }
                self._watch()
            except Exception as error:
                self._state.build = self._site.build
                self._search.start()
                message = f"The rebuild failed ({error}). Mend the cause, and save again."
                log.error(
                    "%s", message, exc_info=not isinstance(error, MkDocsException | BundleError)
                )

    def respond(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if path.startswith("/livereload/") or not path.startswith(self._server.mount_path):
            return self._server.serve_request(environ, start)
        file = path.removeprefix(self._server.mount_path)
        head: list[Any] = []
        while True:  # the server waits for a rebuild that began meanwhile, which outdates the file
            with self.lock:
                generation = self._generation
                self._site.provide(file)
                self._site.provide(posixpath.join(file, "index.html"))
            if file == INDEX_FILE:
                self._search.wait()
            body = self._server.serve_request(environ, lambda *args: head.append(args))
            if generation == self._generation:
                start(*head[-1])
                return body
            getattr(body, "close", list)()

    def _is_current(self) -> bool:
        """Whether a whole build would be in vain, as when the watcher sees a sign-off late."""
        build = self._site.build
        if not needs_whole_builds(build.config, build.settings):
            return False
        return self._stamps_outside() == self._outside and self._stamps_inside() == self._inside

    def _update(self) -> bool:
        """Take in a change to the bundles. False if only a whole build can."""
        started, site, build = time.monotonic(), self._site, self._site.build
        if needs_whole_builds(build.config, build.settings):
            return False
        snapshots = {project.mount: project.scan() for project in self._state.projects}
        edited = edited_prose(build, snapshots)
        if edited is not None:
            build.snapshots = snapshots
            if not site.reword(edited):
                return False
        elif len(build.config.plugins) > 1:  # they must see every page again
            return False
        else:
            self._site = self._plan()
            self._site.replace(site)
        self._search.start()
        log.info("%s", f"Updated in {time.monotonic() - started:.2f} seconds")
        return True

    def _index_what_the_build_left(self) -> None:
        build = self._site.build
        if build.mode is Mode.LAZY or (build.mode is Mode.INDEX_LATER and build.has_own_search):
            self._search.start()

    def _plan(self) -> LazySite:
        """The steps of a build up to its first page, with the same files beside the bundles."""
        earlier = self._site.build
        config, progress = earlier.config, Progress()
        progress.stop()
        config.nav = earlier.nav_setting
        build = Build(self._state.judged(progress), config, progress, Mode.LAZY, earlier.signs_as)
        self._state.build, build.env = build, earlier.env
        build.read_config()
        for file in earlier.others:
            file.page = None
        files = config.plugins.on_files(earlier.others, config=config)
        set_exclusions(files, config)
        config.plugins.on_nav(get_navigation(files, config), config=config, files=files)
        return self._new_site()

    def _new_site(self) -> LazySite:
        self._search.follow(self._state.build)
        return LazySite(self._state.build, with_drafts=self._state.serving)

    def _stamps_outside(self) -> dict[str, Stamp]:
        build = self._site.build
        config = build.config
        paths = {*mkdocs_internals.watched_paths(self._server), config.docs_dir, *config.watch}
        paths |= {config.theme.custom_dir} if config.theme.custom_dir else set()
        paths |= set(self._config_files())
        sources = {file: stamp(file) for file in self._source_files()}
        return {**stamps_outside(paths, {mount.root for mount in build.snapshots}), **sources}

    def _stamps_inside(self) -> Mapping[str, Stamp]:
        return stamps_outside((str(mount.root) for mount in self._site.build.snapshots), ())

    def _source_files(self) -> list[str]:
        """Those that verdicts rest on, and that are no part of their bundles."""
        bundles = self._site.build.bundles
        files = ((*each.snapshot.other_files, *each.watch.watched_files) for each in bundles)
        return list(map(str, chain(*files)))

    def _config_files(self) -> list[str]:
        return [str(file) for file in self._state.projects[0].config_files]

    def _watch(self) -> None:
        build = self._state.build
        files = (*self._config_files(), *self._source_files())
        self._watcher.follow(build.snapshots, build.config.docs_dir, files)

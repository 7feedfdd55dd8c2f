"""A bundle with the settings of its site. Every command, server and producer starts from one."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import quote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.document import OverlayReader, Reader
from mkdocs_okf.bundle.files import BundleError, Excluded, bundle_root, nothing_excluded
from mkdocs_okf.bundle.links.host_files import NO_HOST, HostFiles
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import parent, way_to
from mkdocs_okf.cache import NO_CACHE, Cache
from mkdocs_okf.edit.writer import Writer, writing
from mkdocs_okf.garbage_collection import collecting_seldom
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.history.reviews import read_history
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.project.assemble import other_files
from mkdocs_okf.project.cached_publication import PublicationCache, Published
from mkdocs_okf.project.config_file import (
    config_name,
    find_settings,
    named_settings,
    possible_configs,
    read_meta_file,
)
from mkdocs_okf.project.examine import examined, watch_of
from mkdocs_okf.project.exclusions import excluded_by_patterns, other_folders
from mkdocs_okf.project.held_edits import with_edits_held
from mkdocs_okf.project.inventory import Inventory, take_inventory
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.settings import Settings
from mkdocs_okf.project.snapshot import Snapshot, Stamp, has_changed, settled_stamps
from mkdocs_okf.project.written_pages import build_site, running_folder
from mkdocs_okf.trust.policy import hidden_reason
from mkdocs_okf.trust.verdicts import Tier, judge, resolve_now

Step = Callable[[int, int], object]
"""Is told how many files there are to read, and how many more have been."""


class Project:
    """Reading raises BundleError. Reading again parses only the files that have changed."""

    def __init__(self, mount: Mount, settings: Settings, *, in_parallel: bool = True) -> None:
        self.root, self.in_parallel = mount.root, in_parallel
        self.cache = Cache.of_user()
        self.untracked: Excluded = nothing_excluded
        """Further files to leave out, for `--tracked`."""
        self._find_settings: Callable[[], Settings] = lambda: self.settings
        self._possible_configs: list[Path] = []
        self._snapshot: Snapshot | None = None
        self._published: JudgedBundle | None = None
        self._stamps: Mapping[str, Stamp | None] = {}
        self.use(mount, settings)

    @classmethod
    def open(cls, path: Path, config: Path | None = None) -> "Project":
        """With the settings in `config`, whose plugins may then run, or else with those found."""
        project = cls.with_defaults(path, in_parallel=True)
        if config:
            project._find_settings = partial(named_settings, config.absolute(), project.root)
        else:
            project._find_settings = partial(find_settings, path.absolute())
            project._possible_configs = possible_configs(path)
        project.follow_settings()
        return project

    @classmethod
    def with_defaults(cls, path: Path, *, in_parallel: bool = False) -> "Project":
        return cls(Mount(path.resolve(), "", None), Settings(), in_parallel=in_parallel)

    def use(self, mount: Mount, settings: Settings) -> None:
        self.mount, self.settings = mount, settings
        self.excluded = excluded_by_patterns(settings, self.root)
        self._other_folders = other_folders(settings, self.root)
        self.policy = replace(settings.policy, excluded=self.excluded)

    def follow_settings(self) -> None:
        """Read them again. A config that has gone is an error, or all that it hid would show."""
        settings = self._find_settings()
        if self.settings.file and not settings.file:
            name = config_name(self.settings.file)
            raise BundleError(f"{name} no longer publishes this bundle; mend it, or start again.")
        is_overlay = any(mount.is_overlay for mount in settings.mounts_at(self.root))
        self.use(replace(self.mount, is_overlay=is_overlay), settings)

    @property
    def config_files(self) -> list[Path]:
        """Those whose writing may change the settings."""
        own = [self.settings.file] if self.settings.file else []
        return [*own, *self.settings.inherited, *self._possible_configs]

    @property
    def url(self) -> str | None:
        """Where the bundle's root is published, if that is known."""
        base = self.settings.site_url.rstrip("/")
        mounts = (mount for mount in self.settings.mounts if base and mount.root == self.root)
        return next((f"{base}/{quote(mount.prefix)}" for mount in mounts), None)

    def leaves_out(self, path: str) -> bool:
        """Whether a path from the root is no part of the bundle. A folder's ends in a slash."""
        return path in self._other_folders or self.excluded(path) or self.untracked(path)

    def root_index(self) -> Document | None:
        """`index.md`, if it is published. No other file is read."""
        listed = self._listed(lambda path: path != "index.md")
        if not listed.inventory.markdown:
            return None
        index = listed.reader.read(self.root, "index.md")
        return None if hidden_reason(index, Tier.UNVERIFIED, self.policy) else index

    def require_pages(self) -> None:
        _require_pages(self._listed(self.leaves_out))

    def scan(
        self,
        step: Step = lambda *_: None,
        parsed: Mapping[str, Document] | None = None,
        *,
        with_excluded: bool = False,
    ) -> Snapshot:
        """The files as they are now, of which there may be none.

        A file that has the text of one of `parsed` is not parsed again.
        """
        unread = self._listed(
            self._other_folders.__contains__ if with_excluded else self.leaves_out
        )
        progress = partial(step, len(unread.inventory.markdown))
        with collecting_seldom():
            self._snapshot = unread.read(
                self._snapshot, parsed or {}, progress, in_parallel=self.in_parallel
            )
        return self._snapshot

    def judged(
        self, now: datetime | None = None, *, history: bool = True, step: Step = lambda *_: None
    ) -> JudgedBundle:
        """The bundle as it is now. An overlay's `publication` has no text: see `published`."""
        judged = self.judged_files(now, history=history, step=step)
        return self.rendered(judged) if history and judged.needs_rendering else judged

    def judged_files(
        self,
        now: datetime | None = None,
        *,
        history: bool = True,
        step: Step = lambda *_: None,
        with_excluded: bool = False,
    ) -> JudgedBundle:
        """As `judged`, but under an overlay a review of a rendered page is left unchecked."""
        snapshot, now = (
            self.scan(step, with_excluded=with_excluded),
            resolve_now(now or self.settings.now),
        )
        _require_pages(snapshot)
        settings = self.settings if history else replace(self.settings, history=False)
        with collecting_seldom():
            return self._judged(snapshot, settings, now, snapshot.bundle())

    def for_readers(self, judged: JudgedBundle) -> JudgedBundle:
        """With the signed version in place of each edited page, if the site holds edits."""
        if not self.settings.holds_edits:
            return judged
        held = with_edits_held(
            judged, partial(self._judged, judged.snapshot, self.settings, judged.now)
        )
        return replace(held, with_edits=judged)

    def rendered(self, judged: JudgedBundle, folder: Path | None = None) -> JudgedBundle:
        """With every page of an overlay as MkDocs renders it in that folder, hidden ones too."""
        if not self.mount.is_overlay or judged.all_pages is not None:
            return judged
        config = self._overlay_config()
        site = build_site(config, folder or running_folder(config), hides=False)
        return replace(judged.with_rendered(site.bodies), all_pages=site.pages)

    def with_history(self, bundle: Bundle) -> Bundle:
        git = PastOnDemand(bundle, is_on=self.settings.history)
        return replace(bundle, history=read_history(git, bundle, in_parallel=self.in_parallel))

    def published(self) -> JudgedBundle:
        """As readers get it. It is the same object until a file, a setting or a verdict changes."""
        if self._published and not self._is_outdated(self._published):
            return self._published
        self._published = None
        # A commit changes no file of the bundle, and yet what git knows of them.
        top = checkout_of(self.root)
        others = [
            *self.config_files,
            *other_files(self.root),
            *([top / ".git/logs/HEAD"] if top else []),
        ]
        stamps = settled_stamps(self.root, map(str, others))
        self.follow_settings()
        judged = self.for_readers(self.judged_files())
        stamps |= settled_stamps(self.root, map(str, judged.watch.watched_files))
        if self.mount.is_overlay:
            stamps |= settled_stamps(self.root, self._meta_files(judged.snapshot.inventory))
            config = self._overlay_config()
            site = build_site(config, running_folder(config), hides=True)
            judged = replace(judged.with_rendered(site.bodies), pages=site.pages)
        self._published, self._stamps = judged, {**stamps, **judged.snapshot.stamps}
        return judged

    def publication(self) -> Published:
        """That of `published`. If nothing has changed since it was cached, no page is read yet."""
        if self.mount.is_overlay or not self.cache.is_on:  # a site's plugins may read anything
            return Published((judged := self.published()).publication, judged.summary)
        cached = PublicationCache(self._listed(self.leaves_out), self.settings)
        if found := cached.load(resolve_now(self.settings.now), self.excluded):
            return found
        judged = self.published()
        cached = PublicationCache(judged.snapshot, judged.settings)
        return cached.store(judged, lambda: not self._is_outdated(judged))

    @contextmanager
    def writing(self, now: datetime | None = None, *, dry_run: bool = False) -> Iterator[Writer]:
        """Read the bundle inside the block, where no cache is used.

        An overlay gets no log, which would be a page of it.
        """
        self._refuse_found_overlay()
        usual = self.in_parallel, self.cache
        self.in_parallel, self.cache = False, NO_CACHE  # workers would inherit the lock
        try:
            keeps_log = not self.mount.is_overlay
            with writing(self.root, now, dry_run=dry_run, keeps_log=keeps_log) as writer:
                yield writer
        finally:
            self.in_parallel, self.cache = usual

    def _judged(
        self, snapshot: Snapshot, settings: Settings, now: datetime, bundle: Bundle
    ) -> JudgedBundle:
        watch = watch_of(bundle, settings, in_parallel=self.in_parallel)
        bundle = examined(watch.bundle, watch, now, in_parallel=self.in_parallel)
        verdicts = judge(bundle, now)
        return JudgedBundle(
            self.mount, self.settings, self.policy, snapshot, watch, bundle, verdicts, now
        )

    def _is_outdated(self, known: JudgedBundle) -> bool:
        is_timely = known.period.holds(resolve_now(self.settings.now))
        return not is_timely or has_changed(self.root, self._stamps)

    def _listed(self, excluded: Excluded) -> Snapshot:
        self._refuse_found_overlay()
        inventory = take_inventory(self.root, excluded, follows_links=self.mount.is_overlay)
        return Snapshot(self.root, inventory, self._reader(inventory), self._host_files())

    def _reader(self, inventory: Inventory) -> Reader:
        if self.mount.is_overlay:
            files = (path for path in self._meta_files(inventory) if (self.root / path).is_file())
            keys = {parent(path): read_meta_file(self.root / path) for path in files}
            return OverlayReader(cache=self.cache, folder_keys=keys)
        return Reader(Syntax.DIALECTS if self.settings.dialects else Syntax.GITHUB, self.cache)

    def _meta_files(self, inventory: Inventory) -> list[str]:
        name = self.settings.meta_file
        return [folder + name for folder in inventory.folders if name]

    def _host_files(self) -> HostFiles:
        """The files of docs_dir that are in no mounted bundle."""
        docs, mounts = self.settings.docs_dir, self.settings.mounts
        mount = next((each for each in mounts if each.root == self.root), None)
        if mount is None or docs is None or docs == self.root:
            return NO_HOST
        inside = {f"{each.docs_prefix}/" for each in mounts if each.docs_prefix}
        files = take_inventory(docs, inside.__contains__, follows_links=True)
        places = dict.fromkeys((mount.prefix, way_to(self.root, docs) or mount.prefix))
        return HostFiles(frozenset((*files.markdown, *files.assets)), tuple(places), docs)

    def _refuse_found_overlay(self) -> None:
        if self.mount.is_overlay and self._possible_configs:
            name = config_name(self.settings.file)
            raise BundleError(
                f"{name} sets `overlay`, so only MkDocs and that site's plugins can say what these "
                f"pages hold; allow them to run with --config {name}."
            )

    def _overlay_config(self) -> Path:
        file, docs = self.settings.file, self.settings.docs_dir
        if file is None or docs != self.root:
            raise BundleError(f"MkDocs renders an overlay whole; give '{docs}' as the bundle.")
        return file


def load_bundle(path: str | os.PathLike[str]) -> Bundle:
    """Read the bundle in a folder, and its history if it is in git. No site's settings apply.

    A bad file becomes a finding. Only a folder that is missing, or holds no Markdown, raises
    BundleError.
    """
    return Project.with_defaults(bundle_root(path)).judged().bundle


def _require_pages(snapshot: Snapshot) -> None:
    if not snapshot.inventory.markdown:
        raise BundleError(
            f"The bundle '{snapshot.root}' has no Markdown files to publish; "
            "add one, or check the path and what is excluded."
        )

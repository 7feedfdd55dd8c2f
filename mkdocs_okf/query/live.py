"""Keeps a published bundle and its search up to date with the files and the clock."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mkdocs_okf.bundle.load import list_bundle
from mkdocs_okf.bundle.snapshot import BundleSnapshot, Stamp, is_settled, stamp
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.query.published import PublishedBundle
from mkdocs_okf.query.search import Search
from mkdocs_okf.trust.load import bundle_of
from mkdocs_okf.trust.settings import Settings
from mkdocs_okf.trust.verdicts import resolve_now, stale_from

_LONGEST_VERDICT = timedelta(hours=1)
"""A review that was dated in the future counts at most this much later."""


class LiveBundle:
    """It looks at the files on each request, which no event can be late for."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings
        self._snapshot: BundleSnapshot | None = None
        self._stamps: Mapping[str, Stamp | None] = {}
        self._published: PublishedBundle | None = None
        self._judge_again_at = datetime.min.replace(tzinfo=UTC)
        self._search = Search()

    def published(self) -> PublishedBundle:
        """Raises BundleError if the folder has gone."""
        now, known = resolve_now(self._settings.now), self._published
        if known is None or any(stamp(file) != then for file, then in self._stamps.items()):
            bundle = bundle_of(self._read(), history=self._settings.history)
        elif now >= self._judge_again_at:
            bundle = known.bundle
        else:
            return known
        self._published = PublishedBundle(bundle, self._settings, now)
        dates = (due for page in bundle.documents.values() if (due := stale_from(page)))
        self._judge_again_at = min([now + _LONGEST_VERDICT, *(due for due in dates if due > now)])
        return self._published

    def search(self) -> Search:
        return self._search.follow(self.published())

    def _read(self) -> BundleSnapshot:
        root, settings, started = self._root, self._settings, time.time_ns()
        self._published = None
        files = list_bundle(root, settings.excluded, follows_links=settings.syntax is Syntax.MKDOCS)
        unread = BundleSnapshot(root, files, settings.syntax, settings.host)
        self._snapshot = unread.read(self._snapshot)
        # A folder's stamp tells of a new file, and git's log of a commit.
        watched = [f"{root}/{path}" for path in (*files.markdown, *files.assets, *files.folders)]
        watched += [f"{top}/.git/logs/HEAD"] if (top := checkout_of(root)) else []
        stamps = ((file, stamp(file)) for file in watched)
        self._stamps = {file: each if is_settled(each, started) else None for file, each in stamps}
        return self._snapshot

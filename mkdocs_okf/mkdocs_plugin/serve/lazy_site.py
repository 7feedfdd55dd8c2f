"""The site as last planned. Each file is written when it is first asked for."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.pages import Page

from mkdocs_okf.bundle.model import Document, Role
from mkdocs_okf.mkdocs_plugin import mkdocs_internals
from mkdocs_okf.mkdocs_plugin.build import Build
from mkdocs_okf.mkdocs_plugin.modes import Mode
from mkdocs_okf.mkdocs_plugin.pages import ViewPage
from mkdocs_okf.site.mounted import MountedBundle


class LazySite:
    """Nothing is kept from an earlier plan, so what is served can't differ from a clean build."""

    def __init__(self, build: Build, *, with_drafts: bool) -> None:
        self.build, self.env = build, build.env
        unserved = {InclusionLevel.EXCLUDED, None if with_drafts else InclusionLevel.DRAFT}
        files = [file for file in build.files if file.inclusion not in unserved]
        self._pages = [file for file in files if file.is_documentation_page()]
        writers: dict[str, Callable[[], None]] = {
            "sitemap.xml.gz": partial(self._write_template, "sitemap.xml"),
            **{
                name: partial(self._write_template, name)
                for name in build.config.theme.static_templates
            },
            **{name: partial(build.write_data, name) for name in build.data},
        }
        left = {*writers, *(page.file.dest_uri for page in build.pages.values())}
        self._pending = left if build.mode is Mode.LAZY else set()
        self._writers = {file.dest_uri: partial(self._write, file) for file in files} | writers

    def provide(self, file: str) -> None:
        """Bring one file under site_dir up to date."""
        if file in self._pending:
            self._writers[file]()
            self._pending.discard(file)
        self.build.complete(file)

    def replace(self, earlier: "LazySite") -> None:
        site_dir = Path(self.build.config.site_dir)
        for file in earlier._writers.keys() - self._writers.keys():
            (site_dir / file).unlink(missing_ok=True)
            with suppress(OSError):
                os.removedirs((site_dir / file).parent)  # as far up as they are empty
        self._pending = set(self._writers)
        # One of `draft_docs` is in no navigation, so nothing has made a page for it yet.
        for page in (file.page or Page(None, file, self.build.config) for file in self._pages):
            if isinstance(page, ViewPage):
                _carry_search_text(page, earlier.build.pages.get(page.view.place.url))
            else:
                self._populate(page)  # the navigation needs its title
        self.provide("404.html")  # which the server reads without being asked for it

    def reword(self, edited: Iterable[tuple[MountedBundle, Document]]) -> bool:
        """False if a plugin acts on a page's text, as Material's `tags` does to make a list."""
        for bundle, document in edited:
            page = self.build.pages[bundle.places[document.path].url]
            was_changed_by_plugin = page.is_changed_by_plugin
            bundle.reword(document)
            self._populate(page)
            if was_changed_by_plugin or page.is_changed_by_plugin:
                return False
            self._pending.add(page.file.dest_uri)
            if export := self.build.site.exports.get(page.view.place.url):
                self._pending.add(export.file)
        for page in self.build.pages.values():
            if "queue" in page.view.context:  # which says how many words there are to read
                page.article, page.content = None, ""
                self._pending.add(page.file.dest_uri)
        self._pending.add(self.build.site.review_data.file)
        return True

    def _populate(self, page: Page) -> None:
        if isinstance(page, ViewPage):
            page.may_wait = False
        mkdocs_internals.populate(page, self.build.config, self.build.files)

    def _write(self, file: File) -> None:
        if file.page is None:
            file.copy_file()
            return
        if not file.page.content:
            self._populate(file.page)
        mkdocs_internals.write_page(
            file.page, self.build.config, self._pages, self.build.nav.whole, self.env
        )

    def _write_template(self, name: str) -> None:
        build = self.build
        mkdocs_internals.write_template(name, build.config, build.files, build.nav.whole, self.env)


def _carry_search_text(page: ViewPage, earlier: ViewPage | None) -> None:
    """Search needs the words of every body, and most are as they were."""
    if earlier and _wording(page) == _wording(earlier):
        page.search_text = earlier.search_text


def _wording(page: ViewPage) -> tuple[object, ...]:
    """What a body's words depend on. An image that is missing shows its text instead.

    With an embed, they depend on other pages too, so they are never carried over.
    """
    view = page.view
    links = view.bundle.publication.links.get(view.path or "") if view.bundle else None
    has_embeds = any(reference.role is Role.EMBED for reference, _ in links or ())
    owners = view.bundle and view.path and view.bundle.publication.owners(view.path)
    return view.document, view.entry.title, owners, links, has_embeds and page

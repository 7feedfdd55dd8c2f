"""Builds the navigation from the folder tree, and shows each page a bounded part of it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from markupsafe import Markup, escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from mkdocs_okf.bundle.model import Kind
from mkdocs_okf.bundle.paths import index_of, parent
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT
from mkdocs_okf.host.pages import ViewPage
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.templates import Templates
from mkdocs_okf.site.text import Text, fill

WINDOW = 20
"""The most entries of one folder that a page shows."""
SMALL_SITE = 60
"""Up to this many pages, folders away from the reader's page can be unfolded in place."""

Item = Any  # MkDocs and its themes take pages, sections and links by duck typing


class Folder(Section):
    """A bundle's folder. Its first child is its listing."""

    def __init__(self, title: str, listing: ViewPage, members: list[Item], rest: str) -> None:
        super().__init__(escape(title), [listing, *members])
        self.listing, self.members = listing, members
        self.positions = {id(member): position for position, member in enumerate(members)}
        self.rest = Shortcut(escape(rest), listing.url)
        """Leads to the members that a page has no room for."""


class Tools(Section):
    """The generated views."""

    is_tools = True


class Shortcut(Link):
    """A page other than the reader's, or a closed folder."""

    is_plain = True

    def __init__(self, title: str, url: str, *, is_folder: bool = False) -> None:
        super().__init__(title, url)
        self.is_folder = is_folder


class Retitled:
    """A page under another title."""

    def __init__(self, page: Page, title: str) -> None:
        self._page, self.title = page, title

    def __getattr__(self, name: str) -> Any:
        return getattr(self._page, name)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self._page


class Nav:
    def __init__(
        self,
        site: SitePlan,
        pages: Mapping[str, ViewPage],
        templates: Templates,
        text: Text,
        config: MkDocsConfig,
    ) -> None:
        self._site, self._pages, self._templates, self._text = site, pages, templates, text
        self._config = config
        self._shortcuts: dict[int, Shortcut] = {}
        self._top: list[Item] = []
        self._root: Folder | None = None  # a bundle at the site's root, unfolded in the top level
        self.whole = Navigation([], [])

    def complete(self, nav: Navigation) -> Navigation:
        is_explicit = self._config.nav is not None  # another plugin may have set it by now
        self._top = self._with_folders(nav.items) if is_explicit else self._automatic(nav)
        items = [i for top in self._top for i in self._unfolded(top)]
        nav.items, nav.pages = items, list(_pages_in(items, None))
        nav.homepage = next((page for page in nav.pages if page.is_homepage), nav.homepage)
        self._chain(nav.pages)
        self.whole = nav
        return nav

    def around(self, page: Page | None) -> Navigation:
        """The navigation as one page shows it."""
        near = self._stand_in(page)
        path = {id(item) for item in (near, *near.ancestors)} if near else set()
        shown = copy(self.whole)
        shown.items = self._shown(self._top, path)
        return shown

    def _unfolded(self, item: Item) -> list[Item]:
        return item.children if isinstance(item, Folder) and item is self._root else [item]

    def _automatic(self, nav: Navigation) -> list[Item]:
        trees = [self._tree(bundle, "") for bundle in self._site.bundles]
        self._root = next((tree for tree in trees if tree.listing.is_homepage), None)
        words = self._text["listing"]
        tools = Tools(escape(words["explore"]), [])
        tools.children = [self._pages[entry.url] for entry in self._site.tools.values()]
        home = [self._pages[self._site.home.place.url]] if self._site.home else []
        for page in (*home, *([self._root.listing] if self._root else [])):
            page.title = escape(words["home"])
        top = [*home, *nav.items, *trees, tools]
        return sorted(top, key=lambda item: item is not self._root)

    def _with_folders(self, items: list[Item]) -> list[Item]:
        """In an explicit `nav`, an entry such as `kb/tables/` stands for that folder's tree."""
        return [self._with_folder(item) for item in items]

    def _with_folder(self, item: Item) -> Item:
        if item.is_section:
            item.children = self._with_folders(item.children)
        elif isinstance(item, ViewPage) and item.unfolds and item.view.bundle:
            tree = self._tree(item.view.bundle, parent(item.view.path or ""))
            tree.title = escape(Markup(item.title).striptags())  # it goes into an attribute too
            return tree
        return item

    def _tree(self, bundle: MountedBundle, folder: str) -> Folder:
        entries, documents = bundle.entries, bundle.publication.documents
        subfolders = sorted(bundle.subfolders[folder], key=lambda f: entries[index_of(f)].order)
        paths = sorted(
            bundle.contents[folder],
            key=lambda p: (entries[p].order[0], documents[p].kind is Kind.LOG, entries[p].order),
        )
        members: list[Item] = [self._tree(bundle, subfolder) for subfolder in subfolders]
        members += [self._pages[entries[path].url] for path in paths]
        own = entries[index_of(folder)]
        return Folder(own.title, self._pages[own.url], members, self._text["listing"]["all"])

    def _chain(self, pages: Sequence[Page]) -> None:
        """Previous and next skip deprecated pages, and say that a draft is one."""
        for attribute, order in (("previous_page", pages), ("next_page", pages[::-1])):
            last: Item = None
            for page in order:
                setattr(page, attribute, last)
                status = page.view.entry.standing.status if isinstance(page, ViewPage) else None
                if status == DRAFT:
                    last = Retitled(page, fill(self._text["listing"]["draft"], title=page.title))
                elif status != DEPRECATED:
                    last = page

    def _stand_in(self, page: Page | None) -> Page | None:
        """A later page of a listing is in no navigation, and shows that of the first."""
        first = page.view.context.get("first") if isinstance(page, ViewPage) else None
        return self._pages[first.url] if isinstance(first, PageSummary) else page

    def _shown(self, items: Sequence[Item], path: set[int]) -> list[Item]:
        shown: list[Item] = []
        for item in items:
            if (key := id(item)) in self._shortcuts and key not in path:
                shown.append(self._shortcuts[key])
            elif item is self._root and isinstance(item, Folder):
                shown += self._window(item, path)
            elif isinstance(item, Folder):
                shown.append(self._folder(item, path))
            elif isinstance(item, ViewPage):
                shown.append(self._page(item, path))
            elif item.is_section:
                shown.append(_showing(item, self._shown(item.children, path), path))
            else:
                shown.append(item)
        return shown

    def _folder(self, folder: Folder, path: set[int]) -> Item:
        if id(folder) in path or len(self.whole.pages) <= SMALL_SITE:
            return _showing(folder, self._window(folder, path), path)
        shortcut = Shortcut(folder.title, folder.listing.url, is_folder=True)
        return self._shortcuts.setdefault(id(folder), shortcut)

    def _window(self, folder: Folder, path: set[int]) -> list[Item]:
        members = folder.members
        if len(members) <= WINDOW:
            return self._shown(folder.children, path)
        position = next((folder.positions[item] for item in path if item in folder.positions), 0)
        start = max(min(position - WINDOW // 2, len(members) - WINDOW), 0)
        return [*self._shown([folder.listing, *members[start : start + WINDOW]], path), folder.rest]

    def _page(self, page: ViewPage, path: set[int]) -> Item:
        title = f"{page.title}{self._templates.marks(page.view.entry.standing, 'trouble')}"
        if id(page) in path or page.is_index:  # themes treat both in ways of their own
            return Retitled(page, title)
        return self._shortcuts.setdefault(id(page), Shortcut(title, page.url))


def _showing(section: Section, children: list[Item], path: set[int]) -> Section:
    shown = copy(section)
    shown.children, shown.parent = children, None
    shown.active = id(section) in path
    return shown


def _pages_in(items: Sequence[Item], section: Section | None) -> Iterator[Page]:
    """Every page in reading order, telling each item its parent on the way."""
    for item in items:
        item.parent = section
        if item.is_page:
            yield item
        elif item.children:
            yield from _pages_in(item.children, item)

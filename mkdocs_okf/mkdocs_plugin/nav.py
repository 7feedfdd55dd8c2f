"""Builds the navigation from the folder tree, and shows each page a bounded part of it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from markupsafe import Markup, escape
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.utils import dirname_to_title

from mkdocs_okf.bundle.model import Kind
from mkdocs_okf.bundle.paths import index_of, parent
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT
from mkdocs_okf.mkdocs_plugin.build_log import log
from mkdocs_okf.mkdocs_plugin.pages import ViewPage
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.plan import SitePlan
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
        self._ours: set[int] = set()
        """The items of the top level as we left it, and every page in it."""
        self._root: Folder | None = None  # a bundle at the site's root, unfolded in the top level
        self._tools = Tools(escape(text["listing"]["explore"]), [])
        self._tools.children = [pages[entry.url] for entry in site.tools.values()]
        for tool in self._tools.children:
            tool.parent = self._tools
        self.whole = Navigation([], [])
        self._has_awesome_nav = "awesome-nav" in config.plugins
        for page in pages.values() if self._has_awesome_nav else ():
            view = page.view
            if view.bundle and view.bundle.mount.prefix and view.path in view.bundle.entries:
                page.file.inclusion = (
                    InclusionLevel.NOT_IN_NAV if view.is_later_page else InclusionLevel.INCLUDED
                )

    def complete(self, nav: Navigation) -> Navigation:
        self.whole = nav
        if self._site.mounted:
            self._top = self._with_missing_bundles(self._with_folders(nav.items))
            nav.items = [item for top in self._top for item in self._unfolded(top)]
            nav.pages = list(_pages_in(nav.items, None))
            nav.homepage = next((page for page in nav.pages if page.is_homepage), nav.homepage)
            self._chain(nav.pages)
            self._ours = set(map(id, nav.items))
        self._ours |= set(map(id, nav.pages))
        return nav

    def around(self, page: Page | None) -> Navigation:
        """The navigation as one page shows it."""
        near = self._stand_in(page)
        if not self._site.mounted and not isinstance(page, ViewPage):
            return self.whole
        path = {id(item) for item in (near, *near.ancestors)} if near else set()
        top = self._top if self._site.mounted else self.whole.items
        if self._site.mounted and self.whole.items and id(self.whole.items[-1]) not in self._ours:
            top = [*top, *(item for item in self.whole.items if id(item) not in self._ours)]
        if id(self._tools) in path and id(near) not in self._ours:
            top = [*top, self._tools]  # or, under tabs, the page would have no sidebar
        shown = copy(self.whole)
        shown.items = self._shown(top, path)
        return shown

    def _unfolded(self, item: Item) -> list[Item]:
        return item.children if isinstance(item, Folder) and item is self._root else [item]

    def _with_missing_bundles(self, items: list[Item]) -> list[Item]:
        """A bundle that the navigation doesn't mention comes last, and the tools after it."""
        is_explicit = self._config.nav is not None  # another plugin may have set it by now
        views = [page.view for page in _pages_in(items, None) if isinstance(page, ViewPage)]
        mentioned = {view.bundle for view in views}
        missing = [b for b in self._site.mounted if b not in mentioned and not self._is_kept_out(b)]
        for name in (f"{bundle.mount.prefix or '.'}/" for bundle in missing if is_explicit):
            log.info(
                "%s",
                f"`nav` does not mention the bundle at '{name}', so it comes last in the menu. "
                f"Add an entry `- {name}` where you want it, or list it under `not_in_nav`.",
            )
        if is_explicit and not missing:
            return items
        trees = [self._tree(bundle, "") for bundle in missing]
        self._root = next((tree for tree in trees if tree.listing.is_homepage), None)
        home = [self._pages[self._site.home.place.url]] if self._site.home else []
        home = [page for page in home if page.view not in views]
        for page in (*home, *([self._root.listing] if self._root else [])):
            page.title = escape(self._text["listing"]["home"])
        tools = (self._pages[entry.url] for entry in self._site.tools.values())
        self._tools.children = [tool for tool in tools if tool.view not in views]
        top = [*home, *items, *trees, *([self._tools] if self._tools.children else [])]
        return sorted(top, key=lambda item: item is not self._root)

    def _is_kept_out(self, bundle: MountedBundle) -> bool:
        spec = self._config.not_in_nav if self._config.nav is not None else None
        return bool(spec and spec.match_file(bundle.mount.site_path("index.md")))

    def _with_folders(self, items: list[Item]) -> list[Item]:
        """In an explicit `nav`, an entry such as `kb/tables/` stands for that folder's tree."""
        return [self._with_folder(item) for item in items]

    def _with_folder(self, item: Item) -> Item:
        if item.is_section and self._has_awesome_nav and (tree := self._whole_folder(item)):
            return tree
        if item.is_section:
            item.children = self._with_folders(item.children)
        elif isinstance(item, ViewPage) and item.unfolds and item.view.bundle:
            tree = self._tree(item.view.bundle, parent(item.view.path or ""))
            tree.title = escape(Markup(item.title).striptags())  # it goes into an attribute too
            return tree
        return item

    def _whole_folder(self, section: Section) -> Folder | None:
        """Our own tree for a section that lists all of one folder, which may be huge."""
        listing = section.children[0] if section.children else None
        if not (isinstance(listing, ViewPage) and listing.is_index and listing.view.bundle):
            return None
        folder = parent(listing.view.path or "")
        tree = self._tree(listing.view.bundle, folder)
        if set(map(id, _pages_in([tree], None))) != set(map(id, _pages_in([section], None))):
            return None
        name = listing.view.bundle.mount.site_path(folder).rpartition("/")[2]
        tree.title = tree.title if section.title == dirname_to_title(name) else section.title
        return tree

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
        """A page that is in no navigation, as a tag's is, shows that of the page above it."""
        while isinstance(page, ViewPage) and id(page) not in self._ours:
            context: Mapping[str, Any] = page.view.context
            above = context.get("first") or next(reversed(context.get("trail") or ()), None)
            if above is None or above.url not in self._pages or page.view.is_file:
                break
            page = self._pages[above.url]
        return page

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

"""Resolves links and path fields against the bundle's list of files, never against the disk."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import PurePath
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from mkdocs_okf.bundle.links.host_files import NO_HOST, HostFiles
from mkdocs_okf.bundle.links.sections import Sections
from mkdocs_okf.bundle.model import Document, Link, Reference, Role, Target, TargetKind
from mkdocs_okf.bundle.paths import (
    ancestors,
    from_root,
    index_of,
    is_markdown,
    nfc,
    parent,
    without_suffix,
)
from mkdocs_okf.markdown.anchors import anchor_of

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LOOKS_LIKE_PATH = re.compile(r"\.{0,2}/\S*|.*\.md|[^#]*\.md#\S*|[\w-]+/\S*\.\w{1,5}")
_WITH_HASH = re.compile(r"(.+)[-_ ](?=[a-f]*\d)(?:[0-9a-f]{8}|[0-9a-f]{32})")
"""Exporters add a hash to a file's name, which the pages that cite it leave out."""
_UP = re.compile(r"^(?:\.\./)+")
_GAPS = re.compile(r"[-_\s]+")
_RELATIONS = frozenset({Role.DEPENDENCY, Role.RELATION, Role.PREDECESSOR})
_MAY_BE_PROSE = _RELATIONS | {Role.RESOURCE, Role.SOURCE}


def is_external(target: str) -> bool:
    return _EXTERNAL.match(target) is not None


class Resolver:
    def __init__(
        self,
        root: PurePath,
        documents: Mapping[str, Document],
        assets: Collection[str],
        host: HostFiles = NO_HOST,
    ) -> None:
        self.host = host
        folders = root.relative_to(root.anchor).parts
        self._ways_in = [nfc("/".join(folders[n:])) + "/" for n in reversed(range(len(folders)))]
        """The paths to the root from each folder above it, such as the top of its repository."""
        self._documents = documents
        self._assets = assets
        self._folders = {folder for path in documents for folder in ancestors(path)}
        self._known: dict[tuple[str, str, Role], Target] = {}
        self._sections: dict[str, Sections] = {}

    def with_documents(self, documents: Mapping[str, Document]) -> "Resolver":
        """A copy that takes the same documents from there. It still knows all their names."""
        other = copy(self)
        other._documents, other._known, other._sections = documents, {}, {}
        return other

    def links(self, document: Document) -> tuple[Link, ...]:
        references = (*document.meta.path_fields(), *document.outline.references)
        return tuple(Link(each, self.resolve(document.path, each)) for each in references)

    def resolve(self, origin: str, reference: Reference) -> Target:
        target = self.in_bundle(origin, reference)
        if target.kind is TargetKind.MISSING and reference.wiki_name is None:
            target = self._elsewhere(origin, reference, target) or self._bare(reference) or target
        if not target.fragment or not (reference.role.in_body or "#" in target.fragment):
            return target
        return self._at_section(target)

    def in_bundle(self, origin: str, reference: Reference) -> Target:
        """By the bundle's files alone, as a digest needs it."""
        key = (parent(origin), reference.text, reference.role)
        if known := self._known.get(key):
            return known
        name = reference.wiki_name
        text = (reference.text if name is None else name).strip()
        if not text or text[0] in "#?":
            fragment = text.partition("#")[2]
            fragment = unquote(fragment) if name is None else _wiki_anchor(fragment)
            return _at(self._found(origin) or Target(TargetKind.MISSING, origin), fragment)
        folder = parent(origin)
        found = (
            self._url(folder, text, reference.role)
            if name is None
            else self._wikilink(folder, text)
        )
        return self._known.setdefault(key, found)

    def _elsewhere(self, origin: str, reference: Reference, missing: Target) -> Target | None:
        text = reference.text.strip()
        if reference.role is Role.LINK and (original := self._originals.resolve(origin, text)):
            return original
        path = self.host.find(missing.path, is_absolute=text.startswith("/"))
        return Target(TargetKind.HOST, path, unquote(text.partition("#")[2])) if path else None

    def _bare(self, reference: Reference) -> Target | None:
        """A link that gives only a file's name finds the one file of that name."""
        address, _, fragment = reference.text.strip().partition("#")
        name = unquote(address.partition("?")[0])
        paths = self._names[0].get(_name_key(name), ()) if reference.role is Role.LINK else ()
        found = self._found(next(iter(paths))) if len(paths) == 1 else None
        return found and _at(found._replace(loose=True), unquote(fragment))

    @cached_property
    def _originals(self) -> "_Originals":
        return _Originals(self._documents)

    def _at_section(self, target: Target) -> Target:
        if target.kind not in (TargetKind.DOCUMENT, TargetKind.FOLDER):
            return target
        path = index_of(target.path) if target.kind is TargetKind.FOLDER else target.path
        page = self._documents.get(path)
        if page is None or not page.outline.knows_anchors:
            return target._replace(fragment=target.fragment.rpartition("#")[2])
        sections = self._sections.get(path) or self._sections.setdefault(path, Sections(page))
        anchor = sections.anchor_for(target.fragment)
        return target._replace(fragment=anchor or target.fragment, lacks_section=not anchor)

    def _url(self, folder: str, text: str, role: Role) -> Target:
        if is_external(text):
            is_prose = not role.in_body and " " in text and "://" not in text.split()[0]
            return Target(TargetKind.PROSE if is_prose else TargetKind.EXTERNAL, text)
        address, _, fragment = text.partition("#")
        path = unquote(address.partition("?")[0])
        if found := self._by_path(folder, path):
            is_id = role in _RELATIONS  # which may name a page in any way
            return _at(found._replace(loose=False) if is_id else found, unquote(fragment))
        if role in _RELATIONS and (found := self._by_name(text)):
            return found
        if role is Role.SOURCE and is_markdown(text) and (found := self._by_name(text)):
            return found._replace(loose=True)
        if role in _MAY_BE_PROSE and not _LOOKS_LIKE_PATH.fullmatch(text):
            return Target(TargetKind.PROSE, text)
        return Target(TargetKind.MISSING, from_root(folder, path))

    def _wikilink(self, folder: str, text: str) -> Target:
        name, _, heading = (part.strip() for part in text.partition("#"))
        # The whole text comes first, since a title may hold a hash, as "C# basics" does.
        whole = self._by_name(text) if heading else None
        found = whole or self._by_path(folder, name)
        if found and not whole and found.kind is TargetKind.FOLDER:  # a page about it comes first
            notes = (f"{name}.md", f"{name}/{posixpath.basename(name)}.md")
            found = next(filter(None, (self._by_path(folder, note) for note in notes)), found)
        found = found or self._by_name(name)
        if found is None:
            return Target(TargetKind.MISSING, name)
        fragment = heading if found.kind is TargetKind.ASSET else _wiki_anchor(heading)
        return Target(found.kind, found.path, "" if whole else fragment)

    def _by_path(self, folder: str, path: str) -> Target | None:
        for number, candidate in enumerate(self._candidates(folder, path)):
            if found := self._found(candidate):
                return found._replace(loose=True) if number else found
        return None

    def _candidates(self, folder: str, path: str) -> Iterator[str]:
        near, rooted = from_root(folder, path), from_root("", path)
        yield from (near, f"{near}.md", rooted, f"{rooted}.md")
        for named in (nfc(rooted), _UP.sub("", nfc(near))):
            for way in self._ways_in:
                if f"{named}/".startswith(way):
                    yield from (named[len(way) :], f"{named[len(way) :]}.md")

    def _found(self, path: str) -> Target | None:
        found = self._at_path(path)
        if found or path.isascii():
            return found
        return self._at_path(self._spellings.get(nfc(path), path))

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        paths = (*self._documents, *self._assets, *self._folders, *map(index_of, self._folders))
        return {nfc(path): path for path in paths}

    def _at_path(self, path: str) -> Target | None:
        folder = parent(path)
        if path == index_of(folder) and folder in self._folders:
            return self._at_folder(folder)
        if path in self._documents:
            return Target(TargetKind.DOCUMENT, path)
        if path in self._folders:
            return self._at_folder(path)
        return Target(TargetKind.ASSET, path) if path in self._assets else None

    def _at_folder(self, folder: str) -> Target:
        """Under `overlay`, an index is a page like any other."""
        index = self._documents.get(index_of(folder))
        if index and index.is_content:
            return Target(TargetKind.DOCUMENT, index_of(folder))
        return Target(TargetKind.FOLDER, folder)

    def _by_name(self, name: str) -> Target | None:
        """As it is written, and then with hyphens, underscores and spaces taken for the same."""
        for spelled, tables in ((_name_key, self._names), (_loose_key, self._loose_names)):
            for names in tables:
                if len(paths := names.get(spelled(name), ())) == 1:
                    return self._found(next(iter(paths)))
        return None

    @cached_property
    def _names(self) -> Sequence[Mapping[str, Collection[str]]]:
        tables = files, stems, titles, aliases, unhashed = [_table() for _ in range(5)]
        for path in (*self._documents, *self._assets):
            files[_name_key(posixpath.basename(path))].add(path)
            stems[_name_key(without_suffix(posixpath.basename(path)))].add(path)
        for document in self._documents.values():
            if document.is_content:
                titles[_name_key(document.title)].add(document.path)
            for alias in document.meta.aliases:
                aliases[_name_key(alias)].add(document.path)
            if stem := _WITH_HASH.fullmatch(posixpath.basename(document.id)):
                for spelling in (stem[1], f"{stem[1]}.md"):
                    unhashed[_name_key(spelling)].add(document.path)
        return tables

    @cached_property
    def _loose_names(self) -> Sequence[Mapping[str, Collection[str]]]:
        tables = [_table() for _ in self._names]
        for loose, names in zip(tables, self._names, strict=True):
            for name, paths in names.items():
                loose[_loose_key(name)].update(paths)
        return tables


def _table() -> defaultdict[str, set[str]]:
    return defaultdict(set)


def _name_key(name: str) -> str:
    return nfc(name).casefold()


def _loose_key(name: str) -> str:
    return _GAPS.sub(" ", _name_key(name))


class _Originals:
    """Resolves the links of a page that is a copy from a website, as that site would."""

    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._urls = {path: url for path, page in documents.items() if (url := _original(page))}
        copies = sorted(self._urls, key=lambda path: (documents[path].is_deprecated, path))
        self._copies = {_plain_url(self._urls[path]): path for path in reversed(copies)}

    def resolve(self, origin: str, link: str) -> Target | None:
        if (base := self._urls.get(origin)) is None:
            return None
        try:
            url, below = urljoin(base, link), urljoin(f"{_plain_url(base)}/", link)
        except ValueError:
            return None
        # `resource` may have lost the slash that the page's own address ended in.
        if copy := self._copies.get(_plain_url(url)) or self._copies.get(_plain_url(below)):
            return Target(TargetKind.DOCUMENT, copy, unquote(urldefrag(url).fragment))
        is_unwritten_page = is_markdown(urlsplit(url).path) and not is_markdown(urlsplit(base).path)
        return None if is_unwritten_page else Target(TargetKind.ORIGINAL, url)


def _original(page: Document) -> str | None:
    url = page.meta.resource.text if page.meta.resource else ""
    return url if url.lower().startswith(("http://", "https://")) and " " not in url else None


def _plain_url(url: str) -> str:
    return unquote(url.partition("#")[0]).removesuffix("/index.html").rstrip("/")


def _wiki_anchor(heading: str) -> str:
    """`Chapter#Section` stays a path."""
    if heading.startswith("^"):
        return heading
    return "#".join(filter(None, map(anchor_of, heading.split("#"))))


def _at(target: Target, fragment: str) -> Target:
    return target._replace(fragment=fragment) if fragment else target

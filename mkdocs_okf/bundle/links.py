"""Resolves links and path fields against the bundle's list of files, never against the disk."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.findings import Finding, finding, quoted
from mkdocs_okf.bundle.model import Document, Link, Reference, Role, Target, TargetKind
from mkdocs_okf.bundle.paths import ancestors, from_root, index_of, nfc, parent, without_suffix
from mkdocs_okf.markdown.reader import anchor_of

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LOOKS_LIKE_PATH = re.compile(r"\.{0,2}/\S*|.*\.md|[^#]*\.md#\S*|[\w-]+/\S*\.\w{1,5}")
_MAY_BE_PROSE = frozenset({Role.RESOURCE, Role.SOURCE})


def is_external(target: str) -> bool:
    return _EXTERNAL.match(target) is not None


class Resolver:
    def __init__(
        self, bundle_name: str, documents: Mapping[str, Document], assets: Collection[str]
    ) -> None:
        self._bundle_name = bundle_name
        self._documents = documents
        self._assets = assets
        self._folders = {folder for path in documents for folder in ancestors(path)}
        self._known: dict[tuple[str, str, Role], Target] = {}

    def links(self, document: Document) -> tuple[Link, ...]:
        references = (*document.meta.path_fields(), *document.outline.references)
        return tuple(Link(each, self.resolve(document.path, each)) for each in references)

    def resolve(self, origin: str, reference: Reference) -> Target:
        text, role = reference.text.strip(), reference.role
        if not text or text[0] in "#?":
            fragment = text.partition("#")[2]
            fragment = anchor_of(fragment) if role is Role.WIKILINK else unquote(fragment)
            return _at(self._found(origin) or Target(TargetKind.MISSING, origin), fragment)
        key = (parent(origin), text, role)
        if known := self._known.get(key):
            return known
        found = self._wikilink(*key[:2]) if role is Role.WIKILINK else self._url(*key)
        return self._known.setdefault(key, found)

    def _url(self, folder: str, text: str, role: Role) -> Target:
        if is_external(text):
            is_prose = not role.in_body and " " in text and "://" not in text.split()[0]
            return Target(TargetKind.PROSE if is_prose else TargetKind.EXTERNAL, text)
        address, _, fragment = text.partition("#")
        path = unquote(address.partition("?")[0])
        if found := self._by_path(folder, path):
            return _at(found, unquote(fragment))
        if role in _MAY_BE_PROSE and not _LOOKS_LIKE_PATH.fullmatch(text):
            return Target(TargetKind.PROSE, text)
        return Target(TargetKind.MISSING, from_root(folder, path))

    def _wikilink(self, folder: str, text: str) -> Target:
        name, _, heading = (part.strip() for part in text.partition("#"))
        # The whole text comes first, since a title may hold a hash, as "C# basics" does.
        whole = self._by_name(text) if heading else None
        found = whole or self._by_path(folder, f"{name}.md") or self._by_path(folder, name)
        found = found or self._by_name(name)
        if found is None:
            return Target(TargetKind.MISSING, name)
        return Target(found.kind, found.path, "" if whole else anchor_of(heading))

    def _by_path(self, folder: str, path: str) -> Target | None:
        for number, candidate in enumerate(self._candidates(folder, path)):
            if found := self._found(candidate):
                return found._replace(loose=True) if number else found
        return None

    def _candidates(self, folder: str, path: str) -> Iterator[str]:
        near, rooted = from_root(folder, path), from_root("", path)
        yield from (near, f"{near}.md", rooted, f"{rooted}.md")
        for named in (rooted, near.removeprefix("../")):
            first, _, rest = named.partition("/")
            if nfc(first) == nfc(self._bundle_name):
                yield from (rest, f"{rest}.md")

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
            return Target(TargetKind.FOLDER, folder)
        if path in self._documents:
            return Target(TargetKind.DOCUMENT, path)
        if path in self._folders:
            return Target(TargetKind.FOLDER, path)
        return Target(TargetKind.ASSET, path) if path in self._assets else None

    def _by_name(self, name: str) -> Target | None:
        for names in self._names:
            paths = names.get(nfc(name).casefold(), ())
            if len(paths) == 1:
                return self._found(next(iter(paths)))
        return None

    @cached_property
    def _names(self) -> tuple[Mapping[str, Collection[str]], ...]:
        files, titles, aliases = (defaultdict[str, set[str]](set) for _ in range(3))
        for path in (*self._documents, *self._assets):
            name = posixpath.basename(path)
            for spelling in (name, without_suffix(name)):
                files[nfc(spelling).casefold()].add(path)
        for document in self._documents.values():
            if document.is_content:
                titles[nfc(document.title).casefold()].add(document.path)
            for alias in document.meta.aliases:
                aliases[nfc(alias).casefold()].add(document.path)
        return files, titles, aliases


def link_finding(file: str, link: Link) -> Finding | None:
    reference, target = link
    if target.kind is not TargetKind.MISSING and not target.loose:
        return None
    what = "The link to" if reference.role.in_body else f"In `{reference.role.value}`,"
    what = f"{what} {quoted(reference.text)}"
    if target.loose:
        message = f"{what} was found only by guessing; write '/{quote(target.path)}'."
        return finding("loose-link", file, reference.line, message)
    if reference.role is Role.WIKILINK:
        message = f"{what} matches no page, or several; write that page, or link by its path."
    elif target.path.startswith(".."):
        message = f"{what} leads outside the bundle; move the file in, or use a full URL."
    else:
        message = f"{what} leads to no file; write that file, or correct the path."
    return finding("broken-link", file, reference.line, message)


def _at(target: Target, fragment: str) -> Target:
    return target._replace(fragment=fragment) if fragment else target

"""Tells which pages and files a concept names as what it rests on."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.dependencies import Dependency, Lines
from mkdocs_okf.bundle.model import Document, Link, Reference, Role, TargetKind
from mkdocs_okf.bundle.paths import MAY_BE_A_FILE, from_root, index_of, is_markdown, nfc
from mkdocs_okf.sources.reliance import RELIANCE, pages_under

REPO_SCHEME = "repo://"
_NAME_FILES = (Role.SOURCE, Role.DEPENDENCY)
_LINES = re.compile(r"L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?", re.I)
_ON_FORGE = re.compile(r"/(?:-/)?(?:blob|tree|raw|src(?:/branch)?)/(?P<rest>.+)")
_FIXED_VERSION = re.compile(r"[0-9a-f]{7,64}/|v?\d+\.\d[^/]*/|(?:commit|tag)/")


class Named(NamedTuple):
    """What one reference may mean: the first of `files` that there is, or else the page."""

    reference: Reference
    page: str | None = None
    files: tuple[str, ...] = ()
    """From the top of the repository."""
    lines: Lines | None = None


def named_by(
    bundle: Bundle,
    concept: Document,
    relied_on: Sequence[str],
    name_of: Callable[[str], str],
    repo_url: str,
) -> Iterator[Named]:
    """`name_of` turns a path from the bundle's root into one from the top of the repository."""
    pages = set(pages_under(bundle, concept.path, relied_on))
    for link in bundle.links[concept.path]:
        (reference, target), role = link, link.reference.role
        if target.kind is TargetKind.DOCUMENT:
            if target.path in pages:
                pages.remove(target.path)  # one page may be cited hundreds of times
                yield Named(reference, target.path)
        elif target.kind is TargetKind.FOLDER and "index.md" in reference.text:
            yield from [Named(reference, index_of(target.path))] if role in _NAME_FILES else []
        elif role in RELIANCE:
            is_page = reference.wiki_name is not None or is_markdown(target.path)
            is_missing = target.kind is TargetKind.MISSING and not target.path.startswith("..")
            page = target.path if is_page and is_missing and role is not Role.EMBED else None
            names = _names(concept, link, name_of, repo_url) if role in _NAME_FILES else ()
            files = tuple(nfc(name) for name in dict.fromkeys(names) if not _leads_out(name))
            if page or files:
                yield Named(reference, page, files, _lines(reference.text))


def linked_by(bundle: Bundle, page: Document, name_of: Callable[[str], str]) -> Iterator[Named]:
    """The links of a body that find nothing in the bundle, and so may mean a file beside it."""
    for reference, span in zip(page.outline.references, page.outline.spans, strict=True):
        if reference.role is Role.LINK and span.alt is None:
            link = Link(reference, bundle.resolver.resolve(page.path, reference))
            if link.target.kind is TargetKind.MISSING:
                names = (nfc(n) for n in _names(page, link, name_of, "") if not _leads_out(n))
                yield Named(reference, None, tuple(names), _lines(reference.text))


def forge_url(repo_url: str, source: Dependency, *, is_folder: bool) -> str:
    """On the repository's default branch."""
    host, path = urlsplit(repo_url).netloc.lower(), quote(source.file or "")
    kind, anchor = "tree" if is_folder else "blob", source.anchor
    if "gitlab" in host:
        kind, anchor = f"-/{kind}", anchor.replace("-L", "-")
    elif "bitbucket" in host:
        kind, anchor = "src", anchor.replace("-L", ":").replace("L", "lines-")
    return f"{repo_url}/{kind}/HEAD/{path}#{anchor}".removesuffix("#")


def _names(
    concept: Document, link: Link, name_of: Callable[[str], str], repo_url: str
) -> Iterator[str]:
    reference, target = link
    address = unquote(re.split("[?#]", reference.text.strip(), maxsplit=1)[0])
    if target.kind in (TargetKind.ASSET, TargetKind.FOLDER):
        yield name_of(target.path)
    elif address.lower().startswith(REPO_SCHEME):
        yield from_root("", address[len(REPO_SCHEME) :])
    elif target.kind is TargetKind.EXTERNAL:
        is_ours = repo_url and address.lower().startswith(repo_url.lower())
        found = _ON_FORGE.fullmatch(address, len(repo_url)) if is_ours else None
        if found and not _FIXED_VERSION.match(found["rest"]):
            parts = found["rest"].rstrip("/").split("/")  # a branch's name may hold slashes
            yield from (from_root("", "/".join(parts[n:])) for n in range(1, len(parts)))
    elif reference.wiki_name is None and address and MAY_BE_A_FILE.fullmatch(reference.text):
        yield name_of(from_root(concept.folder, address))
        if not address.startswith("."):
            yield from (name_of(from_root("", address)), from_root("", address))


def _leads_out(name: str) -> bool:
    return f"{name}/".startswith("../") or not name.isprintable() or "\\" in name or ":" in name


def _lines(text: str) -> Lines | None:
    found = _LINES.fullmatch(text.strip().partition("#")[2])
    return Lines(*sorted((int(found[1]), int(found[2] or found[1])))) if found else None

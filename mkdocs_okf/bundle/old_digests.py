"""Digests v1 and v2, which earlier releases stored. SPEC.md defines them, and they are frozen."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.content import hash_of
from mkdocs_okf.bundle.covered_keys import covered_by_v2, trimmed, without_bookkeeping
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.block import parse_frontmatter, split
from mkdocs_okf.bundle.frontmatter.keys import normalise
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.bundle.model import (
    CONVENTIONAL_HEADINGS,
    Document,
    MeaningV2,
    Reference,
    Role,
    TargetKind,
)
from mkdocs_okf.bundle.paths import from_root, nfc, without_suffix
from mkdocs_okf.bundle.tree import Tree, image_hash
from mkdocs_okf.markdown.canonical import Item, canonical, one_spaced

V1, V2 = "v1:", "v2:"
"""What a digest of each version starts with."""

_PATH = re.compile(r"\.{0,2}/.*|.*\.md(?:#.*)?", re.I)
_UNSAFE_IN_URL = re.compile(r"[^\w;/?:@&=+$,.!~*'()#%-]|%(?![0-9A-Fa-f]{2})", re.A)


Keys = dict[str, Value]


def digest_v1(tree: Tree, concept: Document, kept: Callable[[Keys], Keys] = dict) -> str:
    """`kept` may leave out keys that were added after the review."""
    parts, report, code = split(concept.text), Report(concept.path), tree.computation(concept)
    try:
        frontmatter = without_bookkeeping(normalise(parse_frontmatter(parts, report), report))
    except UnreadableError:
        return ""
    content = {
        "body": trimmed(parts.body),
        "computation": None if code is None else trimmed(code),
        "frontmatter": kept(frontmatter),
    }
    return V1 + hash_of(content)


def digest_v2(tree: Tree, concept: Document, kept: Callable[[Keys], Keys] | None = None) -> str:
    meaning = meaning_v2(concept, kept) if kept else concept.meaning_v2 or meaning_v2(concept)
    code = tree.computation(concept)
    targets = (tree.resolve(concept.path, image) for image in meaning.images)
    paths = (each.path for each in targets if each.kind is TargetKind.ASSET)
    images = (image_hash(path, tree.data(path)) for path in paths)
    content = {
        "computation": None if code is None else code.rstrip("\n"),
        "images": sorted(set(filter(None, images))),
        "page": meaning.hash,
    }
    return V2 + hash_of(content)


def meaning_v2(concept: Document, kept: Callable[[Keys], Keys] = dict) -> MeaningV2:
    """Of the file alone, without any keys that its folder gives it."""
    own = read_frontmatter(find_parts(concept.text), Report(concept.path))
    reduced = canonical(concept.body, partial(_target, concept.folder))
    fields = {
        key: _with_rooted_paths(key, value, concept.folder)
        for key, value in kept(covered_by_v2(own)).items()
    }
    written = fields.pop("title") if isinstance(fields.get("title"), str) else None
    title = written or _heading(reduced.items) or without_suffix(concept.path.rpartition("/")[2])
    content = {
        "body": reduced.items,
        "frontmatter": fields,
        "notes": reduced.notes,
        "title": one_spaced(str(title)),
    }
    images = (Reference(t, Role.WIKILINK if wiki else Role.LINK, 0) for t, wiki in reduced.images)
    return MeaningV2(hash_of(content), tuple(images))


def encoded_url(url: str) -> str:
    """One spelling, whether or not a formatter has percent-encoded it."""
    return _UNSAFE_IN_URL.sub(lambda unsafe: quote(unsafe[0]), url)


def _target(folder: str, written: str) -> str:
    if is_external(written):
        return encoded_url(written)
    path, rest = re.split(r"(?=[?#]|\Z)", written, maxsplit=1)
    return nfc((path and f"/{from_root(folder, unquote(path))}") + unquote(rest))


def _with_rooted_paths(key: str, value: Value, folder: str) -> Value:
    if key == "sources" and isinstance(value, tuple):
        return tuple(_with_rooted_paths(key, item, folder) for item in value)
    if key in ("sources", "executor", "attester") and isinstance(value, Mapping):
        return {
            k: _with_rooted_paths(k, v, folder) if k == "resource" else v for k, v in value.items()
        }
    if key in ("resource", "computation") and isinstance(value, str) and not is_external(value):
        return _target(folder, value) if key == "computation" or _PATH.fullmatch(value) else value
    return value


def _heading(items: list[Item]) -> str | None:
    """The text of an opening H1 that names the page."""
    if items[:1] != [["h1"]] or items.count(["h1"]) > 1:
        return None
    inside = items[1 : items.index(["end"])]
    text = " ".join(item for item in inside if isinstance(item, str))
    return None if text.lower() in CONVENTIONAL_HEADINGS else text

"""The review digest, which binds a verification to content. SPEC.md defines it to the byte."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.block import parse_frontmatter, split
from mkdocs_okf.bundle.frontmatter.keys import normalise
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.meaning import V1, V2, hash_of, meaning_of, trimmed, without_bookkeeping
from mkdocs_okf.bundle.model import Document, Meaning, TargetKind

_LFS_POINTER = re.compile(rb"version https://git-lfs[^\n]*\noid sha256:([0-9a-f]{64})\n")


def digest(bundle: Bundle, concept: Document) -> str:
    """The one that a new sign-off carries."""
    read = partial(read_image, bundle.root)
    return digest_v2(concept, computation_file(bundle, concept), bundle.resolver, read)


def digests(
    bundle: Bundle, concept: Document, versions: Set[str] = frozenset({V1, V2})
) -> Set[str]:
    """Those that stand for the concept as it is."""
    found = {digest(bundle, concept)} if V2 in versions else set()
    if V1 in versions:
        found.add(digest_v1(concept, computation_file(bundle, concept)))
    return found


def computation_file(bundle: Bundle, concept: Document) -> str | None:
    """The text of the file that `computation` names."""
    computation = bundle.computations.get(concept.path)
    return computation.code if computation and computation.file else None


def digest_v1(concept: Document, computation: str | None = None) -> str:
    parts, report = split(concept.text), Report(concept.path)
    try:
        frontmatter = without_bookkeeping(normalise(parse_frontmatter(parts, report), report))
    except UnreadableError:
        return ""
    content = {
        "body": trimmed(parts.body),
        "computation": None if computation is None else trimmed(computation),
        "frontmatter": frontmatter,
    }
    return V1 + hash_of(content)


def digest_v2(
    concept: Document,
    computation: str | None,
    resolver: Resolver,
    read: Callable[[str], bytes | None],
) -> str:
    """`read` gives the bytes at a path from the root."""
    meaning = meaning_of(concept)
    images = (image_hash(path, read(path)) for path in embedded(concept.path, meaning, resolver))
    return digest_of(meaning, computation, filter(None, images))


def digest_of(meaning: Meaning, computation: str | None = None, images: Iterable[str] = ()) -> str:
    """Version 2, given the hashes of the images."""
    content = {
        "computation": None if computation is None else computation.rstrip("\n"),
        "images": sorted(set(images)),
        "page": meaning.hash,
    }
    return V2 + hash_of(content)


def embedded(path: str, meaning: Meaning, resolver: Resolver, *kinds: TargetKind) -> Iterator[str]:
    """The paths of the assets that a body shows as images, and of targets of any other `kinds`."""
    for reference in meaning.images:
        target = resolver.in_bundle(path, reference)
        if target.kind is TargetKind.ASSET or target.kind in kinds:
            yield target.path


def read_image(root: Path, path: str) -> bytes | None:
    try:
        return (root / path).read_bytes()
    except OSError:
        return None


def image_hash(path: str, data: bytes | None) -> str | None:
    """The same on every checkout, whatever git does about line ends and large files."""
    if data is None:
        return None
    if pointer := _LFS_POINTER.match(data):
        return pointer[1].decode()
    is_text = path.lower().endswith(".svg")
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if is_text else data).hexdigest()

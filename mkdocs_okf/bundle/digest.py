"""Digest v3, which binds a verification to what its page shows. SPEC.md defines it to the byte."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from urllib.parse import unquote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.content import content_in, content_of, hash_of
from mkdocs_okf.bundle.covered_keys import without_disputes
from mkdocs_okf.bundle.embeds import Embeds, Excerpt
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.bundle.model import Content, Document, Reference, ShownLink, TargetKind
from mkdocs_okf.bundle.moves import Move
from mkdocs_okf.bundle.old_digests import V1, V2, digest_v1, digest_v2, encoded_url
from mkdocs_okf.bundle.paths import (
    MAY_BE_A_FILE,
    from_root,
    index_of,
    is_markdown,
    nfc,
    without_suffix,
)
from mkdocs_okf.bundle.tree import Tree, image_hash
from mkdocs_okf.markdown.canonical import one_spaced
from mkdocs_okf.markdown.tokens import split_notes

V3 = "v3:"
VERSIONS = frozenset({V1, V2, V3})

IN_BUNDLE = (TargetKind.DOCUMENT, TargetKind.FOLDER, TargetKind.ASSET)
_HAS_SUFFIX = re.compile(r"\.\w{1,5}$")
_BEFORE_QUERY = re.compile(r"(?=[?#]|\Z)")


def digest(bundle: Bundle, concept: Document) -> str:
    """The one that a new sign-off carries."""
    return Shown(bundle.tree, concept, bundle.rendered.get(concept.path)).digest()


def digest_alone(page: Document) -> str:
    """As if the bundle held no other file."""
    return Shown(Tree.of_page(page), page).digest()


def digests(bundle: Bundle, concept: Document, versions: Set[str] = VERSIONS) -> Set[str]:
    """All that stand for the concept's file as it is, in those versions."""
    old = ((V1, digest_v1), (V2, digest_v2))
    found = {made(bundle.tree, concept) for version, made in old if version in versions}
    if concept.meta.disputes:  # which those versions would take for a change
        found |= {made(bundle.tree, concept, without_disputes) for v, made in old if v in versions}
    return found | Shown(bundle.tree, concept).digests(bundle.moves) if V3 in versions else found


@dataclass(frozen=True, slots=True)
class _Name:
    """A page's or a file's name, which a move changes."""

    path: str
    spelling: Callable[[str], str]


class Shown:
    """All that a page shows, with the text that it embeds and the images in it."""

    def __init__(self, tree: Tree, page: Document, rendered: Content | None = None) -> None:
        """`rendered` is the body as MkDocs made it, under an overlay."""
        self._tree, self._paths = tree, set[str]()
        self._embeds = Embeds(page, tree.resolve, tree.page)
        self._may_have_been: dict[str, str] = {}
        """The other reading of each path in the frontmatter that leads to no file."""
        self.images: dict[str, str | None] = {}
        """The hash of each, by path."""
        self.embedded: dict[str, Document] = {}
        code, own = tree.computation(page), page.outline.computation
        code = own.code if code is None and own and page.meta.is_computation else code
        self._data = {
            "body": self._body(self._embeds.page, rendered or content_of(page)),
            "computation": None if code is None else code.rstrip("\n"),
            "frontmatter": dict(self._frontmatter(page)),
            "rendered": rendered is not None,
            "title": self._title(page),
        }

    def digest(self, renamed: Callable[[str], str] = str) -> str:
        """`renamed` gives the path to use for each file that the page names."""
        return V3 + hash_of(self._data, lambda name: nfc(name.spelling(renamed(name.path))))

    def digests(self, moves: Sequence[Move]) -> set[str]:
        """The present one, and those that it had before each move, or before a source went."""
        present, gone = {path: path for path in self._paths}, self._may_have_been
        found = set()
        for readings in ({}, *(dict([pair]) for pair in gone.items()), *([gone] if gone else [])):
            paths = present | readings
            found.add(self.digest(paths.__getitem__))
            for move in reversed(moves):
                if (earlier := {path: move.before(now) for path, now in paths.items()}) != paths:
                    paths = earlier
                    found.add(self.digest(paths.__getitem__))
        return found

    def _name(self, path: str, spelling: Callable[[str], str] = str) -> _Name:
        self._paths.add(path)
        return _Name(path, spelling)

    def _title(self, page: Document) -> object:
        return one_spaced(page.title) if page.has_own_title else self._name(page.path, _stem)

    def _body(self, within: Excerpt, content: Content) -> list[object]:
        return [content.hash, *(self._link(within, link) for link in content.links)]

    def _link(self, within: Excerpt, link: ShownLink) -> list[object]:
        page, reference = within.document, link.reference
        target, text = self._tree.resolve(page.path, reference), reference.text.strip()
        if target.kind in (TargetKind.EXTERNAL, TargetKind.ORIGINAL):
            return [encoded_url(target.path)]
        is_wiki, path = reference.wiki_name is not None, target.path
        if target.kind is TargetKind.FOLDER:
            path = index_of(path)
        elif target.kind is TargetKind.MISSING:  # as it will be, so that writing it changes nothing
            path = from_root(page.folder, path) if is_wiki else path
            path += "" if _HAS_SUFFIX.search(path) else ".md"
        label = self._label(text, path) if link.shows_name else []
        if link.is_image and (excerpt := self._embeds.excerpt(within, reference)):
            self.embedded[path] = excerpt.document
            body = self._body(excerpt, content_in(split_notes(excerpt.tokens)[0]))
            origin = [self._title(excerpt.document), excerpt.heading]
            return [{"embed": body, "from": origin}, *label]
        if link.is_image and target.kind is not TargetKind.DOCUMENT:
            self.images[path] = image_hash(path, self._tree.data(path))
            if self.images[path]:
                return [{"image": self.images[path]}, text.partition("#")[2], *label]
        rest = "".join(text.partition("#")[1:]) if is_wiki else _BEFORE_QUERY.split(text, 1)[1]
        is_here = text[:1] in ("", "#", "?")
        return ["" if is_here else {"to": self._name(path)}, nfc(unquote(rest)), *label]

    def _label(self, name: str, path: str) -> list[object]:
        """That of a wikilink which shows its name. A move respells it."""
        for spelling in (without_suffix, _stem):
            if spelling(path) and spelling(path) in name:
                before, _, after = name.partition(spelling(path))
                return [before, self._name(path, spelling), after]
        return [name]

    def _frontmatter(self, page: Document) -> Iterator[tuple[str, object]]:
        """Each path is spelled from the root, whether or not its file exists."""
        references = {each.text: each for each in page.meta.path_fields()}

        def with_paths(key: str, value: Value) -> object:
            if isinstance(value, str):
                is_path = key in ("resource", "computation", "sources") and value in references
                return self._path_field(page, references[value]) if is_path else value
            if key not in ("sources", "executor", "attester"):
                return value
            if isinstance(value, Mapping):
                return {k: with_paths(k, v) if k == "resource" else v for k, v in value.items()}
            return [with_paths(key, item) for item in value]

        for key, value in page.covered.items():
            if related := [each.reference for each in page.meta.relations if each.key == key]:
                yield key, [self._path_field(page, reference) for reference in related]
            elif key != "title" or not isinstance(value, str):
                yield key, with_paths(key, value)

    def _path_field(self, page: Document, reference: Reference) -> object:
        text, target = reference.text, self._tree.resolve(page.path, reference)
        if reference.wiki_name is not None:
            return self._label(text, target.path)
        if is_external(text) or not (target.kind in IN_BUNDLE or MAY_BE_A_FILE.fullmatch(text)):
            return text
        written, rest = (unquote(part) for part in _BEFORE_QUERY.split(text, 1))
        path, near = target.path, from_root(page.folder, written)
        if target.kind not in IN_BUNDLE:
            rooted = near if written.startswith(".") else from_root("", written)
            path, other = (near, rooted) if is_markdown(written) else (rooted, near)
            self._may_have_been |= {path: other} if path != other else {}
        return [self._name(path, without_suffix), nfc(rest)]


def _stem(path: str) -> str:
    return without_suffix(posixpath.basename(path))

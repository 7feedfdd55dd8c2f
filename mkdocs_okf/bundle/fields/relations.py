"""Reads the keys that link to other pages: three by name, and any that holds wikilinks."""

from collections.abc import Iterator, Mapping

from mkdocs_okf.bundle.fields.reader import items_of
from mkdocs_okf.bundle.frontmatter.keys import TOP_KEYS, in_any_style
from mkdocs_okf.bundle.frontmatter.wikilinks import wikilinks_in
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar
from mkdocs_okf.bundle.model import Reference, Relation, Role
from mkdocs_okf.bundle.paths import is_markdown

_ROLES = {"dependson": Role.DEPENDENCY, "related": Role.RELATION, "seealso": Role.RELATION}
_NO_RELATIONS = TOP_KEYS | {"owner", "owners"}


def read_relations(nodes: Mapping[str, Node]) -> Iterator[Relation]:
    for key, node in nodes.items():
        if key in _NO_RELATIONS or isinstance(node, Pairs):
            continue
        role = _ROLES.get(in_any_style(key))
        items = [wikilinks_in(node)] if wikilinks_in(node) else map(wikilinks_in, items_of(node))
        found = [
            links or (_paths_in(item) if role else [])
            for links, item in zip(items, items_of(node), strict=True)
        ]
        if all(found):  # or some of what is written would be shown nowhere
            for link in (link for links in found for link in links):
                yield Relation(key, Reference(link.text, role or Role.RELATION, link.line))


def with_wikilinks_as_sources(sources: Node) -> Items:
    """An entry of `sources` for each wikilink that YAML took for a list, or for one text."""

    def entries(item: Node) -> list[Node]:
        is_bare = isinstance(item, Pairs) and len(item.pairs) == 1
        written = item.get("resource") if is_bare and isinstance(item, Pairs) else item
        links = wikilinks_in(written or item) or wikilinks_in(Items((item,), item.line))
        found = (Pairs(((Scalar("resource", link.line), link),), link.line) for link in links)
        return [*found] or [item]

    return Items(tuple(each for item in items_of(sources) for each in entries(item)), sources.line)


def _paths_in(item: Node) -> list[Scalar]:
    if not isinstance(item, Scalar) or not item.text:
        return []
    paths = [path.strip() for path in item.text.split(",")]
    return [Scalar(path, item.line) for path in paths] if all(map(is_markdown, paths)) else [item]

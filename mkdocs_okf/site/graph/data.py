"""The data that the explorer loads. assets/okf/graph/model.js reads it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from mkdocs_okf.cache import NO_CACHE, Cache
from mkdocs_okf.site.summaries import GraphNode

MAX_DESCRIPTION = 240


def graph_data(nodes: Sequence[GraphNode], cache: Cache = NO_CACHE) -> dict[str, object]:
    """One list for each property of a node. Whatever repeats is an index into another list."""
    from mkdocs_okf.site.graph.layout import SPACING, layout  # its libraries are slow to import

    nodes = sorted(nodes, key=lambda node: node.entry.url)
    entries = [node.entry for node in nodes]
    number = {entry.url: index for index, entry in enumerate(entries)}

    def numbers(urls: Iterable[str], own: int) -> list[int]:
        return sorted({number[url] for url in urls if url in number} - {own})

    links = [numbers(node.links, index) for index, node in enumerate(nodes)]
    frequency = Counter(entry.type or "" for entry in entries)
    types = {name: index for index, (name, _) in enumerate(frequency.most_common())}
    kinds = [types[entry.type or ""] for entry in entries]
    standings = {each: i for i, each in enumerate(dict.fromkeys(e.standing for e in entries))}
    placed = cache.result(("layout", links, kinds), partial(layout, links, kinds))
    return {
        "spacing": SPACING,
        "types": list(types),
        "standings": [standing.for_scripts() for standing in standings],
        "clusters": [
            {"x": disc.x, "y": disc.y, "radius": disc.radius, "members": disc.members}
            for disc in placed.discs
        ],
        "nodes": {
            "url": list(number),
            "title": [entry.title for entry in entries],
            "description": [_shortened(entry.description or "") for entry in entries],
            "type": kinds,
            "standing": [standings[entry.standing] for entry in entries],
            "x": [x for x, _ in placed.positions],
            "y": [y for _, y in placed.positions],
            "links": links,
            "relies_on": [numbers(node.relies_on, index) for index, node in enumerate(nodes)],
        },
        "relies_on_hidden": [index for index, node in enumerate(nodes) if node.relies_on_hidden],
        "successors": [
            [index, number[node.successor]]
            for index, node in enumerate(nodes)
            if node.successor is not None and node.successor in number
        ],
    }


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_DESCRIPTION else text[: MAX_DESCRIPTION - 1].rstrip() + "…"

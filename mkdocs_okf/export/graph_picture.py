"""The graph as a still picture: where each concept, link and label goes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.site.graph.layout import layout
from mkdocs_okf.site.summaries import GraphNode, PageSummary

_WIDTH, _MARGIN, _MOST_ZOOM = 900, 90, 4
_LETTER, _LINE, _MOST_LETTERS = 6.4, 14, 26
_MOST_LABELS = 300

_Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Dot:
    entry: PageSummary
    x: int
    y: int
    label: str
    """Empty if there is no room for it."""


@dataclass(frozen=True, slots=True)
class GraphPicture:
    width: int
    height: int
    radius: float
    dots: Sequence[Dot]
    lines: Sequence[tuple[Dot, Dot]]


def graph_picture(nodes: Sequence[GraphNode]) -> GraphPicture:
    """Of at least one node. Those with the most links get their labels first."""
    number = {node.entry.url: index for index, node in enumerate(nodes)}
    links = [sorted({number[url] for url in node.links if url in number}) for node in nodes]
    types = list(dict.fromkeys(node.entry.type for node in nodes))
    xs, ys = zip(*layout(links, [types.index(n.entry.type) for n in nodes]).positions, strict=True)
    left, top = min(xs), min(ys)
    zoom = min((_WIDTH - 2 * _MARGIN) / max(max(xs) - left, max(ys) - top, 1), _MOST_ZOOM)
    indent, radius = (_WIDTH - (max(xs) - left) * zoom) / 2, min(7 * zoom, 7)
    places = [
        (round(indent + (x - left) * zoom), round(_LINE + (y - top) * zoom))
        for x, y in zip(xs, ys, strict=True)
    ]
    pairs = sorted({(min(a, b), max(a, b)) for a, others in enumerate(links) for b in others})
    degrees, labels = Counter(end for pair in pairs for end in pair), dict[int, str]()
    taken: list[_Box] = [(x - radius, y - radius, x + radius, y + radius) for x, y in places]
    for index in sorted(range(len(nodes)), key=lambda each: -degrees[each])[:_MOST_LABELS]:
        title, (x, y) = nodes[index].entry.title, places[index]
        label = title if len(title) <= _MOST_LETTERS else f"{title[: _MOST_LETTERS - 1]}…"
        half = _LETTER * sum(1 if letter < "\u2e80" else 2 for letter in label) / 2
        box = (x - half, y + radius + 1, x + half, y + radius + _LINE)
        if not any(_overlap(box, other) for other in taken):
            labels[index] = label
            taken.append(box)
    dots = [Dot(node.entry, *places[n], labels.get(n, "")) for n, node in enumerate(nodes)]
    height = max(dot.y for dot in dots) + 2 * _LINE
    return GraphPicture(_WIDTH, height, radius, dots, [(dots[a], dots[b]) for a, b in pairs])


def _overlap(a: _Box, b: _Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

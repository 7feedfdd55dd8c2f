"""Which concepts rely on which, directly and further down."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Role, TargetKind

Edges = Mapping[str, Sequence[str]]

RELIANCE = (Role.SOURCE, Role.CITATION, Role.DEPENDENCY, Role.EMBED, Role.EXECUTOR, Role.ATTESTER)


class Reachability:
    """Which of some `marked` nodes each node leads to, through any number of edges.

    A set of marked nodes is an integer with one bit for each, which keeps long chains and cycles
    near linear in time. Sets list their members in the order of `marked`.
    """

    def __init__(self, edges: Edges, marked: Sequence[str]) -> None:
        self._marked = marked
        self._position = {node: position for position, node in enumerate(marked)}
        self._reached: dict[str, int] = {}
        if marked and any(edges.values()):
            self._spread(edges)

    def _spread(self, edges: Edges) -> None:
        for members in components(edges):
            reached = 0
            for member in members:
                for other in edges.get(member, ()):
                    reached |= self.of(other) | self.bits([other])
            self._reached.update(dict.fromkeys(members, reached))

    def of(self, node: str) -> int:
        return self._reached.get(node, 0)

    def bits(self, nodes: Iterable[str]) -> int:
        return sum(1 << self._position[node] for node in nodes if node in self._position)

    def members(self, bits: int) -> Iterator[str]:
        while bits:
            lowest = bits & -bits
            yield self._marked[lowest.bit_length() - 1]
            bits ^= lowest


def reversed_edges(edges: Mapping[str, Iterable[str]]) -> Edges:
    found = defaultdict(list)
    for node, others in edges.items():
        for other in others:
            found[other].append(node)
    return dict(found)


def leading_to(edges: Edges, ends: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each node that has a path to one of `ends`, and that end."""
    if ends:
        import networkx as nx

        graph = nx.from_dict_of_lists({**dict.fromkeys(ends, ()), **edges}, nx.DiGraph)
        yield from ((node, end) for end in ends for node in nx.ancestors(graph, end))


def components(edges: Edges) -> Iterator[Collection[str]]:
    """Groups of nodes that lead to each other, each after all that it leads to."""
    import networkx as nx  # slow to import, and many bundles have no edges

    groups = nx.condensation(nx.DiGraph((a, b) for a, others in edges.items() for b in others))
    for group in reversed(list(nx.topological_sort(groups))):
        yield groups.nodes[group]["members"]


def direct_reliance(bundle: Bundle) -> Edges:
    """For each concept's path, the paths of the concepts that it relies on directly."""
    paths = [concept.path for concept in bundle.concepts.values()]
    edges = {p: bundle.linked_concepts(p, *RELIANCE) for p in paths}
    computations = {path for path in paths if bundle.documents[path].meta.is_computation}
    if not computations:
        return edges
    linked = {
        path: [
            o for o in bundle.linked_concepts(path, Role.LINK, Role.WIKILINK) if o in computations
        ]
        for path in paths
    }
    # Computations go first, since what they link to is part of what they rely on.
    for are_computations in (True, False):
        linking = [p for p in paths if linked[p] and (p in computations) == are_computations]
        reach = Reachability(edges, linking)
        for path in linking:
            used = (other for other in linked[path] if not reach.of(other) & reach.bits([path]))
            edges[path] = list(dict.fromkeys((*edges[path], *used)))
    return edges


def pages_under(bundle: Bundle, path: str, relied_on: Sequence[str]) -> list[str]:
    """With the pages that have no `type`, which a concept may cite or name as sources too."""
    named = (
        target.path
        for reference, target in bundle.links[path]
        if reference.role in (Role.SOURCE, Role.DEPENDENCY, Role.CITATION)
        if target.kind is TargetKind.DOCUMENT and target.path != path
    )
    return list(dict.fromkeys((*relied_on, *(p for p in named if bundle.documents[p].is_content))))

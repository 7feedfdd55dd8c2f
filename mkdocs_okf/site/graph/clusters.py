"""Groups the nodes of a graph into clusters of bounded size."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import networkx as nx

MAX_CLUSTER = 160
"""A spring layout is quadratic, so this bound keeps the whole layout linear."""

MAX_UNDIVIDED = 40
"""A graph this small reads best as one picture."""

_LEAST_GAIN = 0.01
"""Of modularity, for the Louvain method to go on to a further level."""


def clusters(graph: "nx.Graph[int]", kinds: Sequence[int]) -> list[list[int]]:
    """Every node in one cluster, the largest first. Loose nodes are grouped by their kind."""
    count = len(graph)
    if count <= MAX_UNDIVIDED:
        return [list(range(count))] if count else []
    communities = list(_communities(graph))
    least = max(3, math.isqrt(count) // 4)
    large = [members for members in communities if len(members) >= least]
    home = {node: index for index, members in enumerate(large) for node in members}

    # Scraps would litter the overview. They join, or gather beside, the cluster they link to most.
    pools: defaultdict[int | None, list[list[int]]] = defaultdict(list)
    for scrap in (members for members in communities if len(members) < least):
        near = Counter(home[other] for node in scrap for other in graph[node] if other in home)
        host = near.most_common(1)[0][0] if near else None
        if host is not None and len(large[host]) + len(scrap) <= MAX_CLUSTER:
            large[host] += scrap
        else:
            pools[host].append(scrap)
    loose = pools.pop(None, [])
    for pool in pools.values():
        if sum(map(len, pool)) < least:
            loose += pool
        else:
            large += _portions(pool, kinds)
    large += _portions(loose, kinds)
    return sorted(map(sorted, large), key=lambda members: (-len(members), members[0]))


def _portions(scraps: list[list[int]], kinds: Sequence[int]) -> Iterator[list[int]]:
    scraps = sorted(scraps, key=lambda scrap: (len(scrap) == 1, kinds[scrap[0]], scrap[0]))
    return _even_parts([node for scrap in scraps for node in scrap])


def _communities(graph: "nx.Graph[int]") -> Iterator[list[int]]:
    """The Louvain method has no bound on size, so a community that is too large is cut up."""
    for community in nx.community.louvain_communities(graph, threshold=_LEAST_GAIN, seed=1):
        members = sorted(community)
        if len(members) <= MAX_CLUSTER:
            yield members
        else:  # in the order of a depth-first walk, which keeps neighbours together
            yield from _even_parts(list(nx.dfs_preorder_nodes(part_of(graph, members))))


def _even_parts(nodes: list[int]) -> Iterator[list[int]]:
    """As few clusters as will hold the nodes, all of about one size."""
    parts = math.ceil(len(nodes) / MAX_CLUSTER)
    for part in range(parts):
        yield nodes[part * len(nodes) // parts : (part + 1) * len(nodes) // parts]


def part_of(graph: "nx.Graph[int]", members: Sequence[int]) -> "nx.Graph[int]":
    """Unlike `subgraph`, this keeps the nodes in the order of `members`."""
    inside = set(members)
    return nx.from_dict_of_lists(
        {node: [n for n in graph[node] if n in inside] for node in members}
    )

"""Groups the nodes of a graph into clusters of bounded size."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

Adjacency = Sequence[Sequence[int]]
"""For each node, its neighbours in either direction."""

MAX_CLUSTER = 160
"""A spring layout is quadratic, so this bound keeps the whole layout linear."""

MAX_UNDIVIDED = 40
"""A graph this small reads best as one picture."""

_LEVELS = 6
_SWEEPS = 4


def clusters(adjacency: Adjacency, kinds: Sequence[int]) -> list[list[int]]:
    """Every node in one cluster, the largest first. Loose nodes are grouped by their kind."""
    count = len(adjacency)
    if count <= MAX_UNDIVIDED:
        return [list(range(count))] if count else []
    communities = _communities(adjacency)
    least = max(3, math.isqrt(count) // 4)
    large = [members for members in communities if len(members) >= least]
    home = {node: index for index, members in enumerate(large) for node in members}

    # Scraps would litter the overview. They join, or gather beside, the cluster they link to most.
    pools: defaultdict[int | None, list[list[int]]] = defaultdict(list)
    for scrap in (members for members in communities if len(members) < least):
        near = Counter(home[other] for node in scrap for other in adjacency[node] if other in home)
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
    """As few clusters as will hold the scraps, all of about one size."""
    scraps = sorted(scraps, key=lambda scrap: (len(scrap) == 1, kinds[scrap[0]], scrap[0]))
    nodes = [node for scrap in scraps for node in scrap]
    parts = math.ceil(len(nodes) / MAX_CLUSTER)
    for part in range(parts):
        yield nodes[part * len(nodes) // parts : (part + 1) * len(nodes) // parts]


def _communities(adjacency: Adjacency) -> list[list[int]]:
    """The Louvain method, with bounds on a community's size and on the sweeps."""
    groups = [[node] for node in range(len(adjacency))]
    weights = [dict.fromkeys(neighbours, 1) for neighbours in adjacency]
    for _ in range(_LEVELS):
        joined = _join(weights, [len(group) for group in groups])
        number = {label: index for index, label in enumerate(dict.fromkeys(joined))}
        if len(number) == len(groups):
            break
        merged: list[list[int]] = [[] for _ in number]
        between: list[dict[int, int]] = [defaultdict(int) for _ in number]
        for group, label in enumerate(joined):
            merged[number[label]] += groups[group]
            row = between[number[label]]
            for other, weight in weights[group].items():
                row[number[joined[other]]] += weight
        groups, weights = merged, between
    return groups


def _join(weights: Sequence[dict[int, int]], sizes: Sequence[int]) -> list[int]:
    """Moves each group to the neighbouring community, with room, that raises modularity most."""
    degrees = [sum(row.values()) for row in weights]
    total = sum(degrees) or 1
    labels, volume, filled = list(range(len(weights))), list(degrees), list(sizes)
    for _ in range(_SWEEPS):
        before = list(labels)
        for group, row in enumerate(weights):
            best = labels[group]
            volume[best] -= degrees[group]
            filled[best] -= sizes[group]
            ties = {best: 0}
            for other, weight in row.items():
                if other != group:
                    ties[labels[other]] = ties.get(labels[other], 0) + weight
            most, share, room = -math.inf, degrees[group] / total, MAX_CLUSTER - sizes[group]
            for label, weight in ties.items():
                gain = weight - volume[label] * share
                if gain > most and filled[label] <= room:
                    most, best = gain, label
            labels[group] = best
            volume[best] += degrees[group]
            filled[best] += sizes[group]
        if labels == before:
            break
    return labels

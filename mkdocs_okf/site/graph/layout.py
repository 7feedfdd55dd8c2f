"""Places every node: a spring layout inside each cluster, and the clusters packed side by side."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from mkdocs_okf.site.graph.clusters import MAX_UNDIVIDED, clusters, part_of

Points = NDArray[np.complex128]
"""Each point is x + yj."""

SPACING = 20
"""No two nodes are nearer than this."""

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_SUNFLOWER_SCALE = (SPACING + 1.5) / 1.54  # its closest seeds are 1.546 apart; rounding takes 1.42
_SEATS_PER_NODE = 1.6  # spare seats let a cluster keep the shape that the springs gave it
_PACKING_GRID = 201
_LANDSCAPE = 1.5


@dataclass(frozen=True, slots=True)
class Disc:
    x: int
    y: int
    radius: int
    members: Sequence[int]


@dataclass(frozen=True, slots=True)
class Layout:
    positions: Sequence[tuple[int, int]]
    discs: Sequence[Disc]


def layout(links: Sequence[Sequence[int]], kinds: Sequence[int]) -> Layout:
    """For each node, `links` has the nodes that it links to, and `kinds` its type."""
    graph = nx.from_dict_of_lists(dict(enumerate(links)))
    groups = clusters(graph, kinds)
    shapes = [_arrange(members, graph) for members in groups]
    if len(graph) <= MAX_UNDIVIDED:  # screens and labels are both wider than tall
        shapes = [shape.real * _LANDSCAPE + shape.imag * 1j for shape in shapes]
    radii = [math.ceil(np.abs(shape).max()) + SPACING for shape in shapes]
    positions = [(0, 0)] * len(graph)
    discs = []
    centres = _pack(radii, _ties(groups, graph))
    for members, shape, radius, centre in zip(groups, shapes, radii, centres, strict=True):
        x, y = round(centre.real), round(centre.imag)
        discs.append(Disc(x, y, radius, members))
        for node, point in zip(members, shape.tolist(), strict=True):
            positions[node] = x + round(point.real), y + round(point.imag)
    return Layout(positions, discs)


def _sunflower(count: int) -> Points:
    """Seats that fill a disc evenly, from its middle outwards."""
    seeds = np.arange(count)
    seats = _SUNFLOWER_SCALE * np.sqrt(seeds + 0.5) * np.exp(1j * _GOLDEN_ANGLE * seeds)
    return np.asarray(seats, dtype=np.complex128)


def _arrange(members: Sequence[int], graph: "nx.Graph[int]") -> Points:
    """A seat for each member, as near as possible to where the springs put it."""
    count = len(members)
    part = part_of(graph, members)
    if nx.is_empty(part):
        return _sunflower(count)
    linked = nx.to_numpy_array(part, members) > 0
    wanted = _spring(linked, steps=200 if count <= MAX_UNDIVIDED else 30)

    # Springs crowd the middle and fling loose nodes away. Going by rank spreads them evenly.
    wanted -= complex(median(wanted.real), median(wanted.imag))
    rank = np.abs(wanted).argsort(kind="stable").argsort(kind="stable")
    wanted = _SUNFLOWER_SCALE * np.sqrt(rank * _SEATS_PER_NODE) * np.exp(1j * np.angle(wanted))

    seats = _sunflower(math.ceil(count * _SEATS_PER_NODE))
    distances = np.abs(wanted[:, None] - seats)
    taken = np.zeros(count, dtype=int)
    for index in sorted(range(count), key=lambda index: -len(part[members[index]])):
        taken[index] = distances[index].argmin()
        distances[:, taken[index]] = np.inf
    return seats[taken]


def _spring(linked: NDArray[np.bool_], steps: int) -> Points:
    """Fruchterman and Reingold: all nodes repel, links pull, and the steps get shorter.

    With points as complex numbers, this is several times as fast as `nx.spring_layout`.
    """
    chance, ideal = random.Random(1).random, 1 / math.sqrt(len(linked))
    points = np.array([complex(chance(), chance()) for _ in linked], dtype=np.complex64)
    for step in np.linspace(0.1, 0, steps, endpoint=False).tolist():
        apart = points[:, None] - points
        distance = np.abs(apart).clip(0.01)
        force = (apart * ((ideal / distance) ** 2 - linked * distance / ideal)).sum(axis=1)
        points += step * force / np.abs(force).clip(0.01)
    return points.astype(np.complex128)


def _ties(groups: Sequence[Sequence[int]], graph: "nx.Graph[int]") -> list[Counter[int]]:
    """For each cluster, the number of edges to each cluster before it."""
    home = {node: index for index, members in enumerate(groups) for node in members}
    return [
        Counter(home[b] for a in members for b in graph[a] if home[b] < index)
        for index, members in enumerate(groups)
    ]


def _pack(radii: Sequence[int], ties: Sequence[Counter[int]]) -> list[complex]:
    """Puts each disc on the free spot nearest to the middle and to the discs it is tied to."""
    if len(radii) < 2:
        return [0j] * len(radii)
    gap = SPACING + sum(radii) / len(radii) / 8
    # With the large discs first, they rule out at most 4π/16 of this square, so a spot is left.
    reach = 2 * math.hypot(*(radius + gap for radius in radii))
    axis = np.linspace(-reach, reach, _PACKING_GRID)
    spots = (axis[:, None] + 1j * axis).ravel()
    off_centre = np.hypot(spots.real / _LANDSCAPE, spots.imag)
    clearance = np.full(spots.shape, np.inf)
    centres: list[complex] = []
    for radius, tied in zip(radii, ties, strict=True):
        cost = off_centre.copy()
        strongest = tied.most_common(3)
        for other, edges in strongest:
            cost += 0.5 * edges / sum(n for _, n in strongest) * np.abs(spots - centres[other])
        cost[clearance < radius + gap] = np.inf
        centres.append(complex(spots[cost.argmin()]))
        clearance = np.minimum(clearance, np.abs(spots - centres[-1]) - radius)
    return centres

"""The explorer's data and layout, and the choice of neighbours on a concept's page."""

import json
import math
import os
import random
import subprocess
import sys
from datetime import UTC, datetime
from itertools import combinations

import numpy as np
import pytest

from mkdocs_okf.site.graph.clusters import MAX_CLUSTER
from mkdocs_okf.site.graph.data import MAX_DESCRIPTION, graph_data
from mkdocs_okf.site.summaries import GraphNode, PageSummary, TrustSummary
from mkdocs_okf.trust.verdicts import Freshness, Tier


def node(name, links=(), relies_on=(), successor=None, **entry):
    return GraphNode(
        PageSummary(name.title(), name, **entry), tuple(links), tuple(relies_on), successor
    )


def numbered(count, targets):
    """Concepts whose index in the data is their number."""
    return [
        node(f"{i:05}", (f"{j:05}" for j in targets(i)), type=f"Type {i % 3}") for i in range(count)
    ]


def scattered(count):
    return numbered(count, lambda i: random.Random(i).sample(range(count), 3))


def test_data_holds_every_concept_edge_and_standing():
    due = TrustSummary(
        tier=Tier.HUMAN_REVIEWED,
        freshness=Freshness.FRESH,
        stale_after=datetime(2030, 1, 1, tzinfo=UTC),
    )
    nodes = [
        node("sales", ["revenue"], successor="revenue", type="Metric"),
        node("revenue", ["sales", "orders"], ["orders"], type="Metric", standing=due),
        node("orders", type="Table", description="One row an order."),
    ]
    data = json.loads(json.dumps(graph_data(nodes)))
    columns = data["nodes"]
    assert columns["url"] == ["orders", "revenue", "sales"]
    assert columns["description"] == ["One row an order.", "", ""]
    assert columns["links"] == [[], [0, 2], [1]]
    assert columns["relies_on"] == [[], [0], []]
    assert data["successors"] == [[2, 1]]
    assert data["types"] == ["Metric", "Table"]
    assert columns["type"] == [1, 0, 0]
    assert data["standings"][columns["standing"][1]] == due.for_scripts()


def test_edges_to_itself_or_to_nothing_are_left_out():
    data = graph_data([node("a", ["a", "b", "b", "gone"], ["gone"], "gone"), node("b")])
    assert data["nodes"]["links"] == [[1], []]
    assert data["nodes"]["relies_on"] == [[], []]
    assert data["successors"] == []


def test_a_long_description_is_cut():
    [description] = graph_data([node("a", description="x" * 5000)])["nodes"]["description"]
    assert len(description) == MAX_DESCRIPTION
    assert description.endswith("…")


SHAPES = {
    "empty": list,
    "one": lambda: numbered(1, lambda i: []),
    "pair": lambda: numbered(2, lambda i: [0]),
    "small": lambda: scattered(30),
    "no edges": lambda: numbered(1000, lambda i: []),
    "pairs": lambda: numbered(600, lambda i: [i ^ 1]),
    "complete": lambda: numbered(200, lambda i: range(200)),
    "random": lambda: scattered(1500),
    "star": lambda: numbered(10_001, lambda i: [0]),
    "chain": lambda: numbered(5000, lambda i: [i + 1]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_is_laid_out_in_bounded_clusters_with_no_overlap(shape):
    nodes = SHAPES[shape]()
    data = json.loads(json.dumps(graph_data(nodes), allow_nan=False))
    clusters = data["clusters"]
    points = np.array(data["nodes"]["x"]) + 1j * np.array(data["nodes"]["y"])

    assert sorted(i for each in clusters for i in each["members"]) == list(range(len(nodes)))
    for cluster in clusters:
        own = points[cluster["members"]]
        assert len(own) <= MAX_CLUSTER
        assert abs(own - complex(cluster["x"], cluster["y"])).max() < cluster["radius"]
        gaps = abs(own[:, None] - own)[np.triu_indices(len(own), 1)]
        assert (gaps >= data["spacing"]).all()
    for a, b in combinations(clusters, 2):
        assert math.dist((a["x"], a["y"]), (b["x"], b["y"])) > a["radius"] + b["radius"]


def test_concepts_that_link_to_each_other_share_a_cluster():
    groups = [list(range(first, 100, 5)) for first in range(5)]
    nodes = numbered(100, lambda i: groups[i % 5] + ([i + 1] if i < 4 else []))
    assert sorted(cluster["members"] for cluster in graph_data(nodes)["clusters"]) == groups


def test_unlinked_concepts_are_grouped_by_type():
    data = graph_data(numbered(3 * MAX_CLUSTER, lambda i: []))
    kinds = [{data["nodes"]["type"][i] for i in each["members"]} for each in data["clusters"]]
    assert kinds == [{0}, {1}, {2}]


def test_the_order_of_concepts_changes_nothing():
    nodes = scattered(200)
    assert graph_data(nodes) == graph_data(nodes[::-1])


def test_the_hash_seed_changes_nothing():
    script = "import runpy, sys; t = runpy.run_path(sys.argv[1]); "
    script += "print(t['graph_data'](t['scattered'](300)))"
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, __file__], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second

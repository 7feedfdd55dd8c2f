"""What a node leads to, through chains and cycles."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_okf.sources.reliance import Reachability

NODES = "abcdefgh"
nodes = st.lists(st.sampled_from(NODES), unique=True, max_size=3)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.dictionaries(st.sampled_from(NODES), nodes), nodes)
def test_reach_equals_a_plain_walk(edges, marked):
    reach = Reachability(edges, marked)
    for node in NODES:
        walked = set(edges.get(node, ()))
        for _ in NODES:
            walked |= {other for each in walked for other in edges.get(each, ())}
        assert list(reach.members(reach.of(node))) == [each for each in marked if each in walked]

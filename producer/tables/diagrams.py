"""Draws a dataset's tables and foreign keys as entity diagrams in Mermaid."""

import re
from collections.abc import Iterator, Sequence, Set

import networkx as nx

from mkdocs_okf.edit.markup import escaped, fenced, one_line
from producer.tables.facts import ForeignKey, Table

HEADING = "Relationships"

_MOST_TABLES = 10
"""In one diagram, besides those that its keys lead to."""
_MOST_KEYS = 60
_MOST_DIAGRAMS = 30


def diagram_parts(tables: Sequence[Table]) -> dict[str, str]:
    """Only keys are drawn, so that no other change to a table changes the dataset's page."""
    by_name = {table.name: table for table in tables}
    graph: nx.Graph[str] = nx.Graph()
    for table in sorted(tables, key=lambda table: table.name):
        for key in table.foreign_keys:
            is_here = not key.table.dataset and key.table.name in by_name
            graph.add_edge(table.name, key.table.name if is_here else table.name)
    groups = [group for group in _clusters(graph) if any(by_name[n].foreign_keys for n in group)]
    parts = {HEADING: f"# {HEADING}"} if groups else {}
    for group in groups[:_MOST_DIAGRAMS]:
        hub = max(group, key=lambda name: len(graph[name]))
        picture = fenced("\n".join(_lines([by_name[name] for name in group])), "mermaid")
        if len(groups) == 1:
            parts[f"{HEADING}:all"] = picture
        else:
            parts[f"{HEADING}:around {hub}"] = f"## Around {escaped(hub)}\n\n{picture}"
    if groups[_MOST_DIAGRAMS:]:
        parts[f"{HEADING}:more"] = "The other tables are not drawn. Their pages list their joins."
    return parts


def _clusters(graph: "nx.Graph[str]") -> list[list[str]]:
    """The largest first. Small ones share a diagram while they fit."""
    pieces = [sorted(piece) for piece in _pieces(graph, set(graph))]
    groups: list[list[str]] = []
    for piece in sorted(pieces, key=lambda piece: (-len(piece), piece)):
        if groups and len(groups[-1]) + len(piece) <= _MOST_TABLES:
            groups[-1] += piece
        elif piece:
            groups.append(piece)
    return groups


def _pieces(graph: "nx.Graph[str]", names: Set[str]) -> Iterator[Set[str]]:
    if len(names) <= _MOST_TABLES:
        yield names
        return
    ordered = sorted(names)
    numbers = {name: number for number, name in enumerate(ordered)}
    # With numbers, since the order of a set of names changes from one run to the next.
    part: nx.Graph[int] = nx.Graph()
    part.add_nodes_from(numbers.values())
    part.add_edges_from((numbers[a], numbers[b]) for a, b in graph.edges(ordered) if b in names)
    communities = nx.community.louvain_communities(part, seed=0)
    if len(communities) == 1:  # a star, as a rule
        starts = range(0, len(ordered), _MOST_TABLES)
        yield from (set(ordered[start : start + _MOST_TABLES]) for start in starts)
        return
    for community in communities:
        yield from _pieces(graph, {ordered[number] for number in community})


def _lines(tables: Sequence[Table]) -> Iterator[str]:
    yield "erDiagram"
    keys = [(table, key) for table in tables for key in table.foreign_keys]
    for table, key in sorted(keys, key=lambda pair: (pair[0].name, pair[1].columns))[:_MOST_KEYS]:
        parent, child = _quoted(str(key.table)), _quoted(table.name)
        yield f"  {parent} {_line(table, key)} {child} : {_quoted(', '.join(key.columns))}"


def _line(table: Table, key: ForeignKey) -> str:
    """Its ends say whether a row must refer to another, and whether several may refer to one."""
    required = {each.name for each in table.columns if each.required} | set(table.primary_key)
    is_unique = key.columns in (table.primary_key, *table.unique_keys)
    return f"{'||' if required.issuperset(key.columns) else '|o'}--{'o|' if is_unique else 'o{'}"


def _quoted(name: str) -> str:
    """Mermaid has no escapes in a name."""
    return '"' + (re.sub(r"[^\w .,$-]", "_", one_line(name))[:100] or "_") + '"'

"""Works out where each column of a dbt model comes from, and which columns a metric uses."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from sqlglot import exp

from mkdocs_okf.bundle.columns import ROWS, UNKNOWN, ColumnName, Derivation, TableColumns
from mkdocs_okf.databases.lineage import (
    KnownTable,
    Traced,
    columns_named,
    dialect_of,
    trace_columns,
)
from mkdocs_okf.errors import UserError
from mkdocs_okf.workers import parallel_map
from producer.dbt.artifacts import Node
from producer.dbt.project import BUILT, Project
from producer.dbt.warehouse import Warehouse

_WEIGHT = 12
_PARENT = "okf_parent_"
_MEMBER = re.compile(r"""(?:Dimension|Entity)\(\s*['"](\w+)""")


class Lineage:
    def __init__(
        self, project: Project, warehouse: Warehouse, earlier: Mapping[str, TableColumns | None]
    ) -> None:
        """`earlier` is what the pages have recorded, by id."""
        self._project, self._warehouse, self._earlier = project, warehouse, earlier
        self._dialect = dialect_of(project.adapter)
        self._traced: dict[str, Traced] = {}
        self._unlisted = {
            project.resource(id_): id_ for id_ in project.nodes.keys() - project.shown
        }
        for nodes in self._in_rounds():
            found = parallel_map(self._trace, nodes, weight=_WEIGHT)
            self._traced |= {node.unique_id: each for node, each in zip(nodes, found, strict=True)}

    def of(self, node: Node) -> TableColumns | None:
        if node.resource_type == "metric":
            origins = list(self._of_metric(node))
            uses = Derivation(tuple(sorted(set(filter(None, origins)))), all(origins or [None]))
            return TableColumns(derivations={ROWS: self._through_unlisted(uses)})
        if node.resource_type not in (*BUILT, "source"):
            return None
        traced = self._traced.get(node.unique_id)
        table = () if node.is_name_secret else node.table
        return TableColumns(table, self.names(node), traced.derivations if traced else {})

    def names(self, node: Node) -> tuple[str, ...] | None:
        """All of its columns, if this run can tell."""
        # dbt adds columns of its own to those that a snapshot's SQL gives.
        traced = self._traced.get(node.unique_id) if node.resource_type == "model" else None
        return self._warehouse.column_names(node) or (traced.names if traced else None)

    def _in_rounds(self) -> Iterator[list[Node]]:
        """A `*` needs the columns of the models above, which a catalog gives without waiting."""
        nodes = self._project.nodes
        models = {k: v for k, v in nodes.items() if v.resource_type in ("model", "snapshot")}
        awaited = {
            id_
            for id_, node in models.items()
            if id_ not in self._project.shown or not self._warehouse.column_names(node)
        }
        order = TopologicalSorter({k: awaited & {*v.depends_on.nodes} for k, v in models.items()})
        try:
            order.prepare()
        except CycleError as error:
            raise UserError(
                f"manifest.json: {error.args[1][0]} depends on itself; mend that, and run dbt."
            ) from None
        while ready := sorted(order.get_ready()):
            yield [models[id_] for id_ in ready]
            order.done(*ready)

    def _trace(self, node: Node) -> Traced:
        sql = self._warehouse.compiled_code(node)
        if not sql or node.language != "sql":
            return Traced(None, dict(UNKNOWN))
        parents = list(filter(None, map(self._project.nodes.get, node.depends_on.nodes)))
        parents += [node] if node.relation_name else []  # an incremental model reads itself
        # dbt spells each parent in one way, which may be no name at all, but a file or a function.
        names = {
            each.relation_name: f"{_PARENT}{number}.{self._quoted(each.table[-1])}"
            for number, each in enumerate(parents)
            if each.relation_name
        }
        if names:
            choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
            sql = re.sub(rf"(?<![\w.])(?:{choices})(?![\w.])", lambda found: names[found[0]], sql)
        tables = {f"{_PARENT}{number}": each for number, each in enumerate(parents)}
        for each in (each for each in parents if not each.relation_name):
            # dbt pastes an ephemeral model in. Under another name, the query reads it as a table.
            name = f"__dbt__cte__{each.alias or each.name}"
            tables[name.casefold()] = each
            sql = re.sub(rf"\b{re.escape(name)}(?= as \()", f"{name}_unused", sql, count=1)

        def find(parts: tuple[str, ...]) -> KnownTable | None:
            return self._known(tables[parts[0]]) if parts[0] in tables else None

        names_given, derivations = trace_columns(sql, self._dialect, find)
        return Traced(names_given, {k: self._through_unlisted(v) for k, v in derivations.items()})

    def _quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self._dialect)

    def _known(self, node: Node) -> KnownTable:
        earlier = self._earlier.get(node.unique_id) or TableColumns()
        return KnownTable(self._project.resource(node.unique_id), self.names(node) or earlier.names)

    def _through_unlisted(self, derivation: Derivation) -> Derivation:
        """With the origins of each column that has no page in that column's place."""
        origins, is_whole = set[ColumnName](), derivation.is_whole
        for origin in derivation.origins:
            if (id_ := self._unlisted.get(origin.table)) is None:
                origins.add(origin)
                continue
            above = self._traced[id_].derivations if id_ in self._traced else {}
            found = [each for name, each in above.items() if name.casefold() == origin.column]
            origins.update(*(each.origins for each in found))
            is_whole &= bool(found) and found[0].is_whole
        return replace(derivation, origins=tuple(sorted(origins)), is_whole=is_whole)

    def _of_metric(self, metric: Node) -> Iterator[ColumnName | None]:
        """Those in its measures and filters, and in those of the metrics that it is made of."""
        nodes, metrics = self._project.nodes, [metric]
        for each in metrics:
            parents = list(filter(None, map(nodes.get, each.depends_on.nodes)))
            metrics += (p for p in parents if p.resource_type == "metric" and p not in metrics)
            texts = list(_texts_in([each.type_params, each.filter]))
            members = {name.rpartition("__")[2] for text in texts for name in _MEMBER.findall(text)}
            for model in (p for p in parents if p.resource_type == "semantic_model"):
                used = [m for m in model.measures if m.name in texts]
                used += (m for m in (*model.dimensions, *model.entities) if m.name in members)
                members -= {m.name for m in used}
                formulas = ", ".join(m.expr or m.name for m in used)
                for id_ in model.depends_on.nodes:
                    yield from self._columns_in(formulas, id_)
            if members:  # of a model that MetricFlow would join
                yield None

    def _columns_in(self, formulas: str, model_id: str) -> set[ColumnName]:
        table = KnownTable(self._project.resource(model_id), None)
        return columns_named(f"SELECT {formulas} FROM model", self._dialect, lambda _: table)


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _texts_in(each)
    elif isinstance(data, str):
        yield data

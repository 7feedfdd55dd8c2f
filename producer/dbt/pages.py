"""Writes the page of one model, seed, snapshot, source, metric, exposure or macro."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.edit.markup import code, code_in_cell, escaped, fenced, link, one_line
from producer.dbt.artifacts import Column, Node
from producer.dbt.descriptions import as_blocks, in_cell, lead_of, plain_summary, with_page_links
from producer.dbt.meaning import macro_section, variable_section
from producer.dbt.project import Project, is_past_deprecation, title_of
from producer.merge.base import Base
from producer.merge.grid import without_gone
from producer.merge.page import BodyPart, Cell, Grid, Page, Part, Slot, Unknown, author
from producer.parts import COLUMNS, column_grid, fact_list, list_section
from producer.passwords import without_passwords

_CATALOG = "catalog"
"""In a memo, it says that the page has columns from the warehouse."""
_MOST_VALUES = 50


class Pages:
    def __init__(
        self, project: Project, origin: str, paths: Mapping[str, str], now: datetime
    ) -> None:
        """`paths` are by id."""
        self._project, self._origin, self._paths, self._now = project, origin, paths, now

    def page(self, node: Node, base: Base | None) -> Page:
        """`base` is that of the page as it stands."""
        id_, kind, title = node.unique_id, node.resource_type, title_of(node)
        text = self._markdown(node.description or node.source_description)
        description, is_retired = plain_summary(text), is_past_deprecation(node, self._now)
        successor = self._project.successor(node) if is_retired else None
        tags = [node.config.tags] if isinstance(node.config.tags, str) else node.config.tags
        fields: dict[str, Part] = {
            "type": f"dbt {kind.capitalize()}",
            "title": printable(title),
            "description": description
            or Slot("", one_line(f"The {kind} {title} of {node.package_name}.")),
            "resource": f"{self._origin}/{quote(id_)}",
            "tags": tuple(dict.fromkeys(tag.replace(",", " ") for tag in (*node.tags, *tags))),
            "owners": self._project.owners(node),
            "status": DEPRECATED if is_retired else "",
            "superseded_by": (successor and self._url(successor)) or "",
            "sources": tuple({"resource": self._url(p) or ""} for p in self._project.parents(node)),
        }
        columns, (first, _, rest) = self._columns(node, base), text.partition("\n\n")
        tests = [test for test in self._project.tests[id_] if not test.column_name]
        source = node.raw_code if kind in ("model", "snapshot") else node.macro_sql
        definition = without_passwords(source) if source.strip() else ""
        body: dict[str, BodyPart] = {
            "description": as_blocks(rest if one_line(first) == description else text),
            **fact_list(self._facts(node)),
            "Schema": "# Schema" if columns.rows else "",
            COLUMNS: columns,
            **dict(self._column_notes(node)),
            **list_section("Tests", {test.name: self._test(test) for test in tests}),
            "Definition": definition and "# Definition",
            "Definition:code": definition and fenced(definition, _language(node)),
            **macro_section(node, self._project, self._paths),
            **variable_section(node, self._project),
        }
        has_catalog = id_ in self._project.relations or (base and _CATALOG in base.memo)
        memo = {_CATALOG: "read"} if has_catalog else {}
        return Page(self._paths[id_], self._origin, id_, author({}), fields, body, memo)

    def _facts(self, node: Node) -> dict[str, str]:
        is_own = node.package_name == self._project.name
        rows = node.checksum.checksum[:12]
        is_web = re.fullmatch(r"https?://[^\s<>]+", node.url)
        return {
            "Also called": escaped(node.label) if node.label != node.name else "",
            "Kind": escaped(node.type),
            "Name in SQL": node.relation_name and code(node.relation_name),
            "Built as": escaped(node.config.materialized) if node.resource_type == "model" else "",
            "Version of its rows": code(rows) if node.resource_type == "seed" and rows else "",
            "Loaded by": escaped(node.loader),
            **(self._metric_facts(node) if node.resource_type == "metric" else {}),
            "Maturity": escaped(node.maturity),
            "Address": f"<{node.url}>" if is_web else escaped(node.url),
            "Deprecation date": str(node.deprecation_date.date()) if node.deprecation_date else "",
            "Package": "" if is_own else escaped(node.package_name),
            "File": node.original_file_path and code(node.original_file_path.replace("\\", "/")),
        }

    def _metric_facts(self, metric: Node) -> dict[str, str]:
        models = filter(None, map(self._project.nodes.get, metric.depends_on.nodes))
        measures = {each.name: each for model in models for each in model.measures}

        def spelled(value: Any) -> str:
            if isinstance(value, list):
                return ", ".join(map(spelled, value))
            if not isinstance(value, dict):
                return code(one_line(str(value)))
            if "name" not in value:
                return ", ".join(f"{escaped(k)} {spelled(v)}" for k, v in value.items() if v)
            name, measure = str(value["name"]), measures.get(str(value["name"]))
            rest = {key: value.get(key) for key in ("alias", "offset_window", "offset_to_grain")}
            details = (spelled(rest), _conditions(value.get("filter")))
            formula = f"{measure.agg}({one_line(measure.expr or name)})" if measure else name
            return ", ".join(filter(None, (code(formula), *details)))

        facts = {
            "Formula" if key == "expr" else key.replace("_", " ").capitalize(): spelled(value)
            for key, value in metric.type_params.items()
            if value and key != "input_measures"
        }
        return facts | {"Filter": _conditions(metric.filter)}

    def _columns(self, node: Node, base: Base | None) -> Grid:
        """Without a catalog, the page keeps what an earlier one said."""
        documented = {_key(each.name): each for each in node.columns.values()}
        relation = self._project.relations.get(node.unique_id)
        types: dict[str, Cell] = {}
        names, comments = dict[str, str](), dict[str, Cell]()
        if relation:
            for each in sorted(relation.columns.values(), key=lambda each: each.index):
                key = _key(each.name)
                names[key] = each.name.lower() if each.name.isupper() else each.name
                types[key], comments[key] = code_in_cell(each.type), escaped(each.comment)
        elif base and _CATALOG in base.memo:
            for name in without_gone(base.grids.get(COLUMNS, {}), column_grid(())):
                key = _key(name := name.replace("\\|", "|"))
                names[key], types[key], comments[key] = name, Unknown(), Unknown()
        names |= {key: each.name for key, each in documented.items()}
        tests: dict[str, list[str]] = {}
        for test in (test for test in self._project.tests[node.unique_id] if test.column_name):
            names.setdefault(_key(test.column_name), test.column_name)
            tests.setdefault(_key(test.column_name), []).append(self._test(test))

        def row(key: str, column: Column) -> tuple[Cell, ...]:
            declared = column.data_type and code_in_cell(column.data_type)
            return (
                code_in_cell(column.name),
                types.get(key, "*Not in the warehouse.*" if relation else declared),
                in_cell(self._markdown(column.description)) or comments.get(key, ""),
                in_cell(", ".join(tests.get(key, ()))),
            )

        rows = (row(key, documented.get(key) or Column(name=name)) for key, name in names.items())
        return column_grid(rows, "Tests")

    def _column_notes(self, node: Node) -> Iterator[tuple[str, str]]:
        """What is too long for a cell."""
        for column in node.columns.values():
            text = self._markdown(column.description)
            if lead_of(text) != one_line(text):
                yield f"Schema:{column.name}", f"## {code(column.name)}\n\n{as_blocks(text)}"

    def _test(self, test: Node) -> str:
        """With the rows that it covers, and how many may fail, unless those are all and none."""
        limits = test.config.model_dump(
            include={"where", "warn_if", "error_if"}, exclude_defaults=True
        )
        said = (f"{key.replace('_', ' ')} {code(one_line(text))}" for key, text in limits.items())
        return f"{self._assertion(test)} ({'; '.join(said)})" if limits else self._assertion(test)

    def _assertion(self, test: Node) -> str:
        if (generic := test.test_metadata) is None:
            about = lead_of(self._markdown(test.description))
            return f"{code(test.name)}: {about}" if about else code(test.name)
        given = {k: v for k, v in generic.kwargs.items() if k not in ("model", "column_name")}
        others = [p for p in test.depends_on.nodes if p != test.attached_node and p in self._paths]
        if generic.name == "accepted_values" and isinstance(values := given.get("values"), list):
            more = " and more" if values[_MOST_VALUES:] else ""
            return f"one of {' '.join(code(str(each)) for each in values[:_MOST_VALUES])}{more}"
        if generic.name == "relationships" and others:
            title = title_of(self._project.nodes[others[0]])
            return f"refers to {link(title, f'/{self._paths[others[0]]}')}"
        arguments = (
            f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()
        )
        name = escaped(generic.name.replace("_", " "))
        return f"{name} ({code(', '.join(arguments))})" if given else name

    def _markdown(self, description: str) -> str:
        return with_page_links(description, self._url)

    def _url(self, id_: str) -> str | None:
        return f"/{quote(self._paths[id_])}" if id_ in self._paths else None


def _key(column: str) -> str:
    """Some warehouses give every name in upper case."""
    return column.strip('"`').casefold()


def _language(node: Node) -> str:
    return "python" if node.language == "python" else "sql+jinja"


def _conditions(filter_: Any) -> str:
    parts = filter_.get("where_filters", [filter_]) if isinstance(filter_, dict) else []
    texts = (part.get("where_sql_template") for part in parts if isinstance(part, dict))
    return " and ".join(code(one_line(str(text))) for text in texts if text)

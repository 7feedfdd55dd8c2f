"""Writes the page of one model, seed, snapshot, source, metric, exposure or macro."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.databases.lineage import dialect_of
from mkdocs_okf.edit.markup import code, escaped, link, one_line
from producer.dbt.artifacts import Node
from producer.dbt.columns import (
    PII,
    KnownColumns,
    is_pii,
    key_of,
    labels_section,
    long_descriptions,
    schema_grid,
    tags_of,
)
from producer.dbt.descriptions import as_blocks, lead_of, plain_summary, with_page_links
from producer.dbt.lineage import Lineage
from producer.dbt.meaning import VARIABLES, meaning_parts
from producer.dbt.project import BUILT, Project, is_past_deprecation, title_of
from producer.dbt.warehouse import Warehouse
from producer.merge.base import Base, fingerprint, mark_of, wanted
from producer.merge.grid import without_gone
from producer.merge.page import BodyPart, Grid, Page, Part, Slot, author
from producer.parts import COLUMNS, column_grid, fact_list, list_section
from producer.passwords import without_passwords

NAME_IN_SQL, ROWS_VERSION = "Name in SQL", "Version of its rows"
"""The names of two parts."""
TARGET = "target"
"""In a memo, the name of the target that the page is of."""
_BUILT_FROM = "built"
"""Likewise, the hash of the code that the warehouse's table was last built from."""
_CATALOG = "catalog"
"""Likewise, that the page has columns from the warehouse."""
_MOST_VALUES = 50


class Pages:
    def __init__(
        self,
        project: Project,
        warehouse: Warehouse,
        lineage: Lineage,
        paths: Mapping[str, str],
        target: str,
        now: datetime,
    ) -> None:
        """`paths` are by id."""
        self._project, self._warehouse, self._lineage = project, warehouse, lineage
        self._paths, self._target, self._now = paths, target, now

    def page(self, node: Node, base: Base | None) -> tuple[Page, bool]:
        """And whether its table is known to be built from its code. `base` is the page's so far."""
        id_, kind, title = node.unique_id, node.resource_type, title_of(node)
        text = self._markdown(node.description or node.source_description)
        description, is_retired = plain_summary(text), is_past_deprecation(node, self._now)
        successor = self._project.successor(node) if is_retired else None
        tags = [*tags_of(node), *([PII] if any(map(is_pii, node.columns.values())) else [])]
        fields: dict[str, Part] = {
            "type": f"dbt {kind.capitalize()}",
            "title": printable(title),
            "description": description
            or Slot("", one_line(f"The {kind} {title} of {node.package_name}.")),
            "resource": self._project.resource(id_),
            "tags": tuple(dict.fromkeys(tag.replace(",", " ") for tag in tags)),
            "owners": self._project.owners(node),
            "status": DEPRECATED if is_retired else "",
            "superseded_by": (successor and self._url(successor)) or "",
            "sources": tuple({"resource": self._url(p) or ""} for p in self._project.parents(node)),
        }
        columns, (first, _, rest) = self._columns(node, base), text.partition("\n\n")
        tests = [test for test in self._project.tests[id_] if not test.column_name]
        facts, meaning = (
            fact_list(self._facts(node)),
            meaning_parts(node, self._project, self._paths),
        )
        body: dict[str, BodyPart] = {
            "description": as_blocks(rest if one_line(first) == description else text),
            **facts,
            "Schema": "# Schema" if columns.rows else "",
            COLUMNS: columns,
            **dict(long_descriptions(node, self._markdown)),
            **labels_section(node),
            **list_section("Tests", {test.name: self._test(test) for test in tests}),
            **meaning,
        }
        memo = dict(base.memo if base else {})
        memo |= {_CATALOG: "read"} if self._warehouse.relation(node) else {}
        is_built = kind not in BUILT or node.config.materialized == "ephemeral"
        if not is_built:
            version = _version(meaning | {ROWS_VERSION: facts.get(ROWS_VERSION, "")}, base)
            if self._was_built(node, base, reads_variables=VARIABLES in meaning):
                memo |= {_BUILT_FROM: version, TARGET: self._target}
            is_built = memo.get(_BUILT_FROM) == version
        origin, recorded = self._project.origin, self._lineage.of(node)
        return Page(
            self._paths[id_], origin, id_, author({}), fields, body, memo, recorded
        ), is_built

    def _was_built(self, node: Node, base: Base | None, *, reads_variables: bool) -> bool:
        """From what the manifest and `dbt_project.yml` say now."""
        warehouse = self._warehouse
        has_history = base is not None and _BUILT_FROM in base.memo
        if (
            reads_variables
            and has_history
            and self._project.files.is_edited_after(warehouse.ran_at)
        ):
            return False
        return warehouse.was_built(node) and not warehouse.is_newer(node)

    def _facts(self, node: Node) -> dict[str, str]:
        is_own = node.package_name == self._project.name
        is_web = re.fullmatch(r"https?://[^\s<>]+", node.url)
        return {
            "Also called": escaped(node.label) if node.label != node.name else "",
            "Kind": escaped(node.type),
            NAME_IN_SQL: name_in_sql(node),
            "Built as": escaped(node.config.materialized) if node.resource_type == "model" else "",
            ROWS_VERSION: rows_version(node),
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
        listed, earlier = self._warehouse.columns(node), []
        if not listed and base and _CATALOG in base.memo:
            rows = without_gone(base.grids.get(COLUMNS, {}), column_grid(()))
            earlier = [name.replace("\\|", "|") for name in rows]
        if given := set(map(key_of, self._lineage.names(node) or ())):
            # The present SQL no longer gives the others.
            earlier = [
                each
                for each in earlier
                if {key_of(each), key_of(each).split(".")[0]} & given or each in node.columns
            ]
        tests = defaultdict(list)
        for test in (test for test in self._project.tests[node.unique_id] if test.column_name):
            tests[test.column_name].append(self._test(test))
        known = KnownColumns(listed, earlier, dialect_of(self._project.adapter))
        return schema_grid(node, known, tests, self._markdown)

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


def name_in_sql(node: Node) -> str:
    is_shown = node.relation_name and not node.is_name_secret
    return code(without_passwords(node.relation_name)) if is_shown else ""


def rows_version(node: Node) -> str:
    is_known = node.resource_type == "seed" and node.checksum.checksum
    return code(node.checksum.checksum[:12]) if is_known else ""


def _version(parts: Mapping[str, BodyPart], base: Base | None) -> str:
    """A hash of some parts as the page will have them."""
    old = base.body if base else {}
    own = {name: part for name, part in parts.items() if not isinstance(part, Grid)}
    return fingerprint(
        tuple(wanted(part, mark_of(old, name))[1].hash for name, part in own.items())
    )


def _conditions(filter_: Any) -> str:
    parts = filter_.get("where_filters", [filter_]) if isinstance(filter_, dict) else []
    texts = (part.get("where_sql_template") for part in parts if isinstance(part, dict))
    return " and ".join(code(one_line(str(text))) for text in texts if text)

"""The two aspect types that we add to a project, and how frontmatter is fitted to one."""

import json
from collections.abc import Mapping
from typing import Any

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.dataplex.entries import FIELDS, FILE, MOST_BYTES

Template = Mapping[str, Any]
"""A `MetadataTemplate` of the API, as a dict."""


def _text(name: str) -> Template:
    return {"name": name, "type_": "string"}


def _record(name: str, *fields: Template | str) -> Template:
    """A field's place is its index, which the catalog stores it by. So add only at the end."""
    templates = (_text(each) if isinstance(each, str) else each for each in fields)
    numbered = [{**each, "index": index} for index, each in enumerate(templates, 1)]
    return {"name": name, "type_": "record", "record_fields": numbered}


def _list(name: str, *fields: Template | str) -> Template:
    items = _record("item", *fields) if fields else _text("item")
    return {"name": name, "type_": "array", "array_items": items}


TEMPLATES = {
    FIELDS: _record(
        "okf_fields",
        "okf_type",
        _record("generated", "by", "at"),
        _list("sources", "id", "resource", "title", "author", "last_modified", "usage_count"),
        _list("verified", "by", "at"),
        "status",
        "stale_after",
        _record("usage_window", "from", "to"),
        "runtime",
        _list("parameters", "name", "type", "required"),
        "computation",
        _record("executor", "resource", _list("receipt")),
        _record("attester", "resource"),
        "extra",
    ),
    FILE: _record("okf_file", "format", "path", "data", _list("parts"), "overview"),
}


def as_aspect(frontmatter: Mapping[str, Value], template: Template) -> dict[str, Any]:
    """`extra` has the whole of each key that the template can't hold as it is."""
    renamed = {"okf_type" if key == "type" else key: each for key, each in frontmatter.items()}
    fields = _fitted({key: each for key, each in renamed.items() if key != "extra"}, template) or {}
    others = {
        key: value
        for key, value in frontmatter.items()
        if json.dumps(fields.get("okf_type" if key == "type" else key), sort_keys=True)
        != json.dumps(value, sort_keys=True)
    }
    extra = _fitted({"extra": json.dumps(others, ensure_ascii=False) if others else ""}, template)
    choices: tuple[dict[str, Any], ...] = (fields | (extra or {}), fields, {})
    return next(each for each in choices if len(json.dumps(each)) <= MOST_BYTES)


def as_frontmatter(aspect: Mapping[str, Any]) -> dict[str, Any]:
    fields = {"type" if key == "okf_type" else key: each for key, each in aspect.items()}
    try:
        return fields | dict(json.loads(fields.pop("extra", "{}")))
    except (ValueError, TypeError, RecursionError):
        return fields


def _fitted(value: Value, template: Template) -> Any:
    """Empty if nothing fits. Another tool may have made the type, with other fields."""
    match template["type_"], value:
        case "string", str():
            return value
        case "array", _:
            items = value if isinstance(value, tuple) else (value,)
            return list(filter(None, (_fitted(each, template["array_items"]) for each in items)))
        case "record", Mapping():
            known = (each for each in template["record_fields"] if each["name"] in value)
            pairs = ((each["name"], _fitted(value[each["name"]], each)) for each in known)
            return {name: fitted for name, fitted in pairs if fitted}
    return None

"""The JSON Schema of a reply, with every rule of `reply_checks` that a schema can state."""

from collections.abc import Mapping, Sequence
from typing import Any

from mkdocs_okf.learn.history import PERSONS
from mkdocs_okf.learn.reply_checks import FRONTMATTER, MOST_CHARACTERS, needed_keys
from mkdocs_okf.learn.schemas import SKILL_FILE, Patterns, Proposal, Reply

Schema = dict[str, Any]
_FILLED = {"pattern": r"\S"}


def reply_schema(shape: type[Reply], material: Mapping[str, Any]) -> Schema:
    """It lists the ids that may be cited, so that a server can hold a model to them."""
    schema = shape.model_json_schema()
    if shape not in (Patterns, Proposal):
        return schema
    pages = material["wiki"]
    patterns = [page["id"] for page in pages if page["id"].startswith("pattern-")]
    theirs = (page for page in pages if page["id"].startswith(PERSONS))
    ids = [*patterns, *(page["id"] for page in theirs if (page["type"] or "").lower() == "pattern")]
    ids += [each["id"] for each in (*material["feedback"], *material.get("runs", ()))]
    keys = schema["$defs"].get("Pattern", schema)["properties"]
    keys["sources"] |= _items_of(ids)
    if shape is Patterns:
        keys["id"] = {"enum": [None, *patterns], "description": keys["id"]["description"]}
        return schema
    keys["traces"] |= _items_of([each["run"] for each in material["traces"]])
    for key, most in MOST_CHARACTERS.items():
        keys[key]["maxLength"] = most
    keys["skill"]["not"] = {"anyOf": [keys["skill"]["not"], {"pattern": FRONTMATTER}]}
    return schema | {"allOf": _proposal_rules(material)}


def _items_of(ids: Sequence[str]) -> Schema:
    return {"items": {"enum": ids}} if ids else {"maxItems": 0}


def _has(**keys: Schema) -> Schema:
    return {"required": [*keys], "properties": keys}


def _proposal_rules(material: Mapping[str, Any]) -> list[Schema]:
    names = [skill["name"] for skill in material["skills"]]
    proposes, retires = (_has(action={"const": each}) for each in ("propose", "retire"))
    always: dict[str, Schema] = {"title": _FILLED}
    always |= {"name": {"type": "string"}} if len(names) > 1 else {}
    always |= {"traces": {"minItems": 1}} if material["must_read_traces"] else {}
    changes = [_has(skill=_FILLED), _has(patches={"minItems": 1}), _has(files={"minItems": 1})]
    of_other_file = _has(file={"not": {"const": SKILL_FILE}})
    is_new = _has(name={"type": "string", "not": {"enum": names}}) if names else {}
    new = _has(
        skill=_FILLED, **dict.fromkeys(needed_keys(is_new=True, has_others=bool(names)), _FILLED)
    )
    return [
        {"if": {"anyOf": [proposes, retires]}, "then": _has(**always)},
        {"if": proposes, "then": {"anyOf": changes}},
        {"if": _has(skill=_FILLED), "then": {"properties": {"patches": {"items": of_other_file}}}},
        {"if": {"allOf": [proposes, is_new]}, "then": new},
        {
            "if": retires,
            "then": {"properties": {"name": {"enum": [None, *names]}}} if names else False,
        },
    ]

"""What decides a model's rows besides its own code. On its page, a review covers it too."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence

from mkdocs_okf.edit.markup import code, fenced, link
from producer.dbt.artifacts import Node
from producer.dbt.project import BUILT, Project
from producer.merge.page import BodyPart, Unknown
from producer.parts import list_section
from producer.passwords import HIDDEN, without_passwords

_VARIABLE = re.compile(r"""\bvar\(\s*['"]([^'"\n]+)['"]""")
_SECRET_NAME = re.compile(r"(?:^|_)(?:pass\w*|pwd|secret|token|credentials?|pin)(?:_|$)", re.I)
CODE, VARIABLES = "Definition:code", "Variables"
"""The names of two parts."""


def meaning_parts(node: Node, project: Project, paths: Mapping[str, str]) -> dict[str, BodyPart]:
    """Its code, and all else that decides its rows."""
    source = node.raw_code if node.resource_type in ("model", "snapshot") else node.macro_sql
    definition = without_passwords(source) if source.strip() else ""
    language = "python" if node.language == "python" else "sql+jinja"
    unlisted = [each for each in project.unlisted_above(node) if each.resource_type in BUILT]
    texts = (text for each in unlisted for text in _code_of(each, project))
    upstream = f"Version of what it reads that has no page: {code(_version(' '.join(texts)))}"
    return {
        "Definition": definition and "# Definition",
        CODE: definition and fenced(definition, language),
        "Definition:unlisted": upstream if unlisted else "",
        **_macro_section(node, project, paths),
        **_variable_section([node, *unlisted], project),
    }


def _macro_section(node: Node, project: Project, paths: Mapping[str, str]) -> dict[str, str]:
    """Each with a hash of its code, so that a change to it changes the page."""
    items = {}
    for macro in project.macros_called(node):
        id_, version = macro.unique_id, _version(macro.macro_sql)
        name = link(macro.name, f"/{paths[id_]}") if id_ in paths else code(id_.partition(".")[2])
        items[id_] = f"{name}, version {code(version)}"
    return list_section("Macros", items)


def _variable_section(nodes: Sequence[Node], project: Project) -> Mapping[str, BodyPart]:
    """Without `dbt_project.yml`, the page keeps the values that it has."""
    texts = (text for node in nodes for text in _code_of(node, project))
    names = sorted({name for text in texts for name in _VARIABLE.findall(text)})
    written = project.files.variables
    of_package = (written or {}).get(nodes[0].package_name)
    values = (written or {}) | (of_package if isinstance(of_package, dict) else {})
    values |= project.given_variables
    items = {
        name: _variable(name, values[name])
        if name in values
        else f"{code(name)}, which the project leaves unset"
        for name in names
    }
    section: dict[str, BodyPart] = {**list_section(VARIABLES, items)}
    if written is None:
        section |= {f"{VARIABLES}:{name}": Unknown() for name in names if name not in values}
        section |= {VARIABLES: Unknown()} if names and not values.keys() & names else {}
    return section


def _variable(name: str, value: object) -> str:
    """Any text may be a secret, so only its hash is shown. That of a number would hide nothing."""
    if _SECRET_NAME.search(name):
        return code(f"{name}: {HIDDEN}")
    spelled = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    is_plain = re.fullmatch(r'true|false|null|-?[\d.]+|"\d{4}-\d\d-\d\d"', spelled)
    return (
        code(f"{name}: {spelled}")
        if is_plain
        else f"{code(name)}, version {code(_version(spelled))}"
    )


def _code_of(node: Node, project: Project) -> list[str]:
    own = node.checksum.checksum if node.resource_type == "seed" else node.raw_code
    return [own, *(macro.macro_sql for macro in project.macros_called(node))]


def _version(text: str) -> str:
    """No password can be guessed from it, and line ends don't count."""
    lines = without_passwords(text).splitlines()
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]

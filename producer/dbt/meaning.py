"""What decides a model's rows besides its own code. On its page, a review covers it too."""

import hashlib
import json
import re
from collections.abc import Mapping

from mkdocs_okf.edit.markup import code, link
from producer.dbt.artifacts import Node
from producer.dbt.project import Project
from producer.merge.page import BodyPart, Unknown
from producer.parts import list_section
from producer.passwords import without_passwords

_VARIABLE = re.compile(r"""\bvar\(\s*['"]([^'"\n]+)['"]""")
_VARIABLES = "Variables"


def macro_section(node: Node, project: Project, paths: Mapping[str, str]) -> dict[str, str]:
    """Each with a hash of its code, so that a change to it changes the page."""
    items = {}
    for macro in project.macros_called(node):
        id_, version = macro.unique_id, _version(macro.macro_sql)
        name = link(macro.name, f"/{paths[id_]}") if id_ in paths else code(id_.partition(".")[2])
        items[id_] = f"{name}, version {code(version)}"
    return list_section("Macros", items)


def variable_section(node: Node, project: Project) -> Mapping[str, BodyPart]:
    """Without `dbt_project.yml`, the page keeps the values that it has."""
    texts = (node.raw_code, *(macro.macro_sql for macro in project.macros_called(node)))
    names = sorted({name for text in texts for name in _VARIABLE.findall(text)})
    if project.variables is None:
        return dict.fromkeys(list_section(_VARIABLES, dict.fromkeys(names, "")), Unknown())
    of_package = project.variables.get(node.package_name)
    values = project.variables | (of_package if isinstance(of_package, dict) else {})
    items = {
        name: code(without_passwords(f"{name}: {_spelled(values[name])}"))
        if name in values
        else f"{code(name)}, which the project leaves unset"
        for name in names
    }
    return list_section(_VARIABLES, items)


def _version(sql: str) -> str:
    """No password can be guessed from it, and line ends don't count."""
    lines = without_passwords(sql).splitlines()
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]


def _spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)

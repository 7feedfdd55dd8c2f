"""Takes out of a dbt resource the values that dbt filled in from `env_var`.

The manifest doesn't mark them. So under each key for which the project's files call `env_var`, only
the texts that those files spell out are kept.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from glob import escape
from typing import Any

from mkdocs_okf.edit.markup import one_line
from producer.dbt.artifacts import Manifest, Node
from producer.dbt.project_files import ProjectFiles

HIDDEN = "(from the environment)"

_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*%\}")
_DOC = re.compile(r"""\{\{\s*doc\((?:[^)]*,)?\s*['"](\w+)['"]\s*\)\s*\}\}""")
_CONFIG = {"tags", "meta", "config"}
_SHOWN = _CONFIG | {"description", "source_description", "loader", "label", "url", "owner"}
_SHOWN |= {"columns", "test_metadata", "type_params", "measures"}
_NAME = ("database", "schema", "alias", "identifier")

Texts = dict[str, set[str]]
"""By the key that holds them."""


class EnvValues:
    def __init__(self, manifest: Manifest, files: ProjectFiles) -> None:
        self._files = files
        self._blocks = {each.name: each.block_contents for each in manifest.docs.values()}
        self._settings = self._texts(files.settings | {"vars": None})
        self._written_in = cache(self._read)

    def removed_from(self, node: Node) -> Node:
        file = node.patch_path.rpartition("://")[2] or node.original_file_path
        written, calls = self._written_in(node.package_name, file)
        calls = _joined(calls, _calls(self._texts(node.unrendered_config)))
        # dbt makes up the code of what YAML defines, with the values in it.
        code = "" if node.original_file_path.endswith((".yml", ".yaml")) else node.raw_code
        # What `config(…)` was given can't be told from the code.
        is_configured = "env_var" in code and "config" in code
        if not (calls or is_configured):
            return node

        def shown(value: Any, key: str, is_suspect: bool) -> Any:
            if isinstance(value, dict):
                return {k: shown(each, k, is_suspect) for k, each in value.items()}
            if isinstance(value, list):
                return [shown(each, key, is_suspect) for each in value]
            text, key = _spelled(value), key.removeprefix("source_")
            is_written = not text or text in written.get(key, ()) or text in code
            if key == "materialized" or is_written or not (is_suspect or key in calls):
                return value
            fitting = (each for each in calls.get(key, ()) if fnmatchcase(text, _pattern(each)))
            return _JINJA.sub(HIDDEN, max(sorted(fitting), key=_plain_length, default="{{}}"))

        data = node.model_dump(by_alias=True, exclude_defaults=True)
        own = {k: shown(data[k], k, is_configured and k in _CONFIG) for k in _SHOWN & data.keys()}
        names = (*_NAME, "meta") if node.resource_type == "source" else _NAME  # as a file's path
        is_secret = any(shown(data[k], k, False) != data[k] for k in names if k in data)
        return Node.model_validate(data | own | {"is_name_secret": is_secret})

    def _read(self, package: str, file: str) -> tuple[Texts, Texts]:
        """All that the file and the project's settings spell out, and their calls of `env_var`."""
        written = _joined(self._settings, self._texts(self._files.properties(package, file)))
        return written, _calls(written)

    def _texts(self, data: Any) -> Texts:
        found = defaultdict(set)
        for key, text in _scalars(data, "", set()):
            found[key].add(one_line(_DOC.sub(lambda call: self._blocks.get(call[1], ""), text)))
        return found


def _scalars(data: Any, key: str, seen: set[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    """`seen` keeps an alias in YAML from being followed again."""
    if not isinstance(data, dict | list):
        yield key, _spelled(data)
    elif (id(data), key) not in seen:
        seen.add((id(data), key))
        pairs = data.items() if isinstance(data, dict) else ((key, each) for each in data)
        for inner, each in pairs:
            yield from _scalars(each, str(inner).removeprefix("+"), seen)


def _spelled(value: Any) -> str:
    return "" if value is None else one_line(str(value))


def _calls(texts: Texts) -> Texts:
    found = {key: {each for each in some if "env_var" in each} for key, some in texts.items()}
    return {key: some for key, some in found.items() if some}


def _joined(one: Texts, other: Texts) -> Texts:
    return {key: one.get(key, set()) | other.get(key, set()) for key in {*one, *other}}


def _pattern(template: str) -> str:
    return "*".join(map(escape, _JINJA.split(template)))


def _plain_length(template: str) -> int:
    return len(_JINJA.sub("", template))

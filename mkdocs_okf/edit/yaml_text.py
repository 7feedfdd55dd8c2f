"""Spells new frontmatter values so that YAML 1.1 and 1.2 both read them as meant."""

import json
import re
from collections.abc import Mapping

import yaml

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value

_WORD = r"[\w./@+%-]++"
_PLAIN = re.compile(rf"(?=[^\W\d]|/){_WORD}(?:[: ]{_WORD})*+|\d{{4}}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
_KEYWORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_ONE_LINE = 2**30


def inline(value: Value, quote: str = "") -> str:
    """On one line. `quote` is the quotation mark to keep to, if the text allows."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{inline(key)}: {inline(each)}' for key, each in value.items())}}}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(inline, value))}]"
    if not quote and _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
        return value
    style = "'" if quote == "'" and value.isprintable() else '"'
    if style == '"' and value.isascii() and value.isprintable():
        return json.dumps(value)  # the same spelling, much sooner
    return yaml.safe_dump(value, default_style=style, allow_unicode=True, width=_ONE_LINE).strip()


def pair_lines(key: str, value: Value, indent: int) -> str:
    """A list of mappings is spelled as a block, and anything else on one line."""
    start = f"{' ' * indent}{inline(key)}:"
    if isinstance(value, tuple) and any(isinstance(item, Mapping) for item in value):
        return f"{start}\n" + "".join(item_lines(item, indent + 2) for item in value)
    return f"{start} {inline(value)}\n"


def item_lines(item: Value, indent: int, *, as_block: bool = True) -> str:
    dash = f"{' ' * indent}- "
    if not (as_block and isinstance(item, Mapping) and item):
        return f"{dash}{inline(item)}\n"
    return dash + "".join(pair_lines(*pair, len(dash)) for pair in item.items())[len(dash) :]

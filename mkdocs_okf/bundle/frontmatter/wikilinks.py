"""Reads wikilinks in frontmatter, whether they are in quotes or not."""

import json
import re

from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Scalar, spelled

WIKILINK = re.compile(r"\[\[(?P<name>[^\s\[\]|][^\[\]|]*+)(?:\|(?P<label>[^\[\]]++))?\]\]")

_STARTS_WITH_ONE = re.compile(
    r"(?P<before> *+(?:- ++|\w[\w.-]*+:[ \t]++))(?P<value>\[\[[^\[\]]++\]\].*?)(?:\s+#.*)?\s*"
)


def wikilinks_in(node: Node) -> list[Scalar]:
    """Those of a value that holds nothing else."""
    if isinstance(node, Scalar):
        is_only_links = "[[" in node.text and not WIKILINK.sub("", node.text).strip(" ,;\n")
        found = WIKILINK.finditer(node.text) if is_only_links else ()
        return [Scalar(link[0], node.line) for link in found]
    # To YAML, `[[page]]` is a list in a list.
    if not (isinstance(node, Items) and len(node.items) == 1 and isinstance(node.items[0], Items)):
        return []
    text = spelled(node)
    is_named = WIKILINK.fullmatch(text) and any(map(str.isalpha, text))
    return [Scalar(text, node.line)] if is_named else []


def quote_wikilinks(lines: list[str]) -> list[int]:
    """Quote each value such as `[[a]], [[b]]`, in place, and return the lines' indexes."""
    repaired = []
    for index, line in enumerate(lines):
        entry = _STARTS_WITH_ONE.fullmatch(line) if "[[" in line and len(line) < 10_000 else None
        if entry and not WIKILINK.fullmatch(entry["value"]):
            lines[index] = entry["before"] + json.dumps(entry["value"], ensure_ascii=False)
            repaired.append(index)
    return repaired

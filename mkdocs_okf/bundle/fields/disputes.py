"""Reads `disputed`. However it is written, it warns, since a slip never raises trust."""

from collections.abc import Iterator

from mkdocs_okf.bundle.actors import respelled
from mkdocs_okf.bundle.fields.reader import FieldReader, items_of
from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS, in_any_style
from mkdocs_okf.bundle.frontmatter.yaml_tree import Node, Pairs, spelled
from mkdocs_okf.bundle.model import Dispute
from mkdocs_okf.bundle.timestamps import read_timestamp


def read_disputes(fields: FieldReader) -> Iterator[Dispute]:
    for key in [key for key in fields.nodes if in_any_style(key) in DISPUTE_KEYS]:
        said = fields.boolean(key)
        if said:
            yield Dispute(None, None, "", "", fields.first_line)
        for node in items_of(fields.nodes.pop(key, None)):
            dispute = _dispute(key, node, fields)
            if not (dispute.by and dispute.at):
                message = (
                    f"This entry of `{key}` stays open until a sign-off; give it `by` and `at`."
                )
                fields.report.add("incomplete-entry", node.line, message)
            yield dispute


def _dispute(key: str, node: Node, fields: FieldReader) -> Dispute:
    pairs = node.pairs if isinstance(node, Pairs) else ()
    texts = {in_any_style(name.text): " ".join(spelled(value).split()) for name, value in pairs}
    written = texts.get("at")
    at = read_timestamp(f"{key}.at", written, node.line, fields.report) if written else None
    reason = texts.get("reason", "") if pairs else " ".join(spelled(node).split())
    by = respelled(texts.get("by", "")) or None
    return Dispute(by, at, reason, texts.get("quote", ""), node.line)

"""Turns normalised frontmatter into typed metadata, and reports what doesn't fit."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.keys import INNER_KEYS, PRODUCED, status_rank
from mkdocs_okf.bundle.model import (
    DEPRECATED,
    DRAFT,
    STABLE,
    Contract,
    Kind,
    Metadata,
    Parameter,
    Reference,
    Rejection,
    Role,
    Source,
    UsageWindow,
    Verification,
)
from mkdocs_okf.bundle.timestamps import Timestamp, read_timestamp
from mkdocs_okf.bundle.yaml_tree import Items, Node, Pairs, Scalar, Value, plain, spelled

KNOWN_VERSIONS = ("0.1", "0.2", "0.3")

_CONTRACT_KEYS = ("runtime", "parameters", "computation", "executor", "attester")


def read_metadata(root: Pairs, kind: Kind, report: Report) -> Metadata:
    fields = _Fields(root, report, {})
    meta = Metadata(
        title=fields.line("title"),
        description=fields.line("description"),
        status=_status(fields),
        aliases=fields.peek_texts("aliases"),
    )
    if kind is Kind.CONCEPT:
        meta = _concept(meta, fields)
    elif report.file == "index.md":
        _check_version(fields)
        meta = replace(meta, license=fields.line("license"))
    fields.nodes.pop(PRODUCED, None)
    fields.finish()
    return replace(meta, extra=fields.extra)


class _Fields:
    """One mapping. Each key is taken once, and those left over are kept in `extra`."""

    def __init__(self, node: Pairs, report: Report, extra: dict[str, Value], at: str = "") -> None:
        self.nodes = {key.text: value for key, value in node.pairs}
        self.first_line = node.line
        self.report = report
        self.extra = extra
        self._at = at

    def finish(self) -> None:
        self.extra.update({self._at + key: plain(node) for key, node in self.nodes.items()})

    def inner(self, name: str, node: Pairs) -> "_Fields":
        return _Fields(node, self.report, self.extra, f"{self._at}{name}.")

    def reject(self, key: str, node: Node, wanted: str) -> None:
        self.extra[self._at + key] = plain(node)
        message = f"`{self._at}{key}` is {quoted(spelled(node))}; write it as {wanted}."
        self.report.add("invalid-field", node.line, message)

    def scalar(self, key: str) -> Scalar | None:
        node = self.nodes.pop(key, None)
        if node is None or isinstance(node, Scalar):
            return node
        self.reject(key, node, "text, in quotes if it starts with a bracket")
        return None

    def text(self, key: str) -> str | None:
        node = self.scalar(key)
        return node.text if node else None

    def line(self, key: str) -> str | None:
        return " ".join((self.text(key) or "").split()) or None

    def reference(self, key: str, role: Role) -> Reference | None:
        node = self.scalar(key)
        return Reference(node.text, role, node.line) if node else None

    def timestamp(self, key: str) -> Timestamp | None:
        node = self.nodes.pop(key, None)
        if node is None:
            return None
        return read_timestamp(self._at + key, spelled(node), node.line, self.report)

    def peek_texts(self, key: str) -> tuple[str, ...]:
        items = _items(self.nodes.get(key))
        texts = (" ".join(item.text.split()) for item in items if isinstance(item, Scalar))
        return tuple(dict.fromkeys(filter(None, texts)))

    def texts(self, key: str) -> tuple[str, ...]:
        texts = self.peek_texts(key)
        node = self.nodes.pop(key, None)
        if node and not all(isinstance(item, Scalar) for item in _items(node)):
            self.reject(key, node, "a list of texts")
        return texts

    def mapping(self, key: str) -> "_Fields | None":
        node = self.nodes.pop(key, None)
        if isinstance(node, Pairs):
            return self.inner(key, node)
        if node:
            self.reject(key, node, f"a mapping with {_names(sorted(INNER_KEYS[key]))}")
        return None

    def entries(self, key: str, *required: str) -> Iterator["_Fields"]:
        for number, item in enumerate(_items(self.nodes.pop(key, None)), 1):
            name = f"{key}[{number}]"
            lacking = [k for k in required if not _has(item, k)]
            if isinstance(item, Pairs) and not lacking:
                entry = self.inner(name, item)
                yield entry
                entry.finish()
            else:
                self.extra[name] = plain(item)
                message = f"This entry of `{key}` is ignored; give it {_names(lacking)}."
                self.report.add("incomplete-entry", item.line, message)


def _items(node: Node | None) -> tuple[Node, ...]:
    if node is None:
        return ()
    return node.items if isinstance(node, Items) else (node,)


def _has(node: Node, key: str) -> bool:
    return isinstance(node, Pairs) and isinstance(node.get(key), Scalar)


def _names(keys: list[str]) -> str:
    return " and ".join(f"`{key}`" for key in keys)


def _status(fields: _Fields) -> str:
    node = fields.nodes.pop("status", None)
    if node is None:
        return STABLE
    if not isinstance(node, Scalar):
        fields.reject("status", node, "draft, stable or deprecated")
    written = " ".join(spelled(min(_items(node), key=status_rank)).split()) or STABLE
    return written.lower() if written.lower() in (STABLE, DRAFT, DEPRECATED) else written


def _check_version(fields: _Fields) -> None:
    version = fields.scalar("okf_version")
    if version and version.text not in KNOWN_VERSIONS:
        message = (
            f"`okf_version` is {quoted(version.text)}, and the bundle was read as "
            f"{KNOWN_VERSIONS[-1]}; check the value, or upgrade mkdocs-okf."
        )
        fields.report.add("unknown-version", version.line, message)


def _concept(meta: Metadata, fields: _Fields) -> Metadata:
    generated_by, generated_at = _generated(fields)
    meta = replace(
        meta,
        type=fields.line("type"),
        tags=_tags(fields),
        resource=fields.reference("resource", Role.RESOURCE),
        generated_by=generated_by,
        generated_at=generated_at or fields.timestamp("timestamp"),
        verified=tuple(_verifications(fields)),
        superseded_by=fields.reference("superseded_by", Role.SUCCESSOR),
        stale_after=fields.timestamp("stale_after"),
        sources=tuple(_sources(fields)),
        rejections=tuple(
            Rejection(entry.line("term") or "", entry.line("why"), entry.line("instead"))
            for entry in fields.entries("not", "term")
        ),
    )
    if meta.is_computation or any(key in fields.nodes for key in _CONTRACT_KEYS[2:]):
        return replace(meta, contract=_contract(fields))
    return meta


def _tags(fields: _Fields) -> tuple[str, ...]:
    node = fields.nodes.get("tags")
    if isinstance(node, Scalar) and "," in node.text:
        message = f"{quoted(node.text)} is one tag; for several, write a list: `tags: [a, b]`."
        fields.report.add("comma-in-tags", node.line, message)
    return fields.texts("tags")


def _generated(fields: _Fields) -> tuple[str | None, Timestamp | None]:
    node = fields.nodes.get("generated")
    if isinstance(node, Items) and len(node.items) == 1:
        node = fields.nodes["generated"] = node.items[0]
    generated = fields.mapping("generated")
    if generated is None:
        # A time in the wrong place must still outdate a review, so it is not simply dropped.
        if isinstance(node, Items):
            return None, Timestamp(spelled(node), None, node.line)
        misplaced = node and read_timestamp("generated", spelled(node), node.line, Report(""))
        return None, misplaced if misplaced and misplaced.instant else None
    by, at = generated.line("by"), generated.timestamp("at")
    if by is None:
        message = "`generated` does not say who wrote the content; give it `by`."
        fields.report.add("incomplete-entry", generated.first_line, message)
    generated.finish()
    return by, at


def _verifications(fields: _Fields) -> Iterator[Verification]:
    for entry in fields.entries("verified", "by", "at"):
        by, at, digest = entry.line("by"), entry.timestamp("at"), entry.nodes.get("x-okf-digest")
        entry.nodes.pop("x-okf-digest", None)
        if by and at:
            yield Verification(by, at, spelled(digest) if digest else None)


def _sources(fields: _Fields) -> Iterator[Source]:
    shared_window = _usage_window(fields) if "sources" in fields.nodes else None
    for entry in fields.entries("sources", "resource"):
        if resource := entry.reference("resource", Role.SOURCE):
            yield Source(
                resource=resource,
                id=entry.line("id"),
                title=entry.line("title"),
                author=entry.line("author"),
                usage_count=entry.line("usage_count"),
                usage_window=_usage_window(entry) or shared_window,
                last_modified=entry.timestamp("last_modified"),
            )


def _usage_window(fields: _Fields) -> UsageWindow | None:
    window = fields.mapping("usage_window")
    if window is None:
        return None
    found = UsageWindow(window.timestamp("from"), window.timestamp("to"))
    window.finish()
    return found


def _contract(fields: _Fields) -> Contract:
    executor, attester = _resource_holder(fields, "executor"), _resource_holder(fields, "attester")
    contract = Contract(
        runtime=fields.line("runtime"),
        parameters=tuple(
            Parameter(
                name=entry.line("name") or "",
                type=entry.line("type") or "",
                required=(entry.text("required") or "").lower() in ("true", "yes"),
            )
            for entry in fields.entries("parameters", "name")
        ),
        computation=fields.reference("computation", Role.COMPUTATION),
        executor=executor.reference("resource", Role.EXECUTOR),
        receipt=executor.texts("receipt"),
        attester=attester.reference("resource", Role.ATTESTER),
    )
    executor.finish()
    attester.finish()
    return contract


def _resource_holder(fields: _Fields, key: str) -> _Fields:
    holder = fields.mapping(key)
    if holder and "resource" not in holder.nodes:
        message = f"`{key}` names nothing to run; give it `resource`."
        fields.report.add("incomplete-entry", holder.first_line, message)
    return holder or fields.inner(key, Pairs((), fields.first_line))

"""Turns normalised frontmatter into typed metadata, and reports what doesn't fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mkdocs_okf.bundle.actors import respelled
from mkdocs_okf.bundle.columns import TableColumns
from mkdocs_okf.bundle.fields.disputes import read_disputes
from mkdocs_okf.bundle.fields.reader import FieldReader, items_of
from mkdocs_okf.bundle.fields.trust import (
    read_generated,
    read_stale_after,
    read_status,
    read_verified,
)
from mkdocs_okf.bundle.findings import Report, quoted
from mkdocs_okf.bundle.frontmatter.keys import (
    DISAGREES,
    DISPUTE_KEYS,
    FAILED_TESTS,
    FAILING_SINCE,
    IN_DBT,
    PRODUCED,
    TABLE_COLUMNS,
    TOP_KEYS,
    in_any_style,
)
from mkdocs_okf.bundle.frontmatter.wikilinks import wikilinks_in
from mkdocs_okf.bundle.frontmatter.yaml_tree import Items, Node, Pairs, Scalar, plain, spelled
from mkdocs_okf.bundle.model import (
    Contract,
    Disagreement,
    Kind,
    Metadata,
    Parameter,
    Reference,
    Rejection,
    Relation,
    Role,
    Source,
    UsageWindow,
)
from mkdocs_okf.bundle.paths import is_markdown
from mkdocs_okf.markdown.syntax import Syntax

KNOWN_VERSIONS = ("0.1", "0.2", "0.3")

_CONTRACT_KEYS = ("runtime", "parameters", "computation", "executor", "attester")
_ROLES = {"dependson": Role.DEPENDENCY, "related": Role.RELATION, "seealso": Role.RELATION}
_ROLES |= {"supersedes": Role.PREDECESSOR, in_any_style(IN_DBT): Role.DEPENDENCY}
_NO_RELATIONS = TOP_KEYS | {"owner", "owners", *DISPUTE_KEYS}


def read_metadata(root: Pairs, kind: Kind, report: Report, syntax: Syntax) -> Metadata:
    fields = FieldReader(root, report, {})
    status, flags = read_status(fields)
    others = {key: node for key, node in fields.nodes.items() if key != DISAGREES}
    meta = Metadata(
        title=fields.line("title"),
        description=fields.line("description"),
        status=status,
        flags=flags,
        is_searched=_is_searched(fields),
        superseded_by=fields.reference("superseded_by", Role.SUCCESSOR),
        stale_after=read_stale_after(fields),
        aliases=fields.peek_texts("aliases"),
        owners=_owners(fields),
        relations=() if syntax is Syntax.GITHUB else tuple(_relations(others)),
    )
    if kind is Kind.CONCEPT:
        meta = _concept(meta, fields)
    elif report.file == "index.md":
        meta = replace(meta, okf_version=_version(fields), license=fields.line("license"))
    is_produced = fields.nodes.pop(PRODUCED, None) is not None
    fields.finish()
    return replace(meta, extra=fields.extra, is_produced=is_produced)


def _owners(fields: FieldReader) -> tuple[str, ...]:
    keys = [key for key in fields.nodes if key.lower() in ("owner", "owners")]
    names = (respelled(name) for key in keys for name in fields.peek_texts(key))
    return tuple(dict.fromkeys(filter(None, names)))


def _is_searched(fields: FieldReader) -> bool:
    """Material's `search: {exclude: true}`."""
    search = fields.nodes.get("search")
    return not (isinstance(search, Pairs) and fields.inner("search", search).boolean("exclude"))


def _version(fields: FieldReader) -> str | None:
    version = fields.scalar("okf_version")
    if version and version.text not in KNOWN_VERSIONS:
        message = (
            f"`okf_version` is {quoted(version.text)}, and the bundle was read as "
            f"{KNOWN_VERSIONS[-1]}; check the value, or upgrade mkdocs-okf."
        )
        fields.report.add("unknown-version", version.line, message)
    return version.text if version else None


def _concept(meta: Metadata, fields: FieldReader) -> Metadata:
    generated_by, generated_at = read_generated(fields)
    verified, incomplete = read_verified(fields)
    columns = fields.nodes.pop(TABLE_COLUMNS, None)
    meta = replace(
        meta,
        type=fields.line("type"),
        tags=_tags(fields),
        resource=fields.reference("resource", Role.RESOURCE),
        generated_by=generated_by,
        generated_at=generated_at,
        verified=verified,
        incomplete_verifiers=incomplete,
        disputes=tuple(read_disputes(fields)),
        sources=tuple(_sources(fields)),
        rejections=tuple(
            Rejection(entry.line("term") or "", entry.line("why"), entry.line("instead"))
            for entry in fields.entries("not", "term")
        ),
        disagreements=tuple(map(_disagreement, fields.entries(DISAGREES, "part"))),
        failed_tests=fields.texts(FAILED_TESTS),
        failing_since=fields.timestamp(FAILING_SINCE),
        columns=TableColumns.read(plain(columns)) if columns else None,
    )
    if meta.is_computation or any(key in fields.nodes for key in _CONTRACT_KEYS[2:]):
        return replace(meta, contract=_contract(fields))
    return meta


def _disagreement(entry: FieldReader) -> Disagreement:
    part, source, was = (entry.text(key) or "" for key in ("part", "source", "was"))
    return Disagreement(part, source, entry.text("row"), was, entry.first_line)


def _tags(fields: FieldReader) -> tuple[str, ...]:
    node = fields.nodes.get("tags")
    if isinstance(node, Scalar) and "," in node.text:
        message = f"{quoted(node.text)} is one tag; for several, write a list: `tags: [a, b]`."
        fields.report.add("comma-in-tags", node.line, message)
    return fields.texts("tags")


def _sources(fields: FieldReader) -> Iterator[Source]:
    if "sources" not in fields.nodes:
        return
    shared_window = _usage_window(fields)
    fields.nodes["sources"] = _with_wikilinks_as_sources(fields.nodes["sources"])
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


def _relations(nodes: Mapping[str, Node]) -> Iterator[Relation]:
    """The keys that link to other pages: some by name, and any that holds wikilinks."""
    for key, node in nodes.items():
        if key in _NO_RELATIONS or isinstance(node, Pairs):
            continue
        role = _ROLES.get(in_any_style(key))
        items = [wikilinks_in(node)] if wikilinks_in(node) else map(wikilinks_in, items_of(node))
        found = [
            links or (_paths_in(item) if role else [])
            for links, item in zip(items, items_of(node), strict=True)
        ]
        if all(found):  # or some of what is written would be shown nowhere
            for link in (link for links in found for link in links):
                yield Relation(key, Reference(link.text, role or Role.RELATION, link.line))


def _with_wikilinks_as_sources(sources: Node) -> Items:
    """An entry of `sources` for each wikilink that YAML took for a list, or for one text."""

    def entries(item: Node) -> list[Node]:
        is_bare = isinstance(item, Pairs) and len(item.pairs) == 1
        written = item.get("resource") if is_bare and isinstance(item, Pairs) else item
        links = wikilinks_in(written or item) or wikilinks_in(Items((item,), item.line))
        found = (Pairs(((Scalar("resource", link.line), link),), link.line) for link in links)
        return [*found] or [item]

    return Items(tuple(each for item in items_of(sources) for each in entries(item)), sources.line)


def _paths_in(item: Node) -> list[Scalar]:
    if not isinstance(item, Scalar) or not item.text:
        return []
    paths = [path.strip() for path in item.text.split(",")]
    return [Scalar(path, item.line) for path in paths] if all(map(is_markdown, paths)) else [item]


def _usage_window(fields: FieldReader) -> UsageWindow | None:
    window = fields.mapping("usage_window")
    if window is None:
        return None
    found = UsageWindow(window.timestamp("from"), window.timestamp("to"))
    window.finish()
    return found


def _contract(fields: FieldReader) -> Contract:
    executor, attester = _resource_holder(fields, "executor"), _resource_holder(fields, "attester")
    contract = Contract(
        runtime=fields.line("runtime"),
        parameters=tuple(map(_parameter, fields.entries("parameters", "name"))),
        computation=fields.reference("computation", Role.COMPUTATION),
        executor=executor.reference("resource", Role.EXECUTOR),
        receipt=executor.texts("receipt"),
        attester=attester.reference("resource", Role.ATTESTER),
    )
    executor.finish()
    attester.finish()
    return contract


def _parameter(entry: FieldReader) -> Parameter:
    name, type_ = entry.line("name") or "", entry.line("type") or ""
    if not type_:
        message = f"OKF §10.2: Every parameter has a `type`; give {quoted(name)} one."
        entry.report.add("off-spec", entry.first_line, message)
    required = entry.boolean("required")
    if unclear := entry.nodes.pop("required", None):
        entry.reject("required", unclear, "true or false")
        required = spelled(unclear).lower() != "optional"
    return Parameter(name, type_, bool(required))


def _resource_holder(fields: FieldReader, key: str) -> FieldReader:
    holder = fields.mapping(key)
    if holder and "resource" not in holder.nodes:
        message = f"`{key}` names nothing to run; give it `resource`."
        fields.report.add("incomplete-entry", holder.first_line, message)
    return holder or fields.inner(key, Pairs((), fields.first_line))

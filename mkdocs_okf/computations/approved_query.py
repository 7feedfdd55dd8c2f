"""A concept's approved query, ready to run, and what keeps it from that."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from sqlglot import exp

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest, digests
from mkdocs_okf.bundle.findings import Finding, finding, quoted
from mkdocs_okf.bundle.model import Computation, Document, Parameter, Role
from mkdocs_okf.computations.parameters import TYPES, type_named
from mkdocs_okf.computations.runtimes import Runtime, runtime_of
from mkdocs_okf.databases.statements import Mark, SqlError, find_marks, parse_query
from mkdocs_okf.errors import UserError
from mkdocs_okf.trust.conformance import unattestable

_UNUSED = "unused-parameter"


@dataclass(frozen=True, slots=True)
class ApprovedQuery:
    concept: Document
    digest: str
    digests: Set[str]
    """In every version."""
    receipt_fields: tuple[str, ...]
    """Those that a run must return."""
    runtime: Runtime
    sql: str
    parameters: tuple[Parameter, ...]
    marks: tuple[Mark, ...]
    is_ordered: bool

    def uses(self, name: str) -> bool:
        return any(mark.name == name for mark in self.marks)


def approved_query(bundle: Bundle, concept: Document) -> ApprovedQuery:
    path, contract = concept.path, concept.meta.contract
    if contract is None or not concept.meta.is_computation:
        linked = (bundle.documents[p] for p in bundle.linked_concepts(path, *Role))
        near = [quoted(other.id) for other in linked if other.meta.is_computation]
        remedy = f"did you mean {' or '.join(near[:3])}?" if near else "name one that is."
        raise UserError(f"{path} is not an Attested Computation; {remedy}")
    runtime, computation = runtime_of(concept), bundle.computations.get(path)
    if runtime is None:
        has = f"the runtime {quoted(contract.runtime)}" if contract.runtime else "no `runtime`"
        raise UserError(f"{path} has {has}; use one of {', '.join(Runtime)}.")
    if computation is None:
        raise UserError(
            f"{path} has no computation; put a code block under a heading `Computation`, or "
            "name a file of the bundle in `computation`."
        )
    if fault := unattestable(bundle, path):
        raise UserError(f"{path}: {fault}")
    for found in query_findings(concept, computation, runtime):
        if found.name != _UNUSED:
            raise UserError(f"{found.file}:{found.line}: {found.message}")
    sql = computation.code.strip()
    return ApprovedQuery(
        concept=concept,
        digest=digest(bundle, concept),
        digests={digest(bundle, concept), *digests(bundle, concept)},
        receipt_fields=contract.receipt if bundle.version == "0.3" else (),
        runtime=runtime,
        sql=sql,
        parameters=contract.parameters,
        marks=tuple(find_marks(sql, runtime)),
        is_ordered=_is_ordered(parse_query(sql, runtime)),
    )


def query_findings(concept: Document, code: Computation, runtime: Runtime) -> Iterator[Finding]:
    declared = concept.meta.contract.parameters if concept.meta.contract else ()
    yield from _declaration_findings(concept, declared)
    file, first_line = (code.file, 1) if code.file else (concept.path, _line_of_code(concept, code))
    try:
        _refuse_other_placeholders(code.code, runtime)
    except SqlError as error:
        message = f"The SQL {error}; write one SELECT for {runtime}, with parameters as `@name`."
        yield finding("invalid-sql", file, first_line + (error.line or 1) - 1, message)
        return
    names = {parameter.name for parameter in declared}
    used = {mark.name: mark.start for mark in reversed(find_marks(code.code, runtime))}
    for name in sorted(used.keys() - names):
        where = f" in {quoted(concept.path)}" if code.file else ""
        message = f"The SQL uses {quoted(f'@{name}')}; add it to `parameters`{where}."
        line = first_line + code.code.count("\n", 0, used[name])
        yield finding("undeclared-parameter", file, line, message)
    for name in sorted(names - used.keys()):
        message = f"The SQL never uses {quoted(f'@{name}')}; use it, or remove the parameter."
        yield finding(_UNUSED, concept.path, _line_of_parameter(concept, name), message)


def _declaration_findings(concept: Document, declared: tuple[Parameter, ...]) -> Iterator[Finding]:
    seen = set()
    for parameter in declared:
        name, fault = parameter.name, None
        if not name.isidentifier():
            fault = "can't follow an `@`; name it with letters, digits and `_`"
        elif name in seen:
            fault = "is declared twice; remove one"
        elif type_named(parameter.type) is None:
            fault = f"has the type {quoted(parameter.type)}; use one of {', '.join(TYPES)}"
        seen.add(name)
        if fault:
            line = _line_of_parameter(concept, name)
            message = f"The parameter {quoted(name)} {fault}."
            yield finding("invalid-parameter", concept.path, line, message)


def _refuse_other_placeholders(sql: str, runtime: Runtime) -> None:
    query = parse_query(sql, runtime)
    # For DuckDB, sqlglot reads each of our marks as a placeholder too.
    ours = {mark.name for mark in find_marks(sql, runtime) if runtime is Runtime.DUCKDB}
    for node in (n for n in query.find_all(exp.Placeholder, exp.Parameter) if n.name not in ours):
        if isinstance(node.this, exp.Literal):
            raise SqlError("has a numbered placeholder")
        if isinstance(node, exp.Placeholder) and not isinstance(node.parent, exp.Bracket):
            raise SqlError(f"has the placeholder {quoted(node.sql())}")


def _is_ordered(query: exp.Expr) -> bool:
    if query.args.get("order"):
        return True
    return isinstance(query, exp.Subquery) and _is_ordered(query.this)


def _line_of_code(concept: Document, code: Computation) -> int:
    """Indentation aside, the block's lines stand in the body as they are."""
    body, block = (
        "\n" + "\n".join(line.strip() for line in text.split("\n"))
        for text in (concept.body, code.code)
    )
    return concept.body_line + body.count("\n", 0, max(body.find(block), 0))


def _line_of_parameter(concept: Document, name: str) -> int:
    head = concept.head
    key = re.search(r"(?im)^parameters\b", head)
    entry = re.compile(rf"(?i:name)['\"]?\s*:\s*['\"]?{re.escape(name)}(?!\w)")
    found = key and (entry.search(head, key.end()) or key)
    return concept.body_line - 1 - len(head[found.start() :].splitlines()) if found else 1

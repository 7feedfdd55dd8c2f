"""Holds a bundle against the conformance section of the format's specification."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Finding, Report, finding, quoted
from mkdocs_okf.bundle.log_days import day_headings
from mkdocs_okf.bundle.model import Document, Fault, Kind

LATEST_RELEASE = "0.2"
"""What a bundle is held to if it declares no version."""

_OPENS_BLOCK = re.compile(r"---[ \t]*\n")
_NOT_PARSED = ("bad-frontmatter", "over-limit", "unreadable-file", "not-utf8", "unquoted-wikilinks")


@dataclass(frozen=True, slots=True)
class Clauses:
    """Where one version makes each demand. None if it makes no such demand."""

    parses: str
    has_type: str | None
    index: str
    log: str
    log_may_have_frontmatter: bool


CLAUSES = {
    "0.1": Clauses("§9 (1)", "§9 (2)", "§9 (3) and §6", "§9 (3) and §7", True),
    "0.2": Clauses("§11 (1)", "§11 (2)", "§11 (3) and §8", "§11 (3) and §9", True),
    "0.3": Clauses("§11.1 (1)", None, "§11.1 (2) and §8", "§11.1 (2) and §9", False),
}


def nonconformities(bundle: Bundle, version: str) -> Iterator[Finding]:
    clauses = CLAUSES[version]
    for document in bundle.documents.values():
        faults = (
            *_frontmatter_faults(bundle, document, clauses),
            *_reserved_faults(document, clauses),
        )
        for line, clause, message in faults:
            yield finding(
                "nonconformant", document.path, line, f"OKF {version} {clause}: {message}"
            )


def off_spec_notes(bundle: Bundle) -> Iterator[Finding]:
    """What we read without trouble, and other tools need not."""
    version = bundle.version if bundle.version in CLAUSES else LATEST_RELEASE
    for document in bundle.documents.values():
        for line, clause, message in _reserved_faults(document, CLAUSES[version]):
            yield finding("off-spec", document.path, line, f"OKF {version} {clause}: {message}")
    for path in bundle.computations:
        if fault := unattestable(bundle, path):
            yield finding("off-spec", path, 1, fault)


def unattestable(bundle: Bundle, path: str) -> str | None:
    """Why the version that the bundle declares forbids attesting a computation that we found."""
    computation = bundle.computations[path]
    if bundle.version != "0.3" or not computation.is_guessed:
        return None
    if computation.file:
        return f"OKF 0.3 §10.3: `computation` must be an exact path; write '/{computation.file}'."
    return "OKF 0.3 §10.3: An indented block is no computation; put the code between fences."


def _frontmatter_faults(
    bundle: Bundle, document: Document, clauses: Clauses
) -> Iterator[tuple[int, str, str]]:
    has_block = document.fault is Fault.FILE or _OPENS_BLOCK.match(
        read_text(bundle.root / document.path, Report(document.path))
    )
    needs_type = clauses.has_type and document.is_content
    if not has_block:
        if needs_type:
            yield 1, clauses.parses, "The file must start with frontmatter; add it on line 1."
    elif faults := [found for found in document.findings if found.name in _NOT_PARSED]:
        yield from ((found.line, clauses.parses, found.message) for found in faults)
    elif clauses.has_type and document.kind is Kind.PAGE:
        yield 1, clauses.has_type, "The frontmatter must have a `type`; add one."


def _reserved_faults(document: Document, clauses: Clauses) -> Iterator[tuple[int, str, str]]:
    if document.kind is Kind.INDEX and document.folder and document.head:
        yield 1, clauses.index, "Only the root's index may have frontmatter; use a heading here."
    if document.kind is Kind.LOG:
        if document.head and not clauses.log_may_have_frontmatter:
            yield 1, clauses.log, "A log has no frontmatter; remove it."
        source = document.body.encode()
        for heading in day_headings(document.body):
            if not heading.is_date:
                line = document.body_line + source.count(b"\n", 0, heading.start)
                yield (
                    line,
                    clauses.log,
                    f"The heading {quoted(heading.text)} must be a date; write it as YYYY-MM-DD.",
                )

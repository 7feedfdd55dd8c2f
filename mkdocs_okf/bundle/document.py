"""Reads one Markdown file as a document. A bad file gives findings, never an exception."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mkdocs_okf.bundle.conflicts import report_conflict
from mkdocs_okf.bundle.digest import V2
from mkdocs_okf.bundle.fields.metadata import read_metadata
from mkdocs_okf.bundle.fields.trust import has_trust_key
from mkdocs_okf.bundle.files import as_text, read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.yaml_tree import Pairs, Scalar
from mkdocs_okf.bundle.meaning import CONVENTIONAL_HEADINGS, meaning
from mkdocs_okf.bundle.model import Document, Fault, Kind, Metadata, Outline
from mkdocs_okf.bundle.outline import scan
from mkdocs_okf.bundle.paths import without_suffix
from mkdocs_okf.markdown.syntax import Syntax

_RESERVED = {"index.md": Kind.INDEX, "log.md": Kind.LOG}


def read_document(root: Path, path: str, syntax: Syntax = Syntax.DIALECTS) -> Document:
    return _read(path, partial(read_text, root / path), syntax)


def parse_document(path: str, data: bytes, syntax: Syntax = Syntax.DIALECTS) -> Document:
    """For a version that is not on the disk: a past one, or one about to be written."""
    return _read(path, partial(as_text, data), syntax)


def _read(path: str, text: Callable[[Report], str], syntax: Syntax) -> Document:
    report = Report(path)
    try:
        return _document(text(report), report, syntax)
    except UnreadableError as error:
        report.add(error.name, error.line, error.message)
    kind, findings = _kind(path, Pairs((), 1), syntax), tuple(report.findings)
    return Document(
        path, kind, _stem(path), Metadata(), fault=Fault.FILE, findings=findings, syntax=syntax
    )


def _document(text: str, report: Report, syntax: Syntax) -> Document:
    parts, fault = find_parts(text), None
    try:
        frontmatter = read_frontmatter(parts, report)
    except UnreadableError as error:
        if error.name == "over-limit":
            raise
        report.add(error.name, error.line, error.message)
        frontmatter, fault = Pairs((), 1), Fault.METADATA
    kind = _kind(report.file, frontmatter, syntax)
    if kind is Kind.PAGE and fault is None:
        message = "Without a `type` this is a plain page; add one, as text, to make it a concept."
        report.add("missing-type", 1, message)
    meta = read_metadata(frontmatter, kind, report, syntax)
    source_ids = [source.id for source in meta.sources if source.id]
    outline = scan(parts.body, parts.body_line, source_ids, report, syntax)
    report_conflict(text, report)
    if syntax is Syntax.MKDOCS and kind is Kind.PAGE and fault is None:
        report.findings.clear()  # it is none of our business
    is_signed = any((each.digest or "").lower().startswith(V2) for each in meta.verified)
    return Document(
        path=report.file,
        kind=kind,
        title=meta.title or heading_title(outline) or _stem(report.file),
        meta=meta,
        head=parts.blocks[0].head,
        body=parts.body,
        body_line=parts.body_line,
        outline=outline,
        fault=fault,
        findings=tuple(report.findings),
        meaning=meaning(report.file, frontmatter, parts.body) if is_signed else None,
        irregular_text=None if parts.is_regular else text,
        syntax=syntax,
    )


def heading_title(outline: Outline) -> str | None:
    """The opening H1, if it names the page rather than its first section."""
    heading = outline.opening_heading
    if heading and outline.h1_count == 1 and heading.lower() not in CONVENTIONAL_HEADINGS:
        return heading
    return None


def _kind(path: str, frontmatter: Pairs, syntax: Syntax) -> Kind:
    if syntax is Syntax.MKDOCS:
        return Kind.CONCEPT if has_trust_key(frontmatter) else Kind.PAGE
    type_ = frontmatter.get("type")
    is_typed = isinstance(type_, Scalar) and type_.text.strip()
    return _RESERVED.get(path.rpartition("/")[2], Kind.CONCEPT if is_typed else Kind.PAGE)


def _stem(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])

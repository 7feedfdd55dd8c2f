"""Reads one Markdown file as a document. A bad file gives findings, never an exception."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from mkdocs_okf.bundle.conflicts import report_conflict
from mkdocs_okf.bundle.content import content_in
from mkdocs_okf.bundle.covered_keys import covered_keys, words_in_keys
from mkdocs_okf.bundle.fields.metadata import read_metadata
from mkdocs_okf.bundle.fields.trust import has_trust_key
from mkdocs_okf.bundle.files import as_text, read_limited
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS
from mkdocs_okf.bundle.frontmatter.placement import Parts, find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.privacy import is_private
from mkdocs_okf.bundle.frontmatter.yaml_tree import Pairs, Scalar
from mkdocs_okf.bundle.model import Document, Fault, Kind, Metadata, Outline, Role
from mkdocs_okf.bundle.old_digests import V1, V2, meaning_v2
from mkdocs_okf.bundle.outline import scan
from mkdocs_okf.bundle.paths import ancestors, without_suffix
from mkdocs_okf.cache import NO_CACHE, Cache, key_of
from mkdocs_okf.markdown.syntax import ReadBody, Syntax, read_body
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.markdown.words import count_words

_OF_ONE_PAGE = ("verified", *DISPUTE_KEYS)
_RESERVED = {"index.md": Kind.INDEX, "log.md": Kind.LOG}


@dataclass(frozen=True)
class Reader:
    """Reads the files of a bundle."""

    syntax: Syntax = Syntax.DIALECTS
    cache: Cache = field(default=NO_CACHE, compare=False, repr=False)

    def read(self, root: Path, path: str, known: Document | None = None) -> Document:
        """A file that still has the text of `known` is not parsed again."""
        try:
            data = read_limited(root / path)
        except UnreadableError as error:
            return self.unreadable(Report(path), error)
        return known if known and _is_read_from(known, data) else self.parse(path, data)

    def cached(self, root: Path, path: str) -> Document | None:
        """What `read` would give, if that takes no parsing."""
        if self.cache.is_on:
            with suppress(UnreadableError):
                found = self.cache.get(key_of(self._name, path, read_limited(root / path)))
                return cast(Document | None, found)
        return None

    def parse(self, path: str, data: bytes) -> Document:
        """Also for a version that is not on the disk: a past one, or one about to be written."""
        return self.cache.result((self._name, path, data), partial(self._parse, path, data))

    @cached_property
    def _name(self) -> str:
        return repr(self)

    def _parse(self, path: str, data: bytes) -> Document:
        report = Report(path)
        try:
            return self._document(as_text(data, report), report)
        except UnreadableError as error:
            return self.unreadable(report, error)

    def unreadable(self, report: Report, error: UnreadableError) -> Document:
        """What stands for a file of which nothing is usable."""
        path = report.file
        report.add(error.name, error.line, error.message)
        return Document(
            path,
            self._kind(path, None),
            _stem(path),
            Metadata(),
            outline=Outline(knows_anchors=False),
            fault=Fault.FILE,
            findings=tuple(report.findings),
            syntax=self.syntax,
        )

    def _document(self, text: str, report: Report) -> Document:
        parts, fault = find_parts(text), None
        try:
            frontmatter = read_frontmatter(parts, report)
        except UnreadableError as error:
            if error.name == "over-limit":
                raise
            report.add(error.name, error.line, error.message)
            frontmatter, fault = Pairs((), 1), Fault.METADATA
        keys = self._keys(report.file, frontmatter)
        kind = self._kind(report.file, None if fault else keys)
        if kind is Kind.PAGE and fault is None:
            message = (
                "Without a `type` this is a plain page; add one, as text, to make it a concept."
            )
            report.add("missing-type", 1, message)
        meta = read_metadata(keys, kind, report, self.syntax)
        if is_private(keys, "".join(b.head for b in parts.blocks), text if fault else ""):
            meta = replace(meta, is_private=True)
        stream, problems = read_body(parts.body, self.syntax)
        body = ReadBody(list(stream), problems)
        outline = self._outline(parts, body, meta, report)
        covered = covered_keys(keys)
        outline = replace(outline, words=outline.words + count_words(words_in_keys(covered)))
        report_conflict(text, report)
        document = Document(
            path=report.file,
            kind=kind,
            title=meta.title or outline.title or _stem(report.file),
            meta=meta,
            head=parts.blocks[0].head,
            body=parts.body,
            body_line=parts.body_line,
            outline=outline,
            fault=fault,
            findings=() if kind is Kind.ORDINARY else tuple(report.findings),
            covered=covered,
            irregular_text=None if parts.is_regular else text,
            syntax=self.syntax,
        )
        # Files are read on every core, and judged on one.
        versions = {each.version for each in meta.verified}
        if V2 in versions:
            document = replace(document, meaning_v2=meaning_v2(document))
        if versions - {"", V1, V2}:
            document = replace(document, content=content_in(body.tokens))
        return document

    def _keys(self, path: str, own: Pairs) -> Pairs:
        return own

    def _kind(self, path: str, frontmatter: Pairs | None) -> Kind:
        """`frontmatter` is None if it can't be read."""
        type_ = frontmatter.get("type") if frontmatter else None
        is_typed = isinstance(type_, Scalar) and type_.text.strip()
        return _RESERVED.get(path.rpartition("/")[2], Kind.CONCEPT if is_typed else Kind.PAGE)

    def _outline(self, parts: Parts, body: ReadBody, meta: Metadata, report: Report) -> Outline:
        source_ids = [source.id for source in meta.sources if source.id]
        outline = scan(parts.body, body, parts.body_line, source_ids, report)
        return replace(outline, metric_sql=_first_sql(body)) if meta.is_metric else outline


@dataclass(frozen=True)
class OverlayReader(Reader):
    """Reads the keys and the links of a file that MkDocs renders. Only MkDocs knows its text."""

    folder_keys: Mapping[str, Pairs] = field(default_factory=dict)
    """What Material's `meta` plugin gives to the pages below each folder."""

    def _keys(self, path: str, own: Pairs) -> Pairs:
        """The nearest value wins. A review or a dispute is of one page, so none is handed down."""
        above = filter(None, map(self.folder_keys.get, reversed(list(ancestors(path)))))
        pairs = [pair for keys in above for pair in keys.pairs if pair[0].text not in _OF_ONE_PAGE]
        return Pairs(tuple({k.text: (k, v) for k, v in (*pairs, *own.pairs)}.values()), own.line)

    def _kind(self, path: str, frontmatter: Pairs | None) -> Kind:
        if frontmatter is None:
            return Kind.PAGE
        return Kind.CONCEPT if has_trust_key(frontmatter) else Kind.ORDINARY

    def _outline(self, parts: Parts, body: ReadBody, meta: Metadata, report: Report) -> Outline:
        found = super()._outline(parts, body, meta, Report(report.file))
        links = [n for n, reference in enumerate(found.references) if reference.role is Role.LINK]
        return replace(
            found,
            references=tuple(found.references[n] for n in links),
            spans=tuple(found.spans[n] for n in links),
            diagrams=(),
            knows_anchors=False,
        )


def parse_document(path: str, data: bytes, syntax: Syntax = Syntax.DIALECTS) -> Document:
    return Reader(syntax).parse(path, data)


def _first_sql(body: ReadBody) -> str | None:
    blocks = (token for token in body.tokens if token.kind is TokenKind.FENCED)
    return next((b.text for b in blocks if b.attributes.get("language", "").lower() == "sql"), None)


def _is_read_from(document: Document, data: bytes) -> bool:
    is_plain = not (document.fault or document.has_finding("not-utf8"))
    return is_plain and document.text.encode() == data


def _stem(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])

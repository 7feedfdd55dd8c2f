"""Retires each page that another names in `supersedes`."""

from collections.abc import Container
from dataclasses import replace
from urllib.parse import quote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import finding, quoted
from mkdocs_okf.bundle.model import Document, Kind, Link, Reference, Role, Target, TargetKind
from mkdocs_okf.bundle.status import DEPRECATED


def with_superseded_retired(bundle: Bundle, reviewed: Container[str]) -> Bundle:
    """`reviewed` has the paths of the human-reviewed concepts."""
    documents, links, findings = dict(bundle.documents), dict(bundle.links), list(bundle.findings)
    for new in bundle.concepts.values():
        for reference, target in bundle.links[new.path]:
            old = documents.get(target.path) if reference.role is Role.PREDECESSOR else None
            if old is None or old.path == new.path or not old.is_content or old.fault:
                continue
            if reason := None if old.is_deprecated else _obstacle(new, old, reviewed):
                message = f"This page does not retire {quoted(old.path)}, since {reason}."
                findings.append(
                    finding("not-superseded", new.path, reference.line, message, old.path)
                )
            elif not (old.is_deprecated and (old.meta.superseded_by or new.is_draft)):
                named = Reference(f"/{quote(new.path)}", Role.SUCCESSOR, 1)
                meta = replace(old.meta, flags=old.meta.flags | {DEPRECATED}, superseded_by=named)
                kind = Kind.CONCEPT if old.kind is Kind.ORDINARY else old.kind  # it needs a banner
                documents[old.path] = replace(old, meta=meta, kind=kind)
                others = (each for each in links[old.path] if each[0].role is not Role.SUCCESSOR)
                links[old.path] = (Link(named, Target(TargetKind.DOCUMENT, new.path)), *others)
    return replace(bundle, documents=documents, links=links, findings=tuple(findings))


def _obstacle(new: Document, old: Document, reviewed: Container[str]) -> str | None:
    if new.is_draft:
        return "it is a draft; finish it, and set `status: stable`"
    if new.meta.is_private:
        return "it is not published; publish it, or run `okf deprecate` on that one"
    if new.is_deprecated and not new.meta.superseded_by:
        return "it is deprecated itself; name its successor, or run `okf deprecate` on that one"
    if old.path in reviewed and new.path not in reviewed:
        return "only that one is human-reviewed; have this one signed off, or run `okf deprecate`"
    return None

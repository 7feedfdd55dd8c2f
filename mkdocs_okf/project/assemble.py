"""Joins a bundle's documents into a Bundle, with their links, computations and digests."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.code_owners import PLACES, code_owners
from mkdocs_okf.bundle.conflicts import report_conflict
from mkdocs_okf.bundle.digest import V3, digests
from mkdocs_okf.bundle.document import OverlayReader, Reader
from mkdocs_okf.bundle.files import as_text, read_limited
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.links.findings import link_finding
from mkdocs_okf.bundle.links.host_files import HostFiles
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import (
    Computation,
    Document,
    Kind,
    Link,
    Role,
    TargetKind,
    Verification,
)
from mkdocs_okf.bundle.moves import MOVES_FILE, read_moves
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, read_reviewers
from mkdocs_okf.bundle.proof.reviews import Proof, with_claims_apart
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.project.inventory import Inventory
from mkdocs_okf.trust.policy import owners_of


def assemble(
    root: Path,
    inventory: Inventory,
    documents: Mapping[str, Document],
    host: HostFiles,
    reader: Reader,
    held_files: Mapping[str, bytes],
) -> Bundle:
    assets, findings = frozenset((*inventory.assets, *held_files)), list(inventory.findings)
    documents = _with_enrolled(documents) if isinstance(reader, OverlayReader) else documents
    resolver = Resolver(root, documents, assets, host)
    links = {path: resolver.links(document) for path, document in documents.items()}
    computations = {}
    for path, document in documents.items():
        findings += document.findings
        if document.kind is not Kind.ORDINARY:
            findings += filter(None, (link_finding(path, link) for link in links[path]))
        if document.meta.contract:
            report = Report(path, findings)
            if computation := _computation(root, document, links[path], report, held_files):
                computations[path] = computation
            _check_contract(document, report)
    moves = read_moves(root, Report(MOVES_FILE, findings))
    reviewers = read_reviewers(root, Report(REVIEWERS_FILE, findings))
    counted, proofs = dict(documents), dict[Verification, Proof]()
    if reviewers:
        for path, document in documents.items():
            counted[path], found = with_claims_apart(document, reviewers, Report(path, findings))
            proofs |= found
    bundle = Bundle(
        root,
        counted,
        assets,
        links,
        computations,
        tuple(findings),
        resolver,
        reader,
        moves=moves,
        code_owners=code_owners(top, root, documents) if (top := checkout_of(root)) else {},
        held_files=held_files,
        reviewers=reviewers,
        proofs=proofs,
    )
    signed = {
        concept.path: digests(bundle, concept, versions)
        for concept in bundle.concepts.values()
        if (versions := _digest_versions(bundle, concept))
    }
    return replace(bundle, digests=signed)


def other_files(root: Path) -> list[Path]:
    """Those that `assemble` reads besides the bundle's own. They need not exist."""
    top = checkout_of(root)
    return [root / REVIEWERS_FILE, *(top / place for place in PLACES if top)]


def _with_enrolled(documents: Mapping[str, Document]) -> dict[str, Document]:
    """Under an overlay, an index that names an owner makes concepts of the pages below it."""
    return {
        path: replace(page, kind=Kind.CONCEPT)
        if page.kind is Kind.ORDINARY and owners_of(path, documents)
        else page
        for path, page in documents.items()
    }


def _digest_versions(bundle: Bundle, concept: Document) -> set[str]:
    """Those that its verifications use. The list of reviewers binds earlier ones by version 3."""
    verified = concept.meta.verified
    versions = {each.version for each in verified if each.digest}
    return versions | {V3} if any(map(bundle.is_from_before_list, verified)) else versions


def _computation(
    root: Path,
    document: Document,
    links: tuple[Link, ...],
    report: Report,
    held: Mapping[str, bytes],
) -> Computation | None:
    named = next((link for link in links if link.reference.role is Role.COMPUTATION), None)
    if named is None:
        if document.meta.is_computation and document.outline.computation is None:
            message = "Put a code block under a heading `Computation`, or set `computation`."
            report.add("missing-computation", 1, f"There is no computation. {message}")
        return document.outline.computation
    line, file = named.reference.line, named.target.path
    if named.target.kind not in (TargetKind.ASSET, TargetKind.DOCUMENT):
        message = "`computation` names no file in the bundle; add the file, or correct the path."
        report.add("missing-computation", line, message)
        return None
    try:
        code = as_text(held.get(file) or read_limited(root / file), Report(file, report.findings))
    except UnreadableError as error:
        report.add("missing-computation", line, f"'{file}' is unusable. {error.message}")
        return None
    report_conflict(code, Report(file, report.findings), is_markdown=False)
    return Computation(code, posixpath.splitext(file)[1].lstrip("."), file, named.target.loose)


def _check_contract(document: Document, report: Report) -> None:
    contract = document.meta.contract
    if contract is None or not document.meta.is_computation:
        return
    for key, value in (("runtime", contract.runtime), ("attester", contract.attester)):
        if value is None:
            message = f"Without `{key}`, no result of this computation can be attested; add it."
            report.add("incomplete-contract", 1, message)

"""Finds what a change introduced, by checking the bundle as it was and as it is."""

import filecmp
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.document import read_document
from mkdocs_okf.bundle.files import Excluded, take_inventory
from mkdocs_okf.bundle.findings import Finding, apply_rules, finding, quoted
from mkdocs_okf.bundle.load import assemble
from mkdocs_okf.bundle.model import DEPRECATED, Document
from mkdocs_okf.history.git import Repository
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.verdicts import Verdict, judge


def introduced(
    bundle: Bundle,
    ref: str,
    now: datetime,
    rules: Mapping[str, str],
    excluded: Excluded,
    find_more: Callable[[Bundle], Iterable[Finding]],
) -> list[Finding]:
    """Both versions are judged at `now`, so the passing of time is never blamed on a change.

    Raises HistoryError.
    """
    repository = Repository.around(bundle.root)
    commit = repository.fork_point(ref)
    past, moved = _as_it_was(bundle, repository, commit, excluded), repository.renames(commit)
    verdicts = judge(bundle, now)
    known = Counter(
        (moved.get(found.file, found.file), found.name, found.message)
        for found in all_findings(past, judge(past, now), {}, find_more(past))
    )
    findings = list(_unreviewed_changes(past, bundle, verdicts, moved))
    for found in all_findings(bundle, verdicts, {}, find_more(bundle)):
        key = found.file, found.name, found.message  # not the line, which any edit above moves
        known[key] -= 1
        if known[key] < 0:
            findings.append(found)
    return sorted(apply_rules(findings, rules))


def _as_it_was(bundle: Bundle, repository: Repository, commit: str, excluded: Excluded) -> Bundle:
    with tempfile.TemporaryDirectory(prefix="okf-") as scratch:
        root = Path(scratch, "tree", bundle.root.name).resolve()  # links may name the root
        root.mkdir(parents=True)
        repository.export(commit, root, Path(scratch, "index"))
        inventory = take_inventory(root, excluded)
        documents = {path: _document(bundle, root, path) for path in inventory.markdown}
        return assemble(root, inventory, documents)


def _document(bundle: Bundle, root: Path, path: str) -> Document:
    present = bundle.documents.get(path)
    if present and not present.fault and filecmp.cmp(root / path, bundle.root / path, False):
        return present
    return read_document(root, path)


def _unreviewed_changes(
    past: Bundle, bundle: Bundle, verdicts: Mapping[str, Verdict], moved: Mapping[str, str]
) -> Iterator[Finding]:
    for old in past.concepts.values():
        new = bundle.concepts.get(moved.get(old.path, old.path).removesuffix(".md"))
        if new is None or new.status == DEPRECATED:
            continue
        if new is old and past.computations.get(old.path) == bundle.computations.get(new.path):
            continue
        current = verdicts[new.id].current
        # A machine's new check does not renew the human review that the tier rests on.
        deciding = [each for each in current if each.is_human] or current
        earlier = {(each.by, each.at.instant) for each in old.meta.verified}
        is_carried_over = all(not v.digest and (v.by, v.at.instant) in earlier for v in deciding)
        if deciding and is_carried_over and digest(past, old) != digest(bundle, new):
            message = (
                f"The content changed, yet the earlier review by {quoted(deciding[0].by)} still "
                "counts; move `generated.at` past it, or sign off again with `okf verify`."
            )
            line = (new.meta.generated_at or deciding[0].at).line
            yield finding("unreviewed-change", new.path, line, message)

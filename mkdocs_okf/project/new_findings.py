"""Finds what a change introduced, by checking the bundle as it was and as it is."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle, History
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.files import Excluded
from mkdocs_okf.bundle.findings import Finding, apply_rules, finding, quoted
from mkdocs_okf.bundle.paths import without_suffix
from mkdocs_okf.history.export import export
from mkdocs_okf.history.git import Repository
from mkdocs_okf.project.history import with_history
from mkdocs_okf.project.inventory import take_inventory
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.snapshot import Snapshot
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.verdicts import judge


def introduced(
    judged: JudgedBundle,
    ref: str,
    rules: Mapping[str, str],
    excluded: Excluded,
    find_more: Callable[[Bundle], Iterable[Finding]],
) -> list[Finding]:
    """Both versions are judged at one time, so that its passing is never blamed on a change.

    Raises HistoryError.
    """
    bundle, now = judged.bundle, judged.now
    repository = Repository.around(bundle.root)
    commit = repository.fork_point(ref)
    moved = repository.renames(commit)
    with _as_it_was(judged.snapshot, repository, commit, excluded) as past:
        findings = list(_unreviewed_changes(past, bundle, now, moved))
        if judged.settings.history:
            past = with_history(past, in_parallel=True, as_of=(repository, commit))
    known = Counter(
        (moved.get(found.file, found.file), found.name, found.message)
        for found in all_findings(past, judge(past, now), {}, find_more(past))
    )
    for found in all_findings(bundle, judged.verdicts, {}, find_more(bundle)):
        key = found.file, found.name, found.message  # not the line, which any edit above moves
        known[key] -= 1
        if known[key] < 0 or found.name == "unread-history":
            findings.append(found)
    return sorted(apply_rules(findings, rules))


@contextmanager
def _as_it_was(
    present: Snapshot, repository: Repository, commit: str, excluded: Excluded
) -> Iterator[Bundle]:
    with tempfile.TemporaryDirectory(prefix="okf-") as scratch:
        root = Path(scratch, present.root.name).resolve()  # links may name the root
        root.mkdir()
        export(repository, commit, root)
        inventory = take_inventory(root, excluded, follows_links=False)
        unread = Snapshot(root, inventory, present.reader, present.host)
        yield unread.read(None, present.documents, int, in_parallel=False).bundle()


def _unreviewed_changes(
    past: Bundle, bundle: Bundle, now: datetime, moved: Mapping[str, str]
) -> Iterator[Finding]:
    """Those that the files alone don't show, as other tools and shallow clones read them."""
    verdicts = judge(replace(bundle, history=History()), now)
    for old in past.concepts.values():
        new = bundle.concepts.get(without_suffix(moved.get(old.path, old.path)))
        if new is None or new.is_deprecated:
            continue
        has_images = any(span.alt is not None for span in new.outline.spans)
        if new is old and not has_images and not new.meta.contract:
            continue
        current = verdicts[new.id].current
        # A machine's new check does not renew the human review that the tier rests on.
        deciding = [each for each in current if each.is_human] or current
        earlier = {each.key for each in old.meta.verified}
        is_carried_over = all(not v.digest and v.key in earlier for v in deciding)
        if deciding and is_carried_over and digest(past, old) != digest(bundle, new):
            message = (
                f"The content changed, yet by its date the review by {quoted(deciding[0].by)} "
                "still counts; move `generated.at` past it, or sign off again with `okf verify`."
            )
            line = (new.meta.generated_at or deciding[0].at).line
            yield finding("unreviewed-change", new.path, line, message)

"""Finds what a change introduced, by checking the bundle as it was and as it is."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.files import Excluded
from mkdocs_okf.bundle.findings import Finding, Level, UnreadableError, apply_rules, quoted
from mkdocs_okf.bundle.paths import without_suffix
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, Reviewers, parse_reviewers
from mkdocs_okf.history.export import export
from mkdocs_okf.history.git import Repository
from mkdocs_okf.history.old_files import OldFiles
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.history.reviews import read_history
from mkdocs_okf.project.examine import with_rendered
from mkdocs_okf.project.inventory import take_inventory
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.snapshot import Snapshot
from mkdocs_okf.project.written_pages import build_old_site
from mkdocs_okf.trust.changed_trust import ChangedTrust, StandsBehind, Version
from mkdocs_okf.trust.check import all_findings, change_finding
from mkdocs_okf.trust.lapses import EDITS
from mkdocs_okf.trust.policy import owners_of
from mkdocs_okf.trust.supersedes import with_superseded_retired
from mkdocs_okf.trust.verdicts import Tier, judge


def introduced(
    judged: JudgedBundle,
    ref: str,
    rules: Mapping[str, str],
    excluded: Excluded,
    find_more: Callable[[Bundle], Iterable[Finding]],
    stands_behind: StandsBehind | None = None,
) -> list[Finding]:
    """Both versions are judged at one time, so that its passing is never blamed on a change.

    Raises HistoryError.
    """
    bundle, now = judged.bundle, judged.now
    repository = Repository.around(bundle.root)
    commit = repository.fork_point(ref)
    inside = repository.prefix
    moved = {
        old.removeprefix(inside): new.removeprefix(inside)
        for old, new in repository.renames(commit).items()
        if old.startswith(inside)
    }
    with _as_it_was(judged.snapshot, repository, commit, excluded) as past:
        git = PastOnDemand(past, is_on=judged.settings.history, as_of=(repository, commit))
        past = replace(past, history=read_history(git, past, in_parallel=True))
        past = _with_old_pages(past, judged, repository, commit)
        verdicts = judge(past, now)
        reviewed = {
            c.path for c in past.concepts.values() if verdicts[c.id].tier is Tier.HUMAN_REVIEWED
        }
        past = with_superseded_retired(past, reviewed)
        old, new = Version(past, judge(past, now)), Version(bundle, judged.verdicts)
        reviewers = _reviewers_at(repository, ref)
        findings = list(ChangedTrust(old, new, moved, reviewers, stands_behind, now).findings())
    earlier = set(_of_earlier_changes(judged, past, commit))
    known = Counter(
        (moved.get(found.file, found.file), found.name, found.message)
        for found in all_findings(past, old.verdicts, {}, find_more(past))
    )
    for found in all_findings(bundle, judged.verdicts, {}, find_more(bundle)):
        key = found.file, found.name, found.message  # not the line, which any edit above moves
        known[key] -= 1
        if (known[key] < 0 and found not in earlier) or found.name == "unread-history":
            findings.append(_as_introduced(found, judged))
    return sorted(apply_rules(findings, rules))


def _as_introduced(found: Finding, judged: JudgedBundle) -> Finding:
    """An edit may outdate a review, and then waits for a new one. No change may add a claim."""
    if found.name == "unproven-review":
        return replace(found, level=Level.ERROR)
    verdict = judged.verdicts.get(without_suffix(found.file))
    if found.name != "review-outdated" or not (verdict and verdict.lapsed_review):
        return found
    review, lapse = verdict.lapsed_review
    if lapse not in EDITS:
        return found
    bundle = judged.bundle
    named = owners_of(found.file, bundle.documents) or bundle.code_owners.get(found.file, ())
    owners = " or ".join(map(quoted, named))
    waits = f"its owner, {owners}" if owners else "a new one, and has no owner"
    message = f"This outdates the review by {quoted(review.by)}, so the page waits for {waits}."
    return replace(found, level=Level.NOTE, message=message)


def _reviewers_at(repository: Repository, ref: str) -> Reviewers | None:
    """At the tip, which may have ended a key since the branch parted from it."""
    with OldFiles(repository, {}) as old:
        data = old.file(repository.commit(ref) or ref, repository.name_of(REVIEWERS_FILE))
    try:
        return None if data is None else parse_reviewers(data)
    except UnreadableError:
        return Reviewers(is_readable=False)


def _with_old_pages(
    past: Bundle, judged: JudgedBundle, repository: Repository, commit: str
) -> Bundle:
    """An overlay is built as it was only if a review is outdated, and may have been then too."""
    config = judged.settings.file
    if past.is_overlay and config and any(v.review_outdated for v in judged.verdicts.values()):
        site = build_old_site(config, repository.top, commit)
        return with_rendered(past, site.bodies) if site else past
    return past


def _of_earlier_changes(judged: JudgedBundle, past: Bundle, commit: str) -> Iterator[Finding]:
    """The findings about sources that are as they were in that commit."""
    bundle = judged.bundle
    with judged.watch.reading() as old:

        def is_new(source: Dependency) -> bool:
            is_redated = _dates_of(source, past) != _dates_of(source, bundle)
            return is_redated or not (git := old()) or git.change(source, commit) is not None

        for found in (each for each in bundle.findings if each.name == "missing-source"):
            earlier = {link.reference.text for link in past.links.get(found.file, ())}
            named = (s for s in bundle.dependencies[found.file] if s.path == found.about)
            if not any(s.reference.text not in earlier or is_new(s) for s in named):
                yield found
        for concept in bundle.concepts.values():
            verdict = judged.verdicts[concept.id]
            for name in ("source-changed", "relies-on-changed"):
                for cause in verdict.causes_of(name):
                    source = cause.change and cause.change.source
                    holder = cause.via[-1] if cause.via else concept.path
                    if not any(map(is_new, [source] if source else bundle.dependencies[holder])):
                        yield change_finding(bundle, concept, verdict, cause)


def _dates_of(source: Dependency, bundle: Bundle) -> list[datetime | None]:
    """When the frontmatter says that it changed."""
    page, origin = bundle.documents.get(source.path), bundle.documents.get(source.origin)
    entries = origin.meta.sources if origin else ()
    times = [each.last_modified for each in entries if each.resource.text == source.reference.text]
    return [each.instant for each in (page.meta.generated_at if page else None, *times) if each]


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

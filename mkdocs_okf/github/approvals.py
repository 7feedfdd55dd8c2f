"""Finds the pages that the approvals of a merged pull request sign. SPEC.md has the rule."""

import subprocess
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import Shown, digest
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.github.api import GitHub, PullRequest
from mkdocs_okf.github.events import Pushed
from mkdocs_okf.github.permissions import Permissions
from mkdocs_okf.history.git import Repository
from mkdocs_okf.history.reviews import shows_other_files
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.lapses import is_postponed
from mkdocs_okf.trust.verdicts import Tier, stale_from

JudgedAt = Callable[[str], JudgedBundle | None]
"""The bundle as a commit has it, if it can be read there."""

_MOST_COMMITS = 300


@dataclass(frozen=True, slots=True)
class Approval:
    concept: Document
    login: str
    pull: PullRequest
    watch: SourceWatch
    """Of the commit that was approved, so that a source which has changed since says so."""


def approvals_in(
    push: Pushed, judged: JudgedBundle, judged_at: JudgedAt, tell: Callable[[str], None]
) -> Iterator[Approval]:
    """`tell` is given the reason for each that signs nothing. Raises UserError."""
    github, repository = GitHub(push.repository), Repository.around(judged.bundle.root)
    commits = repository.first_parents(push.before, _MOST_COMMITS)
    for pull, own in groupby(commits, lambda commit: github.merged_by(commit, push.branch)):
        newest, *rest = own
        before = repository.commit(f"{(rest or [newest])[-1]}^")
        if pull is None or before is None:
            continue
        if not (approved := github.approvals(pull)):
            tell(f"#{pull.number} has no approval that stands, so it signs nothing.")
            continue
        merge = _Merge(repository, judged, judged_at(before), before, newest)
        permissions = Permissions(github, repository, before)
        for concept in merge.changed_concepts():
            for login, commit in approved.items():
                obstacle = merge.obstacle(concept) or permissions.obstacle(login, concept.path)
                seen = judged_at(commit) if not obstacle and _fetched(repository, commit) else None
                if seen and _is_same(concept, judged, seen):
                    yield Approval(concept, login, pull, seen.watch)
                else:
                    obstacle = obstacle or f"{login} approved another version of it"
                    tell(f"#{pull.number} does not sign {concept.id}: {obstacle}.")


class _Merge:
    """What one pull request did to a bundle."""

    def __init__(
        self,
        repository: Repository,
        now: JudgedBundle,
        earlier: JudgedBundle | None,
        before: str,
        after: str,
    ) -> None:
        self._now, self._earlier = now.bundle, earlier
        path_of = now.watch.files.path_of
        changes = repository.differences(before, after)
        self._touched = {path_of(each.path) for each in changes}
        self._renamed = {
            path_of(c.path): path_of(c.renamed_from) for c in changes if c.renamed_from
        }
        existing = {path for path, _, _ in repository.files(before)}
        self._added = self._touched - existing - self._renamed.keys()

    def changed_concepts(self) -> Iterator[Document]:
        """Those that show something else than before, or whose next check was put off."""
        for concept in self._now.concepts.values():
            is_touched = self._touched & {concept.path, *self._parts(self._now, concept)}
            # An overlay's page may take its text from any file of the repository.
            if concept.is_deprecated or not (is_touched or self._now.is_overlay):
                continue
            old = self._old(concept)
            then = digest(self._earlier.bundle, old) if old and self._earlier else None
            if then not in self._digests(concept) or (
                old and is_postponed(stale_from(old), concept)
            ):
                yield concept

    def obstacle(self, concept: Document) -> str | None:
        """Why reading the pull request is not as good as reading the whole page, if it isn't."""
        old, earlier, read = self._old(concept), self._earlier, self._added
        verdict = earlier.verdicts.get(old.id) if old and earlier else None
        if old and earlier and verdict and verdict.tier is Tier.HUMAN_REVIEWED:
            shown = self._parts(earlier.bundle, old)
            read = read | shown | {new for new, was in self._renamed.items() if was in shown}
        elif concept.path not in self._added:
            return "it was not human-reviewed before, and a change shows only a part of it"
        if self._parts(self._now, concept) - read:
            return "it now shows another file, which the pull request does not"
        return None

    def _old(self, concept: Document) -> Document | None:
        documents = self._earlier.bundle.documents if self._earlier else {}
        moved = former_paths(concept.path, self._now.moves)
        paths = (concept.path, self._renamed.get(concept.path, ""), *moved)
        return next((documents[path] for path in paths if path in documents), None)

    def _digests(self, concept: Document) -> Set[str]:
        bundle = self._now
        return Shown(bundle.tree, concept, bundle.rendered.get(concept.path)).digests(bundle.moves)

    @staticmethod
    def _parts(bundle: Bundle, page: Document) -> set[str]:
        """The paths of the images, pages and code that it shows."""
        if not (shows_other_files(page) or bundle.is_overlay):
            return set()
        shown = Shown(bundle.tree, page, bundle.rendered.get(page.path))
        code = bundle.computations.get(page.path)
        images = (path for path, found in shown.images.items() if found)
        return {*images, *shown.embedded, *([code.file] if code and code.file else [])} - {
            page.path
        }


def _is_same(concept: Document, judged: JudgedBundle, seen: JudgedBundle) -> bool:
    """Its file counts too, since a site's own code says how an overlay is rendered."""
    then = seen.bundle.concepts.get(concept.id)
    if then is None or stale_from(then) != stale_from(concept):
        return False
    pairs = ((judged.bundle, concept), (seen.bundle, then))
    return len({(digest(b, page), Shown(b.tree, page).digest()) for b, page in pairs}) == 1


def _fetched(repository: Repository, commit: str) -> bool:
    """A squash leaves the commits of a pull request out of a clone."""
    if not repository.commit(commit):
        command = ["git", "-C", str(repository.top), "fetch", "--end-of-options", "origin", commit]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return repository.commit(commit) is not None

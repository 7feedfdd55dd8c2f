"""`okf verify --github-event`: signs for a person whom GitHub has identified."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE
from mkdocs_okf.cli.arguments import find_concept, read_due, with_pages_as_concepts
from mkdocs_okf.cli.editing import changing, os_errors_shown, tell_of_sign_off
from mkdocs_okf.cli.project_options import announced
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.sign_off_request import UNCHANGED
from mkdocs_okf.edit.signing import public_half, require_readable
from mkdocs_okf.edit.verify import SignOff, plan_sign_off, stage_sign_offs
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.github.api import GitHub
from mkdocs_okf.github.approvals import approvals_in
from mkdocs_okf.github.events import IssueOpened, PullRequestChanged, Pushed, Reported, read_event
from mkdocs_okf.github.permissions import Permissions
from mkdocs_okf.history.git import Repository
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.project import Project
from mkdocs_okf.project.versions import Versions
from mkdocs_okf.trust.verdicts import judge


class WorkflowSignOff:
    def __init__(
        self,
        project: Project,
        event_file: str,
        key: Path | None,
        due: datetime | None,
        *,
        is_logged: bool,
    ) -> None:
        event = read_event(event_file)
        if isinstance(event, PullRequestChanged):
            raise UsageError("An approval counts after the merge; run this on the push.")
        if isinstance(event, Reported):
            raise UsageError("This issue reports a problem; give it to `okf dispute`.")
        self._project, self._event, self._key = project, event, key
        self._due, self._is_logged = due, is_logged
        self._has_list = (project.root / REVIEWERS_FILE).exists()

    def save_pages(self, file: Path) -> None:
        """Renders each version that `sign` will ask for."""
        with Versions(self._project, datetime.now(UTC)) as versions:
            judged = versions.present()
            if isinstance(self._event, Pushed) and self._has_list:
                list(approvals_in(self._event, judged, versions.at, lambda _: None))
            with os_errors_shown(file):
                versions.save(file)

    def sign(self, saved: Path | None, *, dry_run: bool) -> list[Draft]:
        event = self._event
        if isinstance(event, Pushed) and not (self._has_list and self._key):
            lacking = (
                "the workflow has no key" if self._has_list else "there is no list of reviewers"
            )
            say(f"No approval is recorded, since {lacking}.")
            return []
        with (
            changing(self._project, dry_run=dry_run) as writer,
            Versions(self._project, writer.now, saved) as versions,
        ):
            judged = announced(versions.present())
            if judged.bundle.reviewers:
                require_readable(judged.bundle.reviewers)
            if isinstance(event, Pushed):
                sign_offs = list(self._approved(event, writer, judged, versions))
            else:
                sign_offs = [self._requested(event, writer, judged)]
            changes = stage_sign_offs(
                writer, judged.bundle, sign_offs, None if dry_run else self._key
            )
            drafts = writer.commit()
        for sign_off, is_changed in () if dry_run else zip(sign_offs, changes, strict=True):
            tell_of_sign_off(sign_off, is_changed, 'sign it off from its page, with a "next check"')
        return drafts

    def _requested(self, issue: IssueOpened, writer: Writer, judged: JudgedBundle) -> SignOff:
        request, name = issue.request, f"/{issue.request.concept_id}"
        bundle = with_pages_as_concepts(judged.bundle, [name])
        concept, due = find_concept(bundle, name), self._due
        if request.next_check != UNCHANGED:
            due = read_due("The next check", request.next_check)
        if bundle.reviewers:
            if self._key is None:
                raise UserError(
                    f"{REVIEWERS_FILE} asks for a signature, and the workflow has no key; add the "
                    "secret OKF_SIGNING_KEY, as `okf init --ci github` says."
                )
            permissions = Permissions(
                GitHub(issue.repository), Repository.around(bundle.root), "HEAD"
            )
            if obstacle := permissions.obstacle(issue.login, concept.path):
                raise RefusedError(concept.path, f"{obstacle}; ask someone who may review it.")
        return plan_sign_off(
            writer,
            bundle,
            concept,
            judge(bundle, writer.now)[concept.id],
            HUMAN + issue.login,
            due,
            watch=judged.watch,
            is_logged=self._is_logged,
            if_digest=request.digest,
            via=issue.url,
        )

    def _approved(
        self, push: Pushed, writer: Writer, judged: JudgedBundle, versions: Versions
    ) -> Iterator[SignOff]:
        bundle = judged.bundle
        assert bundle.reviewers
        assert self._key
        key = public_half(self._key)
        if all(each.key != key for each in bundle.reviewers.lines):
            message = f"It lacks the workflow's key, {key.fingerprint}; add that for 'human:*'."
            raise RefusedError(REVIEWERS_FILE, message)
        for each in approvals_in(push, judged, versions.at, say):
            actor, concept = HUMAN + each.login, each.concept
            try:
                if all(line.key != key for line in bundle.reviewers.of(actor, writer.now)):
                    raise RefusedError(REVIEWERS_FILE, f"This key may not sign for {actor}.")
                yield plan_sign_off(
                    writer,
                    bundle,
                    concept,
                    judged.verdicts[concept.id],
                    actor,
                    watch=each.watch,
                    is_logged=self._is_logged,
                    via=each.pull.url,
                )
            except RefusedError as error:
                say(f"#{each.pull.number} does not sign {concept.id}: {error}")

"""What changed since a page's review, as the section under its banner shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from mkdocs_okf.markdown.syntax import without_comments
from mkdocs_okf.render.diff import body_diff, code_diff, line_diff, text_diff
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.trust.changes import Change, FileChange


@dataclass(frozen=True, slots=True)
class ShownChange:
    source: PageSummary | None
    """None if the change is in the page itself."""
    change: Change
    fields: Sequence[tuple[str, Markup]]
    body: Markup
    unseen: Markup
    """A change in the body's source that no reader sees, as in a comment."""
    is_in_comment: bool
    """Whether that is all in private comments, which are not shown."""
    code: Markup
    is_embedded: bool = False


@dataclass(frozen=True, slots=True)
class ShownFileChange:
    change: FileChange
    diffs: Sequence[tuple[str, Markup]]
    """Each file's name, and its diff if it has one."""


def shown_changes(
    bundle: MountedBundle, path: str, text: Text
) -> Iterator[ShownChange | ShownFileChange]:
    verdict = bundle.publication.verdicts.get(path)
    if (
        bundle.changes is None
        or verdict is None
        or bundle.publication.documents[path].is_deprecated
    ):
        return
    shows_comments = bundle.changes.is_for_reviewer

    def with_embeds(source: PageSummary | None, change: Change) -> Iterator[ShownChange]:
        yield _shown(source, change, text, shows_comments)
        for each in change.embeds:
            shown = _shown(bundle.entries[each.new.path], each, text, shows_comments)
            yield replace(shown, is_embedded=True)

    if verdict.review_outdated and (own := bundle.changes.since_review(path)):
        yield from with_embeds(None, own)
    for _, change in bundle.changes.in_sources(path):
        if isinstance(change, Change):
            yield from with_embeds(bundle.entries[change.new.path], change)
        else:
            diffs = [(name, _file_diff(old, new)) for name, old, new in change.diffs]
            yield ShownFileChange(change, diffs)


def _file_diff(old: Sequence[str], new: Sequence[str]) -> Markup:
    return Markup(line_diff(old, new) if old != new else "")


def _shown(
    source: PageSummary | None, change: Change, text: Text, shows_comments: bool
) -> ShownChange:
    def unchanged(kind: str, count: int) -> str:
        return fill_plain(text["changes"]["unchanged"][kind], count=count)

    old, new = (change.old or change.new).body, change.new.body
    syntax = change.new.syntax
    body = body_diff(old, new, unchanged, syntax)
    is_unseen = not (body or change.keeps_meaning) and old.split() != new.split()
    if is_unseen and not shows_comments:
        old, new = without_comments(old, syntax), without_comments(new, syntax)
    is_in_comment = is_unseen and old.split() == new.split()
    return ShownChange(
        source,
        change,
        fields=[(key, Markup(text_diff(before, after))) for key, before, after in change.fields],
        body=Markup(body),
        unseen=Markup(
            code_diff(old, new, is_code=False) if is_unseen and not is_in_comment else ""
        ),
        is_in_comment=is_in_comment,
        code=Markup(code_diff(*change.code[1:]) if change.code else ""),
    )

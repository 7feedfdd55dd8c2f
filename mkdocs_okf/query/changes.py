"""What changed in a concept since its review, as lines of text."""

import difflib
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

import click

from mkdocs_okf.bundle.findings import printable, with_tabs
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.markdown.syntax import without_comments
from mkdocs_okf.markdown.words import Edit, changed_lines, word_diff
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.causes import cause_in_words
from mkdocs_okf.trust.changes import Change, FileChange

_WORD_MARKS = {
    Edit.KEPT: ("{}", None),
    Edit.DELETED: ("[-{}-]", "red"),
    Edit.INSERTED: ("{{+{}+}}", "green"),
}
_DIFF_COLOURS = {"+": "green", "-": "red"}


def change_lines(judged: JudgedBundle, path: str) -> Iterator[str]:
    """With colours, and with the marks of `git diff`. Only a reviewer's have private comments."""
    changes, pages = judged.changes, judged.publication.documents
    assert changes
    concept, verdict = pages[path], judged.publication.verdicts[path]
    diff_of = partial(_diff, shows_comments=changes.is_for_reviewer)
    own, last = changes.since_review(concept.path), verdict.last_review
    if own is None or last is None:
        yield "There is no diff, because no person has signed it off; read the whole page."
    else:
        yield printable(f"Last signed off by {last.by} at {last.at.text}.")
        yield from diff_of(own)
    diffs = dict(changes.in_sources(concept.path))
    check = verdict.last_check
    when = "it was last edited" if check is None else "that" if check.is_human else "its last check"
    for cause in (*verdict.causes_of("source-changed"), *verdict.causes_of("relies-on-changed")):
        verb = "was deleted" if cause.change and cause.change.is_gone else "changed"
        what = "Further up" if cause.via else "Among its sources"
        name = cause_in_words(cause, pages) + ("," if cause.via else "")
        yield printable(f"{what}, {name} {verb} after {when}.")
        if cause.change in diffs:
            diff = diffs[cause.change]
            yield from diff_of(diff) if isinstance(diff, Change) else _file_diff(diff)


def _file_diff(change: FileChange) -> Iterator[str]:
    if change.why_unknown:
        yield printable(f"There is no diff: {change.why_unknown}")
    for name, old, new in change.diffs:
        if name != change.source.file or old == new:
            yield printable(
                f"In {name}:" if old != new else f"{name} is new, binary or not compared."
            )
        yield from _line_diff(old, new)


def _diff(change: Change, *, shows_comments: bool) -> Iterator[str]:
    if change.old is None:
        yield printable(f"There is no diff: {change.why_unknown}")
    elif change.keeps_meaning:
        yield "Its content has not changed since."
    else:
        if change.author:
            yield printable(_authorship(*change.author))
        for key, old, new in change.fields:
            yield from _word_diff(f"{key}: {old}", f"{key}: {new}")
        old, new = (
            each.body if shows_comments else without_comments(each.body, each.syntax)
            for each in (change.old, change.new)
        )
        if old.split() != new.split():
            yield from _word_diff(old.lstrip("\n"), new.lstrip("\n"))
        elif old != new:  # spaces count inside code
            yield from _word_diff(old, new, is_code=True)
        if change.code:
            yield printable(f"In {change.code[0]}:")
            yield from _word_diff(*(code.rstrip("\n") for code in change.code[1:]), is_code=True)
        yield from (printable(f"The image {path} has changed.") for path in change.images)
        for embedded in change.embeds:
            yield printable(f"In {embedded.new.id}, which it embeds:")
            yield from _diff(embedded, shows_comments=shows_comments)
        if change.why_unknown:
            yield printable(f"That is only its file's change, because {change.why_unknown}")


def _authorship(by: str | None, at: datetime | None) -> str:
    if at is None:
        return "The change is not committed."
    return f"Changed{f' by {by}' if by else ''} at {rfc_3339(at)}."


def _line_diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    for line in list(difflib.unified_diff(old, new, lineterm="", n=2))[3:]:
        marked = click.style(with_tabs(line), fg=_DIFF_COLOURS.get(line[:1]))
        yield "  …" if line.startswith("@@") else f"  {marked}"


def _word_diff(old: str, new: str, *, is_code: bool = False) -> Iterator[str]:
    for line in changed_lines(word_diff(old, new, is_code=is_code), context=1):
        parts = ((*_WORD_MARKS[edit], with_tabs(text)) for edit, text in line or ())
        marked = "".join(click.style(form.format(text), fg=colour) for form, colour, text in parts)
        yield "  …" if line is None else f"  {marked}"

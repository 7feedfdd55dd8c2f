"""`unreviewed_edits: hold`: the bundle as readers get it while edits wait for a review."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding, finding
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.misplaced import with_frontmatter_in_place
from mkdocs_okf.edit.restore import Restored, restored
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.lapses import EDITS
from mkdocs_okf.trust.verdicts import Verdict

_OVERLAY = "MkDocs renders an overlay's page from its file."
_MORE_CHANGED = "Something that it shows has changed too, and can't be held with it."


def with_edits_held(judged: JudgedBundle, judge: Callable[[Bundle], JudgedBundle]) -> JudgedBundle:
    """A page that can't be held is left as it is, with a finding."""
    bundle, held, failures = judged.bundle, dict[str, Restored](), dict[str, str]()
    for id_, verdict in judged.verdicts.items():
        page = bundle.concepts[id_]
        if _is_edited(verdict) and not page.meta.is_private:
            try:
                if bundle.is_overlay:
                    raise RefusedError(page.path, _OVERLAY)
                draft = with_frontmatter_in_place(Draft.of(page.path, page.text.encode()))
                held[page.path] = restored(draft, bundle, verdict, judged.watch.git)
            except RefusedError as error:
                failures[page.path] = str(error).partition(": ")[2]
    while held:
        result = judge(_holding(judged, held))
        if not (spoilt := _spoilt(judged, result, held)):
            judged = result
            break
        failures |= dict.fromkeys(spoilt, _MORE_CHANGED)
        held = {path: each for path, each in held.items() if path not in spoilt}
    findings = (*judged.bundle.findings, *(_not_held(*each) for each in failures.items()))
    return replace(judged, bundle=replace(judged.bundle, findings=findings))


def _is_edited(verdict: Verdict) -> bool:
    return verdict.lapsed_review is not None and verdict.lapsed_review[1] in EDITS


def _holding(judged: JudgedBundle, held: Mapping[str, Restored]) -> Bundle:
    snapshot, documents = judged.snapshot, dict(judged.snapshot.documents)
    for path, each in held.items():
        documents[path] = _no_less_hidden(
            snapshot.reader.parse(path, each.draft.data), documents[path]
        )
    files = {path: data for each in held.values() for path, data in each.files.items()}
    files = {path: data for path, data in files.items() if not judged.policy.excluded(path)}
    words = {path: judged.verdicts[documents[path].id].changed_words for path in held}
    return replace(snapshot.bundle(documents, files), held=words)


def _no_less_hidden(old: Document, new: Document) -> Document:
    """Also by a key that the review covers, such as a mistyped `status`.

    A dispute that quotes the edit loses its quote, which would give the edit away.
    """
    held_text = _letters(f"{old.title} {old.body}")
    disputes = (
        each if _letters(each.quote) in held_text else replace(each, quote="")
        for each in new.meta.disputes
    )
    meta = replace(
        old.meta,
        flags=old.meta.flags | new.meta.flags,
        stale_after=new.meta.stale_after,
        is_searched=old.meta.is_searched and new.meta.is_searched,
        disputes=tuple(disputes),
    )
    return replace(old, meta=meta)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _spoilt(before: JudgedBundle, after: JudgedBundle, held: Mapping[str, Restored]) -> set[str]:
    """The held pages that still aren't as they were signed, or whose old files outdate another."""
    concepts, edited = (
        after.bundle.concepts,
        {id_ for id_, v in after.verdicts.items() if _is_edited(v)},
    )
    spoilt = {concepts[id_].path for id_ in edited} & held.keys()
    harmed = (concepts[id_].path for id_ in edited if not _is_edited(before.verdicts[id_]))
    shown = {target.path for path in harmed for _, target in after.bundle.links[path]}
    return spoilt | {path for path, each in held.items() if shown & {path, *each.files}}


def _not_held(path: str, cause: str) -> Finding:
    message = f"Its edit is published unreviewed. {cause}"
    return finding("edit-not-held", path, 1, message)

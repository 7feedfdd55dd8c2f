"""Changes what a concept says, and leaves what only a reviewer may change."""

from mkdocs_okf.bundle.covered_keys import is_covered
from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS, in_any_style
from mkdocs_okf.bundle.model import Document, Kind, Role
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import copy_key, top_level_values

WRITTEN_KEYS = ("generated", "timestamp")


def with_content_of(draft: Draft, other: Draft, *more_keys: str) -> Draft:
    """With the other's body, and all of its frontmatter that a review covers."""
    draft = draft.spliced(Splice(draft.body_start, len(draft.text), other.document.body))
    keys = {**top_level_values(other), **top_level_values(draft)}
    for key in (key for key in keys if is_covered(key) or in_any_style(key) in more_keys):
        draft = copy_key(draft, other, key)
    return draft


def require_same_record(before: Draft, after: Draft) -> None:
    """That of who wrote, signed and disputed the page. Raises RefusedError."""
    if after.document.kind is not Kind.CONCEPT:
        raise RefusedError(after.path, "It would be no concept; give it frontmatter with a `type`.")
    _require_same(after.path, _record(before), _record(after), "an edit can't change")


def require_same_standing(before: Document, after: Document) -> None:
    """Its owner, status and next check, and those of other pages. Raises RefusedError."""
    _require_same(after.path, _standing(before), _standing(after), "only a person can change")


def _require_same(path: str, old: dict[str, object], new: dict[str, object], rule: str) -> None:
    if changed := [
        f"`{key}`" for key in {**old, **new} if (old.get(key) or "") != (new.get(key) or "")
    ]:
        raise RefusedError(path, f"This changes {' and '.join(changed)}, which {rule}; leave that.")


def _record(draft: Draft) -> dict[str, object]:
    values = top_level_values(draft) if draft.document.head else {}
    names = ("verified", *DISPUTE_KEYS, "sourcedisagrees", *WRITTEN_KEYS)
    return {
        key: value
        for key, value in values.items()
        if in_any_style(key) in names or in_any_style(key).startswith("xokf")
    }


def _standing(page: Document) -> dict[str, object]:
    """As it is read, so that no other spelling of a key gets past."""
    meta = page.meta
    return {
        "owner": meta.owners,
        "status": (meta.status, meta.flags),
        "stale_after": meta.stale_after and (meta.stale_after.instant or meta.stale_after.text),
        "superseded_by": meta.superseded_by and meta.superseded_by.text,
        "supersedes": superseded_by_it(page),
        "publish": (meta.is_private, meta.is_searched),
    }


def superseded_by_it(page: Document) -> list[str]:
    return [each.text for each in page.meta.path_fields() if each.role is Role.PREDECESSOR]

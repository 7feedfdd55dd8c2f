"""What it means for an edit to change only the bytes that it is about."""

from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import append_item, set_value
from tests.sites import old_digest

SIGN_OFF = {"by": "human:steward", "at": "2026-10-01T00:00:00Z", "x-okf-digest": "v1:00"}


def only_adds(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


def difference(old, new):
    """What was taken out and what was put in, between the common start and the common end."""
    shortest = min(len(old), len(new))
    start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    end = next((i for i in range(shortest - start) if old[-1 - i] != new[-1 - i]), shortest - start)
    return old[start : len(old) - end], new[start : len(new) - end]


def check_preservation(data):
    """Each edit of a readable concept keeps its meaning, and every byte outside one value."""
    draft = Draft.of("a.md", data)
    old = draft.document
    assert draft.data == data

    signed = append_item(draft, "verified", SIGN_OFF)
    assert only_adds(data, signed.data) or not old.meta.verified
    assert [v.by for v in signed.document.meta.verified] == [
        *(v.by for v in old.meta.verified),
        "human:steward",
    ]
    retired = set_value(draft, ["status"], "deprecated")
    assert retired.document.status == "deprecated"
    dated = set_value(draft, ["generated", "at"], SIGN_OFF["at"])
    assert dated.document.meta.generated_at.text == SIGN_OFF["at"]
    assert dated.document.meta.generated_by == old.meta.generated_by

    was_at = old.meta.generated_at.text if old.meta.generated_at else ""
    for new, was in ((signed, None), (retired, old.status), (dated, was_at)):
        assert old_digest(new.document) == old_digest(old)
        assert new.document.meta.tags == old.meta.tags
        assert new.document.body == old.body
        if was is not None:
            removed, added = difference(data, new.data)
            width = 2 if data[:2] in (b"\xff\xfe", b"\xfe\xff") else 1
            assert len(removed) <= width * max(len(was.encode()), len("null"))
            assert len(added) <= width * 60
        assert (b"\r" in new.data) == (b"\r" in data)
        assert (b"\n" in new.data) == (b"\n" in data)

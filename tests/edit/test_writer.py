import pytest

from mkdocs_okf import check, judge, load_bundle
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import set_value
from mkdocs_okf.edit.log import Note, recorded
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import writing
from tests.edit.changes import NOW, change_both, snapshot, stage_draft_status
from tests.sites import concept, write_files


def test_each_change_is_logged_with_a_link(root):
    change_both(root)
    assert (root / "log.md").read_text() == (
        "# History\n\n## 2026-10-01\n"
        "* **Update**: [a](/a.md) became a draft.\n"
        "* **Update**: [b](/sub/b.md) became a draft.\n"
    )
    assert snapshot(root).keys() == {"a.md", "sub/b.md", "log.md", ".gitattributes"}


def test_no_change_means_no_write(root):
    change_both(root)
    before = {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*"))}
    assert change_both(root) == []
    assert {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*"))} == before


def test_a_dry_run_returns_what_a_real_one_writes(root):
    before = snapshot(root)
    planned = {draft.path: draft.data for draft in change_both(root, dry_run=True)}
    assert snapshot(root) == before
    change_both(root)
    assert snapshot(root) == planned | {".gitattributes": b"log.md merge=union\n"}


@pytest.mark.parametrize("reviewed", ["2026-09-01", "2026-10-01T12:00:00Z", "2026-10-01T20:00:00Z"])
def test_a_change_of_meaning_outdates_even_a_review_without_a_digest(root, reviewed):
    write_files(root, {"a.md": concept(verified={"by": "human:steward", "at": reviewed})})
    with writing(root, NOW) as writer:
        writer.stage(writer.read("a.md").appended("More.\n"), Note("Update", "grew."), author="w/1")
        writer.commit()
    bundle = load_bundle(root)
    assert bundle.concepts["a"].meta.generated_by == "w/1"
    assert bundle.concepts["a"].meta.generated_at.instant >= NOW
    assert judge(bundle, NOW)["a"].review_outdated


def test_bookkeeping_leaves_generated_alone(root):
    change_both(root)
    assert load_bundle(root).concepts["a"].meta.generated_at is None


def test_a_new_concept_is_dated_and_logged_and_can_be_changed_before_the_commit(root):
    title = "A [b](c) <i> | `d`\n*e* [[f]] [^g] &amp;"
    with writing(root, NOW) as writer:
        draft = writer.read("new/c (1).md").spliced(Splice(0, 0, concept(title=title)))
        writer.stage(draft, Note("Creation", escaped(title)), author="w/1")
        stage_draft_status(writer, "new/c (1).md")
        writer.commit()
    bundle = load_bundle(root)
    created = bundle.concepts["new/c (1)"]
    assert (created.status, created.meta.generated_at.instant) == ("draft", NOW)
    assert [target.path for _, target in bundle.links["log.md"]] == [created.path] * 2
    assert check(bundle, NOW) == []


@pytest.mark.parametrize("edited", ["a.md", "sub/b.md"])
def test_a_file_changed_since_it_was_read_stops_the_whole_commit(root, edited):
    with writing(root, NOW) as writer:
        stage_draft_status(writer, "a.md")
        stage_draft_status(writer, "sub/b.md")
        (root / edited).write_text("Typed in an editor.")
        before = snapshot(root)
        with pytest.raises(RefusedError, match=f"{edited}: It changed after it was read"):
            writer.commit()
    assert snapshot(root) == before


@pytest.mark.parametrize(
    "path",
    ["../x.md", "/x.md", "sub/../../x.md", "sub\\x.md", ".git/x.md", "x.py", "out/x.md", "link.md"],
)
def test_nothing_outside_the_bundle_is_read_or_written(root, path):
    (root / "out").symlink_to(root.parent)
    (root / "link.md").symlink_to(root.parent / "x.md")
    with writing(root, NOW) as writer:
        with pytest.raises(RefusedError):
            writer.read(path)
        with pytest.raises(RefusedError):
            writer.stage(Draft.of(path, None).appended("Text.\n"))
        assert writer.commit() == []


@pytest.mark.parametrize("path", ["a.md", "log.md"])
def test_unreadable_frontmatter_stops_the_whole_commit(root, path):
    (root / path).write_text("---\ntitle: [\n---\n")
    before = snapshot(root)
    with pytest.raises(RefusedError, match=f"{path}:2: This is not valid YAML"):
        change_both(root)
    assert snapshot(root) == before


def test_permissions_are_kept_and_obeyed(root):
    (root / "a.md").chmod(0o640)
    change_both(root)
    assert (root / "a.md").stat().st_mode & 0o777 == 0o640
    (root / "a.md").chmod(0o444)
    with writing(root, NOW) as writer:
        writer.stage(
            set_value(writer.read("a.md"), ["status"], "stable"), Note("Update", "is done.")
        )
        with pytest.raises(RefusedError, match="read-only"):
            writer.commit()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "# History\n\n## 2026-10-01\n* new\n"),
        ("# Log\nProse", "# Log\nProse\n\n## 2026-10-01\n* new\n"),
        ("## 2026-10-01\n\n- old\n", "## 2026-10-01\n\n- new\n- old\n"),
        ("## 2026-10-01\nProse\n", "## 2026-10-01\n* new\n\nProse\n"),
        (
            "站\r\n## 2026-09-01\r\n- old",
            "站\r\n## 2026-10-01\r\n- new\r\n\r\n## 2026-09-01\r\n- old",
        ),
        ("## 2027-01-01\n* later\n", "## 2027-01-01\n* later\n\n## 2026-10-01\n* new\n"),
        ("```\n## 2026-10-01\n```\n", "```\n## 2026-10-01\n```\n\n## 2026-10-01\n* new\n"),
        ("---\n## 2026-10-01\n---\nA\n", "---\n## 2026-10-01\n---\nA\n\n## 2026-10-01\n* new\n"),
    ],
)
def test_an_entry_finds_its_day(before, after):
    assert (
        recorded(Draft.of("log.md", before.encode()), "2026-10-01", ["new"]).data == after.encode()
    )

"""A small change to make, and a way to see what it did."""

from datetime import UTC, datetime

from mkdocs_okf.edit.frontmatter import set_value
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.writer import writing

NOW = datetime(2026, 10, 1, 12, tzinfo=UTC)


def snapshot(root):
    files = (file for file in root.rglob("*") if file.is_file())
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def stage_draft_status(writer, path):
    draft = set_value(writer.read(path), ["status"], "draft")
    return writer.stage(draft, Note("Update", "became a draft."))


def change_both(root, **options):
    with writing(root, NOW, **options) as writer:
        stage_draft_status(writer, "a.md")
        stage_draft_status(writer, "sub/b.md")
        return writer.commit()

"""Has a model introduce a dataset, and each folder that holds its pages."""

from collections.abc import Mapping, Sequence
from functools import partial

from pydantic import BaseModel

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.paths import index_of, parent
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import Writer
from producer.merge.base import NOTHING, Mark, fingerprint
from producer.merge.blocks import Blocks
from producer.merge.page import MODEL
from producer.run import ProducerRun
from producer.tables.catalog import Catalog
from producer.tables.facts import Table
from producer.tables.grounding import vocabulary
from producer.tables.pages import Prose
from producer.tables.proposer import proposed
from producer.tables.prose_writer import INPUT, PARAGRAPH, ProseWriter, ReplyCheck, at_most

_MOST_TABLES, _MOST_COLUMNS, _MOST_FOLDERS = 150, 12, 6


class FolderSummary(BaseModel):
    folder: str
    summary: str


class DatasetReply(BaseModel):
    description: str
    overview: str
    folders: list[FolderSummary] = at_most(_MOST_FOLDERS)


def introduce(
    tables: Sequence[Table],
    memo: Mapping[str, str],
    catalog: Catalog,
    prose_writer: ProseWriter,
    run: ProducerRun,
) -> Prose:
    """Put the folders' summaries, and return the prose of the dataset's page.

    An index has no frontmatter, so the dataset's memo holds the hash of each summary.
    """
    dataset = catalog.dataset
    folders: dict[str, list[object]] = {}
    for table in tables[:_MOST_TABLES]:
        columns = [column.name for column in table.columns[:_MOST_COLUMNS]]
        entry = {"name": table.name, "comment": table.comment[:200], "columns": columns}
        folders.setdefault(parent(catalog.paths[table.name]), []).append(entry)
    for document, base in proposed(catalog, run):
        folders.setdefault(document.folder, []).append(base.memo.get("title"))
    material = {"name": dataset.name, "comment": dataset.comment, "folders": folders}
    if memo.get(INPUT) == (seen := prose_writer.hash_of(material)):
        return Prose(memo=memo)

    def vet(reply: DatasetReply, check: ReplyCheck) -> tuple[str, str, Mapping[str, str]]:
        summaries = {}
        for each in reply.folders:
            part = f"The summary of {quoted(each.folder)}"
            if check.passes(part, None if each.folder in folders else "is for no given folder"):
                summaries[each.folder] = check.markdown(part, each.summary, PARAGRAPH)
        description = check.plain("The description", reply.description)
        return description, check.markdown("The overview", reply.overview, PARAGRAPH), summaries

    known = vocabulary(tables, catalog)
    kept = prose_writer.ask(catalog.dataset_path, "dataset", material, DatasetReply, known, vet)
    if kept is None:
        return Prose(memo=memo)
    description, overview, summaries = kept
    notes = {key: note for key, note in memo.items() if key != MODEL} | {INPUT: seen}
    if overview or (description and not dataset.comment):
        notes[MODEL] = prose_writer.name
    run.update_indexes()
    for folder, summary in summaries.items():
        if summary:  # an index has no banner to say who wrote it
            text, key = f"{summary} *Written by {escaped(prose_writer.name)}.*", f"summary:{folder}"
            old = Mark(notes[key]) if key in notes else NOTHING
            run.apply(index_of(folder), partial(_stage, index_of(folder), text, old, run))
            notes[key] = fingerprint(text)
    return Prose(description, overview, memo=notes)


def _stage(path: str, text: str, old: Mark, run: ProducerRun, writer: Writer) -> None:
    blocks = Blocks(writer.read(path))
    if blocks.find(Mark(fingerprint(text))) is not None:
        return
    if (number := blocks.find(old)) is not None:
        blocks.replace(number, 1, text)
    elif old.hash:
        run.notice(f"{path}: Kept a person's version of the folder's summary.")
    else:
        blocks.cursor = int(bool(blocks.all) and blocks.starts_section(0))
        blocks.insert(text)
    writer.stage(blocks.draft)

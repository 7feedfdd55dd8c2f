"""Has a model describe one table, unless it has seen that table as it now is."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest

from pydantic import BaseModel

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.databases.errors import WarehouseError
from mkdocs_okf.edit.markup import fenced, unescaped
from producer.merge.base import mark_of
from producer.merge.blocks import text_of
from producer.merge.page import MODEL
from producer.run import ProducerRun
from producer.tables.catalog import Catalog
from producer.tables.facts import Table
from producer.tables.grounding import broken_queries, sql_fault, unknown_name, vocabulary
from producer.tables.pages import EACH_EXAMPLE, EXAMPLES, OVERVIEW, Prose
from producer.tables.prose_writer import (
    INPUT,
    PARAGRAPH,
    ProseWriter,
    ReplyCheck,
    at_most,
    described,
    without_fence,
)

_MOST_EXAMPLES, _MOST_NOTES = len(EACH_EXAMPLE), 100
_MOST_RELATED = 8
_LONGEST_VALUE = 100


class ColumnNote(BaseModel):
    name: str
    note: str


class Example(BaseModel):
    question: str
    sql: str


class TableReply(BaseModel):
    description: str
    overview: str
    columns: list[ColumnNote] = at_most(_MOST_NOTES)
    examples: list[Example] = at_most(_MOST_EXAMPLES)


def earlier_prose(table: Table, catalog: Catalog, run: ProducerRun) -> Prose:
    """Keeps what a model wrote before, but for an overview or examples that name what is gone."""
    path = catalog.paths[table.name]
    base = run.bases.get(path)
    if base is None or MODEL not in base.memo:
        return Prose(memo=base.memo if base else {})
    document = run.documents[path]
    known = vocabulary([table, *_related(table, catalog)], catalog)
    overview = unescaped(text_of(document.body, mark_of(base.body, OVERVIEW)))
    examples = [part for part in EACH_EXAMPLE if part in base.body]
    broken = [part for part in examples if broken_queries(document, base, part, catalog)]
    if broken and broken == examples:
        broken.append(EXAMPLES)
    prose = Prose(
        overview="" if unknown_name(overview, known) and not catalog.has_failures else None,
        examples=dict.fromkeys(broken, ""),
    )
    is_whole = prose == Prose()
    return replace(prose, memo={k: v for k, v in base.memo.items() if is_whole or k != INPUT})


def new_prose(
    table: Table, earlier: Prose, catalog: Catalog, prose_writer: ProseWriter, run: ProducerRun
) -> Prose:
    related, rows = _related(table, catalog), prose_writer.sample_rows
    material: dict[str, object] = {
        "dialect": catalog.dataset.dialect,
        "table": described(table),
        "related": [described(each) for each in related],
    }
    # Rows come and go, so they are no change of input.
    seen = prose_writer.hash_of([material, rows])
    if earlier.memo.get(INPUT) == seen:
        return earlier
    path = catalog.paths[table.name]
    try:
        if rows:
            material["sample_rows"] = list(map(_shortened, catalog.source.sample(table, rows)))
    except WarehouseError as error:
        run.notice(f"{path}: It is described without a sample. {error}")

    def vet(reply: TableReply, check: ReplyCheck) -> Prose:
        return Prose(
            check.plain("The description", reply.description),
            check.markdown("The overview", reply.overview, PARAGRAPH),
            _notes(reply, check, table),
            _examples(reply, check, table, catalog),
        )

    known = vocabulary([table, *related], catalog)
    prose = prose_writer.ask(path, "table", material, TableReply, known, vet)
    if prose is None:
        return earlier
    has_text = (prose.description and not table.comment) or prose.overview or prose.notes
    signed = {MODEL: prose_writer.name} if has_text or prose.examples[EXAMPLES] else {}
    return replace(prose, memo={**signed, INPUT: seen})


def _related(table: Table, catalog: Catalog) -> list[Table]:
    names = dict.fromkeys([*(key.table for key in table.foreign_keys), *table.reads])
    return [each for each in map(catalog.get, names) if each and each != table][:_MOST_RELATED]


def _notes(reply: TableReply, check: ReplyCheck, table: Table) -> Mapping[str, str]:
    columns = dict(table.all_columns())
    notes = {}
    for each in reply.columns:
        name = each.name if each.name in columns else each.name.strip("`")
        part = f"The note on {quoted(name)}"
        is_real = check.passes(part, None if name in columns else "is for no column of this table")
        if is_real and not columns[name].comment and (note := check.markdown(part, each.note)):
            notes[name] = note
    return notes


def _examples(
    reply: TableReply, check: ReplyCheck, table: Table, catalog: Catalog
) -> Mapping[str, str]:
    examples = {}
    for number, example in enumerate(reply.examples[:_MOST_EXAMPLES], start=1):
        question = check.markdown(f"The question of example {number}", example.question)
        fault = sql_fault(sql := without_fence(example.sql), catalog, about=table)
        if check.passes(f"The SQL of example {number}", fault) and question:
            examples[question] = f"{question}\n\n{fenced(sql, 'sql')}"
    parts = dict(zip_longest(EACH_EXAMPLE, examples.values(), fillvalue=""))
    return {EXAMPLES: "# Examples" if examples else "", **parts}


def _shortened(row: Mapping[str, object]) -> Mapping[str, str | None]:
    return {str(k): None if v is None else str(v)[:_LONGEST_VALUE] for k, v in row.items()}

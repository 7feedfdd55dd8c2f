"""Finds the pages that describe a model, a seed or a snapshot under a former name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from mkdocs_okf.bundle.model import Document
from producer.dbt.artifacts import Node
from producer.dbt.lineage import Lineage
from producer.dbt.meaning import CODE, meaning_parts
from producer.dbt.pages import ROWS_VERSION, rows_version
from producer.dbt.project import BUILT, Project
from producer.merge.base import Base, fingerprint, mark_of
from producer.parts import fact_list
from producer.renames import Rename, are_alike, moved_by_a_person
from producer.run import ProducerRun

_MOST_SUGGESTED = 3


def find_renames(
    project: Project, lineage: Lineage, run: ProducerRun
) -> tuple[list[Rename], list[Rename]]:
    """Those that are certain, and those that are only possible. Their names are ids."""
    known = run.pages_of(project.origin)
    gone = {id_: known[id_] for id_ in sorted(known.keys() - project.nodes.keys())}
    new = [
        id_
        for id_, node in project.shown.items()
        if id_ not in known and node.resource_type in BUILT
    ]
    # A model that gains versions goes on as its first.
    certain = [Rename(id_, f"{id_}.v1", path) for id_, path in gone.items() if f"{id_}.v1" in new]

    def left() -> tuple[dict[str, str], list[str]]:
        olds, news = {each.old for each in certain}, {each.new for each in certain}
        return {k: v for k, v in gone.items() if k not in olds}, [k for k in new if k not in news]

    certain += moved_by_a_person(*left(), {id_: stem_of(id_) for id_ in (*gone, *new)})
    gone = {id_: path for id_, path in gone.items() if not run.documents[path].is_deprecated}
    if not (gone and new):
        return certain, []
    old_columns = {id_: _columns(run.documents[path]) for id_, path in gone.items()}
    new_columns = {id_: frozenset(lineage.names(project.shown[id_]) or ()) for id_ in new}
    old_code = {id_: _code_on_page(run.bases[path]) for id_, path in gone.items()}
    new_code = {id_: _code(project.shown[id_], project) for id_ in new}
    certain += _only_matches(*left(), old_code | new_code)
    olds, news = left()
    return certain, [
        Rename(old, id_, olds[old])
        for id_ in news
        for old in [
            e for e in olds if old_columns[e] and are_alike(old_columns[e], new_columns[id_])
        ][:_MOST_SUGGESTED]
    ]


def stem_of(id_: str) -> str:
    """What the file of a model, a seed or a snapshot is named after."""
    return "_".join(id_.split(".")[2:])


def _only_matches(
    gone: Mapping[str, str], new: list[str], code: Mapping[str, str]
) -> Iterator[Rename]:
    """Each pair whose code is the same, and is that of no other."""
    alike = defaultdict(list)
    for id_ in (*gone, *new):
        alike[code[id_]].append(id_)
    for hash_, ids in alike.items():
        if hash_ and len(ids) == 2 and ids[0] in gone and ids[1] not in gone:
            yield Rename(ids[0], ids[1], gone[ids[0]])


def _code(node: Node, project: Project) -> str:
    rows = fact_list({ROWS_VERSION: rows_version(node)}).get(ROWS_VERSION)
    return fingerprint(rows or str(meaning_parts(node, project, {})[CODE]))


def _code_on_page(base: Base) -> str:
    return mark_of(base.body, ROWS_VERSION).hash or mark_of(base.body, CODE).hash


def _columns(page: Document) -> frozenset[str]:
    return frozenset((page.meta.columns and page.meta.columns.names) or ())

"""Produces the pages of a dbt project."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from mkdocs_okf.bundle.paths import parent
from mkdocs_okf.edit.writer import Writer
from producer.dbt.artifacts import Artifacts, Node
from producer.dbt.lineage import Lineage
from producer.dbt.pages import Pages
from producer.dbt.project import FOLDERS, Project, title_of
from producer.dbt.renames import find_renames, stem_of
from producer.dbt.results import TestResults, stage_verdict
from producer.dbt.targets import target_of_pages
from producer.dbt.warehouse import Warehouse
from producer.file_names import file_stem
from producer.merge.staging import Outcome, stage_page
from producer.renames import Rename
from producer.run import ProducerRun, Track

_UNBUILT = (
    "Tests passed on tables that are not known to be built from the present code, so they confirm "
    "nothing. Run `dbt build`."
)


def produce_project(
    artifacts: Artifacts,
    run: ProducerRun,
    into: str,
    now: datetime,
    track: Track,
    *,
    may_retire_most: bool,
    may_switch_target: bool,
) -> None:
    """Raises UserError before any page is put."""
    project = Project(artifacts)
    warehouse, known = Warehouse(artifacts, project), run.pages_of(project.origin)
    bases = {id_: run.bases[path] for id_, path in known.items()}
    target = target_of_pages(project, warehouse.target, bases, may_switch=may_switch_target)
    recorded = {id_: run.documents[path].meta.columns for id_, path in known.items()}
    lineage = Lineage(project, warehouse, recorded)
    renames, possible = find_renames(project, lineage, run)
    gone = known.keys() - project.shown.keys() - {each.old for each in renames}
    if not may_retire_most:
        run.require_most_present(known.values(), {known[id_] for id_ in gone})
    for each in renames:
        run.identify(each.path, project.origin, each.new)
    run.flush()
    for notice in warehouse.notices():
        run.notice(notice)
    results = TestResults(project, warehouse, artifacts.freshness)

    def write() -> dict[str, str]:
        paths, bundle = _place(project, run, into), run.bundle()
        pages = Pages(project, warehouse, lineage, paths, target, now)

        def stage(node: Node, writer: Writer) -> Outcome:
            page, is_built = pages.page(node, run.bases.get(paths[node.unique_id]))
            outcome = stage_page(writer, page)
            draft = writer.read(page.path)
            verdict = results.verdict(node, draft.document.meta.failed_tests, is_built)
            outcome = outcome.then(stage_verdict(writer, bundle, draft, verdict))
            return replace(outcome, notice=_UNBUILT) if verdict.is_unbuilt else outcome

        jobs = ((paths[id_], partial(stage, node)) for id_, node in project.shown.items())
        run.apply_in_parallel(track(jobs, "Writing pages", len(project.shown)))
        return paths

    # A move rewrites the targets of links, so their labels must have the new names by then.
    paths = write()
    if moves := dict(_moves(renames)):
        for old_path, new_path in moves.items():
            run.move(old_path, new_path)
        paths = write()
    for id_ in sorted(gone):
        run.retire(known[id_], f"it is no longer in {project.name}.")
    for each in possible:
        named = replace(each, old=stem_of(each.old), new=stem_of(each.new))
        run.notice(named.advice(run.name, paths[each.new]))


def _moves(renames: Sequence[Rename]) -> Iterator[tuple[str, str]]:
    """A model that has only gained versions keeps its path."""
    for each in (each for each in renames if each.new != f"{each.old}.v1"):
        if path := each.new_path(stem_of(each.old), stem_of(each.new)):
            yield each.path, path


def _place(project: Project, run: ProducerRun, into: str) -> dict[str, str]:
    """In the project's folders, unless the bundle has none. Two packages may share a name."""
    known = run.pages_of(project.origin)
    nested = [node for id_, node in project.shown.items() if id_ in known and _folder_of(node)]
    is_flat = bool(nested) and all(
        f"/{parent(known[node.unique_id])}".endswith(f"/{FOLDERS[node.resource_type]}")
        for node in nested
    )
    counts = Counter((node.resource_type, title_of(node)) for node in project.shown.values())
    wishes: dict[str, dict[str, str]] = defaultdict(dict)
    for id_, node in project.shown.items():
        is_plain = (
            counts[node.resource_type, title_of(node)] == 1 or node.package_name == project.name
        )
        name = f"{node.name}_v{node.version}" if node.version else title_of(node)
        folder = "/".join(
            (into, FOLDERS[node.resource_type], *(() if is_flat else _folder_of(node)))
        )
        wishes[folder][id_] = name if is_plain else f"{node.package_name}.{name}"
    paths: dict[str, str] = {}
    for folder, names in wishes.items():
        paths |= run.place(project.origin, folder, names)
    return paths


def _folder_of(node: Node) -> list[str]:
    """The names of the folders that hold a model or a seed, below that of its kind."""
    parts = re.split(r"[/\\]", node.path)[:-1] if node.resource_type in ("model", "seed") else []
    return [file_stem(each) for each in parts]

"""Produces the pages of a dbt project."""

from collections import Counter
from datetime import datetime
from functools import partial
from urllib.parse import quote

from mkdocs_okf.edit.writer import Writer
from producer.dbt.artifacts import Artifacts, Node
from producer.dbt.pages import Pages
from producer.dbt.project import FOLDERS, Project, title_of
from producer.dbt.results import TestResults, stage_standing
from producer.merge.page import Page
from producer.merge.staging import Outcome, stage_page
from producer.run import ProducerRun, Track


def produce_project(
    artifacts: Artifacts,
    run: ProducerRun,
    into: str,
    now: datetime,
    track: Track,
    *,
    may_retire_most: bool,
) -> None:
    """Raises UserError before any page is put."""
    project = Project(artifacts)
    origin = f"dbt:{quote(project.name, safe='')}"
    known = run.pages_of(origin)
    # A model that gains versions goes on as its first.
    versioned = {id_ for id_ in known if f"{id_}.v1" in project.shown and f"{id_}.v1" not in known}
    gone = sorted(known[id_] for id_ in known.keys() - project.shown.keys() - versioned)
    if not may_retire_most:
        run.require_most_present(known.values(), set(gone))
    for id_ in sorted(versioned):
        run.identify(known[id_], origin, f"{id_}.v1")
    run.flush()
    paths = _place(project, run, origin, into)
    pages = Pages(project, origin, paths, now)
    results, bundle = TestResults(artifacts, project), run.bundle()
    for notice in results.notices():
        run.notice(notice)

    def stage(node: Node, page: Page, writer: Writer) -> Outcome:
        outcome = stage_page(writer, page)
        draft = writer.read(page.path)
        standing = results.standing(node, draft.document.meta.failed_tests)
        return outcome.then(stage_standing(writer, bundle, draft, standing))

    for id_, node in track(project.shown.items(), "Writing pages", len(project.shown)):
        run.apply(paths[id_], partial(stage, node, pages.page(node, run.bases.get(paths[id_]))))
    for path in gone:
        run.retire(path, f"it is no longer in {project.name}.")


def _place(project: Project, run: ProducerRun, origin: str, into: str) -> dict[str, str]:
    """Two packages may each have a model of one name."""
    paths: dict[str, str] = {}
    for kind, folder in FOLDERS.items():
        nodes = [node for node in project.shown.values() if node.resource_type == kind]
        counts, wishes = Counter(map(title_of, nodes)), {}
        for node in nodes:
            is_plain = counts[title_of(node)] == 1 or node.package_name == project.name
            name = f"{node.name}_v{node.version}" if node.version else title_of(node)
            wishes[node.unique_id] = name if is_plain else f"{node.package_name}.{name}"
        paths |= run.place(origin, f"{into}/{folder}", wishes)
    return paths

"""Lists concepts, a concept's neighbours and findings, a bounded part at a time."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mkdocs_okf.bundle.findings import Level
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import ancestors
from mkdocs_okf.computations.check import code_findings
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.query.published import Answer, PublishedBundle, clipped
from mkdocs_okf.site.summaries import natural_order

PAGE_SIZE = 30
_MOST_NEIGHBOURS = 15


def list_concepts(
    published: PublishedBundle, folder: str, filters: Mapping[str, str | None], offset: int
) -> Answer:
    folder, publication = folder.strip("/"), published.publication
    paths = sorted((p for p in publication.verdicts if folder in ancestors(p)), key=natural_order)
    concepts = [publication.documents[path] for path in published.passing(paths, filters)]
    below = (each.folder.removeprefix(folder).strip("/").partition("/")[0] for each in concepts)
    folders = Counter(f"{folder}/{name}".lstrip("/") for name in below if name)
    return {
        "total": len(concepts),
        "folders": dict(folders.most_common(PAGE_SIZE)),
        "concepts": [_brief(published, each) for each in concepts[offset : offset + PAGE_SIZE]],
        "next_offset": next_offset(offset, concepts),
    }


def neighbours(published: PublishedBundle, name: str) -> Answer:
    """Each page is listed under the first relation that it has. Raises UsageError."""
    publication, page = published.publication, published.find(name)[0]
    verdicts, backlinks = publication.verdicts, publication.backlinks.get(page.path, ())
    relies_on = verdicts[page.path].relies_on if page.path in verdicts else ()
    dependants = [p for p in backlinks if p in verdicts and page.path in verdicts[p].relies_on]
    groups = {
        "relies_on": [path for path in relies_on if path in publication.documents],
        "relied_on_by": dependants,
        "links_to": [path for path in publication.linked[page.path] if path not in relies_on],
        "linked_from": sorted(set(backlinks) - set(dependants)),
    }
    answer = published.about(page)
    for relation, paths in groups.items():
        shown = paths[:_MOST_NEIGHBOURS]
        pages = [_brief(published, publication.documents[path]) for path in shown]
        answer[relation] = {"total": len(paths), "pages": pages}
    return answer


def findings(
    published: PublishedBundle, judged: JudgedBundle, name: str | None, offset: int
) -> Answer:
    """Errors first. Hidden pages are left out. Raises UsageError."""
    page = published.find(name)[0] if name else None
    found = [
        each
        for each in judged.findings(code_findings(judged.bundle))
        if published.publication.shows(each) and (not page or each.file == page.path)
    ]
    found.sort(key=lambda each: list(Level).index(each.level))
    return {
        **(published.about(page) if page else {}),
        "counts": Counter(each.level.value for each in found),
        "findings": [
            f"{each.level}: {clipped(str(each), 400)}"
            for each in found[offset : offset + PAGE_SIZE]
        ],
        "next_offset": next_offset(offset, found),
    }


def _brief(published: PublishedBundle, page: Document) -> Answer:
    about = published.about(page)
    keys = ["id", "title", "verdict"] + (["superseded_by"] if page.is_deprecated else [])
    return {key: about[key] for key in keys}


def next_offset(offset: int, items: Sequence[object]) -> int | None:
    return offset + PAGE_SIZE if offset + PAGE_SIZE < len(items) else None

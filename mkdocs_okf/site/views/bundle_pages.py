"""The pages that stand for a bundle's own files and folders."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mkdocs_okf.bundle.model import Document, Kind, TargetKind
from mkdocs_okf.bundle.outline import outline_of
from mkdocs_okf.bundle.paths import ancestors, index_of
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.computations.run_line import run_line
from mkdocs_okf.site.assets import SourceCode
from mkdocs_okf.site.graph.neighbourhood import MAX_BACKLINKS, neighbourhood
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.site.views.banner import banner
from mkdocs_okf.site.views.lineage import lineage
from mkdocs_okf.site.views.listings import Row, by_type, index_parts, paged
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.lapses import ALWAYS
from mkdocs_okf.trust.policy import HiddenReason
from mkdocs_okf.trust.verdicts import Freshness, Tier


@dataclass(frozen=True, slots=True)
class BundleSummary:
    """What a bundle holds."""

    concepts: int
    current: int
    """How many are not deprecated, of which `reviewed` are human-reviewed."""
    reviewed: int
    types: tuple[tuple[str, int], ...]
    tiers: Mapping[Tier, int]
    license: str | None
    stale: Mapping[Tier, int]
    stale_dates: Mapping[Tier, Mapping[str, int]]
    """For each tier, how many concepts go stale at each time."""
    failing: tuple[tuple[PageSummary, datetime | None], ...]
    """Each with when that began, the earliest first."""
    under_failing: int
    """How many others rely on those."""


def summary(bundle: MountedBundle) -> BundleSummary:
    publication = bundle.publication
    types = Counter(bundle.entries[path].type or "" for path in publication.verdicts)
    tiers = Counter(verdict.tier for verdict in publication.verdicts.values())
    index = publication.documents.get("index.md")
    standings = [bundle.entries[path].standing for path in publication.verdicts]
    current = [each.tier for each in standings if each.status != DEPRECATED]
    live = {p: v for p, v in publication.verdicts.items() if "deprecated" not in v.warnings}
    failing = {p: v.failing_since for p, v in live.items() if "failing" in v.warnings}
    longest = sorted(failing, key=lambda path: failing[path] or ALWAYS)
    return BundleSummary(
        concepts=len(publication.verdicts),
        current=len(current),
        reviewed=current.count(Tier.HUMAN_REVIEWED),
        types=tuple(types.most_common()),
        tiers={tier: tiers[tier] for tier in reversed(Tier) if tiers[tier]},
        license=index.meta.license if index else None,
        stale=Counter(s.tier for s in standings if s.tier and s.freshness is Freshness.STALE),
        stale_dates={
            tier: Counter(
                rfc_3339(s.stale_after) for s in standings if s.tier is tier and s.stale_after
            )
            for tier in tiers
        },
        failing=tuple((bundle.entries[path], failing[path]) for path in longest),
        under_failing=sum(
            "relies-on-failing" in each.warnings for p, each in live.items() if p not in failing
        ),
    )


def bundle_views(bundle: MountedBundle, urls: UrlSpace, text: Text) -> Iterator[View]:
    publication = bundle.publication
    content = (path for path, document in publication.documents.items() if document.is_content)
    sizes = Counter(folder for path in content for folder in ancestors(path))
    for folder in bundle.listed_folders:
        yield from _folder_views(bundle, folder, sizes, urls, text)
    for document in filter(None, map(publication.documents.get, bundle.page_paths)):
        if not (bundle.mount.is_overlay and document.kind is Kind.ORDINARY):
            yield from _document_views(bundle, document, urls, text)
    for path in filter(publication.stubs.__contains__, bundle.page_paths):
        reason = publication.stubs[path]
        title = text["page"]["stub"]["retired" if reason is HiddenReason.DEPRECATED else "title"]
        context = {"reason": reason.value, **_replaced_by(bundle, path)}
        place = bundle.places[path]
        yield View(place, PageSummary(title, place.url), "stub", context, bundle, path)
    for path, asset in bundle.assets.items():
        if isinstance(asset, SourceCode):
            place, shown = bundle.places[path], {"source": asset, "trail": bundle.trail(path)}
            entry = PageSummary(path.rpartition("/")[2], place.url)
            yield View(place, entry, "source", shown, bundle, path)


def _replaced_by(bundle: MountedBundle, path: str) -> dict[str, object]:
    named = bundle.publication.replacements.get(path)
    return {"successor": bundle.successor(path), "replacement": named and bundle.lead_to(named)}


def _document_views(
    bundle: MountedBundle, document: Document, urls: UrlSpace, text: Text
) -> Iterator[View]:
    path, entry = document.path, bundle.entries[document.path]
    backlinks, trail = bundle.backlinks(path), bundle.trail(path)
    context: dict[str, object] = {
        "trail": trail,
        "banner": banner(bundle, document),
        "computation": bundle.publication.computations.get(path),
        "run_line": run_line(document),
        "lineage": lineage(bundle, document),
    }
    backlinks_url = None
    if len(backlinks) > MAX_BACKLINKS:
        stem = f"_okf/backlinks/{bundle.mount.site_path(document.id)}"
        place = urls.page(stem)
        title = fill_plain(text["page"]["backlinks"]["title"], title=entry.title)
        about = PageSummary(title, place.url)
        first = View(place, about, "listing", {"trail": [*trail, entry]}, listing_of=path)
        yield from paged(first, by_type(backlinks, text["listing"]["pages"]), stem, urls)
        backlinks_url = place.url
    context["map"] = neighbourhood(bundle, document, backlinks_url, text["page"]["connections"])
    template = "overlay" if bundle.mount.is_overlay else "document"
    yield View(bundle.places[path], entry, template, context, bundle, path)


def _folder_views(
    bundle: MountedBundle, folder: str, sizes: Mapping[str, int], urls: UrlSpace, text: Text
) -> Iterator[View]:
    path, entries = index_of(folder), bundle.entries
    links = bundle.publication.links.get(path, ())
    listed = {t.path for _, t in links if t.kind in (TargetKind.DOCUMENT, TargetKind.FOLDER)}
    subfolders = [
        Row(entries[index_of(subfolder)], text["listing"]["folders"], sizes.get(subfolder))
        for subfolder in bundle.subfolders[folder]
        if subfolder not in listed
    ]
    pages = (entries[page] for page in bundle.contents[folder] if page not in listed)
    rows = sorted(subfolders, key=lambda row: row.entry.order)
    rows += by_type(pages, text["listing"]["pages"])
    context: dict[str, object] = {"trail": bundle.trail(folder)}
    if document := bundle.publication.documents.get(path):
        context["banner"] = banner(bundle, document)
        if document.meta.relations:
            context["map"] = neighbourhood(bundle, document, None, text["page"]["connections"])
    elif any((replaced := _replaced_by(bundle, path)).values()):
        context["retired_index"] = replaced
    if not folder:
        context["summary"] = summary(bundle)
    entry = replace(entries[path], title=bundle.heading(folder) or entries[path].title)
    first = View(bundle.places[path], entry, "folder", context, bundle, path)
    parts = index_parts(document) if document else []
    views = list(paged(first, rows, bundle.mount.site_path(folder), urls, parts))
    if document and parts and document.outline.anchors:
        for view in reversed(views[: len(parts)]):
            anchors = outline_of(view.markdown, document.syntax).anchors
            bundle.anchor_pages |= {(path, anchor): view.place.url for anchor in anchors}
    yield from views

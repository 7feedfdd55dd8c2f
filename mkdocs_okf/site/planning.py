"""Gives judged bundles their places in a site."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape

from mkdocs_okf.bundle.findings import apply_rules
from mkdocs_okf.bundle.model import Target, TargetKind
from mkdocs_okf.bundle.moves import Move, former_paths
from mkdocs_okf.bundle.paths import index_of, without_suffix
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.render.diagram import diagram_findings
from mkdocs_okf.site.assets import is_image
from mkdocs_okf.site.folder_names import humanised
from mkdocs_okf.site.history_page import with_history_page
from mkdocs_okf.site.mounted import (
    LinkProblem,
    MountedBundle,
    ResolvedLink,
    Surroundings,
    with_fragment,
)
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.spellings import Spellings
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import OutputPath, UrlSpace

_REDIRECT_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><title>{url}</title><meta name="robots" content="noindex">
<link rel="canonical" href="{url}">
<script>location.replace(document.querySelector("link").href + location.hash)</script>
<meta http-equiv="refresh" content="0; url={url}"></head>
<body><h1><a href="{url}">{url}</a></h1></body></html>
"""


@dataclass(frozen=True, slots=True)
class HostSite:
    """What a site has besides its bundles."""

    name: str
    text: Text
    directory_urls: bool = True
    files: Collection[str] = ()
    """Paths under site_dir, which keep their URLs."""
    linked: frozenset[str] = frozenset()
    """The paths that its ordinary pages link to."""
    trusted_assets: Mapping[Mount, Collection[str]] = field(default_factory=dict)
    """Those that its config names."""
    places: Mapping[str, OutputPath] | None = None
    """Where MkDocs publishes each file of docs_dir. Without MkDocs, we draw an overlay's pages."""
    shows_changes: bool = False


def plan_site(bundles: Sequence[JudgedBundle], host: HostSite) -> SitePlan:
    """The bundles share their settings and their clock."""
    judged = [_with_wanted(each, host) for each in bundles]
    mounted: list[MountedBundle] = []
    published = [page for each in judged for page in each.publication.documents.values()]
    surroundings = Surroundings(
        host.text["page"]["log"],
        Spellings.of(published, host.text["listing"]["untyped"]),
        partial(_lead_to_host, host, mounted),
        judged[0].bundle.reader.cache,
    )
    for each in judged:
        is_hosted = each.mount.is_overlay and host.places is not None
        mount = replace(each.mount, is_overlay=is_hosted)
        mounted.append(
            MountedBundle(
                mount,
                each.publication
                if each.mount.is_overlay
                else with_history_page(each.publication, host.text),
                each.findings(diagram_findings(each.bundle)),
                humanised(mount.root.name) if mount.prefix else host.name,
                surroundings,
                each.digest,
                each.changes if host.shows_changes else None,
            )
        )
    urls = _claim_urls(mounted, host, judged[0].settings.rules)
    site = SitePlan(mounted, urls, host.text, host.name, judged[0].now)
    for bundle, each in zip(mounted, judged, strict=True):
        site.redirects |= _redirects(bundle, each.bundle.moves, urls)  # last, so no page gives way
    return site


def _with_wanted(judged: JudgedBundle, host: HostSite) -> JudgedBundle:
    mount, bundle = judged.mount, judged.bundle
    paths = (*bundle.documents, *bundle.assets) if host.linked else ()
    wanted = [path for path in paths if not host.linked.isdisjoint(mount.names_of(path))]
    wanted += host.trusted_assets.get(mount, ())
    return replace(judged, wanted=wanted) if wanted else judged


def _claim_urls(
    mounted: Sequence[MountedBundle], host: HostSite, rules: Mapping[str, str]
) -> UrlSpace:
    folders = [each.mount.site_path(folder) for each in mounted for folder in each.listed_folders]
    urls = UrlSpace(host.files, folders, directory_urls=host.directory_urls)
    for each in mounted:
        if each.mount.is_overlay and host.places:
            own = (*each.publication.documents, *each.publication.assets)
            each.places |= {path: host.places[path] for path in own if path in host.places}
        each.claim_pages(urls)
    for each in mounted:
        each.claim_listings(urls)
    for each in mounted:
        unreadable = each.claim_assets(urls, host.trusted_assets.get(each.mount, ()))
        each.findings += apply_rules(unreadable, rules)
    return urls


def _lead_to_host(host: HostSite, mounted: Sequence[MountedBundle], target: Target) -> ResolvedLink:
    for bundle in mounted:
        if bundle.mount.is_overlay and target.path in bundle.places:
            lead = bundle.lead_to(target._replace(kind=TargetKind.DOCUMENT))
            return replace(lead, entry=None)  # its title is not known until MkDocs has written it
    if (place := (host.places or {}).get(target.path)) is None:
        return ResolvedLink(gap=LinkProblem.UNPUBLISHED)
    return ResolvedLink(with_fragment(place.url, target.fragment), is_image=is_image(target.path))


def _redirects(bundle: MountedBundle, moves: Sequence[Move], urls: UrlSpace) -> dict[str, str]:
    """Pages at the free URLs from before `okf move`, by their paths under site_dir."""
    if not moves:
        return {}
    pages = [(path, path, False) for path in bundle.page_paths]
    pages += [(folder, index_of(folder), True) for folder in bundle.listed_folders]
    found = {}
    for path, key, is_folder in pages:
        for old in former_paths(path, moves):
            if place := urls.if_free(bundle.mount.site_path(without_suffix(old)), is_folder):
                found[place.file] = _REDIRECT_PAGE.format(
                    url=escape(place.root + bundle.places[key].url)
                )
    return found

"""Takes loaded bundles through verdicts and policy to a planned site."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.findings import apply_rules
from mkdocs_okf.bundle.model import Target, TargetKind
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
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.redirects import redirects
from mkdocs_okf.site.spellings import Spellings
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import OutputPath, UrlSpace
from mkdocs_okf.trust.changes import Changes
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.policy import Policy, Publication, publish
from mkdocs_okf.trust.verdicts import Verdict, judge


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
    place_of: Callable[[str], OutputPath | None] = lambda _path: None
    """Where MkDocs publishes a file of docs_dir, if it does."""


def plan_site(
    bundles: Mapping[Mount, Bundle],
    host: HostSite,
    policy: Policy,
    rules: Mapping[str, str],
    now: datetime,
    *,
    shows_changes: bool = False,
    shows_comments: bool = False,
    uses_history: bool = True,
) -> SitePlan:
    judged = {mount: judge(bundle, now) for mount, bundle in bundles.items()}
    publications = {
        mount: _publication(mount, bundle, judged[mount], host, policy, now)
        for mount, bundle in bundles.items()
    }
    mounted: list[MountedBundle] = []
    published = [page for each in publications.values() for page in each.documents.values()]
    surroundings = Surroundings(
        host.text["page"]["log"],
        Spellings.of(published, host.text["listing"]["untyped"]),
        partial(_lead_to_host, host, mounted),
    )
    for mount, bundle in bundles.items():
        publication = publications[mount]
        changes = Changes(
            bundle, publication, policy, uses_history=uses_history, shows_comments=shows_comments
        )
        mounted.append(
            MountedBundle(
                mount,
                publication,
                all_findings(bundle, judged[mount], rules, diagram_findings(bundle)),
                humanised(mount.root.name) if mount.prefix else host.name,
                surroundings,
                partial(digest, bundle),
                changes if shows_changes else None,
            )
        )
    urls = _claim_urls(mounted, host, rules)
    site = SitePlan(mounted, urls, host.text, host.name, now)
    for each, bundle in zip(mounted, bundles.values(), strict=True):
        site.redirects |= redirects(each, bundle.moves, urls)  # last, so that no page gives way
    return site


def _publication(
    mount: Mount,
    bundle: Bundle,
    verdicts: Mapping[str, Verdict],
    host: HostSite,
    policy: Policy,
    now: datetime,
) -> Publication:
    paths = (*bundle.documents, *bundle.assets) if host.linked else ()
    wanted = [path for path in paths if not host.linked.isdisjoint(mount.names_of(path))]
    wanted += host.trusted_assets.get(mount, ())
    if mount.is_overlay:
        unbuilt = {path for path in bundle.documents if host.place_of(path) is None}
        return publish(bundle, verdicts, policy, now, wanted, unbuilt)
    return with_history_page(publish(bundle, verdicts, policy, now, wanted), host.text)


def _claim_urls(
    mounted: Sequence[MountedBundle], host: HostSite, rules: Mapping[str, str]
) -> UrlSpace:
    folders = [each.mount.site_path(folder) for each in mounted for folder in each.listed_folders]
    urls = UrlSpace(host.files, folders, directory_urls=host.directory_urls)
    for each in mounted:
        own = (*each.publication.documents, *each.publication.assets) * each.mount.is_overlay
        each.places |= {path: place for path in own if (place := host.place_of(path))}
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
            return bundle.lead_to(target._replace(kind=TargetKind.DOCUMENT))
    if (place := host.place_of(target.path)) is None:
        return ResolvedLink(gap=LinkProblem.UNPUBLISHED)
    return ResolvedLink(with_fragment(place.url, target.fragment), is_image=is_image(target.path))

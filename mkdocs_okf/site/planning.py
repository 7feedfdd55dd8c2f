"""Takes loaded bundles through verdicts and policy to a planned site."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.findings import apply_rules
from mkdocs_okf.site.folder_names import humanised
from mkdocs_okf.site.history_page import with_history_page
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.redirects import redirects
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.trust.changes import Changes
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.policy import Policy, publish
from mkdocs_okf.trust.verdicts import judge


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


def plan_site(
    bundles: Mapping[Mount, Bundle],
    host: HostSite,
    policy: Policy,
    rules: Mapping[str, str],
    now: datetime,
    *,
    shows_changes: bool = False,
    uses_history: bool = True,
) -> SitePlan:
    mounted = []
    for mount, bundle in bundles.items():
        paths = (*bundle.documents, *bundle.assets) if host.linked else ()
        wanted = [path for path in paths if not host.linked.isdisjoint(mount.names_of(path))]
        wanted += host.trusted_assets.get(mount, ())
        verdicts = judge(bundle, now)
        publication = with_history_page(publish(bundle, verdicts, policy, now, wanted), host.text)
        findings = all_findings(bundle, verdicts, rules)
        name = humanised(mount.root.name) if mount.prefix else host.name
        changes = Changes(bundle, publication, policy, uses_history=uses_history)
        log_title, digest_of = host.text["page"]["log"], partial(digest, bundle)
        mounted.append(
            MountedBundle(
                mount,
                publication,
                findings,
                name,
                log_title,
                digest_of,
                changes if shows_changes else None,
            )
        )

    folders = [each.mount.site_path(f) for each in mounted for f in each.publication.folders]
    urls = UrlSpace(host.files, folders, directory_urls=host.directory_urls)
    for each in mounted:
        each.claim_pages(urls)
    for each in mounted:
        each.claim_listings(urls)
    for each in mounted:
        unreadable = each.claim_assets(urls, host.trusted_assets.get(each.mount, ()))
        each.findings += apply_rules(unreadable, rules)
    site = SitePlan(mounted, urls, host.text, host.name, now)
    for each, bundle in zip(mounted, bundles.values(), strict=True):
        site.redirects |= redirects(each, bundle.moves, urls)  # last, so that no page gives way
    return site

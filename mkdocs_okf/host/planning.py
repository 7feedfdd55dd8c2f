"""Takes loaded bundles through verdicts and policy to a planned site."""

from collections.abc import Mapping
from datetime import datetime
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import apply_rules
from mkdocs_okf.export.data_files import RESERVED_FILES
from mkdocs_okf.host.build_log import log, log_findings
from mkdocs_okf.host.options import Options
from mkdocs_okf.host.ordinary_pages import linked_from, named_by_config
from mkdocs_okf.site.folder_names import humanised
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.policy import publish
from mkdocs_okf.trust.verdicts import judge


def plan_site(
    bundles: Mapping[Mount, Bundle],
    files: Files,
    options: Options,
    config: MkDocsConfig,
    text: Text,
    now: datetime,
) -> SitePlan:
    """`files` are the theme's and the ordinary ones, which keep their URLs."""
    site_name = unescape(config.site_name)
    linked = linked_from(files.documentation_pages(), config.nav)
    trusted = {m: named_by_config(config, m, bundle.assets) for m, bundle in bundles.items()}
    mounted = []
    for mount, bundle in bundles.items():
        paths = (*bundle.documents, *bundle.assets) if linked else ()
        wanted = {path for path in paths if not linked.isdisjoint(mount.names_of(path))}
        verdicts = judge(bundle, now)
        findings = all_findings(bundle, verdicts, options.rules)
        log_findings(mount.root, findings)
        publication = publish(bundle, verdicts, options.policy, wanted | trusted[mount])
        name = humanised(mount.root.name) if mount.prefix else site_name
        mounted.append(MountedBundle(mount, publication, findings, name, text["page"]["log"]))

    # A file that mkdocs.yml names, such as the favicon, replaces the theme's.
    replacing = {mount.site_path(path) for mount, paths in trusted.items() for path in paths}
    taken = {
        file.dest_uri for file in files if file.inclusion is not InclusionLevel.EXCLUDED
    } - replacing
    taken |= {*RESERVED_FILES, *config.theme.static_templates}
    urls = UrlSpace(taken, directory_urls=config.use_directory_urls)
    for each in mounted:
        each.claim_pages(urls)
        _warn_of_clashes(each, files)
    for each in mounted:
        each.claim_listings(urls)
    for each in mounted:
        unreadable = each.claim_assets(urls, trusted[each.mount])
        log_findings(each.mount.root, apply_rules(unreadable, options.rules))
    return SitePlan(mounted, urls, text, site_name, now)


def _warn_of_clashes(bundle: MountedBundle, files: Files) -> None:
    for path, place in bundle.places.items():
        if (name := bundle.mount.site_path(path)) in files.src_uris:
            log.warning(
                "%s",
                f"'{name}' is both an ordinary page and a page of '{bundle.mount.root}', which "
                f"moves to '{place.url}'; rename one, or change the bundle's `mount`.",
            )

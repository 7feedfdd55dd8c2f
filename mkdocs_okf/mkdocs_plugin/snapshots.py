"""Reads a site's bundles for a build, and again for the next."""

from collections.abc import Mapping
from functools import partial

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.load import list_bundle
from mkdocs_okf.bundle.snapshot import BundleSnapshot
from mkdocs_okf.mkdocs_plugin.mounts import exclusions, find_mounts, host_files, syntax_of
from mkdocs_okf.mkdocs_plugin.options import Options
from mkdocs_okf.mkdocs_plugin.progress import Progress
from mkdocs_okf.site.mounts import Mount

Snapshots = Mapping[Mount, BundleSnapshot]


def read_bundles(
    options: Options, config: MkDocsConfig, earlier: Snapshots, progress: Progress, serving: bool
) -> Snapshots:
    mounts, unread = find_mounts(options, config), {}
    for mount in mounts:
        excluded = exclusions(mount, mounts, options, config, serving)
        inventory = list_bundle(mount.root, excluded, follows_links=mount.is_overlay)
        syntax, host = syntax_of(mount, options), host_files(mount, mounts, config)
        unread[mount] = BundleSnapshot(mount.root, inventory, syntax, host)
    total = sum(len(each.inventory.markdown) for each in unread.values())
    step = partial(progress.step, "Reading files", total)
    return {mount: each.read(earlier.get(mount), step) for mount, each in unread.items()}

"""Works out from the options which bundles go where, and what in them is left out."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import BundleError, Excluded, bundle_root, take_inventory
from mkdocs_okf.bundle.links.host_files import NO_HOST, HostFiles
from mkdocs_okf.bundle.paths import nfc, way_to
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.mkdocs_plugin.options import Options
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.output_folder import may_be_emptied


def find_mounts(options: Options, config: MkDocsConfig) -> list[Mount]:
    docs = Path(config.docs_dir).resolve()
    own = Mount(docs, "", "", options.overlay)
    if not options.bundles:
        return [own]
    base = Path(config.config_file_path or "mkdocs.yml").parent
    mounts: dict[str, Mount] = {}
    for bundle in options.bundles:
        root = bundle_root(os.path.abspath(base / bundle.path))
        if options.overlay and root == docs:
            continue
        prefix = _prefix(root.name.lstrip(".") if bundle.mount is None else bundle.mount)
        if prefix in mounts:
            raise BundleError(
                f"The bundles '{mounts[prefix].root}' and '{root}' share the mount '{prefix}'; "
                "give each its own `mount`."
            )
        _check_site_dir(Path(config.site_dir).resolve(), root)
        mounts[prefix] = Mount(root, prefix, _within(docs, root))
    return [*[own] * options.overlay, *mounts.values()]


def syntax_of(mount: Mount, options: Options) -> Syntax:
    if mount.is_overlay:
        return Syntax.MKDOCS
    return Syntax.DIALECTS if options.dialects else Syntax.GITHUB


def host_files(mount: Mount, mounts: Sequence[Mount], config: MkDocsConfig) -> HostFiles:
    """The files of docs_dir that are in no mounted bundle."""
    docs = Path(config.docs_dir).resolve()
    if mount.root == docs:
        return NO_HOST
    inside = {f"{m.docs_prefix}/" for m in mounts if m.docs_prefix}
    files = take_inventory(docs, inside.__contains__, follows_links=True)
    places = dict.fromkeys((mount.prefix, way_to(mount.root, docs) or mount.prefix))
    return HostFiles(frozenset((*files.markdown, *files.assets)), tuple(places), docs.name)


def refuse_blog_in_bundle(config: MkDocsConfig, mounts: Iterable[Mount]) -> None:
    """Material's blog reads its posts through MkDocs, from which a bundle is hidden."""
    blogs = (plugin for name, plugin in config.plugins.items() if name.startswith("material/blog"))
    for blog in (blog for blog in blogs if blog.config["enabled"]):
        folder = Path(config.docs_dir, blog.config["blog_dir"]).resolve()
        if any(folder.is_relative_to(mount.root) and not mount.is_overlay for mount in mounts):
            raise BundleError(
                f"The blog's folder '{folder}' lies in a bundle, which MkDocs doesn't render; set "
                "`overlay: true` to keep your pages as they are, or mount a bundle with `bundles`."
            )


def exclusions(
    mount: Mount, mounts: Sequence[Mount], options: Options, config: MkDocsConfig, serving: bool
) -> Excluded:
    """The site's other folders are no part of a bundle that happens to enclose them."""
    others = [config.site_dir, config.docs_dir, config.theme.custom_dir, *(m.root for m in mounts)]
    inside = (_within(mount.root, Path(other).resolve()) for other in others if other)
    folders = {f"{folder}/" for folder in inside if folder}
    site_specs = [
        _in_nfc(s) for s in (config.exclude_docs, None if serving else config.draft_docs) if s
    ]
    own_spec = _in_nfc(options.exclude) if options.exclude else None
    negates = any(_negates(spec) for spec in (own_spec, *site_specs))

    def excluded(path: str) -> bool:
        if negates and path.endswith("/"):
            return path in folders  # a later `!pattern` may let a file of the folder back in
        return (
            path in folders
            or (own_spec is not None and own_spec.match_file(nfc(path)))
            or any(
                spec.match_file(nfc(name)) for spec in site_specs for name in mount.names_of(path)
            )
        )

    return excluded


def _in_nfc(spec: GitIgnoreSpec) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(nfc(str(pattern.pattern)) for pattern in spec.patterns)


def _negates(spec: object) -> bool:
    return any(pattern.include is False for pattern in getattr(spec, "patterns", ()))


def _within(outer: Path, inner: Path) -> str | None:
    return "/".join(inner.relative_to(outer).parts) if inner.is_relative_to(outer) else None


def _prefix(mount: str) -> str:
    prefix = mount.strip("/")
    if prefix and any(not part or part[0] == "." or "\\" in part for part in prefix.split("/")):
        raise BundleError(f"The mount '{mount}' is no URL prefix; write it as 'kb' or 'team/kb'.")
    return prefix


def _check_site_dir(site: Path, root: Path) -> None:
    if root.is_relative_to(site) or (site.is_relative_to(root) and not may_be_emptied(site)):
        raise BundleError(
            f"Building into '{site}' would delete files of the bundle '{root}'; "
            "set `site_dir` to another folder."
        )

"""Works out from the options which bundles go where, and what in them is left out."""

import os
from collections.abc import Sequence
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import BundleError, Excluded, bundle_root
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.host.options import Options
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.output_folder import may_be_emptied


def find_mounts(options: Options, config: MkDocsConfig) -> list[Mount]:
    docs = Path(config.docs_dir).resolve()
    if not options.bundles:
        return [Mount(docs, "", "")]
    base = Path(config.config_file_path or "mkdocs.yml").parent
    mounts: dict[str, Mount] = {}
    for bundle in options.bundles:
        root = bundle_root(os.path.abspath(base / bundle.path))
        prefix = _prefix(root.name.lstrip(".") if bundle.mount is None else bundle.mount)
        if prefix in mounts:
            raise BundleError(
                f"The bundles '{mounts[prefix].root}' and '{root}' share the mount '{prefix}'; "
                "give each its own `mount`."
            )
        _check_site_dir(Path(config.site_dir).resolve(), root)
        mounts[prefix] = Mount(root, prefix, _within(docs, root))
    return list(mounts.values())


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

"""Finds a bundle's mkdocs.yml, and reads it as data: no plugin, hook or Python name is loaded."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mergedeep import merge
from yaml_env_tag import construct_env_tag

from mkdocs_okf.bundle.files import BundleError, read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.yaml_tree import Pairs
from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.project.settings import Settings, plugins_in, read_settings
from mkdocs_okf.trust.policy import Policy

CONFIG_NAMES = ("properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")


@dataclass(frozen=True, repr=False)
class _Tagged:
    """Stands for a value with a tag that only MkDocs follows. It suits no key that we read."""

    tag: str

    def __repr__(self) -> str:
        return self.tag


class _DataLoader(yaml.SafeLoader):
    """Knows `!ENV`, and ignores any other tag."""


_DataLoader.add_constructor("!ENV", construct_env_tag)
_DataLoader.add_multi_constructor("", lambda _loader, _suffix, node: _Tagged(node.tag))


def possible_configs(bundle: Path) -> list[Path]:
    """In a bundle's folder, each above it up to the top of its repository, and the current one."""
    folders: list[Path] = []
    for start in (Path(os.path.abspath(bundle)), bundle.resolve()):  # it may lie behind a link
        top = checkout_of(start) or Path(start.anchor)
        folders += (each for each in (start, *start.parents) if each.is_relative_to(top))
    distinct = dict.fromkeys(folder.resolve() for folder in (*folders, Path.cwd()))
    return [folder / name for folder in distinct for name in CONFIG_NAMES]


def find_settings(bundle: Path) -> Settings:
    """Those of the site that publishes the bundle, or else the defaults. Raises BundleError."""
    root, files = bundle.resolve(), filter(os.path.lexists, possible_configs(bundle))
    try:
        sites = list(filter(None, map(read_config, files)))
        found = [each for each in sites if each.mounts_at(root)]
        for site in () if found else sites:
            _require_folders(site)
    except BundleError as error:
        remedy = "It may hide pages of this bundle, so nothing was done; --no-config ignores it."
        raise BundleError(f"{error} {remedy}") from error
    found = [each for each in found if each.mounts_at(root)[0].root == root] or found
    for other in found[1:]:
        if not other.agrees_with(found[0], root):
            raise BundleError(
                f"{config_name(found[0].file)} and {config_name(other.file)} both publish this "
                "bundle, with different settings; choose one with --config FILE."
            )
    return found[0] if found else Settings()


def _require_folders(site: Settings) -> None:
    """A folder that is missing may be this bundle, mistyped or since renamed."""
    for mount in site.mounts if site.policy != Policy() or site.excludes else ():
        if not mount.root.is_dir():
            name = config_name(site.file)
            raise BundleError(
                f"{name}: The folder '{mount.root}' does not exist; correct the path."
            )


def named_settings(file: Path, root: Path | None) -> Settings:
    """Those in a file, which must publish `root`. Raises BundleError."""
    settings = read_config(file)
    if settings is None:
        remedy = "add it, or leave out --config"
        raise BundleError(f"{config_name(file)}: `plugins` does not list `okf`; {remedy}.")
    if root and not settings.mounts_at(root):
        published = " or ".join(f"'{mount.root}'" for mount in settings.mounts)
        remedy = f"give {published} as the bundle"
        raise BundleError(f"{config_name(file)}: It does not publish '{root}'; {remedy}.")
    return settings


def read_config(file: Path) -> Settings | None:
    """None if the site doesn't use the plugin. Raises BundleError."""
    site, inherited = read_config_data(file)
    try:
        plugins = dict(plugins_in(site))
        if "okf" not in plugins:
            return None
        options = {name: value for name, value in plugins["okf"].items() if name != "enabled"}
        return read_settings(site, options, file, inherited)
    except BundleError as error:
        raise BundleError(f"{config_name(file)}: {error}") from error


def read_config_data(
    file: Path, heirs: tuple[Path, ...] = ()
) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """The keys of a config, with those that it inherits, and the files that these come from."""
    name = config_name(file)
    try:
        if file.exists() and not file.is_file():
            raise BundleError(f"{name}: It is not a regular file; check the path.")
        site = yaml.load(file.read_bytes(), _DataLoader)
    except OSError as error:
        raise BundleError(f"{name}: It can't be read ({error.strerror}); check it.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}:{mark.line + 1}" if mark else name
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise BundleError(f"{place}: This is not valid YAML ({cause}); mend it.") from error
    if site is None and heirs:
        return {}, ()
    if not isinstance(site, dict):
        raise BundleError(f"{name}: It holds no settings; mend it, or remove it.")
    if "INHERIT" not in site:
        return site, ()
    parent = Path(os.path.normpath(file.parent / str(site.pop("INHERIT"))))
    if parent in (file, *heirs):
        raise BundleError(f"{name}: `INHERIT` leads in a circle; name another file.")
    inherited, above = read_config_data(parent, (*heirs, file))
    return merge(inherited, site), (parent, *above)


def read_meta_file(file: Path) -> Pairs:
    """One of Material's `meta` plugin, as frontmatter. Raises BundleError."""
    report = Report(file.name)
    try:
        text = read_text(file, report).removeprefix("---\n")
        return read_frontmatter(find_parts(f"---\n{text}\n---\n"), report)
    except UnreadableError as error:
        raise BundleError(f"{config_name(file)}: {error.message}") from error


def config_name(file: Path | None) -> str:
    """As a message gives it: from the current folder, unless that is a long way round."""
    way = file and way_to(file, Path.cwd())
    return way if way and not way.startswith("../../") else str(file)

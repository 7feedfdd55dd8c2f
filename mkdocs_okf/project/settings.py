"""What a site's config says about its bundles. docs/configuration.md explains each option."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from reprlib import repr as brief
from typing import Any, TypeVar

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.findings import validate_rules
from mkdocs_okf.bundle.timestamps import parse_instant
from mkdocs_okf.project.mounts import Mount, path_within
from mkdocs_okf.trust.policy import Policy
from mkdocs_okf.trust.verdicts import Tier

T = TypeVar("T")

_OPTIONS = (
    *("bundles", "deprecated", "dialects", "drafts", "exclude", "history", "min_trust", "now"),
    *("overlay", "rules", "search", "show_changes", "unreviewed_edits"),
)
_SHAPES = {bool: "true or false", str: "text", list: "a list", dict: "a mapping"}


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are those of a bundle that has no site."""

    policy: Policy = field(default_factory=Policy)
    exclude: str = ""
    dialects: bool = True
    search: bool = True
    history: bool = True
    show_changes: bool = False
    holds_edits: bool = False
    rules: Mapping[str, str] = field(default_factory=dict)
    now: datetime | None = None

    file: Path | None = None
    inherited: tuple[Path, ...] = ()
    """The files that `file` takes further keys from."""
    mounts: tuple[Mount, ...] = ()
    docs_dir: Path | None = None
    other_folders: tuple[Path, ...] = ()
    """`site_dir` and the theme's `custom_dir`."""
    exclude_docs: str = ""
    draft_docs: str = ""
    meta_file: str = ""
    """The name of the files of Material's `meta` plugin, if the site has that."""
    site_url: str = ""
    repo_url: str = ""
    directory_urls: bool = True

    @property
    def is_overlay(self) -> bool:
        return any(mount.is_overlay for mount in self.mounts)

    @property
    def excludes(self) -> bool:
        return bool((self.exclude + self.exclude_docs + self.draft_docs).strip())

    def mounts_at(self, root: Path) -> list[Mount]:
        """The bundle in that folder, or else those that the folder holds or is a part of."""
        if exact := [mount for mount in self.mounts if mount.root == root]:
            return exact
        ways = ((m, path_within(m.root, root) or path_within(root, m.root)) for m in self.mounts)
        return [mount for mount, way in ways if way and "/." not in f"/{way}"]

    def agrees_with(self, other: "Settings", root: Path) -> bool:
        """Whether both sites read, judge and hide the same in that folder."""
        names = ("policy", "dialects", "history", "show_changes", "holds_edits", "rules", "now")
        patterns = ("exclude", "exclude_docs", "draft_docs")
        overlays = {m.is_overlay for each in (self, other) for m in each.mounts_at(root)}
        return (
            len(overlays) == 1
            and all(getattr(self, name) == getattr(other, name) for name in names)
            and all(
                getattr(self, name).split() == getattr(other, name).split() for name in patterns
            )
        )


def read_settings(
    site: Mapping[str, Any],
    options: Mapping[str, Any],
    file: Path,
    inherited: tuple[Path, ...] = (),
) -> Settings:
    """From a config's own keys, and the plugin's options. Raises BundleError.

    MkDocs only warns of an unknown option, but a mistyped `drafts` would publish them.
    """
    _refuse_unknown(options, _OPTIONS)

    def folder(name: str) -> Path:
        return (file.parent / name).resolve()

    docs, theme = folder(_value(site, "docs_dir", "docs")), site.get("theme")
    custom = _value(theme, "custom_dir", "") if isinstance(theme, Mapping) else ""
    mounts, plugins = _mounts(options, docs, file.parent), dict(plugins_in(site))
    meta = plugins.get("meta", plugins.get("material/meta", {"enabled": False}))
    return Settings(
        policy=Policy(
            hide_deprecated=_choice(options, "deprecated", "flag", "hide") == "hide",
            hide_drafts=_choice(options, "drafts", "flag", "hide") == "hide",
            min_trust=Tier(_choice(options, "min_trust", *Tier)),
        ),
        exclude=_value(options, "exclude", ""),
        dialects=_value(options, "dialects", True),
        search=_value(options, "search", not all(mount.is_overlay for mount in mounts)),
        history=_value(options, "history", True),
        show_changes=_value(options, "show_changes", False),
        holds_edits=_choice(options, "unreviewed_edits", "show", "hold") == "hold",
        rules=_rules(options),
        now=_now(options.get("now")),
        file=file,
        inherited=inherited,
        mounts=mounts,
        docs_dir=docs,
        other_folders=tuple(map(folder, filter(None, (_value(site, "site_dir", "site"), custom)))),
        exclude_docs=_value(site, "exclude_docs", ""),
        draft_docs=_value(site, "draft_docs", ""),
        meta_file=_value(meta, "meta_file", ".meta.yml") if meta.get("enabled", True) else "",
        site_url=_value(site, "site_url", ""),
        repo_url=_value(site, "repo_url", "").rstrip("/").removesuffix(".git"),
        directory_urls=_value(site, "use_directory_urls", True),
    )


def plugins_in(site: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each plugin's name and options, and those in a `group` of Material's. Raises BundleError."""
    listed = site.get("plugins") or []
    for entry in listed if isinstance(listed, list) else [listed]:
        for name, options in entry.items() if isinstance(entry, dict) else [(entry, None)]:
            if not isinstance(name, str) or not isinstance(options or {}, dict):
                raise BundleError("`plugins` can't be read; list names, each with its options.")
            yield name.removeprefix("/"), options or {}
            if name.rpartition("/")[2] == "group":
                yield from plugins_in(options or {})


def _mounts(options: Mapping[str, Any], docs: Path, base: Path) -> tuple[Mount, ...]:
    own = Mount(docs, "", "", _value(options, "overlay", False))
    bundles: list[Any] = _value(options, "bundles", [])
    mounts: dict[str, Mount] = {}
    for bundle in bundles:
        if not isinstance(bundle, Mapping) or not (path := _value(bundle, "path", "")):
            raise BundleError("An entry of `bundles` has no `path`; write it as `- path: ../kb`.")
        _refuse_unknown(bundle, ("mount", "path"))
        root = Path(os.path.abspath(base / path)).resolve()
        if own.is_overlay and root == docs:
            continue
        prefix = _prefix(_value(bundle, "mount", root.name.lstrip(".")))
        if prefix in mounts:
            raise BundleError(
                f"The bundles '{mounts[prefix].root}' and '{root}' share the mount '{prefix}'; "
                "give each its own `mount`."
            )
        mounts[prefix] = Mount(root, prefix, path_within(docs, root))
    return (own, *mounts.values()) if own.is_overlay or not bundles else tuple(mounts.values())


def _prefix(mount: str) -> str:
    prefix = mount.strip("/")
    if prefix and any(not part or part[0] == "." or "\\" in part for part in prefix.split("/")):
        raise BundleError(f"The mount '{mount}' is no URL prefix; write it as 'kb' or 'team/kb'.")
    return prefix


def _rules(options: Mapping[str, Any]) -> Mapping[str, str]:
    rules: dict[str, str] = _value(options, "rules", {})
    try:
        validate_rules(rules)
    except ValueError as error:
        raise BundleError(f"`rules`: {error}.") from error
    return rules


def _now(value: object) -> datetime | None:
    if value is None:
        return None
    try:
        return parse_instant(str(value) if isinstance(value, str | date) else brief(value))
    except ValueError as error:
        raise BundleError(f"`now`: {brief(value)} {error}; write it as YYYY-MM-DD.") from error


def _refuse_unknown(options: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for name in options:
        if name not in known:
            raise BundleError(f"There is no option `{name}`; use one of {', '.join(known)}.")


def _value(keys: Mapping[str, Any], name: str, default: T) -> T:
    """It must have the default's type."""
    value = keys.get(name)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        raise BundleError(f"`{name}` is {brief(value)}; write it as {_SHAPES[type(default)]}.")
    return value


def _choice(options: Mapping[str, Any], name: str, *choices: str) -> str:
    """The first is the default."""
    value = options.get(name)
    if value is not None and value not in choices:
        raise BundleError(f"`{name}` is {brief(value)}; use one of {', '.join(choices)}.")
    return value or choices[0]

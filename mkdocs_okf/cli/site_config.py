"""Reads from a mkdocs.yml what it says about one bundle, just as a build would."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import click

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.paths import nfc
from mkdocs_okf.cli.terminal import WrongUsage
from mkdocs_okf.history.git import HistoryError, Repository
from mkdocs_okf.trust.settings import NO_SITE, Settings

tracked_option = click.option(
    "--tracked", is_flag=True, help="Leave out files that git has neither committed nor staged."
)


def find_settings(file: str | None, root: Path) -> Settings:
    return NO_SITE if file is None else require_site(file, root)[root]


def require_site(file: str, root: Path | None) -> dict[Path, Settings]:
    """For each bundle that the site publishes, of which `root` must be one."""
    # These import MkDocs, which a command without --config should not wait for.
    from mkdocs_okf.mkdocs_plugin.config_file import ConfigFileError, load_config_file
    from mkdocs_okf.mkdocs_plugin.mounts import exclusions, find_mounts, host_files, syntax_of
    from mkdocs_okf.plugin import OkfPlugin

    try:
        config = load_config_file(file)
        plugin = next((p for p in config.plugins.values() if isinstance(p, OkfPlugin)), None)
        if plugin is None:
            raise ConfigFileError("`plugins` does not list `okf`; add it, or leave out --config.")
        options = plugin.config.as_options()
        mounts = find_mounts(options, config)
    except (ConfigFileError, BundleError) as error:
        raise WrongUsage(f"{file}: {error}") from error
    if root and all(mount.root != root for mount in mounts):
        published = " or ".join(f"'{mount.root}'" for mount in mounts)
        raise WrongUsage(f"{file}: It does not publish '{root}'; give {published} as the bundle.")
    return {
        mount.root: Settings(
            exclusions(mount, mounts, options, config, serving=False),
            options.rules,
            options.policy,
            options.now,
            options.history,
            syntax_of(mount, options),
            host_files(mount, mounts, config),
            config.site_url and config.site_url + quote(mount.prefix),
            config.use_directory_urls,
        )
        for mount in mounts
    }


def without_untracked(settings: Settings, root: Path) -> Settings:
    """Also excludes the files that git has neither committed nor staged."""
    try:
        tracked = {nfc(path) for path in Repository.around(root).tracked()}
    except HistoryError as error:
        raise WrongUsage(f"--tracked: {error}") from error

    def excluded(path: str) -> bool:
        is_untracked = nfc(path) not in tracked and (root / path).is_file()
        return is_untracked or settings.excluded(path)

    return replace(settings, excluded=excluded)

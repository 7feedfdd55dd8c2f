"""Reads from a mkdocs.yml what it says about one bundle, just as a build would."""

import os
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.cli.arguments import Settings
from mkdocs_okf.cli.terminal import WrongUsage
from mkdocs_okf.plugin import OkfPlugin
from mkdocs_okf.site.mounts import exclusions, find_mounts


def read_settings(file: str, root: Path) -> Settings:
    config = _load(file)
    plugins = [plugin for plugin in config.plugins.values() if isinstance(plugin, OkfPlugin)]
    if not plugins:
        raise WrongUsage(f"{file}: `plugins` does not list `okf`; add it, or leave out --config.")
    options = plugins[0].config
    try:
        mounts = find_mounts(options, config)
    except (MkDocsException, BundleError) as error:
        raise WrongUsage(f"{file}: {error}") from error
    mount = next((mount for mount in mounts if mount.root == root), None)
    if mount is None:
        published = " or ".join(f"'{mount.root}'" for mount in mounts)
        raise WrongUsage(f"{file}: It does not publish '{root}'; give {published} as the bundle.")
    excluded = exclusions(mount, mounts, options, config, serving=False)
    return Settings(excluded, options.rules, options.policy, options.now)


def _load(file: str) -> MkDocsConfig:
    config = MkDocsConfig(config_file_path=os.path.abspath(file))
    try:
        with open(file, "rb") as stream:
            config.load_file(stream)
    except OSError as error:
        raise WrongUsage(f"{file}: It can't be read ({error.strerror}); check the path.") from error
    except (MkDocsException, TypeError) as error:  # MkDocs trips over a file that is one number
        raise WrongUsage(f"{file}: {' '.join(str(error).split())}; mend the file.") from error
    for option, problem in config.validate()[0]:
        raise WrongUsage(f"{file}: `{option}`: {' '.join(str(problem).split())}")
    return config

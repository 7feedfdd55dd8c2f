"""Builds an overlay's site for a command, and saves its pages: CONFIG SITE_DIR FILE hide|show."""

import pickle
import sys
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from mkdocs_okf.mkdocs_plugin.modes import OkfCommand, build_site
from mkdocs_okf.mkdocs_plugin.overlay.build import OverlayBuild

config_file, site_dir, result, hidden = sys.argv[1:]
try:
    command = OkfCommand(shows_everything=hidden == "show")
    config = build_site(config_file, command, site_dir=site_dir, strict=False)
except MkDocsException as error:
    sys.exit(str(error))
states = (getattr(plugin, "state", None) for plugin in config.plugins.values())
builds = [b for state in states if isinstance(b := getattr(state, "build", None), OverlayBuild)]
if not builds:
    sys.exit("The plugin `okf` is not enabled.")
Path(result).write_bytes(pickle.dumps(builds[0].written_site()))

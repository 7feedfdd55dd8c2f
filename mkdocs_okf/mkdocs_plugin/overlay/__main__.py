"""Builds an overlay's site for a command, and saves its pages: CONFIG SITE_DIR JSON_FILE."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from mkdocs_okf.mkdocs_plugin.modes import OkfCommand, build_site
from mkdocs_okf.mkdocs_plugin.overlay.build import OverlayBuild

config_file, site_dir, result = sys.argv[1:]
try:
    config = build_site(config_file, OkfCommand(), site_dir=site_dir, strict=False)
except MkDocsException as error:
    sys.exit(str(error))
states = (getattr(plugin, "state", None) for plugin in config.plugins.values())
builds = [b for state in states if isinstance(b := getattr(state, "build", None), OverlayBuild)]
if not builds:
    sys.exit("The plugin `okf` is not enabled.")
pages = {path: asdict(page) for path, page in builds[0].written.items()}
Path(result).write_text(json.dumps(pages), "utf-8")

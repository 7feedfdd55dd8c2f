"""Adds our templates, styles and scripts to the site's theme."""

import json

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.mkdocs_plugin.options import Options
from mkdocs_okf.site.text import THEME_DIR, Text

SETTINGS_FILE = "assets/okf/settings.js"
SIGNING_FOLDER = "assets/okf/signing/"
"""Only `okf serve --review` serves it."""


def install(config: MkDocsConfig, options: Options) -> None:
    if str(THEME_DIR) in config.theme.dirs:
        return
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME_DIR))
    styles = sorted(file.name for file in (THEME_DIR / "assets" / "okf").glob("*.css"))
    styles += ["signing/signing.css"] if options.signs_as else []
    config.extra_css[:0] = [f"assets/okf/{name}" for name in styles]  # first, so the user's win
    script = ExtraScriptValue("assets/okf/okf.js")
    script.type = "module"
    config.extra_javascript.append(script)
    if config.theme.name == "mkdocs" and "search" not in config.plugins:
        config.theme["shortcuts"] = {**config.theme["shortcuts"], "search": 0}  # opens nothing


def language(config: MkDocsConfig) -> str:
    return str(config.theme.get("language") or config.theme.locale).replace("_", "-")


def settings_module(
    config: MkDocsConfig, text: Text, urls: dict[str, str], options: Options, search: bool
) -> str:
    """What the scripts need to know about this site."""
    settings = {
        "language": language(config),
        "now": rfc_3339(options.now) if options.now else None,
        "search": search,
        "signs": bool(options.signs_as),
        "text": {
            name: part for name, part in text.items() if name != "signing" or options.signs_as
        },
        "urls": urls,
    }
    return f"export default {json.dumps(settings, ensure_ascii=False)};\n"

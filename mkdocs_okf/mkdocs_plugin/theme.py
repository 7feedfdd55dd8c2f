"""Adds our templates, styles and scripts to the site's theme."""

import json
from datetime import datetime
from functools import cache

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.site.text import THEME_DIR, Text

SETTINGS_FILE = "assets/okf/settings.js"
SIGNING_FOLDER = "assets/okf/signing/"
"""Only `okf serve --review` serves it."""


def add_templates(config: MkDocsConfig) -> None:
    if str(THEME_DIR) not in config.theme.dirs:
        config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME_DIR))


def add_to_every_page(config: MkDocsConfig, *, signs: bool) -> None:
    """Our styles and our script."""
    if styles(signs=signs)[0] in config.extra_css:
        return
    config.extra_css[:0] = styles(signs=signs)  # first, so that the site's own win
    script = ExtraScriptValue("assets/okf/okf.js")
    script.type = "module"
    config.extra_javascript.append(script)
    if config.theme.name == "mkdocs" and "search" not in config.plugins:
        config.theme["shortcuts"] = {**config.theme["shortcuts"], "search": 0}  # opens nothing


@cache
def styles(*, signs: bool) -> list[str]:
    names = sorted(file.name for file in (THEME_DIR / "assets" / "okf").glob("*.css"))
    return [f"assets/okf/{name}" for name in [*names, *(["signing/signing.css"] if signs else [])]]


def language(config: MkDocsConfig) -> str:
    return str(config.theme.get("language") or config.theme.locale).replace("_", "-")


def settings_module(
    language: str,
    text: Text,
    urls: dict[str, str],
    now: datetime | None,
    *,
    search: bool,
    signs: bool,
) -> str:
    """What the scripts need to know about this site. `now` is set if it fixes the clock."""
    settings = {
        "language": language,
        "now": rfc_3339(now) if now else None,
        "search": search,
        "signs": signs,
        "text": {name: part for name, part in text.items() if name != "signing" or signs},
        "urls": urls,
    }
    return f"export default {json.dumps(settings, ensure_ascii=False)};\n"

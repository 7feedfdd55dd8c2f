"""The interface's words, from `okf/text/<language>/*.yml` in the theme's folders."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from markupsafe import Markup, escape

from mkdocs_okf.bundle.frontmatter.yaml_tree import LOADER
from mkdocs_okf.errors import UserError
from mkdocs_okf.trust.warnings import WARNINGS

Text = Mapping[str, Any]
"""By file name, then as each file nests it."""

Phrase = str | Mapping[str, str]
"""A text, or its forms `one` and `other`."""

_BLANK = re.compile(r"\{(\w+)\}")
_PACKAGE = Path(__file__).parents[1]
# The wheel carries the folder inside the package; a checkout has it alongside.
THEME_DIR = next(
    folder for base in (_PACKAGE, _PACKAGE.parent) if (folder := base / "theme_overrides").is_dir()
)


def load_text(theme_dirs: Sequence[str], language: str) -> Text:
    """A `custom_dir` overrides ours key by key, and English fills whatever is left."""
    text: dict[str, Any] = {}
    for code in dict.fromkeys(("en", language.partition("-")[0], language)):
        for folder in reversed(theme_dirs):
            for file in sorted(Path(folder, "okf", "text", code).glob("*.yml")):
                try:
                    _merge(text, {file.stem: yaml.load(file.read_bytes(), LOADER) or {}})
                except yaml.YAMLError as error:
                    cause = " ".join(str(error).split())
                    raise UserError(f"'{file}' is not valid YAML; mend it: {cause}") from error
    return text | {"warnings": _warnings(text["trust"])}


def _warnings(trust: Text) -> dict[str, dict[str, str | None]]:
    """The table of warnings as templates and scripts read it, in the site's language."""
    translated = {**trust["status"], **trust}
    return {
        name: {
            "words": translated.get(kind.text_key or name.replace("-", "_"), kind.words),
            "severity": kind.severity,
            "reason": kind.queues_as,
            "travelsAs": kind.travels_as,
        }
        for name, kind in WARNINGS.items()
    }


def fill(phrase: Phrase, **values: object) -> Markup:
    """Fill a phrase's `{blanks}`, as HTML."""
    return Markup(_filled(phrase, values, escape))


def fill_plain(phrase: Phrase, **values: object) -> str:
    return _filled(phrase, values, str)


def _filled(phrase: Phrase, values: Mapping[str, object], show: Callable[[Any], str]) -> str:
    if not isinstance(phrase, str):
        phrase = phrase["one" if values.get("count") == 1 else "other"]
    parts = list(_parts(phrase, show))
    for index in range(1, len(parts), 2):
        found = values.get(parts[index], f"{{{parts[index]}}}")
        parts[index] = f"{found:,}" if type(found) is int else show(found)
    return "".join(parts)


@lru_cache(maxsize=1024, typed=True)
def _parts(phrase: str, show: Callable[[Any], str]) -> Sequence[str]:
    """Text and the names of blanks, by turns."""
    return _BLANK.split(str(show(phrase)))


def _merge(base: dict[str, Any], update: Mapping[str, Any]) -> None:
    for key, value in update.items():
        if isinstance(value, dict):
            if not isinstance(base.get(key), dict):
                base[key] = {}
            _merge(base[key], value)
        else:
            base[key] = value

"""Puts our lighter templates in place of Material's, unless the site overrides those."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, TemplateNotFound
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

_REPLACED = {
    "partials/language.html": (),
    "partials/nav.html": ("partials/nav-item.html",),
    "partials/toc.html": ("partials/toc-item.html",),
}
"""The partials that `okf/material/` replaces, each with the others that it makes unused."""

_ORIGINAL = "okf/original/"
"""Put before a partial's name, this reaches the original."""
_INDENTATION = re.compile(r"\n\s+")


def use_our_partials(env: Environment, config: MkDocsConfig) -> None:
    if config.theme.name != "material" or env.loader is None:
        return

    @cache
    def translator(language: str) -> Callable[[str], str]:
        original = env.get_template(f"{_ORIGINAL}partials/language.html")
        return cache(original.make_module({"config": config}).t)  # type: ignore[attr-defined]

    @lru_cache(maxsize=1024)
    def shortcut(item: object, base_url: str) -> str:
        return env.get_template("okf/material/shortcut.html").render(item=item, base_url=base_url)

    env.filters.update(
        okf_numbered=lambda items: enumerate(items, 1),
        okf_shortcut=shortcut,
        okf_squeezed=lambda html: _INDENTATION.sub("\n", html),
        okf_translator=translator,
    )
    env.loader = _Loader(env.loader)
    env.bytecode_cache = env.bytecode_cache or FileSystemBytecodeCache(pattern="okf-theme-%s.cache")


class _Loader(BaseLoader):
    def __init__(self, loader: BaseLoader) -> None:
        self._loader = loader
        self._material = Path(get_theme_dir("material"))

    def get_source(self, environment: Environment, template: str) -> Any:
        return self._loader.get_source(environment, self._source_of(environment, template))

    def list_templates(self) -> list[str]:
        return self._loader.list_templates()

    def _source_of(self, env: Environment, name: str) -> str:
        if name in _REPLACED and self._are_materials(env, name, *_REPLACED[name]):
            return name.replace("partials/", "okf/material/")
        return name.removeprefix(_ORIGINAL)

    def _are_materials(self, env: Environment, *names: str) -> bool:
        try:
            files = [self._loader.get_source(env, name)[1] for name in names]
        except TemplateNotFound:
            return False
        return all(file and Path(file).is_relative_to(self._material) for file in files)

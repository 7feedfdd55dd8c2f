"""Speeds up Material's frame around each page, and leaves a site's overrides alone."""

import re
from collections.abc import Callable, MutableMapping
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, nodes
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

from mkdocs_okf.site.folding import Folding

_TWINS = {
    "partials/language.html": (),
    "partials/nav.html": ("partials/nav-item.html",),
    "partials/toc.html": ("partials/toc-item.html",),
}
"""The partials that have a quicker twin in `okf/material/`, and the others that each twin skips."""

_ORIGINAL = "okf/original/"
"""Put before a partial's name, this reaches it and not its twin."""
_INDENTATION = re.compile(r"\n\s+")


def speed_up(env: Environment, config: MkDocsConfig) -> None:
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
    env.loader = _Loader(env.loader, config)


def _may_vary_by_page(config: MkDocsConfig) -> bool:
    """Whether a plugin, a hook or the site's own templates could change the config on the way."""
    if any(name != "okf" and not name.startswith("material/") for name in config.plugins):
        return True
    custom = Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
    return any(b"config" in file.read_bytes() for file in custom)


class _Loader(BaseLoader):
    def __init__(self, loader: BaseLoader, config: MkDocsConfig) -> None:
        self._loader, self._config = loader, config
        self._material = Path(get_theme_dir("material"))

    def get_source(self, environment: Environment, template: str) -> Any:
        return self._loader.get_source(environment, self._source_of(environment, template))

    def list_templates(self) -> list[str]:
        return self._loader.list_templates()

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        env = environment
        if name == "base.html" and self._can_fold(env):
            return env.template_class.from_code(env, self._folded(env, name), globals or {})
        if name.startswith(("partials/", ".icons/")) and self._are_materials(env, name):
            globals = dict(globals or {})  # Jinja's own ChainMap is walked at every include
        return self._loader.load(env, self._source_of(env, name), globals)

    def _can_fold(self, env: Environment) -> bool:
        is_stock = self._are_materials(env, "base.html", "partials/language.html")
        return is_stock and not _may_vary_by_page(self._config)

    def _folded(self, env: Environment, name: str) -> CodeType:
        theme = self._config.theme
        settings = {"config": self._config, "features": theme.get("features") or []}
        translate = env.filters["okf_translator"](theme["language"])

        def parse(name: str) -> nodes.Template | None:
            is_stock = self._are_materials(env, name)
            return env.parse(self.get_source(env, name)[0]) if is_stock else None

        source, file, _ = self.get_source(env, name)
        folded = Folding(env, settings, translate, parse).fold(env.parse(source))
        return env.compile(folded, name, file)

    def _source_of(self, env: Environment, name: str) -> str:
        if name in _TWINS and self._are_materials(env, name, *_TWINS[name]):
            return name.replace("partials/", "okf/material/")
        return name.removeprefix(_ORIGINAL)

    def _are_materials(self, env: Environment, *names: str) -> bool:
        try:
            files = [self._loader.get_source(env, name)[1] for name in names]
        except TemplateNotFound:
            return False
        return all(file and Path(file).is_relative_to(self._material) for file in files)

"""Makes Material's frame around each page quicker to render. What a site overrides is left alone."""

import re
from collections.abc import Callable, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_theme_dir

_STAND_INS = {
    "partials/language.html": (),
    "partials/nav.html": ("partials/nav-item.html",),
    "partials/nav-item.html": (),
    "partials/toc.html": ("partials/toc-item.html",),
}
"""The partials that have a quicker twin in `okf/material/`, and the others that each twin skips."""

_ORIGINAL = "okf/original/"
_INDENTATION = re.compile(r"\n\s+")


def speed_up(env: Environment, config: MkDocsConfig) -> None:
    if config.theme.name != "material" or env.loader is None:
        return
    env.loader = _Loader(env.loader, Path(get_theme_dir("material")))
    env.filters["okf_squeezed"] = lambda html: _INDENTATION.sub("\n", html)

    @cache
    def translator(language: str) -> Callable[[str], str]:
        original = env.get_template(f"{_ORIGINAL}partials/language.html")
        return cache(original.make_module({"config": config}).t)  # type: ignore[attr-defined]

    env.filters["okf_translator"] = translator


class _Loader(BaseLoader):
    def __init__(self, loader: BaseLoader, material: Path) -> None:
        self._loader, self._material = loader, material

    def get_source(self, environment: Environment, template: str) -> Any:
        return self._loader.get_source(environment, self._source_of(environment, template))

    def list_templates(self) -> list[str]:
        return self._loader.list_templates()

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        is_part = name.startswith(("partials/", ".icons/"))
        if is_part and self._is_materials(environment, name):
            globals = dict(globals or {})  # Jinja's own ChainMap is walked at every include
        return self._loader.load(environment, self._source_of(environment, name), globals)

    def _source_of(self, env: Environment, name: str) -> str:
        if name in _STAND_INS and all(self._is_materials(env, n) for n in (name, *_STAND_INS[name])):
            return name.replace("partials/", "okf/material/")
        return name.removeprefix(_ORIGINAL)

    def _is_materials(self, env: Environment, name: str) -> bool:
        try:
            _, file, _ = self._loader.get_source(env, name)
        except TemplateNotFound:
            return False
        return file is not None and Path(file).is_relative_to(self._material)

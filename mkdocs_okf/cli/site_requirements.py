"""What CI must install, besides this project, to build a site as it builds here."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from mkdocs_okf.project.config_file import read_config_data
from mkdocs_okf.project.settings import plugins_in

_COME_WITH_US = frozenset(
    {"markdown", "mkdocs", "mkdocs-material", "mkdocs-okf", "pymdown-extensions"}
)
_FOR_DOCS = ("requirements-docs.txt", "docs-requirements.txt", "requirements/docs.txt")


def requirements_file(config: Path, docs_dir: Path | None, top: Path) -> Path | None:
    """The site's own. One that is for the docs comes before one that is for the whole project."""
    folders = (config.parent, top)
    files = [folder / name for folder in folders for name in _FOR_DOCS]
    files += [folder / "requirements.txt" for folder in (docs_dir or top / "docs", *folders)]
    return next((file for file in files if file.is_file() and file.is_relative_to(top)), None)


def packages_in_use(config: Path) -> list[str]:
    """The installed packages that draw diagrams, or give the site a plugin, theme or extension."""
    installed = {
        each.name.lower().replace("_", "-"): each
        for each in metadata.distributions()
        if not each.read_text("direct_url.json")  # an index may have a stranger's under that name
    }
    wanted = set(_entry_points(config))
    names = {
        name
        for name, package in installed.items()
        if any((point.group, point.name) in wanted for point in package.entry_points)
    } - _COME_WITH_US
    # Such as mkdocstrings-python, which has no entry point.
    names |= {name for name in installed for other in names if name.startswith(f"{other}-")}
    # merman is the extra `diagrams`, which takes just one version.
    merman = [f"merman=={installed['merman'].version}"] if "merman" in installed else []
    return [*sorted(names), *merman, *(["properdocs"] if config.stem == "properdocs" else [])]


def _entry_points(config: Path) -> Iterator[tuple[str, object]]:
    """The group and the name of each that a config asks for."""
    site = read_config_data(config)[0] if config.exists() else {}
    theme, extensions = site.get("theme"), site.get("markdown_extensions")
    yield from (("mkdocs.plugins", name) for name, _ in plugins_in(site))
    yield "mkdocs.themes", str(theme.get("name") if isinstance(theme, dict) else theme)
    for entry in extensions if isinstance(extensions, list | dict) else ():
        yield from (
            ("markdown.extensions", n) for n in (entry if isinstance(entry, dict) else [str(entry)])
        )

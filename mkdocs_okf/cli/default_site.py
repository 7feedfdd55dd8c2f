"""The site that a bundle gets without a config file, and running MkDocs on it."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import yaml
from markupsafe import escape

from mkdocs_okf.bundle.files import bundle_root
from mkdocs_okf.cli.project_options import named_config, open_project
from mkdocs_okf.errors import UsageError
from mkdocs_okf.project.config_file import named_settings
from mkdocs_okf.project.project import Project
from mkdocs_okf.site.folder_names import humanised, index_title

verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every finding.")


def site_name(project: Project) -> str:
    root, title = project.root, index_title(project.root_index())
    return title or humanised(root.parent.name if root.name == ".okf" else root.name)


def default_config(name: str, docs_dir: str, bundle: str | None) -> dict[str, object]:
    """With no `bundle`, docs_dir is the bundle."""
    return {
        "site_name": str(escape(name)),  # themes take it for HTML
        "docs_dir": docs_dir,
        "theme": {
            "name": "material",
            "font": False,
            "icon": {"logo": "material/book-open-page-variant-outline"},
            "palette": [
                _palette("light", "default", "white", "weather-night", "Switch to dark mode"),
                _palette("dark", "slate", "black", "weather-sunny", "Switch to light mode"),
            ],
            "features": ["navigation.indexes", "navigation.footer", "toc.follow"],
        },
        "plugins": [{"okf": {"bundles": [{"path": bundle, "mount": ""}]}} if bundle else "okf"],
    }


def as_yaml(config: dict[str, object]) -> str:
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True)


@contextmanager
def logging_to_terminal(*, verbose: bool) -> Iterator[None]:
    """MkDocs's log goes to standard error meanwhile."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)-7s -  %(message)s"))
    logger = logging.getLogger("mkdocs")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    logging.getLogger("mkdocs.plugins.okf").setLevel(logging.DEBUG if verbose else logging.NOTSET)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def site_to_run(bundle: str | None, *, verbose: bool) -> Iterator[tuple[Path, Project | None]]:
    """The config that MkDocs is to run, and the project to publish if that config has none.

    A config that was only found is never run. Its settings apply, in a site of our own making.
    """
    config = named_config()
    if config is None and bundle is None:
        raise UsageError("Name a bundle's folder, or a site with --config.")
    with logging_to_terminal(verbose=verbose), tempfile.TemporaryDirectory(prefix="okf-") as folder:
        if config:
            named_settings(config.absolute(), bundle_root(bundle) if bundle else None)
            yield config, None
        else:
            project, file = open_project(bundle or ""), Path(folder, "mkdocs.yml")
            project.require_pages()
            Path(folder, "docs").mkdir()
            write_config(file, project)
            yield file, project


def write_config(file: Path, project: Project) -> None:
    """A config that is up to date is left alone, since writing it prompts a whole build."""
    text = as_yaml(default_config(site_name(project), "docs", None))
    if not file.exists() or file.read_text("utf-8") != text:
        file.write_text(text, "utf-8")


def _palette(mode: str, scheme: str, primary: str, icon: str, label: str) -> dict[str, object]:
    return {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": primary,
        "accent": "indigo",
        "toggle": {"icon": f"material/{icon}", "name": label},
    }

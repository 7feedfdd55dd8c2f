"""The site that a bundle gets without a config file, and running MkDocs on it."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import yaml
from markupsafe import escape

from mkdocs_okf.bundle.document import read_document
from mkdocs_okf.bundle.files import take_inventory
from mkdocs_okf.cli.arguments import find_root
from mkdocs_okf.cli.terminal import WrongUsage
from mkdocs_okf.site.folder_names import humanised, index_title

verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every finding.")


def open_bundle(path: str) -> tuple[Path, str]:
    """The bundle's root and its name."""
    root = find_root(path)
    if not take_inventory(root).markdown:
        raise WrongUsage(f"The bundle '{path}' has no Markdown files; add one, or check the path.")
    return root, site_name(root)


def site_name(root: Path) -> str:
    has_index = "index.md" in take_inventory(root, lambda path: path != "index.md").markdown
    title = index_title(read_document(root, "index.md")) if has_index else None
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
def temporary_config(root: Path, name: str, *, verbose: bool) -> Iterator[str]:
    """The path of a mkdocs.yml for the bundle."""
    with logging_to_terminal(verbose=verbose), tempfile.TemporaryDirectory(prefix="okf-") as folder:
        Path(folder, "docs").mkdir()
        file = Path(folder, "mkdocs.yml")
        write_config(file, root, name)
        yield str(file)


def write_config(file: Path, root: Path, name: str) -> None:
    """A config that is up to date is left alone, since writing it prompts a whole build."""
    text = as_yaml(default_config(name, "docs", str(root)))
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

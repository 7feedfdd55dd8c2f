"""Takes a site's settings from the config that MkDocs has loaded, and refuses what can't work."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import BundleError, bundle_root
from mkdocs_okf.project.config_file import config_name, read_config_data
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.settings import Settings, read_settings
from mkdocs_okf.site.output_folder import may_be_emptied


def site_settings(
    options: Mapping[str, Any], config: MkDocsConfig, *, shows_draft_docs: bool
) -> Settings:
    """Raises BundleError."""
    file, inherited = Path(config.config_file_path or "mkdocs.yml").absolute(), tuple[Path, ...]()
    with suppress(BundleError):  # MkDocs may have had its config from standard input
        _, inherited = read_config_data(file)
    meta = config.plugins.get("material/meta")
    site = {
        "docs_dir": config.docs_dir,
        "site_dir": config.site_dir,
        "theme": {"custom_dir": config.theme.custom_dir},
        "plugins": {"meta": dict(meta.config)} if meta else {},
        "exclude_docs": _as_text(config.exclude_docs),
        "draft_docs": "" if shows_draft_docs else _as_text(config.draft_docs),
    }
    try:
        settings = read_settings(site, options, file, inherited)
    except BundleError as error:
        raise BundleError(f"{config_name(file)}: {error}") from error
    for mount in settings.mounts:
        _refuse_site_dir(Path(config.site_dir).resolve(), bundle_root(mount.root))
        _refuse_blog(config, mount)
    return settings


def _as_text(spec: GitIgnoreSpec | None) -> str:
    return "\n".join(str(pattern.pattern) for pattern in spec.patterns) if spec else ""


def _refuse_site_dir(site: Path, root: Path) -> None:
    if root.is_relative_to(site) or (site.is_relative_to(root) and not may_be_emptied(site)):
        raise BundleError(
            f"Building into '{site}' would delete files of the bundle '{root}'; "
            "set `site_dir` to another folder."
        )


def _refuse_blog(config: MkDocsConfig, mount: Mount) -> None:
    """Material's blog reads its posts through MkDocs, from which a bundle is hidden."""
    blogs = (plugin for name, plugin in config.plugins.items() if name.startswith("material/blog"))
    for blog in (blog for blog in blogs if blog.config["enabled"]):
        folder = Path(config.docs_dir, blog.config["blog_dir"]).resolve()
        if folder.is_relative_to(mount.root) and not mount.is_overlay:
            raise BundleError(
                f"The blog's folder '{folder}' lies in a bundle, which MkDocs doesn't render; set "
                "`overlay: true` to keep your pages as they are, or mount a bundle with `bundles`."
            )

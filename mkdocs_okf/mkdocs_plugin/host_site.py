"""What MkDocs knows of a site, as plain data: its settings, and what it has besides its bundles."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.files import BundleError, bundle_root
from mkdocs_okf.export.llms import LLMS_FILE
from mkdocs_okf.export.manifest import MANIFEST_FILE
from mkdocs_okf.mkdocs_plugin.builtin_search import INDEX_FILE
from mkdocs_okf.mkdocs_plugin.ordinary_pages import linked_from, named_by_config
from mkdocs_okf.mkdocs_plugin.theme import SETTINGS_FILE
from mkdocs_okf.project.config_file import config_name, read_config_data
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.settings import Settings, read_settings
from mkdocs_okf.site.output_folder import may_be_emptied
from mkdocs_okf.site.planning import HostSite
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import OutputPath

_WRITTEN_LATER = (MANIFEST_FILE, LLMS_FILE, SETTINGS_FILE, INDEX_FILE, "sitemap.xml.gz")


def host_site(
    bundles: Sequence[JudgedBundle], files: Files, config: MkDocsConfig, text: Text
) -> HostSite:
    """`files` are the theme's and the ordinary ones."""
    trusted = {b.mount: named_by_config(config, b.mount, b.bundle.assets) for b in bundles}
    # A file that mkdocs.yml names, such as the favicon, replaces the theme's.
    replaced = {
        mount.site_path(path)
        for mount, paths in trusted.items()
        for path in paths
        if not mount.is_overlay
    }
    posts = _blog_posts(config)
    built = [f for f in files if f.inclusion is not InclusionLevel.EXCLUDED or f.src_uri in posts]
    taken = {file.dest_uri for file in built} - replaced
    return HostSite(
        name=unescape(config.site_name),
        text=text,
        directory_urls=config.use_directory_urls,
        files=taken | {*_WRITTEN_LATER, *config.theme.static_templates},
        linked=frozenset(linked_from(files.documentation_pages(), config.nav)),
        trusted_assets=trusted,
        places={file.src_uri: place_of(file) for file in built},
        shows_changes=bundles[0].settings.show_changes or bundles[0].is_for_reviewer,
    )


def place_of(file: File) -> OutputPath:
    return OutputPath(file.dest_uri, file.url.removeprefix("./"))


def _blog_posts(config: MkDocsConfig) -> set[str]:
    """Material's blog marks its posts as excluded until the navigation is built."""
    blogs = (getattr(plugin, "blog", None) for plugin in config.plugins.values())
    return {post.file.src_uri for blog in blogs for post in getattr(blog, "posts", ())}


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
        "repo_url": config.repo_url,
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

"""Tells the planner what the MkDocs site has besides its bundles."""

from collections.abc import Sequence
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_okf.export.llms import LLMS_FILE
from mkdocs_okf.export.manifest import MANIFEST_FILE
from mkdocs_okf.mkdocs_plugin.builtin_search import INDEX_FILE
from mkdocs_okf.mkdocs_plugin.ordinary_pages import linked_from, named_by_config
from mkdocs_okf.mkdocs_plugin.theme import SETTINGS_FILE
from mkdocs_okf.project.judged import JudgedBundle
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

"""Tells the planner what the MkDocs site has besides its bundles."""

from collections.abc import Container, Mapping
from functools import partial
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.export.llms import LLMS_FILE
from mkdocs_okf.export.manifest import MANIFEST_FILE
from mkdocs_okf.mkdocs_plugin.builtin_search import INDEX_FILE
from mkdocs_okf.mkdocs_plugin.ordinary_pages import linked_from, named_by_config
from mkdocs_okf.mkdocs_plugin.theme import SETTINGS_FILE
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.planning import HostSite
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.urls import OutputPath

_WRITTEN_LATER = (MANIFEST_FILE, LLMS_FILE, SETTINGS_FILE, INDEX_FILE, "sitemap.xml.gz")


def host_site(
    bundles: Mapping[Mount, Bundle], files: Files, config: MkDocsConfig, text: Text
) -> HostSite:
    """`files` are the theme's and the ordinary ones."""
    trusted = {m: named_by_config(config, m, bundle.assets) for m, bundle in bundles.items()}
    # A file that mkdocs.yml names, such as the favicon, replaces the theme's.
    replaced = {mount.site_path(path) for mount, paths in trusted.items() for path in paths}
    listed = {file.dest_uri for file in files if file.inclusion is not InclusionLevel.EXCLUDED}
    return HostSite(
        name=unescape(config.site_name),
        text=text,
        directory_urls=config.use_directory_urls,
        files=listed - replaced | {*_WRITTEN_LATER, *config.theme.static_templates},
        linked=frozenset(linked_from(files.documentation_pages(), config.nav)),
        trusted_assets=trusted,
        place_of=partial(_place_of, files, _blog_posts(config)),
    )


def _place_of(files: Files, posts: Container[str], path: str) -> OutputPath | None:
    """Asked as late as can be, since a plugin may yet move the file."""
    file = files.get_file_from_path(path)
    if file is None or (file.inclusion is InclusionLevel.EXCLUDED and path not in posts):
        return None
    return OutputPath(file.dest_uri, file.url.removeprefix("./"))


def _blog_posts(config: MkDocsConfig) -> set[str]:
    """Material's blog marks its posts as excluded until the navigation is built."""
    blogs = (getattr(plugin, "blog", None) for plugin in config.plugins.values())
    return {post.file.src_uri for blog in blogs for post in getattr(blog, "posts", ())}

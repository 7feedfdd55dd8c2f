"""Takes the bundles out of MkDocs's list of files, and puts our pages and assets into it."""

import glob
import os
from collections.abc import Callable, Container, Iterable, Sequence

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.paths import ancestors, is_markdown, without_suffix
from mkdocs_okf.mkdocs_plugin.theme import SIGNING_FOLDER
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.site.assets import Copy
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.views.view import View


def hide_bundles_from_mkdocs(config: MkDocsConfig, mounts: Iterable[Mount]) -> None:
    """Change the config, so that MkDocs lists no bundle that lies in docs_dir.

    It would follow links out of the root, and drop a README beside an index with a warning.
    """
    inside = _docs_prefixes(mounts)
    if "" in inside:
        config.docs_dir = os.devnull
    elif inside:
        ours = GitIgnoreSpec.from_lines(f"/{glob.escape(folder)}/**" for folder in inside)
        config.exclude_docs = config.exclude_docs + ours if config.exclude_docs else ours


def other_files(
    listed: Iterable[File], docs_dir: str, mounts: Iterable[Mount], *, signs: bool
) -> Files:
    """Those that are the theme's or ordinary."""
    inside = _docs_prefixes(mounts)

    def is_ours(file: File) -> bool:
        if file.src_dir == docs_dir:
            return not inside.isdisjoint(ancestors(file.src_uri))
        is_text = file.src_uri.startswith("okf/text/")  # which MkDocs takes for a theme's asset
        return is_text or (file.src_uri.startswith(SIGNING_FOLDER) and not signs)

    return Files(file for file in listed if not is_ours(file))


def _docs_prefixes(mounts: Iterable[Mount]) -> set[str]:
    return {
        mount.docs_prefix
        for mount in mounts
        if mount.docs_prefix is not None and not mount.is_overlay
    }


class AliasedFiles(Files):
    """Finds a bundle's file by any of its names, as for a link or an entry of `nav`."""

    def __init__(self, files: Iterable[File], listed: Files) -> None:
        """`listed` is what this replaces. A plugin's own kind may find a translation by name."""
        super().__init__(files)
        self._listed = listed
        self.withheld: Container[str] = ()
        """The paths under site_dir of the pages that MkDocs is not to write."""
        self._aliases: dict[str, File] = {}

    def documentation_pages(
        self, *, inclusion: Callable[[InclusionLevel], bool] = InclusionLevel.is_included
    ) -> Sequence[File]:
        pages = super().documentation_pages(inclusion=inclusion)
        return [file for file in pages if file.dest_uri not in self.withheld]

    def get_file_from_path(self, path: str) -> File | None:
        found = self._listed.get_file_from_path(path)
        return super().get_file_from_path(found.src_uri if found else path) or self._aliases.get(
            path
        )

    def source_for(self, view: View) -> str:
        """The path in docs_dir that a page passes for."""
        if view.bundle and view.path and is_markdown(view.path) and not view.is_later_page:
            source = view.bundle.mount.site_path(f"{without_suffix(view.path)}.md")
        else:
            source = f"{view.place.file.removesuffix('.html')}.md"
        while source in self.src_uris:
            source = f"{source.removesuffix('.md')}-okf.md"
        return source

    def add(self, file: File, bundle: MountedBundle | None, path: str | None) -> None:
        if replaced := self.src_uris.get(file.src_uri):
            self.remove(replaced)
        self.append(file)
        if bundle and path:
            self._aliases.update(dict.fromkeys(bundle.mount.names_of(path), file))

    def add_assets(self, bundle: MountedBundle, config: MkDocsConfig) -> None:
        for path, asset in bundle.assets.items():
            if isinstance(asset, Copy):
                file = File.generated(
                    config,
                    bundle.places[path].file,
                    abs_src_path=str(asset.file),
                    inclusion=InclusionLevel.INCLUDED,
                )
                if asset.content is not None:
                    file.content_bytes = asset.content
                self.add(file, bundle, path)

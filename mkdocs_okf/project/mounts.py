"""Where a bundle is published in a site."""

from dataclasses import dataclass
from pathlib import Path

from mkdocs_okf.bundle.paths import joined


@dataclass(frozen=True, slots=True)
class Mount:
    root: Path
    prefix: str
    """The URL prefix, with no slash at either end."""
    docs_prefix: str | None
    """Where the root lies in docs_dir, if it does."""
    is_overlay: bool = False
    """Whether it is docs_dir, and MkDocs renders its pages."""

    def site_path(self, path: str) -> str:
        return joined(self.prefix, path)

    def names_of(self, path: str) -> list[str]:
        """The paths by which mkdocs.yml and ordinary pages may name one of the bundle's files."""
        prefixes = dict.fromkeys((self.prefix, self.docs_prefix))
        return [joined(prefix, path) for prefix in prefixes if prefix is not None]


def path_within(outer: Path, inner: Path) -> str | None:
    """None if `inner` is not `outer` or inside it."""
    return "/".join(inner.relative_to(outer).parts) if inner.is_relative_to(outer) else None

"""The files of the site that a bundle is mounted in, which its pages may link to."""

from dataclasses import dataclass
from pathlib import Path

from mkdocs_okf.bundle.paths import from_root, index_of


@dataclass(frozen=True, slots=True)
class HostFiles:
    paths: frozenset[str] = frozenset()
    """From docs_dir."""
    places: tuple[str, ...] = ()
    """Where the bundle's root lies, seen from docs_dir: in the site, and on the disk."""
    docs_dir: Path = Path()
    """A path from a bundle beside it leads through its name."""

    def find(self, path: str, *, is_absolute: bool) -> str | None:
        """`path` starts at the bundle's root, which for an absolute link may be the site's."""
        for place in (*self.places, "") if is_absolute else self.places:
            inside = from_root(place, path).removeprefix(f"../{self.docs_dir.name}/")
            for name in (inside, f"{inside}.md", index_of(inside)):
                if name in self.paths:
                    return name
        return None


NO_HOST = HostFiles()

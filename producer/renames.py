"""What the producers share when they follow a table or a model to its new name."""

import posixpath
import shlex
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass

from mkdocs_okf.bundle.paths import parent, without_suffix
from producer.file_names import candidates, file_stem


@dataclass(frozen=True, slots=True)
class Rename:
    old: str
    new: str
    path: str
    """Of the old name's page."""

    def new_path(self, old_stem: str, new_stem: str) -> str | None:
        """None for a page that a person has named, which stays as it is."""
        is_ours = _stem(self.path) == file_stem(old_stem)
        return next(candidates(parent(self.path), "", new_stem)) if is_ours else None

    def advice(self, bundle: str, new_path: str) -> str:
        move = ["okf", "move", bundle, without_suffix(self.path), without_suffix(new_path)]
        return (
            f"{self.path}: If {self.old} was renamed to {self.new}, delete {new_path}, run "
            f"`{shlex.join(move)}`, and produce again. The page then keeps its notes."
        )


def moved_by_a_person(
    gone: Mapping[str, str], new: Iterable[str], stems: Mapping[str, str]
) -> list[Rename]:
    """The pages of `gone` names whose files have a `new` name. `stems` are by either name."""
    moved = {
        _stem(path): name for name, path in gone.items() if _stem(path) != file_stem(stems[name])
    }
    found = ((moved.pop(file_stem(stems[name]), None), name) for name in new)
    return [Rename(old, name, gone[old]) for old, name in found if old is not None]


def are_alike(one: Set[str], other: Set[str]) -> bool:
    """Whether two tables share at least half of their columns."""
    return 2 * len(one & other) >= max(len(one), len(other))


def _stem(path: str) -> str:
    return posixpath.basename(without_suffix(path))

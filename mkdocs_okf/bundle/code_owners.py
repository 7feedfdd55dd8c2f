"""Reads a repository's CODEOWNERS, as GitHub does."""

import re
from collections.abc import Iterable
from pathlib import Path

from pathspec import GitIgnoreSpec

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.bundle.files import read_bytes, text_of
from mkdocs_okf.bundle.paths import parent

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
"""From the top of the repository. The first that there is applies."""
_OWNER = re.compile(r"@[\w.-]+(?:/[\w.-]+)?|[^@\s]+@[\w.-]+")


class CodeOwners:
    def __init__(self, text: str) -> None:
        self._rules = []
        for line in text.replace("\\ ", "\0").split("\n"):
            pattern, *owners = line.partition(" #")[0].split() or ["#"]
            if pattern[0] not in "#!" and "[" not in pattern:  # GitHub skips what it doesn't have
                spec = GitIgnoreSpec.from_lines([pattern.replace("\0", " ").rstrip("\\")])
                self._rules.append((spec, pattern.endswith("/*"), owners))

    def of(self, name: str) -> list[str]:
        """Those of the last line that matches. Unlike in git, `docs/*` takes in no subfolder."""
        for spec, is_shallow, owners in reversed(self._rules):
            if spec.match_file(name) and not (is_shallow and spec.match_file(parent(name))):
                return owners
        return []


def code_owners(top: Path, root: Path, paths: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """As actors, for those of a bundle's paths that have any."""
    files = (top / place for place in PLACES)
    file = next((each for each in files if each.is_file() and each.resolve() == each), None)
    if file is None:
        return {}
    rules = CodeOwners(text_of(read_bytes(file) or b"") or "")
    prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
    found = {
        path: tuple(map(_actor, filter(_OWNER.fullmatch, rules.of(prefix + path))))
        for path in paths
    }
    return {path: owners for path, owners in found.items() if owners}


def _actor(owner: str) -> str:
    _, is_team, team = owner.partition("/")
    return f"team:{team}" if is_team else HUMAN + owner.removeprefix("@")

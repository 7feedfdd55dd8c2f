"""Short ways to spell a bundle and what is found in it."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from mkdocs_okf import Bundle, check

NOW = datetime(2030, 6, 15, tzinfo=UTC)
PROJECT = Path(__file__).parents[2]

Files = Mapping[str, str | bytes]
Load = Callable[[Files], Bundle]


def concept(keys: str = "", body: str = "", type_: str = "Note") -> str:
    """`keys` start on line 3. Without them, the body starts on line 5."""
    return f"---\ntype: {type_}\n{keys}\n---\n{body}"


def computation(keys: str = "", body: str = "") -> str:
    return concept(keys, body, "Attested Computation")


def write(root: Path, files: Files) -> Path:
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def found(bundle: Bundle) -> list[str]:
    return [f"{each.file}:{each.line} {each.name}" for each in check(bundle, NOW)]

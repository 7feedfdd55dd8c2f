"""The plugin's options, once they are validated. `config.py` says what each one means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from pathspec import GitIgnoreSpec

from mkdocs_okf.trust.policy import Policy


@dataclass(frozen=True, slots=True)
class BundleOptions:
    path: str
    mount: str | None


@dataclass(frozen=True, slots=True)
class Options:
    bundles: Sequence[BundleOptions]
    exclude: GitIgnoreSpec | None
    policy: Policy
    dialects: bool
    overlay: bool
    search: bool
    history: bool
    show_changes: bool
    rules: Mapping[str, str]
    now: datetime | None
    signs_as: str | None = None
    """Set only by `okf serve --review`."""

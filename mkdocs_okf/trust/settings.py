"""How a command reads and publishes a bundle."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from mkdocs_okf.bundle.files import Excluded, nothing_excluded
from mkdocs_okf.bundle.links.host_files import NO_HOST, HostFiles
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.trust.policy import Policy


@dataclass(frozen=True, slots=True)
class Settings:
    """What a mkdocs.yml says about one bundle."""

    excluded: Excluded = nothing_excluded
    rules: Mapping[str, str] = field(default_factory=dict)
    policy: Policy = field(default_factory=Policy)
    now: datetime | None = None
    history: bool = True
    syntax: Syntax = Syntax.DIALECTS
    host: HostFiles = NO_HOST
    url: str | None = None
    """Where the bundle's root is published, if that is known."""
    directory_urls: bool = True


NO_SITE = Settings()

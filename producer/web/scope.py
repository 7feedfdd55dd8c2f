"""Which URLs a crawl may ask for, judged by their spelling alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote, urlsplit

_CLIMBS = re.compile(r"/\.\.[ \x00]*(?:[/;?#]|$)")


@dataclass(frozen=True)
class Scope:
    """URLs are canonical, and a host includes its port unless that is the default."""

    seeds: frozenset[str]
    hosts: Collection[str] = ()
    """Allowed as well as those of the seeds."""
    prefixes: Collection[str] = ()
    """Paths, on every host. With none, a seed's host is limited to the seed's folder."""
    denied: Collection[str] = ()

    def refusal(self, url: str) -> str | None:
        """Why the URL is out of scope, and how to bring it in."""
        if (reason := self.site_refusal(url)) or url in self.seeds:
            return reason
        parts = urlsplit(url)
        default = ["/"] if parts.netloc in self.hosts else self._folders[parts.netloc]
        prefixes = self.prefixes or default
        # Some servers decode `..%2F` before they resolve it, or read `..;` as `..`.
        if _CLIMBS.search(_decoded(parts.path)):
            return "Its path hides a `..`, so it could lead anywhere."
        if not any(f"{parts.path}/".startswith(f"{each.rstrip('/')}/") for each in prefixes):
            return f"It lies outside {', '.join(sorted(prefixes)[:3])}; allow it with --prefix."
        return None

    def site_refusal(self, url: str) -> str | None:
        """The same for any path, which is how robots.txt is judged."""
        host = urlsplit(url).netloc
        if host not in self._folders and host not in self.hosts:
            return f"Its host is not allowed; add --allow-host {host}."
        for text in self.denied:
            if _decoded(text).casefold() in _decoded(url).casefold():
                return f"It matches --deny {text}."
        return None

    def with_folder(self, seed: str) -> "Scope":
        """The seed `/docs` turned out to be the folder `/docs/`, rather than a file in `/`."""
        return replace(self, seeds=self.seeds - {seed} | {f"{seed}/"})

    @cached_property
    def _folders(self) -> Mapping[str, set[str]]:
        folders = defaultdict(set)
        for parts in map(urlsplit, self.seeds):
            folders[parts.netloc].add(parts.path.rpartition("/")[0] + "/")
        return dict(folders)


def _decoded(text: str) -> str:
    """As the most lenient server would read it."""
    while (plainer := unquote(text)) != text:
        text = plainer
    return re.sub(r"[/\\]+", "/", unicodedata.normalize("NFKC", text))

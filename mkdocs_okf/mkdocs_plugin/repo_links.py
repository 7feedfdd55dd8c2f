"""Links from a page to the repository that `repo_url` names."""

import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import yaml
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.edit.sign_off_request import UNCHANGED, WORKFLOW, SignOffRequest, report_mark
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.views.view import View
from mkdocs_okf.trust.verdicts import Freshness

_USUAL_NEXT_CHECK = "90d"


@dataclass(frozen=True, slots=True)
class SignOff:
    """How a page's reader can sign it off: here as `by`, by an issue at `url`, or by a command."""

    digest: str
    by: str | None = None
    url: str | None = None
    command: str | None = None


class RepoLinks:
    def __init__(self, config: MkDocsConfig, text: Text) -> None:
        self._url = (config.repo_url or "").rstrip("/").removesuffix(".git")
        self._docs = Path(config.docs_dir).resolve()
        self._config_file = Path(config.config_file_path or "mkdocs.yml").resolve()
        self._words = text["page"]["report"]
        self._issue = text["page"]["sign_off_issue"]
        self._way_to = cache(self._find_way_to)
        self._takes_issues = cache(_takes_sign_off_issues)

    def edit_uri(self, mount: Mount, path: str) -> str | None:
        """The file's path from docs_dir, which is where `edit_uri` points."""
        way = self._way_to(mount.root)
        return None if way is None else quote(way + path)

    def report_url(self, view: View, page_url: str | None) -> str | None:
        if not self._url or view.document is None:
            return None
        title = fill_plain(self._words["title"], title=view.entry.title)
        body = fill_plain(self._words["body"], file=view.path, url=page_url or view.place.url)
        if "gitlab" in self._url.lower():
            query = {"issue[title]": title, "issue[description]": body}
            return f"{self._url}/-/issues/new?{urlencode(query)}"
        bundle = view.bundle
        if (
            bundle
            and view.path in bundle.publication.verdicts
            and self._takes_issues(bundle.mount.root)
        ):
            body = f"{report_mark(view.document.id)}\n{body}"
        return f"{self._url}/issues/new?{urlencode({'title': title, 'body': body})}"

    def sign_off(self, view: View, signs_as: str | None) -> SignOff | None:
        bundle, concept = view.bundle, view.document
        if not (bundle and concept and concept.path in bundle.publication.verdicts):
            return None
        if signs_as:
            return SignOff(bundle.digest(concept), by=signs_as)
        root = bundle.mount.root
        is_held = "edit-held" in view.entry.standing.warnings  # this is not the version to sign
        if not self._url or concept.is_deprecated or is_held or self._way_to(root) is None:
            return None
        if "github" not in urlsplit(self._url).netloc.lower():
            top = checkout_of(root) or root.parent
            digest, folder = bundle.digest(concept), way_to(root, top)
            words: tuple[str, ...] = (
                "okf",
                "verify",
                f"./{folder}",
                f"/{concept.id}",
                "--if-digest",
                digest,
            )
            if bundle.mount.is_overlay:
                words += ("--config", way_to(self._config_file, top) or "mkdocs.yml")
            return SignOff(digest, command=shlex.join(words))
        if not self._takes_issues(root):
            return None
        is_stale = view.entry.standing.freshness in (Freshness.STALE, Freshness.UNREADABLE)
        next_check = _USUAL_NEXT_CHECK if is_stale else UNCHANGED
        request = SignOffRequest(concept.id, bundle.digest(concept), next_check)
        title = fill_plain(self._issue["title"], title=view.entry.title[:200])
        query = urlencode({"title": title, "body": f"{self._issue['body']}\n\n{request.text}\n"})
        return SignOff(request.digest, url=f"{self._url}/issues/new?{query}")

    def _find_way_to(self, root: Path) -> str | None:
        if checkout_of(root) != checkout_of(self._docs):
            return None  # another repository, whose address we don't know
        way = way_to(root, self._docs)
        return way and ("" if way == "." else f"{way}/")


def _takes_sign_off_issues(root: Path) -> bool:
    """Whether the repository has our workflow for that, and it is for this bundle."""
    top = checkout_of(root)
    try:
        workflow = yaml.safe_load((top / WORKFLOW).read_bytes()) if top else {}
        return bool(top and (top / workflow["env"]["OKF_BUNDLE"]).resolve() == root)
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        return False

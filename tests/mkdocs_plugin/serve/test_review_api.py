"""Only the reviewer's own page can change a bundle through `okf serve --review`."""

import json
import re
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs_okf import judge, load_bundle
from tests.edit.changes import snapshot
from tests.serving import serving
from tests.sites import concept, old_digest, write_files


class Client:
    def __init__(self, server):
        self._server, self._token = server, server.review_url().partition("token=")[2]

    def send(self, action, url, headers=(), method="POST", **request):
        """The status and the answer. A header that is None is left out."""
        address = urlsplit(self._server.url)
        given = {"X-OKF-Token": self._token, "Origin": f"http://{address.netloc}", **dict(headers)}
        connection = HTTPConnection(address.netloc)
        sent = {name: value for name, value in given.items() if value is not None}
        connection.request(method, f"/_okf/api/{action}", json.dumps({"url": url, **request}), sent)
        with connection.getresponse() as response:
            data = response.read()
            return response.status, json.loads(data) if data.startswith(b"{") else None

    def digest(self, url):
        return re.search('data-digest="(.*?)"', self._server.get(url))[1]


def test_a_request_without_the_token_or_from_elsewhere_changes_nothing(kb):
    kb.write(
        {
            "a.md": concept(
                '<div data-okf-module="signing/bar"></div><form action="/_okf/api/retire">'
            )
        }
    )
    before = snapshot(kb.root)
    with serving(".", "okf", "serve", "kb", "--review", "--by=human:lead") as server:
        client = Client(server)
        request = {"url": "a/", "digest": client.digest("a/")}
        for headers in (
            *({"X-OKF-Token": token} for token in (None, "", "wrong", "é")),
            *(
                {"Origin": origin}
                for origin in ("http://example.org", "http://127.0.0.1:1", "null")
            ),
            {"Host": "example.org", "Origin": "http://example.org"},
        ):
            assert client.send("sign-off", headers=headers, **request)[0] == 403
        assert client.send("sign-off", method="GET", **request)[0] == 405
        assert client.send("sign-off", **request, days="x")[0] == 400
        assert not client.send("sign-off", "a/")[1]["ok"]
        assert not client.send("retire", "../a/")[1]["ok"]
        assert snapshot(kb.root) == before
        assert server.get("a/").count('data-okf-module="signing') == 1
        assert client.send("sign-off", **request)[1]["changed"]
    assert snapshot(kb.root).keys() == {"a.md"}


def test_without_the_option_there_is_no_such_request(kb):
    kb.write({"a.md": concept()})
    with serving(".", "okf", "serve", "kb") as server:
        assert "signing" not in server.wait_for("a/", "Text.")
        assert server.get("_okf/api/state") == server.get("assets/okf/signing/bar.js") == "HTTP 404"


def test_it_listens_only_on_loopback_and_must_know_who_signs(okf, kb):
    kb.write({"a.md": concept()})
    assert "only on this machine" in okf("serve kb --review --by human:a -a 0.0.0.0:8000", status=2)
    assert "say who signs with --by" in okf("serve kb --review", status=2)


def test_a_whole_site_is_reviewed_with_the_pages_that_it_hides(repo):
    options = "{min_trust: human-reviewed, bundles: [{path: one}, {path: two}]}"
    files = {"mkdocs.yml": f"site_name: S\nplugins: [okf: {options}]", "docs/index.md": "Home."}
    write_files(
        Path(), files | {"one/a.md": concept(), "two/a.md": concept(), "two/b.md": concept()}
    )
    old = old_digest(load_bundle("one").concepts["a"])
    write_files(
        Path(),
        {"one/a.md": concept(verified={"by": "human:x", "at": "2026-01-01", "x-okf-digest": old})},
    )
    with serving(".", "okf", "serve", "--review", "--config", "mkdocs.yml") as server:
        client = Client(server)
        assert client.send("sign-off", "two/a/", digest=client.digest("two/a/"))[1]["changed"]
        assert client.send("owner", "one/a/", owner=" clerk ")[1]["changed"]
        for url in ("two/a/", "two/b/"):
            assert client.send("retire", url)[1]["changed"]
        assert client.send("undo", "two/a/")[1]["changed"]
        Path("two/b.md").write_text(concept("Edited.", status="deprecated"))
        assert "edited since" in client.send("undo", "two/b/")[1]["message"]
    one, two = load_bundle("one"), load_bundle("two")
    assert (one.concepts["a"].meta.owners, judge(one)["a"].tier) == (
        ("human:clerk",),
        "human-reviewed",
    )
    assert (two.concepts["a"].status, judge(two)["a"].current[0].by) == (
        "stable",
        "human:steward@example.org",
    )
    assert "is no longer retired" in two.documents["log.md"].body


def test_a_file_that_changes_is_shown_and_must_be_seen_before_a_sign_off(kb, repo):
    kb.write({"a.md": concept(sources=["repo://fees.py"]), "../fees.py": "DAYS = 14\n"})
    repo.commit()
    with serving(".", "okf", "serve", "kb", "--review", "--by=human:lead") as server:
        client = Client(server)
        seen = client.digest("a/")
        Path("fees.py").write_text("DAYS = <3\n")
        server.wait_for("a/", "<ins>+DAYS = &lt;3</ins>")
        assert client.send("sign-off", "a/", digest=seen)[1]["outdated"]
        assert client.send("sign-off", "a/", digest=client.digest("a/"))[1]["ok"]
        assert "okf-mark--source-changed" not in server.get("a/")

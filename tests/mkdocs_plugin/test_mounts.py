"""Several bundles beside ordinary pages, and options that are wrong."""

import pytest
from mkdocs.exceptions import MkDocsException

from tests.sites import concept

BUNDLES = [{"path": "north"}, {"path": "docs/inner", "mount": "team/south"}]


def test_bundles_and_ordinary_pages_share_a_site(build):
    files = {
        "index.md": "# Home\n\n!!! tip\n    [n](north/a.md) [s](inner/a.md) [d](north/d.md)\n"
        "    ![i](inner/i.png)\n",
        "../north/a.md": concept("[b](/b.md)", status="deprecated"),
        "../north/b.md": concept(),
        "../north/d.md": concept("Okapi", status="draft"),
        "inner/a.md": concept("[b](/b.md)"),
        "inner/b.md": concept(),
        "inner/README.md": concept(),
        "inner/index.md": "South.",
        "inner/i.png": b"png",
        "inner/okapi.txt": "Okapi",
    }
    site = build(files, {"markdown_extensions": ["admonition"]}, bundles=BUNDLES, drafts="hide")
    home = site.page("")
    assert home.links(".admonition") == {"n": "north/a/", "s": "team/south/a/", "d": "north/d/"}
    assert home.text(".admonition") == "Tip n Deprecated s d Draft"
    assert site.page("north/a/").links("[data-okf-body]") == {"b": "north/b/"}
    assert site.page("team/south/a/").links("[data-okf-body]") == {"b": "team/south/b/"}
    assert site.concepts["README"]["bundle"] == "team/south"
    assert site.warnings == site.dead_links() == site.files_holding("Okapi") == []


def test_a_site_without_a_home_page_gets_one(build):
    site = build({"../north/a.md": concept(), "inner/a.md": concept()}, bundles=BUNDLES)
    assert site.page("").links("article h2") == {"North": "north/", "Inner": "team/south/"}


def test_an_ordinary_home_page_stays_beside_a_bundle_at_the_root(build):
    files = {"index.md": "# Ours", "../kb/index.md": "# Theirs", "../kb/a.md": concept("[up](/)")}
    site = build(files, bundles=[{"path": "kb", "mount": ""}])
    assert site.page("").texts("h1") == ["Ours"]
    assert site.page(site.page("a/").links()["up"]).texts("h1") == ["Theirs"]


def test_a_bundle_may_hold_the_config_and_the_site(build):
    files = {"../a.md": concept(), "page.md": "# Ordinary"}
    for _ in range(2):
        site = build(files, bundles=[{"path": ".", "mount": "kb"}])
    assert list(site.page("kb/").links(".okf-rows")) == ["a"]


@pytest.mark.parametrize(
    ("options", "config", "cause"),
    [
        ({"bundles": [{"path": "nowhere"}]}, {}, "nowhere' does not exist"),
        ({"bundles": [{"path": "empty"}]}, {}, "has no Markdown files"),
        ({"bundles": [{"path": "kb"}, {"path": "docs", "mount": "/kb/"}]}, {}, "share the mount"),
        ({"bundles": [{"path": "kb", "mount": "../up"}]}, {}, "is no URL prefix"),
        ({"bundles": [{"path": "kb", "mnt": "x"}]}, {}, "use one of mount, path"),
        ({"bundles": [{"path": "kb"}]}, {"site_dir": "kb"}, "would delete files"),
        ({"bundles": [{"path": "kb"}]}, {"site_dir": "kb/sub"}, "would delete files"),
        ({"draft": "hide"}, {}, "There is no option `draft`"),
        ({"drafts": "show"}, {}, "use one of flag, hide"),
        ({"rules": {"broken-links": "error"}}, {}, "try broken-link"),
        ({"rules": {"stale": "fatal"}}, {}, "use error, warning"),
        ({"now": "03/04/2026"}, {}, "day first or month first"),
    ],
)
def test_a_wrong_option_gets_one_line(build, caplog, tmp_path, options, config, cause):
    files = {"a.md": concept(), "../kb/sub/a.md": concept(), "../empty/notes.txt": ""}
    with pytest.raises(MkDocsException):
        build(files, config, **options)
    (error,) = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    assert cause in error
    assert "\n" not in error
    assert (tmp_path / "kb/sub/a.md").exists()


def test_findings_are_summed_up_and_only_errors_fail_strict(build):
    files = {f"p{number}.md": concept("[x](later.md)") for number in range(60)}
    site = build(files, {"strict": True})
    (line,) = [line for line in site.log if "broken-link" in line]
    assert "p0.md:4" in line
    assert "and 59 more" in line
    with pytest.raises(MkDocsException, match="strict"):
        build(files, {"strict": True}, rules={"broken-link": "error"})

"""What `okf produce web` writes, and what a later run does to it."""

from pathlib import Path

import pytest
import yaml

from mkdocs_okf import check, load_bundle
from producer.run import ProducerRun
from producer.web import crawl
from tests.producer.web.conftest import answer, moved, page

GUIDE = """<meta name="description" content="How: to"><main><h1>Guide</h1><p>Start.</p>
<h2 id="SETUP">Set up</h2><p>Install it.</p><h2>Use</h2><p id="run">Run it.</p></main>"""


@pytest.fixture(autouse=True)
def _pages(site):
    site.pages = {
        "/": page("Home", "guide#SETUP", "old#run", "guide#nowhere", "dead#x", "index.html"),
        "/guide": GUIDE,
        "/old": moved("/guide"),
    }
    site.pages["/index.html"] = site.pages["/"]


def targets(text):
    return [line[7:-1] for line in text.split("\n") if line.startswith("[link](")]


def test_pages_become_linked_references(okf, site):
    okf.web("/")
    assert okf.stems() == ["docs-test", "guide"]
    _, head, body = okf.read("guide").split("---\n")
    url = f"{site.url}/guide"
    assert {
        "type": "Reference",
        "title": "Guide",
        "description": "How: to",
        "resource": url,
        "sources": [{"resource": url, "title": "Guide"}],
    }.items() <= yaml.safe_load(head).items()
    assert body == "\nStart.\n\n# Set up\n\nInstall it.\n\n# Use\n\nRun it.\n"
    assert targets(okf.read("docs-test")) == [
        "/references/guide.md#set-up",
        "/references/guide.md#use",
        "/references/guide.md",
        f"{site.url}/dead#x",
        "/references/docs-test.md",
    ]
    assert okf.is_clean()


@pytest.mark.parametrize(
    ("change", "options", "status"),
    [
        ({}, [], 0),
        ({}, ["--depth", "0"], 0),
        ({}, ["--max-pages", "2"], 0),
        ({"/guide": answer(500)}, [], 1),
        ({"/guide": answer(403)}, [], 0),
        ({"/guide": "<div id=app></div>"}, [], 0),
        ({"/guide": moved("/missing")}, [], 0),
        ({"/robots.txt": "User-agent: *\nDisallow: /guide"}, [], 0),
    ],
)
def test_a_run_that_learns_nothing_changes_not_one_byte(okf, site, change, options, status):
    okf.web("/")
    before = okf.files()
    site.pages |= change
    okf.web("/", *options, status=status)
    assert okf.files() == before


def test_a_persons_work_survives_an_update(okf, site):
    okf.web("/guide")
    okf.edit("guide", "Install it.", "Install it, as root.")
    okf.edit("guide", "Run it.\n", "Run it.\n\nOurs.\n\n# Our notes\n\nMore.\n")
    site.pages["/guide"] = GUIDE.replace("Run it", "Launch it").replace("Install", "Unpack")
    assert "Kept a person's version of set-up" in okf.web("/guide")
    ending = "Install it, as root.\n\n# Use\n\nLaunch it.\n\nOurs.\n\n# Our notes\n\nMore.\n"
    assert okf.read("guide").endswith(ending)


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_is_retired_while_its_url_is_gone(okf, site, status):
    okf.web("/")
    site.pages["/guide"] = answer(status)
    assert "1 deprecated" in okf.web("/")
    assert "status: deprecated" in okf.read("guide")
    assert okf.is_clean()
    okf.web("/guide")  # even as a seed, it does not fail every night
    site.pages["/guide"] = GUIDE
    okf.web("/")
    assert "status: deprecated" not in okf.read("guide")


def test_a_page_that_is_no_longer_linked_is_reported_and_left(okf, site):
    okf.web("/")
    before = okf.read("guide")
    site.pages = {"/": page("Home")}
    assert f"left as before: {site.url}/guide." in okf.web("/")
    assert (site.asked, okf.read("guide")) == (["/"], before)


@pytest.mark.parametrize(
    "redirect", [moved("/manual"), '<meta http-equiv="Refresh" content="0; url=manual">']
)
def test_a_page_that_moved_for_good_keeps_its_file(okf, site, redirect):
    okf.web("/guide")
    site.pages |= {"/guide": redirect, "/manual": GUIDE}
    okf.web("/guide")
    assert f"\nresource: {site.url}/manual\n" in okf.read("guide")
    assert "1 unchanged" in okf.web("/manual")
    assert okf.stems() == ["guide"]
    site.pages["/guide"] = page("Another")
    okf.web("/manual /guide")
    assert "title: Another" in okf.read("guide")
    assert "title: Guide" in okf.read("manual")


@pytest.mark.parametrize("redirect", [moved("/login", 302), moved("/")])
def test_any_other_redirect_leaves_the_page_as_it_was(okf, site, redirect):
    okf.web("/")
    before = okf.read("guide")
    site.pages |= {"/guide": redirect, "/login": page("Sign in")}
    assert "/guide now redirects to" in okf.web("/")
    assert okf.read("guide") == before


def test_links_find_a_page_of_an_earlier_run_where_a_person_put_it(okf, site):
    okf.web("/guide", "--into", "vendor")
    Path("kb/vendor/references/guide.md").rename("kb/vendor/our guide.md")
    site.pages["/"] = page("Home", "guide#use")
    okf.web("/", "--depth", "0")
    assert targets(okf.read("docs-test")) == ["/vendor/our%20guide.md#use"]


def test_a_persons_file_is_neither_taken_over_nor_linked(okf, site):
    Path("kb/references").mkdir(parents=True)
    Path("kb/references/guide.md").write_bytes(b"---\ntype: Note\n---\nOurs.\n")
    assert "left alone" in okf.web("/")
    assert okf.read("guide").endswith("Ours.\n")
    assert targets(okf.read("docs-test"))[0] == f"{site.url}/guide#SETUP"


def test_any_url_gets_a_file_of_its_own(okf, site):
    paths = ["/a", "/A", "/a.html", "/a?b=1", "/log", "/%E6%97%A5", "/.a%7C%0A", "/" + "x" * 400]
    site.pages = {path: page(f"---\n{n}: [[x]]", *paths) for n, path in enumerate(paths)}
    site.pages["/a"] += '<meta name="description" content="[a](b) [^c] [[d]] <img src=e>">'
    okf.web("/a")
    assert len(okf.stems()) == len(paths)
    assert okf.is_clean()


def test_a_dry_run_writes_nothing(okf):
    assert "+# Set up" in okf.web("/", "--dry-run")
    assert not Path("kb").exists()


@pytest.mark.parametrize(
    ("owner", "name", "kept"),
    [(crawl, "read_content", ["docs-test"]), (ProducerRun, "put", ["docs-test", "guide"])],
)
def test_ctrl_c_keeps_what_was_fetched(okf, monkeypatch, owner, name, kept):
    original, calls = getattr(owner, name), []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(owner, name, interrupted)
    assert "interrupted" in okf.web("/", status=1)
    assert okf.stems() == kept
    assert okf.is_clean()
    okf.web("/")
    assert targets(okf.read("docs-test"))[0] == "/references/guide.md#set-up"


def test_pages_are_saved_during_the_crawl_so_that_a_kill_loses_few(okf, site):
    def last(handler):
        seen.extend([okf.stems(), [str(each) for each in check(load_bundle("kb"))]])
        answer(200, page("Last").encode())(handler)

    seen = []
    site.pages = {"/": page("Home", "/a", "/last"), "/a": page("A", "/"), "/last": last}
    assert okf.web("/") == "Pages in kb: 3 created.\n"
    assert seen[0] == ["a", "docs-test"]
    assert not any("broken" in each for each in seen[1])
    assert targets(okf.read("docs-test"))[:2] == ["/references/a.md", "/references/last.md"]
    assert "Update" not in Path("kb/log.md").read_text()

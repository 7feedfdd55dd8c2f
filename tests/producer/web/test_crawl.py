"""What `okf produce web` asks for, and when it fails."""

import base64
from pathlib import Path

import pytest

from tests.producer.web.conftest import answer, moved, page


def test_only_links_in_the_seeds_folder_are_followed(okf, site):
    links = [
        "a",
        "a#again",
        "../blog",
        f"{site.on('other.test')}/docs/b",
        "x.pdf",
        "old/c",
        "tel:1",
    ]
    site.pages = {"/docs": moved("/docs/"), "/docs/": page("Home", *links), "/docs/a": page("A")}
    okf.web("/docs", "--deny", "/OLD/")
    assert site.asked == ["/docs", "/docs/", "/docs/a"]
    okf.web("/docs/", "--prefix", "/blog")
    assert site.asked == ["/docs/", "/blog"]


@pytest.mark.parametrize(
    ("options", "asked", "notice"),
    [
        ([], "/ /a /b /c", "--depth 2; raise it to fetch http"),
        (["--depth", "0"], "/", "1 created"),
        (["--depth", "3"], "/ /a /b /c /d", "4 created"),
        (["--max-pages", "3"], "/ /a /b", "--max-pages 3"),
    ],
)
def test_depth_and_budget(okf, site, options, asked, notice):
    site.pages = {
        "/": page("/", "a", "b"),
        "/a": page("A", "c"),
        "/c": page("C", "d"),
        "/d": page("D"),
    }
    assert notice in okf.web("/", *options)
    assert site.asked == asked.split()


@pytest.mark.parametrize(
    "host", ["inner.test", "127.0.0.1", "2130706433", "0x7f.1", "[::ffff:7f00:1]"]
)
def test_an_allowed_host_with_a_private_address_is_refused(okf, site, host):
    inner = site.on(host)
    site.pages = {"/": page("Home", "away", f"{inner}/a"), "/away": moved(f"{inner}/b")}
    assert "private address" in okf.web("/", "--allow-host", inner)
    assert {f"http://{headers['Host']}" for _, headers in site.requests} == {site.url}


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("/admin", "--prefix"),
        ("/docs/%2e%2e/admin", "--prefix"),
        ("/docs/%73ecret", "--deny secret"),
        ("/docs/robot", "robots.txt"),
        ("{other}/docs/a", "--allow-host other.test"),
        ("file:///docs/a", "not an http"),
        ("/docs/1", "circle"),
    ],
)
def test_every_hop_of_a_redirect_is_checked(okf, site, target, cause):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /docs/robot",
        "/docs/": page("Home", "1"),
        "/docs/1": moved("2", 302),
        "/docs/2": moved(target.format(other=site.on("other.test")), 307),
    }
    assert cause in okf.web("/docs/", "--deny", "secret")
    assert site.asked == ["/docs/", "/docs/1", "/docs/2"]
    assert cause in okf.web("/docs/1", "--deny", "secret", status=1)


def test_redirects_end(okf, site):
    site.pages = {f"/{n}": moved(f"/{n + 1}") for n in range(20)}
    assert "more than 5 times" in okf.web("/0", status=1)
    assert len(site.asked) == 6


@pytest.mark.parametrize(
    ("robots", "asked"),
    [
        (answer(404), "/a /a/b /c.txt"),
        (answer(403), "/a /a/b /c.txt"),
        ("\ufeffUser-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b /c.txt"),
        ("User-agent: *\nDisallow: /*.txt$", "/a /a/b"),
        ("User-agent: *\nDisallow: /\n\nUser-agent: MkDocs-OKF\nDisallow: /a/", "/a /c.txt"),
        (moved("/elsewhere"), "/elsewhere /c.txt"),
        ("User-agent: *\nDisallow: /c\n" + "#" * 600_000, "/a /a/b"),
    ],
    ids=["404", "403", "longest match", "wildcards", "own group", "redirect", "large"],
)
def test_robots_txt(okf, site, robots, asked):
    site.pages = {"/": page("Home", "a", "a/b", "c.txt"), "/robots.txt": robots}
    site.pages["/elsewhere"] = "User-agent: *\nDisallow: /a"
    okf.web("/")
    assert [path for path in site.asked if path != "/"] == asked.split()


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        (answer(500), "robots.txt answers 500"),
        (answer(429), "robots.txt answers 429"),
        (moved("//other.test/robots.txt"), "--allow-host other.test"),
        ("User-agent: *\nDisallow: /", "forbids"),
    ],
)
def test_no_page_is_fetched_without_the_sites_leave(okf, site, robots, cause):
    site.pages = {"/": page("Home"), "/robots.txt": robots}
    assert cause in okf.web("/", status=1)
    assert site.asked == []
    assert not Path("kb").exists()


@pytest.mark.parametrize(("delay", "waited"), [("1.5", 1.5), ("86400", 30)])
def test_crawl_delay(okf, site, delay, waited):
    site.pages = {"/": page("Home", "a"), "/robots.txt": f"User-agent: *\nCrawl-delay: {delay}"}
    okf.web("/")
    assert okf.sleeps == [waited, waited]


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        (answer(404), 0, "404 Not Found"),
        (answer(403), 0, "403 Forbidden"),
        ("x" * 6000, 0, "--max-bytes"),
        ("<div>" * 1000 + "x", 0, "nested"),
        (answer(500), 1, "500 Internal Server Error"),
        (answer(200, b"half", Content_Length=8, Connection="close"), 1, "cut off"),
    ],
    ids=["404", "403", "large", "deep", "500", "cut off"],
)
def test_a_bad_page_stops_no_other_and_fails_only_if_it_may_mend(okf, site, reply, status, cause):
    site.pages = {"/": page("Home", "bad", "good"), "/bad": reply, "/good": page("Good")}
    assert cause in okf.web("/", "--max-bytes", "5500", status=status)
    assert okf.stems() == ["docs-test", "good"]
    assert cause in okf.web("/bad", "--max-bytes", "5500", status=1)


def test_a_busy_site_is_asked_once_more_and_then_left_alone(okf, site):
    site.pages = {"/": page("Home", "a", "b"), "/a": answer(429, Retry_After="2")}
    assert okf.web("/", status=1).count("429 Too Many Requests") == 1
    assert (site.asked, okf.sleeps) == (["/", "/a", "/a"], [2])


def test_a_site_that_stops_answering_is_given_up(okf, site):
    site.pages = {
        f"/{n}": lambda handler: setattr(handler, "close_connection", True) for n in "1234"
    }
    assert "stopped answering" in okf.web("/1 /2 /3 /4", status=1)
    assert site.asked == ["/1", "/2", "/3"]


def test_an_unknown_host_is_one_error(okf):
    assert okf.web("http://no.invalid/a http://no.invalid/b", status=1).count("not found") == 1


def test_credentials_go_to_their_own_site_and_nowhere_else(okf, site):
    private = site.url.replace("//", "//me:hunter2@")
    text = f'{private}/ <code>{private}/?token=hunter2</code> <img src="{private}/i?sig=hunter2">'
    links = (f"{private}/dead?api_key=hunter2", f"{private}/away#access_token=hunter2")
    site.pages = {"/?token=hunter2": page("Home", *links, text=text), "/b": page("B")}
    site.pages["/away"] = moved(f"{site.on('me:hunter2@other.test')}/c")
    output = okf.web(f"{private}/?token=hunter2 {site.on('other.test')}/b")
    sent = {(headers["Host"][0], headers["Authorization"]) for _, headers in site.requests}
    assert sent == {("d", f"Basic {base64.b64encode(b'me:hunter2').decode()}"), ("o", None)}
    assert okf.stems() == ["b", "docs-test"]
    assert "hunter2" not in output + str(okf.files())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_seed_file(okf, site, encoding):
    site.pages = {"/a": page("A"), "/b": page("B")}
    text = f"# Seeds\r\n\r\n {site.url}/a#top\r\n{site.url}/b  # why\r\n"
    Path("seeds").write_bytes(text.encode(encoding))
    okf.web("", "--seed-file", "seeds")
    assert okf.stems() == ["a", "b"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "no URL to start from"),
        (["docs.test/a"], "'docs.test/a' is not a web address"),
        (["--seed-file", "seeds"], "seeds:2: 'Title' is not a web address"),
        (["http://a.test", "--allow-host", "*.test"], "--allow-host takes one host"),
        (["http://a.test", "--prefix", "docs"], "--prefix takes a path"),
        (["http://a.test", "--deny", ""], "--deny is empty"),
        (["http://a.test", "--timeout", "nan"], "--timeout"),
    ],
)
def test_wrong_usage(okf, options, cause):
    Path("seeds").write_text("\nTitle\n")
    assert cause in okf.web("", *options, status=2)

"""Guards that are pure functions. Nothing here opens a connection."""

import pytest

from producer.web.network import is_public
from producer.web.scope import Scope
from producer.web.urls import canonical, read_seed

BASE = "https://docs.test/guide/start.html"


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("next.html#part", "https://docs.test/guide/next.html"),
        (" ne\nxt.html ", "https://docs.test/guide/next.html"),
        ("HTTP://Docs.TEST.:80", "http://docs.test/"),
        ("//user:p@ss@other.test:8443/a", "https://other.test:8443/a"),
        ("https://docs.test/a/%2e%2E/../b/./c/..", "https://docs.test/b/"),
        ("..\\admin", "https://docs.test/admin"),
        ("https://other.test\\@docs.test/", "https://other.test/@docs.test/"),
        ("/é %7e%2f%|", "https://docs.test/%C3%A9%20~%2F%25%7C"),
        ("http://bücher.test/", "http://xn--bcher-kva.test/"),
        ("http://[::1]:8/", "http://[::1]:8/"),
        ("/a;jsessionid=1?utm_source=x&q=1&Access_Token=t", "https://docs.test/a?q=1"),
        *[(bad, None) for bad in ("file:///a", "ftp://docs.test/", "javascript:f()", "http://[")],
        *[(bad, None) for bad in ("http://a:99999/", "http://a b/", "http://", "/" + "a" * 3000)],
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_url_has_one_spelling(reference, url):
    assert canonical(reference, BASE) == url
    assert url is None or canonical(url) == url


@pytest.mark.parametrize(
    "text",
    [
        "ftp://me:hunter2@a.test/",
        "me:hunter2@a.test",
        "http://me:hunter2/x@a.test/",
        "a?token=hunter2",
    ],
)
def test_a_bad_seed_is_refused_without_its_password(text):
    with pytest.raises(ValueError, match="is not a web address") as refusal:
        read_seed(text)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("reference", "options", "cause"),
    [
        ("deep/page", {}, None),
        ("/guide", {}, None),
        ("http://docs.test/guide/plain", {}, None),
        ("/guide-internal/", {}, "--prefix"),
        ("%2e%2e/admin", {}, "--prefix"),
        *[
            (path, {}, "hides")
            for path in ("..%2fadmin", "%252e%252e/a", "..;/a", "..%5Ca", "．．/a")
        ],
        ("/api/a", {"prefixes": ["/api"]}, None),
        ("/api-keys", {"prefixes": ["/api"]}, "--prefix"),
        ("next.html", {"prefixes": ["/api"]}, "--prefix"),
        ("start.html", {"prefixes": ["/api"]}, None),
        ("//docs.test:8080/guide/", {}, "--allow-host docs.test:8080"),
        ("//docs.test.other.test/guide/", {}, "--allow-host"),
        ("//docs.test@other.test/guide/", {}, "--allow-host other.test"),
        ("//other.test/any", {"hosts": ["other.test"]}, None),
        ("//other.test/any", {"hosts": ["other.test"], "prefixes": ["/api"]}, "--prefix"),
        *[
            (path, {"denied": ["/old/x"]}, "--deny")
            for path in ("OLD/x", "%6Fld/x", "old%2Fx", "%256fld/x", "old/./x", "/guide/old//x")
        ],
        ("a?print=1", {"denied": ["print="]}, "--deny"),
    ],
)
def test_scope(reference, options, cause):
    refusal = Scope(frozenset([BASE]), **options).refusal(canonical(reference, BASE))
    assert cause in refusal if cause else refusal is None


def test_only_global_unicast_addresses_are_public():
    public = ["100.128.0.1", "172.32.0.1", "2a00::1", "::ffff:172.32.0.1", "64:ff9b::172.32.0.1"]
    others = """127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.7.7 100.64.0.1 192.0.0.99
        198.18.0.1 203.0.113.1 224.0.1.1 255.255.255.255 :: ::1 fe80::1%1 fec0::1 fd00::1 ff0e::1
        ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 2002:7f00:1:: 2001::1"""
    assert [each for each in (*public, *others.split()) if is_public(each)] == public

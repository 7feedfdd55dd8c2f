"""One request, to a server that may misbehave."""

import gzip
import shutil
import ssl
import subprocess
import threading
import tracemalloc
import zlib
from contextlib import closing

import pytest

from producer.web.errors import PageError, SkippedError, UnreachableError
from producer.web.fetcher import Fetcher
from producer.web.urls import Seed
from tests.producer.web.conftest import answer


def get(url, seed=None, *, seconds=10, most=1000, resolve=lambda _: ["127.0.0.1"]):
    with closing(Fetcher([Seed(seed or url)], seconds, resolve)) as fetcher:
        return fetcher.get(url, most)


def test_it_connects_to_the_address_that_it_checked(site):
    site.pages["/"] = "Here"
    answers = [["127.0.0.1"]]  # a second look-up would fail, here or in the system's resolver
    url = site.on("once.invalid")
    assert get(f"{url}/", resolve=lambda _: answers.pop()).body == b"Here"
    assert f"http://{site.requests[0][1]['Host']}" == url


@pytest.mark.parametrize("address", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_private_address_needs_a_seed_on_its_host(site, address):
    with pytest.raises(SkippedError, match="private address"):
        get(f"{site.on('inner.test')}/", site.url, resolve=lambda _: [address])
    assert site.requests == []


def test_a_proxy_in_the_environment_is_not_used(site, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, site.on("127.0.0.1"))
    get(f"{site.url}/a")
    assert site.asked == ["/a"]  # a proxy is sent the whole URL


@pytest.mark.skipif(not shutil.which("openssl"), reason="It makes a certificate with openssl.")
def test_the_certificate_is_checked_against_the_name(site, tmp_path, monkeypatch):
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    names = "-subj /CN=docs.test -addext subjectAltName=DNS:docs.test"
    command = f"openssl req {options} {names}".split()
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    site.get_request = lambda: (context.wrap_socket(site.socket.accept()[0], server_side=True), "")
    site.pages["/"] = "Secure"
    url = f"https://docs.test:{site.server_port}/"
    with pytest.raises(UnreachableError, match="SSL_CERT_FILE"):
        get(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    assert get(url).body == b"Secure"
    with pytest.raises(UnreachableError, match="mismatch"):
        get(url.replace("docs", "other"))


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_an_answer_that_drips_runs_out_of_time(site, start):
    def drip(handler):
        handler.close_connection = True
        handler.wfile.write(start)
        for _ in range(500):
            handler.wfile.write(b"x")
            threading.Event().wait(0.01)

    site.pages["/"] = drip
    with pytest.raises(UnreachableError, match="--timeout"):
        get(f"{site.url}/", seconds=0.15)


@pytest.mark.parametrize(
    ("body", "encoding", "text", "is_cut"),
    [
        (b"x" * 1000, "", b"x" * 1000, False),
        (b"x" * 1001, "", b"x" * 1000, True),
        (gzip.compress(b"x" * 1001), "gzip", b"x" * 1000, True),
        (gzip.compress(b"one ") + gzip.compress(b"two"), "GZIP", b"one two", False),
        (zlib.compress(b"one"), "deflate", b"one", False),
    ],
    ids=["fits", "large", "large once unpacked", "two members", "deflate"],
)
def test_size(site, body, encoding, text, is_cut):
    site.pages["/"] = answer(200, body, Content_Encoding=encoding)
    reply = get(f"{site.url}/")
    assert (reply.body, reply.is_cut) == (text, is_cut)


def test_a_compressed_bomb_is_never_unpacked(site):
    site.pages["/"] = answer(200, gzip.compress(bytes(30_000_000)), Content_Encoding="gzip")
    tracemalloc.start()
    try:
        assert get(f"{site.url}/").is_cut
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (answer(200, b"half", Content_Length=8, Connection="close"), "cut off"),
        (answer(200, gzip.compress(b"whole")[:-9], Content_Encoding="gzip"), "badly compressed"),
        (answer(200, b"plain text", Content_Encoding="gzip"), "badly compressed"),
        (answer(200, b"x", Content_Encoding="br"), "not asked for"),
        (lambda handler: handler.wfile.write(b"\x1b[2J\r\n\r\n"), "not HTTP"),
    ],
)
def test_a_damaged_answer_is_never_taken_for_a_page(site, reply, cause):
    site.pages["/"] = reply
    with pytest.raises(PageError, match=cause):
        get(f"{site.url}/")

"""A website on loopback, and a network in which nothing else can be reached."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from mkdocs_okf.cli import main
from mkdocs_okf.cli.commands.produce import web as command


def page(title, *links, text="Text."):
    anchors = "".join(f'<p><a href="{link}">link</a></p>' for link in links)
    return f"<main><h1>{title}</h1><p>{text}</p>{anchors}</main>"


def answer(status, body=b"", **headers):
    def send(handler):
        handler.send_response(status)
        for name, value in {
            "Content_Type": "text/html",
            "Content_Length": len(body),
            **headers,
        }.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return send


def moved(location, status=301):
    return answer(status, Location=location)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        found = self.server.pages.get(self.path, answer(404))
        (answer(200, found.encode()) if isinstance(found, str) else found)(self)

    def log_message(self, *_):
        pass


class Website(ThreadingHTTPServer):
    """`pages` maps a path to HTML, or to a function of the handler. Any `.test` name leads here."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        self.url = self.on("docs.test")

    def on(self, host):
        return f"http://{host}:{self.server_port}"

    @property
    def asked(self):
        return [path for path, _ in self.requests if path != "/robots.txt"]

    def handle_error(self, *_):
        pass  # the client hangs up on purpose


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))  # the usual authorities are slow to load
    server = Website()
    lookup, connect = socket.getaddrinfo, socket.socket.connect

    def resolve(host, port, *_, **__):
        host = "127.0.0.1" if host.endswith(".test") else host
        return lookup(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    def connect_to_ours(sock, address):
        assert address == server.server_address, "a guard let a connection through"
        connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
    threading.Thread(target=server.serve_forever, args=[0.002], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


class Okf:
    """Runs commands on the bundle `kb`."""

    def __init__(self, site):
        self.site, self.sleeps = site, []

    def run(self, *words, status=0):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def web(self, seeds, *options, status=0):
        """Seeds that start with a slash are on the site."""
        self.site.requests.clear()
        urls = [self.site.url + seed if seed[0] == "/" else seed for seed in seeds.split()]
        return self.run("produce", "web", *urls, "--out", "kb", *options, status=status)

    def read(self, stem):
        return Path(f"kb/references/{stem}.md").read_text(encoding="utf-8")

    def edit(self, stem, old, new):
        assert old in self.read(stem)
        Path(f"kb/references/{stem}.md").write_bytes(self.read(stem).replace(old, new).encode())

    def stems(self):
        return sorted({path.stem for path in Path("kb/references").glob("*.md")} - {"index"})

    def files(self):
        return {path: path.read_bytes() for path in Path("kb").rglob("*") if path.is_file()}

    def is_clean(self):
        return self.run("check", "kb").startswith("No findings")


@pytest.fixture
def okf(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = Okf(site)
    monkeypatch.setattr(command, "time", SimpleNamespace(sleep=runner.sleeps.append))
    return runner

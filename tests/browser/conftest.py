"""Real Chromium against sites served on loopback.

These tests are skipped, with the reason, if Chromium or axe-core is missing. With
OKF_REQUIRE_BROWSER set, as in CI, they fail instead.
"""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.sites import Site

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PREFIX = "/kb/"
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def unavailable(reason):
    (pytest.fail if os.environ.get("OKF_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        unavailable("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOST])
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def _built_sites():
    return {}


@pytest.fixture
def built_once(build, _built_sites, tmp_path):
    """As `build`, but a site that an earlier test built is copied."""

    def run(*arguments, **options):
        key = repr((arguments, options))
        if key not in _built_sites:
            _built_sites[key] = build(*arguments, **options).path.rename(tmp_path / "first")
        return Site(shutil.copytree(_built_sites[key], tmp_path / "site"))

    return run


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path[len(PREFIX) - 1 :]) if path.startswith(PREFIX) else ""

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """serve(site) gives the URL of the site's root, which lies under a prefix."""
    servers = []

    def start(site):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=site.path))
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}{PREFIX}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def new_page(browser):
    """new_page(**context options). A console error or a foreign request fails the test."""
    contexts, faults = [], []

    def check(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            faults.append(f"request to {request.url}")

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **options})
        contexts.append(context)
        context.on("request", check)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: m.type == "error" and faults.append(f"{m.text} {m.location}"))
        return page

    yield open_page
    seen = list(faults)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def axe():
    """axe(page) lists the serious and critical accessibility violations on the page as it is."""
    if not AXE.is_file():
        unavailable("the accessibility tests need axe-core: run `npm ci` in the project's root")

    def violations(page):
        page.evaluate(AXE.read_text("utf-8"))
        return [
            f"{found['id']}: {node['target']}: {node['failureSummary']}"
            for found in page.evaluate("axe.run()")["violations"]
            if found["impact"] in ("serious", "critical")
            for node in found["nodes"]
        ]

    return violations

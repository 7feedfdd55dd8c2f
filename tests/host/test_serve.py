"""After any edits, `mkdocs serve` serves what a clean build would."""

import inspect
import logging
import random
import re
import subprocess
import sys
import threading
import time
from wsgiref.util import setup_testing_defaults

import pytest
import yaml
from mkdocs.commands import build as building
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer

from mkdocs_okf.host.serve import mkdocs_internals, watch
from tests.serving import PATIENCE_SECONDS, serving
from tests.sites import NOW, concept, write_files

RELOADER = re.compile(rb"<script>\nvar livereload.*?</script>", re.S)
NAMES = [f"{folder}{name}.md" for folder in ("", "a/", "a/b/", "c/") for name in "apqr"]
NAMES += ["index.md", "a/index.md", "log.md"]


class Preview:
    """What `mkdocs serve` does, without a socket or a watcher's delay."""

    def __init__(self, folder, options, **config):
        self.folder, self.whole_builds = folder, 0
        self.settings = {
            "site_name": "Test site",
            "site_url": "https://example.org/",
            "theme": {"name": "material", "font": False, "features": ["navigation.footer"]},
            "plugins": [{"okf": {"now": NOW, "search": False, **options}}],
            **config,
        }
        self.save_settings()
        self.config = self._load()
        self.config.plugins.on_startup(command="serve", dirty=False)
        self._build(self.config)
        self.server = LiveReloadServer(self._build, "127.0.0.1", 0, str(folder / "served"))
        for path in (self.config.docs_dir, self.config.config_file_path):
            self.server.watch(path)
        self.config.plugins.on_serve(self.server, config=self.config, builder=self._build)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.config.plugins.on_shutdown()
        self.server.server_close()

    def save_settings(self):
        (self.folder / "mkdocs.yml").write_text(yaml.safe_dump(self.settings))

    def _load(self):
        return load_config(str(self.folder / "mkdocs.yml"), site_dir=str(self.folder / "served"))

    def _build(self, config=None):
        self.whole_builds += 1
        building.build(config or self._load(), serve_url="https://example.org/")

    def get(self, file):
        environ = {"PATH_INFO": f"/{file}".encode().decode("latin-1")}
        setup_testing_defaults(environ)
        statuses = []
        body = self.server.get_app()(environ, lambda status, _: statuses.append(status))
        content = RELOADER.sub(b"", b"".join(body))
        getattr(body, "close", list)()
        return content if statuses == ["200 OK"] else None

    def assert_equals_a_clean_build(self):
        command = [sys.executable, "-m", "mkdocs", "build", "-q", "-d", "clean"]
        subprocess.run(command, cwd=self.folder, check=True)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while b"building" in (self.get("_okf/search/status.json") or b""):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        clean = files_in(self.folder / "clean")
        for name, file in clean.items():
            assert self.get(name) == file.read_bytes(), name
        assert files_in(self.folder / "served").keys() == clean.keys()


def files_in(folder):
    return {f.relative_to(folder).as_posix(): f for f in folder.rglob("*") if f.is_file()}


def random_page(rng):
    link = f"/{rng.choice([*NAMES, 'i.png', 'q.sql', 'c/'])}"
    choices = {
        "title": ["Alpha", "Beta", "Gamma"],
        "type": ["Table", "Attested Computation", None],
        "status": ["draft", "deprecated", "deprecated"],
        "tags": [["x"], ["X", "y"]],
        "stale_after": ["2020-01-01", "2090-01-01"],
        "sources": [[link], [f"/{rng.choice(NAMES)}"]],
        "superseded_by": [f"/{rng.choice(NAMES)}"],
        "computation": ["/q.sql", link],
        "verified": [{"by": "human:owner", "at": "2026-01-01"}],
    }
    fields = {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.4}
    return concept(f"- [one]({link})\n- [[Beta]] ![picture](/i.png)\n", **fields)


def edit(root, rng):
    existing = sorted(root.rglob("*.md"))
    file, name = rng.choice(existing), rng.choice(NAMES)
    kind = rng.choice(["body", "body", "rewrite", "add", "delete", "rename", "half", "asset"])
    if kind == "body":
        file.write_text(f"{file.read_text()}\n\n## More {rng.randrange(999)}\n")
    elif kind in ("rewrite", "add"):
        write_files(root, {name if kind == "add" else file: random_page(rng)})
    elif kind == "half":
        file.write_text(file.read_text()[: rng.randrange(40)])
    elif kind == "asset":
        asset = root / rng.choice(["i.png", "q.sql"])
        asset.unlink() if asset.exists() and rng.random() < 0.5 else asset.write_text(name)
    elif kind == "rename":
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        file.replace(root / name)
    elif len(existing) > 1:
        file.unlink()


MOUNTED = {"bundles": [{"path": "kb"}], "deprecated": "hide"}


@pytest.mark.parametrize(
    ("seed", "options", "config"),
    [
        (1, {"search": True}, {}),
        (2, {"drafts": "hide", "deprecated": "hide", "search": True}, {}),
        (3, MOUNTED, {"use_directory_urls": False}),
        (4, MOUNTED, {"nav": ["index.md", {"All": "kb/"}]}),
    ],
)
def test_any_edits_leave_what_a_clean_build_would(tmp_path, caplog, seed, options, config):
    rng = random.Random(seed)
    root = tmp_path / ("kb" if "bundles" in options else "docs")
    write_files(tmp_path, {"docs/index.md": "# Home\n\n[p](kb/p.md)"})
    write_files(root, {name: random_page(rng) for name in rng.sample(NAMES, 12)})
    with Preview(tmp_path, options, **config) as preview:
        for _ in range(4):
            for _ in range(rng.randint(1, 4)):
                edit(root, rng)
                preview.server.builder()
            preview.assert_equals_a_clean_build()
        assert preview.whole_builds == 1
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_a_change_of_wording_touches_one_page(tmp_path):
    write_files(tmp_path / "docs", {"a.md": concept("[b](b.md)"), "b.md": concept()})
    with Preview(tmp_path, {"search": True}) as preview:
        (tmp_path / "served/b/index.html").write_text("untouched")
        write_files(tmp_path / "docs", {"a.md": concept("New words.\n\n[b](b.md)")})
        preview.server.builder()
        assert preview.get("b/") == b"untouched"
        write_files(tmp_path / "docs", {"b.md": concept("Other words.")})
        preview.server.builder()
        preview.assert_equals_a_clean_build()


@pytest.mark.parametrize(
    ("files", "config", "change"),
    [
        ({}, {}, "docs/index.md"),
        ({"own/x.html": ""}, {"theme": {"name": "material", "custom_dir": "own"}}, "own/x.html"),
        (
            {"own/x.html": "{{ nav.pages | length }}"},
            {"theme": {"name": "material", "custom_dir": "own"}},
            "kb/a.md",
        ),
        ({"hook.py": ""}, {"hooks": ["hook.py"]}, "kb/a.md"),
    ],
)
def test_it_builds_whole_when_it_cannot_know(tmp_path, files, config, change):
    write_files(tmp_path, {"docs/index.md": "Home.", "kb/a.md": concept(), **files})
    with Preview(tmp_path, MOUNTED, **config) as preview:
        write_files(tmp_path, {change: "Changed."})
        preview.server.builder()
        assert preview.whole_builds == 2


def test_draft_docs_stay_in_the_preview(tmp_path):
    write_files(tmp_path, {"docs/wip.md": "# Ordinary", "kb/wip.md": concept("First.")})
    with Preview(tmp_path, MOUNTED, draft_docs="wip.md") as preview:
        write_files(tmp_path, {"kb/wip.md": concept(title="Retitled")})
        preview.server.builder()
        assert b"Retitled</h1>" in preview.get("kb/wip/")
        assert b"Ordinary</h1>" in preview.get("wip/")
        assert preview.whole_builds == 1


def test_a_failed_rebuild_leaves_the_site_served(tmp_path, caplog):
    write_files(tmp_path, {"docs/a.md": concept("First.")})
    with Preview(tmp_path, {}) as preview:
        (tmp_path / "docs/a.md").unlink()
        preview.server.builder()
        (tmp_path / "mkdocs.yml").write_text("site_name: [")
        preview.server.builder()
        assert caplog.text.count("The rebuild failed") == 2
        assert b"First." in preview.get("a/")
        preview.settings["site_name"] = "Renamed"
        preview.save_settings()
        write_files(tmp_path, {"docs/b.md": concept()})
        preview.server.builder()
        preview.assert_equals_a_clean_build()


def test_a_large_bundle_is_watched_by_system_events(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "MAX_POLLED_FILES", 0)
    write_files(tmp_path, {"docs/d/a.md": concept()})
    prompted = threading.Event()
    monkeypatch.setattr(mkdocs_internals, "request_rebuild", lambda _: prompted.set())
    with Preview(tmp_path, {}) as preview:
        assert mkdocs_internals.watched_paths(preview.server) == [str(tmp_path / "mkdocs.yml")]
        write_files(tmp_path, {"docs/d/a.md": concept("Changed.")})
        assert prompted.wait(PATIENCE_SECONDS)


def test_mkdocs_serve_follows_a_mounted_bundle(tmp_path):
    config = "site_name: S\nsite_url: https://example.org/x/\nplugins: [okf: {bundles: [path: kb]}]"
    write_files(tmp_path, {"mkdocs.yml": config, "docs/index.md": "", "kb/a.md": concept("One.")})
    with serving(tmp_path, "mkdocs", "serve") as server:
        server.wait_for("x/kb/a/", "One.")
        (tmp_path / "kb/a.md").rename(tmp_path / "kb/b.md")
        server.wait_for("x/kb/b", "One.")
        assert server.get("x/kb/a/") == "HTTP 404"


def test_the_private_names_of_mkdocs_that_serve_uses(tmp_path):
    expected = {
        "_populate_page": "page config files dirty",
        "_build_page": "page config doc_files nav env dirty excluded",
        "_build_theme_template": "template_name env files config nav",
    }
    advice = "MkDocs has changed; adapt mkdocs_okf/host/serve/mkdocs_internals.py"
    for name, parameters in expected.items():
        assert hasattr(building, name), advice
        assert " ".join(inspect.signature(getattr(building, name)).parameters) == parameters, advice
    with LiveReloadServer(print, "127.0.0.1", 0, str(tmp_path)) as server:
        assert {"_watched_paths", "_rebuild_cond", "_want_rebuild"} <= vars(server).keys(), advice

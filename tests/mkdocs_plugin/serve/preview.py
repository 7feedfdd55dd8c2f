"""Runs the development server in this process."""

import re
import subprocess
import sys
import time
from wsgiref.util import setup_testing_defaults

import yaml
from mkdocs.commands import build as building
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer

from mkdocs_okf.mkdocs_plugin.modes import OkfCommand, run_by
from tests.serving import PATIENCE_SECONDS
from tests.sites import NOW

RELOADER = re.compile(rb"<script>\nvar livereload.*?</script>", re.S)


class Preview:
    """What `mkdocs serve` does, without a socket or a watcher's delay."""

    def __init__(self, folder, options, plugins=(), **config):
        self.folder, self.whole_builds = folder, 0
        self.settings = {
            "site_name": "Test site",
            "site_url": "https://example.org/",
            "theme": {"name": "material", "font": False, "features": ["navigation.footer"]},
            "plugins": [{"okf": {"now": NOW, "search": False, **options}}, *plugins],
            **config,
        }
        self.save_settings()
        self.config = self._load()
        with run_by(OkfCommand()):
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

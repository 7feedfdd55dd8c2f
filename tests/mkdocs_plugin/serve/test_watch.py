"""`serve` follows a bundle's folder, whatever becomes of it."""

import shutil

import pytest

from mkdocs_okf.mkdocs_plugin.serve.watch import MAX_POLLED_FILES
from tests.serving import serving
from tests.sites import concept, write_files


def test_mkdocs_serve_follows_a_mounted_bundle(tmp_path):
    config = "site_name: S\nsite_url: https://example.org/x/\nplugins: [okf: {bundles: [path: kb]}]"
    write_files(tmp_path, {"mkdocs.yml": config, "docs/index.md": "", "kb/a.md": concept("One.")})
    with serving(tmp_path, "mkdocs", "serve") as server:
        server.wait_for("x/kb/a/", "One.")
        (tmp_path / "kb/a.md").rename(tmp_path / "kb/b.md")
        server.wait_for("x/kb/b", "One.")
        assert server.get("x/kb/a/") == "HTTP 404"


@pytest.mark.parametrize("plugin", ["okf", "okf: {bundles: [{path: kb, mount: ''}]}"])
@pytest.mark.parametrize("assets", [0, MAX_POLLED_FILES], ids=["polled", "observed"])
def test_it_follows_a_folder_that_is_replaced_or_moved_away_and_back(tmp_path, plugin, assets):
    root = tmp_path / ("docs" if plugin == "okf" else "kb")

    def write_all(text):
        write_files(root, {f"{n}.txt": "" for n in range(assets)} | {"a.md": concept(text)})

    def edit_and_see(text):
        write_files(root, {"a.md": concept(text)})
        server.wait_for("a/", text)

    write_files(tmp_path, {"mkdocs.yml": f"site_name: S\nplugins: [{plugin}]", "docs/.keep": ""})
    write_all("One.")
    with serving(tmp_path, "mkdocs", "serve") as server:
        server.wait_for("a/", "One.")
        shutil.rmtree(root)
        write_all("Two.")
        server.wait_for("a/", "Two.")
        edit_and_see("Three.")
        server.log.read()
        root.rename(tmp_path / "away")
        server.wait_for_log("The rebuild failed")
        write_files(tmp_path, {"away/a.md": concept("Four.")})
        (tmp_path / "away").rename(root)
        server.wait_for("a/", "Four.")
        edit_and_see("Five.")

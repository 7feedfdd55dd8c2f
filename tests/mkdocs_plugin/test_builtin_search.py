"""The index of MkDocs's and Material's own search plugins follows the policy."""

import json

from mkdocs_okf.mkdocs_plugin.builtin_search import INDEX_FILE, adjust_index_file
from tests.sites import Site, concept, write_files

FILES = {
    "index.md": "Home.",
    "a-old.md": concept("Okapi.\n\n## Part\n\nMore.", status="deprecated"),
    "new.md": concept("Tapir."),
}


def index_of(site):
    return json.loads(site.read("search/search_index.json"))


def test_materials_index_and_its_offline_copy(build):
    site = build(FILES, {"plugins": ["search", "offline"]})
    index = index_of(site)
    boosts = {entry["location"]: entry.get("boost", 1) for entry in index["docs"]}
    assert {(location.partition("#")[0], boost) for location, boost in boosts.items()} == {
        ("index.html", 1),
        ("new.html", 1),
        ("a-old.html", 0.01),
    }
    assert "a-old.html#part" in boosts
    copy = site.read("search/search_index.js")
    assert json.loads(copy.removeprefix("var __index = ")) == index


def test_mkdocs_index_has_a_retired_page_once_and_last(build):
    index = index_of(build(FILES, {"theme": "mkdocs", "plugins": ["search"]}))
    locations = [entry["location"] for entry in index["docs"]]
    assert {location.partition("#")[0] for location in locations} == {"", "new/", "a-old/"}
    assert [location for location in locations if "old" in location] == locations[-1:]


def test_a_prebuilt_index_is_dropped(tmp_path):
    write_files(tmp_path, {INDEX_FILE: json.dumps({"docs": [], "index": ["hidden"]})})
    adjust_index_file(tmp_path, [])
    assert index_of(Site(tmp_path)) == {"docs": []}


def test_a_disabled_plugin_has_nothing_to_adjust(build):
    assert not build(FILES, {"plugins": [{"search": {"enabled": False}}]}).has(INDEX_FILE)

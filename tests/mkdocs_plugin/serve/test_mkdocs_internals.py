import inspect

from mkdocs.commands import build as building
from mkdocs.livereload import LiveReloadServer


def test_the_private_names_of_mkdocs_that_serve_uses(tmp_path):
    expected = {
        "_populate_page": "page config files dirty",
        "_build_page": "page config doc_files nav env dirty excluded",
        "_build_theme_template": "template_name env files config nav",
    }
    advice = "MkDocs has changed; adapt mkdocs_okf/mkdocs_plugin/serve/mkdocs_internals.py"
    for name, parameters in expected.items():
        assert hasattr(building, name), advice
        assert " ".join(inspect.signature(getattr(building, name)).parameters) == parameters, advice
    with LiveReloadServer(print, "127.0.0.1", 0, str(tmp_path)) as server:
        assert {"_watched_paths", "_rebuild_cond", "_want_rebuild"} <= vars(server).keys(), advice

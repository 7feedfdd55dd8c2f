"""After any edits, `mkdocs serve` serves what a clean build would."""

import logging
import random

import pytest

from tests.mkdocs_plugin.serve.preview import Preview
from tests.serving import serving
from tests.sites import concept, write_files

NAMES = [f"{folder}{name}.md" for folder in ("", "a/", "a/b/", "c/") for name in "apqr"]
NAMES += ["index.md", "a/index.md", "log.md"]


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
    other = rng.choice(NAMES)
    dialect = rng.choice(["", f"![[/{other}]]", f"[two](/{other}#more-1)", f"^[/{other}]"])
    return concept(f"- [one]({link})\n- [[Beta]] ![picture](/i.png)\n\n{dialect}\n", **fields)


def edit(root, rng):
    existing = sorted(root.rglob("*.md"))
    file, name = rng.choice(existing), rng.choice(NAMES)
    kind = rng.choice(["body", "body", "rewrite", "add", "delete", "rename", "half", "asset"])
    if kind == "body":
        file.write_text(f"{file.read_text()}\n\n## More {rng.randrange(2)}\n")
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
        assert preview.get("b/")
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


def test_the_first_build_leaves_our_pages_until_they_are_asked_for(tmp_path):
    write_files(tmp_path, {"docs/index.md": "Home.", "kb/a.md": concept("First.")})
    with Preview(tmp_path, MOUNTED, plugins=["search", "tags"]) as preview:
        assert not (tmp_path / "served/kb/a/index.html").exists()
        assert b"First." in preview.get("kb/a/")


def test_materials_search_and_tags_need_no_build_for_a_change_of_wording(tmp_path):
    files = {"docs/tags.md": "# Tags\n\n<!-- material/tags -->", "docs/index.md": "[a](kb/a.md)"}
    files |= {f"kb/{name}.md": concept("## Part\n\nText.", tags=["x", name]) for name in "ab"}
    write_files(tmp_path, files | {"kb/old.md": concept(status="deprecated")})
    with Preview(tmp_path, {"bundles": [{"path": "kb"}]}, plugins=["search", "tags"]) as preview:
        preview.assert_equals_a_clean_build()
        write_files(tmp_path, {"kb/a.md": concept("## Other\n\nOkapi.", tags=["x", "a"])})
        preview.server.builder()
        assert b"Okapi." in preview.get("search/search_index.json")
        preview.assert_equals_a_clean_build()
        assert preview.whole_builds == 1
        write_files(tmp_path, {"kb/b.md": concept(title="Retitled", tags=["tapir"])})
        preview.server.builder()
        assert b"tapir" in preview.get("tags/")
        preview.assert_equals_a_clean_build()


def test_without_live_reloading_every_page_is_written_at_once(tmp_path):
    write_files(
        tmp_path, {"mkdocs.yml": "site_name: S\nplugins: [okf]", "docs/a.md": concept("One.")}
    )
    with serving(tmp_path, "mkdocs", "serve", "--no-livereload") as server:
        server.wait_for("a/", "One.")
        assert "ready" in server.get("_okf/search/status.json")

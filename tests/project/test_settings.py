"""Which config a bundle gets, and what is published by it. No site is built."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_okf import BundleError
from mkdocs_okf.cli import main
from mkdocs_okf.project.project import Project
from tests.sites import concept, write_files

pytestmark = pytest.mark.usefixtures("_isolated")

PAGES = {
    "kb/open.md": concept(),
    "kb/team/open.md": concept(),
    "kb/team/plan.md": concept(status="draft"),
    "kb/team/inbox/raw.md": concept(),
}
OPTIONS = "{drafts: hide, exclude: /team/inbox/}"
HIDING = f"docs_dir: kb\nplugins: [{{okf: {OPTIONS}}}]\n"
SHOWN = {"open.md", "team/open.md"}


def published(files, bundle="kb", config=None):
    write_files(Path(), {**PAGES, **files})
    project = Project.open(Path(bundle), config and Path(config))
    return set(project.published().publication.documents)


SPELLINGS = {
    "mkdocs.yml": {"mkdocs.yml": HIDING},
    "mkdocs.yaml": {"mkdocs.yaml": HIDING},
    "properdocs.yml": {"properdocs.yml": HIDING},
    "in the bundle": {"kb/mkdocs.yml": HIDING.replace("{drafts", "{bundles: [{path: .}], drafts")},
    "a mapping": {"mkdocs.yml": f"docs_dir: ./kb/\nplugins:\n  okf: {OPTIONS}"},
    "in a group": {"mkdocs.yml": f"docs_dir: kb\nplugins: [group: {{plugins: [okf: {OPTIONS}]}}]"},
    "switched off": {"mkdocs.yml": HIDING.replace("{drafts", "{enabled: false, drafts")},
    "inherited": {"mkdocs.yml": "INHERIT: base/all.yml\nsite_name: S", "base/all.yml": HIDING},
    "inheriting nothing": {"mkdocs.yml": f"INHERIT: empty.yml\n{HIDING}", "empty.yml": ""},
    "from the environment": {"mkdocs.yml": HIDING.replace("hide", "!ENV [OKF_UNSET, hide]")},
    "with other tags": {"mkdocs.yml": HIDING + "x: [!!python/name:a.b '', !relative , !inc a]"},
    "by MkDocs's keys": {
        "mkdocs.yml": "docs_dir: kb\nplugins: [okf]\ndraft_docs: plan.md\nexclude_docs: inbox/"
    },
    "saved on Windows": {"mkdocs.yml": HIDING.replace("\n", "\r\n").encode("utf-16")},
    "twice alike": {"mkdocs.yml": HIDING, "properdocs.yml": HIDING + "site_name: Other"},
    "beside another site": {"mkdocs.yml": HIDING, "properdocs.yml": "plugins: [okf]"},
}


@pytest.mark.parametrize("files", SPELLINGS.values(), ids=SPELLINGS)
def test_the_sites_config_is_found(files):
    assert published(files) == SHOWN


def test_it_is_found_from_any_folder_and_through_a_link():
    published({"mkdocs.yml": HIDING})
    Path("../elsewhere").mkdir()
    os.chdir("../elsewhere")
    Path("link").symlink_to("../work/kb")
    for name in ("../work/kb", "link"):
        assert set(Project.open(Path(name)).published().publication.documents) == SHOWN


def test_it_applies_to_a_part_of_the_bundle_and_to_a_folder_that_holds_it():
    assert published({"mkdocs.yml": HIDING}, "kb/team") == {"open.md"}
    assert published({}, ".") == {f"kb/{path}" for path in SHOWN}


def test_the_search_stops_at_the_top_of_the_repository():
    Path("../mkdocs.yml").write_text("[")
    Path(".git").mkdir()
    assert len(published({})) == 4


def test_a_found_config_runs_nothing():
    run = "x: !!python/object/apply:os.mkdir [ran]\nhooks: [hook.py]"
    assert published({"mkdocs.yml": HIDING + run, "hook.py": "open('ran', 'w')"}) == SHOWN
    assert not Path("ran").exists()


FAULTS = {
    "mkdocs.yml:3: This is not valid YAML": HIDING + "nav: [",
    "It holds no settings": "",
    "There is no option `draft`": HIDING.replace("drafts", "draft"),
    "`drafts` is 'hidden'": HIDING.replace("hide", "hidden"),
    "`drafts` is !secret": HIDING.replace("hide", "!secret x"),
    "`exclude` is .*write it as text": HIDING.replace("/team/inbox/", "[a]"),
    "`plugins` can't be read": "docs_dir: kb\nplugins: !include plugins.yml",
    "gone.yml: It can't be read": "INHERIT: gone.yml",
    "leads in a circle": "INHERIT: ./mkdocs.yml",
    "KB' does not exist": HIDING.replace("kb", "my-KB"),
    "has no `path`": "plugins: [okf: {bundles: [kb]}]",
}


@pytest.mark.parametrize(("cause", "config"), FAULTS.items(), ids=FAULTS)
def test_a_config_that_cant_be_read_stops_the_command(cause, config):
    with pytest.raises(BundleError, match=f"{cause}.*--no-config"):
        published({"mkdocs.yml": config})


def test_two_that_disagree_stop_it_until_one_is_named():
    files = {"mkdocs.yml": HIDING, "properdocs.yml": "docs_dir: kb\nplugins: [okf]"}
    with pytest.raises(BundleError, match=r"properdocs\.yml and mkdocs\.yml both.*--config"):
        published(files)
    assert published(files, config="mkdocs.yml") == SHOWN


def test_an_overlay_that_was_only_found_is_neither_read_nor_changed():
    write_files(Path(), {**PAGES, "mkdocs.yml": "docs_dir: kb\nplugins: [okf: {overlay: true}]"})
    project = Project.open(Path("kb"))
    for use in (project.scan, project.root_index, project.writing().__enter__):
        with pytest.raises(BundleError, match=r"--config mkdocs\.yml"):
            use()


def test_a_project_follows_its_settings_but_never_back_to_none():
    write_files(Path(), PAGES)
    project = Project.open(Path("kb"))
    assert len(project.published().publication.documents) == 4
    write_files(Path(), {"mkdocs.yml": "INHERIT: base.yml", "base.yml": HIDING})
    assert set(project.published().publication.documents) == SHOWN
    write_files(Path(), {"base.yml": HIDING.replace("drafts: hide", "drafts: flag")})
    assert "team/plan.md" in project.published().publication.documents
    Path("mkdocs.yml").unlink()
    with pytest.raises(BundleError, match="no longer publishes"):
        project.published()


def test_a_command_says_which_config_it_used():
    published({"mkdocs.yml": HIDING})
    said = CliRunner().invoke(main, ["search", "kb", "text"]).stderr
    assert said == "Using mkdocs.yml, which hides 1 page besides the files that it excludes.\n"
    assert CliRunner().invoke(main, ["search", "kb", "text", "--no-config"]).stderr == ""


def test_a_move_that_would_publish_an_excluded_file_is_refused(okf):
    published({"mkdocs.yml": HIDING})
    assert "team/inbox/raw.md: The site excludes it" in okf("move kb team people", status=1)
    assert published({}) == SHOWN

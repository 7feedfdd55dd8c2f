"""A source that is a file, a folder or a range of lines is watched."""

import json
import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.sites import Site, concept, write_files
from tests.sources.changes import SIGN, changed, verdict

FEES = "FEE = 2\nDAYS = 14\nLIMIT = 9\n"
FORGE = "https://github.com/ferry/app"
CONFIG = f"site_name: S\ndocs_dir: kb\nrepo_url: {FORGE}\nplugins: [okf: {{show_changes: true}}]"


def write(**files):
    write_files(Path("src"), {f"{name}.py": text for name, text in files.items()})


@pytest.fixture
def resting_on(okf, kb, repo):
    """resting_on(*sources) commits the page `a`, and signs it off unless `signed` is false."""

    def run(*sources, signed=True, **keys):
        write_files(Path(), {"mkdocs.yml": CONFIG, ".gitignore": ".env\nsite\n"})
        write(fees=FEES)
        kb.write({"a.md": concept("Within 14 days.\n", sources=list(sources), **keys)})
        if signed:
            okf(SIGN.format("a"))
        repo.commit()
        assert changed() == []

    return run


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("repo://src/fees.py", "src/fees.py"),
        ("../src/fees.py", "src/fees.py"),
        ("src/fees.py", "src/fees.py"),
        (f"{FORGE}/blob/release/next/src/fees.py?plain=1", "src/fees.py"),
        ("repo://src/", "src"),
        ("repo://", "."),
        ("repo://src/fees.py#L2", "src/fees.py#L2"),
    ],
)
def test_a_change_is_named_and_line_ends_are_none(okf, resting_on, source, name, signed):
    resting_on(source, signed=signed)
    assert "No findings" in okf("check kb")
    write(fees=FEES.replace("\n", "\r\n"))
    assert changed() == []
    write(fees=FEES.replace("14", "3"))
    assert changed() == [name]
    assert "  -DAYS = 14\n  +DAYS = 3\n" in okf("review kb a")


@pytest.mark.parametrize("version", ["3f2a9c1d", "v1.2.0"])
def test_a_link_to_a_fixed_version_is_not_watched(resting_on, version):
    resting_on(f"{FORGE}/blob/{version}/src/fees.py")
    write(fees="")
    assert changed() == []


def test_the_site_links_to_the_file_and_has_none_of_its_text(okf, resting_on):
    resting_on("repo://src/fees.py#L1-L2")
    write(fees="# Fees\n" + FEES.replace("14", "3"))
    okf("build kb")
    site, url = Site(Path("site")), f"{FORGE}/blob/HEAD/src/fees.py#L2-L3"
    assert site.page("a/").links("[data-okf-banner]") == {"src/fees.py#L2-L3": url}
    assert url in site.page("a/").links("[data-okf-sources]").values()
    assert url in site.read("a.md")
    assert site.files_holding("DAYS = ") == []


@pytest.mark.parametrize(
    ("new", "names"),
    [
        ("# Fees\n\nFEE = 5\nDAYS = 14\nLIMIT = 1\n", []),
        ("LIMIT = 9\nFEE = 2\nDAYS = 14\n", []),
        ("FEE = 2\nDAYS = 3\nLIMIT = 9\n", ["src/fees.py#L2"]),
    ],
)
def test_a_range_follows_its_lines(resting_on, as_published, new, names):
    resting_on("repo://src/fees.py#L2-L2")
    write(fees=new)
    as_published()
    assert changed() == names


def test_a_copy_of_its_lines_does_not_hide_their_change(okf, kb, repo):
    write(fees="DAYS = 14\nFEE = 2\nDAYS = 14\n")
    kb.write({"a.md": concept(sources=["../src/fees.py#L3"])})
    okf(SIGN.format("a"))
    write(fees="DAYS = 14\nFEE = 2\nDAYS = 3\n")
    assert changed() == ["src/fees.py#L3"]


@pytest.mark.parametrize("signed", [True, False])
def test_a_later_sign_off_is_of_the_lines_where_they_now_are(okf, kb, repo, resting_on, signed):
    resting_on("repo://src/fees.py#L2", signed=signed)
    write(fees=f"import os\n\n{FEES}".replace("14", "30"))
    kb.edit("a.md", "14 days", "30 days")
    okf(SIGN.format("a"))
    repo.commit()
    write(fees=f"import sys\nimport re\n{FEES}".replace("14", "30"))
    assert changed() == []
    write(fees=f"import os\n\n{FEES}")
    assert changed() == ["src/fees.py#L4"]


def test_lines_that_moved_before_the_sign_off_was_committed_are_still_followed(okf, kb, repo):
    write(fees=FEES)
    kb.write({"a.md": concept(sources=["../src/fees.py#L2"])})
    okf(SIGN.format("a"))
    write(fees=f"# Fees\n{FEES}")
    repo.commit()
    write(fees=f"# Fees\n{FEES}".replace("14", "3"))
    assert changed() == ["src/fees.py#L3"]
    assert "  -DAYS = 14\n  +DAYS = 3\n" in okf("review kb a")


@pytest.mark.parametrize("marks", ["all:0", "[1, {a: b}]", "x@0-0 @ y@9-1 z@1-999999999", "é"])
@pytest.mark.parametrize("source", ["../src/fees.py#L2", "https://example.org/"])
def test_damaged_marks_never_hide_a_change(okf, kb, resting_on, source, marks):
    resting_on(source)
    kb.write({"a.md": re.sub(r"(v3:\w+).*", rf"\1, x-okf-sources: {marks} }}", kb.read("a.md"))})
    write(fees="DAYS = 3\n")
    assert verdict().source_changed or source.startswith("https")
    okf("review kb a")


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("source", ["repo://src/fees.py", "../src"])
def test_a_renamed_one_is_followed(repo, resting_on, source, signed):
    resting_on(source, signed=signed)
    repo.git("mv", "src", "lib")
    assert changed() == []
    repo.commit()
    repo.git("mv", "lib", "app")
    repo.commit()
    assert changed() == []
    Path("app/fees.py").write_text(FEES.replace("14", "3"))
    assert changed() == ["app/fees.py" if source.endswith(".py") else "app"]


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("source", ["repo://src/fees.py", "src/fees.py", "fees.csv", "t.md", "t"])
def test_a_deleted_one_has_changed(okf, kb, repo, resting_on, source, signed):
    kb.write({"fees.csv": "A,5\n", "t.md": concept()})
    resting_on(source, signed=signed)
    repo.git("rm", "src/fees.py", "kb/fees.csv", "kb/t.md")
    repo.commit()
    assert verdict().warnings == ("source-changed",)
    assert "was deleted after" in okf("check kb")


def test_an_unreviewed_page_is_measured_from_its_last_change_of_meaning(okf, kb, repo, resting_on):
    resting_on("repo://src/fees.py", signed=False)
    write(fees="DAYS = 3\n")
    repo.commit()
    kb.edit("a.md", "Within 14", "Within\n14")
    kb.edit("a.md", "type:", "tags: [fees]\ntype:")
    repo.commit()
    assert changed() == ["src/fees.py"]
    assert "A source changed after the page was last edited" in okf("show kb a")
    okf("verify kb a --by process:nightly")
    assert changed() == []
    write(fees="DAYS = 4\n")
    assert "A source changed after the last check" in okf("show kb a")
    kb.edit("a.md", "14 days", "4 days")
    assert changed() == []


def test_a_produced_page_is_left_to_its_producer(resting_on):
    resting_on("repo://src/fees.py", signed=False, **{"x-okf-produced": {"version": "1"}})
    write(fees="")
    assert changed() == []


@pytest.mark.parametrize(
    "source", ["../.env", "repo://.env", "../src/link", "../.git/config", "../"]
)
def test_what_git_ignores_is_never_read(okf, resting_on, source):
    write_files(Path(), {".env": "KEY=quokka", "src/fees.py": FEES})
    os.symlink("../.env", "src/link")
    resting_on(source)
    Path(".env").write_text("KEY=wombat")
    assert changed() == []
    assert "KEY" not in okf("review kb a")
    assert ("missing-source" in okf("check kb")) == (source != "../")


def test_a_new_file_in_a_folder_is_named_and_not_shown(okf, resting_on):
    resting_on("../src")
    write(local="KEY = 'quokka'")
    said = okf("review kb a")
    assert "src/local.py is new" in said
    assert "quokka" not in said


def test_a_file_in_a_submodule_is_watched(repo, resting_on):
    write(fees=FEES)
    repo.commit()
    repo.git("clone", ".", "../lib")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "lib")
    resting_on("repo://lib/src/fees.py", signed=False)
    Path("lib/src/fees.py").write_text("DAYS = 3\n")
    assert changed() == ["lib/src/fees.py"]


@pytest.mark.parametrize("signed", [True, False])
def test_a_pull_request_is_told_of_the_pages_that_it_puts_in_doubt(okf, repo, resting_on, signed):
    def noted():
        found = json.loads(okf("check kb --since HEAD --fail-on warning --format json"))
        return [(each["file"], each["line"], each["message"][:25]) for each in found["findings"]]

    write(other="1")
    write_files(Path("kb"), {"notes.md": "---\nstale_after: 2020-01-01\n---\n"})
    resting_on(
        *(f"repo://src/{n}.py" for n in ("fees", "other", "none")), "notes.md", signed=signed
    )
    write(fees="DAYS = 3\n")
    assert noted() == [("a.md", 4, "Its source 'src/fees.py' ")]
    repo.commit()
    assert noted() == []
    write(fees="DAYS = 4\n")
    assert len(noted()) == 1


def test_more_pages_start_no_more_git_processes(kb, repo, monkeypatch):
    def processes(pages):
        for n in pages:
            write(**{f"m{n}": FEES})
            kb.write({f"p{n}.md": concept(sources=[f"repo://src/m{n}.py#L2", "../src", "gone.py"])})
            repo.commit()
        write(**{f"m{n}": "# New\nDAYS = 3\n" for n in pages})
        started, real = [], subprocess.Popen.__init__
        with monkeypatch.context() as patch:
            patch.setattr(
                subprocess.Popen, "__init__", lambda *a, **k: started.append(real(*a, **k))
            )
            assert changed("p0")
        return len(started)

    assert processes(range(2)) == processes(range(2, 8))


def test_a_pull_request_is_told_of_a_date_that_it_moves(okf, kb, resting_on):
    resting_on({"resource": "https://example.org/law", "last_modified": "2020-01-01"})
    later = datetime.now(UTC) + timedelta(hours=1)
    kb.edit("a.md", "2020-01-01", later.isoformat())
    assert "Its source 'https://example.org/law' changed" in okf("check kb --since HEAD")


def test_an_index_stands_for_itself_and_a_folder_for_its_pages(okf, kb, repo, resting_on):
    kb.write({"raw/index.md": "# Raw", "raw/t.md": concept("In euros.")})
    resting_on("raw/index.md", "raw/")
    okf(SIGN.format("raw/t"))
    assert changed() == []
    kb.edit("raw/t.md", "euros", "cents")
    assert changed() == ["kb/raw"]


def test_in_a_bundle_that_is_the_repository_code_is_no_missing_page(okf, repo):
    write(fees=FEES)
    config = CONFIG.replace("docs_dir: kb", "docs_dir: ..")
    write_files(Path(), {"a.md": concept(sources=["src/"], depends_on="repo://src/fees.py")})
    write_files(Path(), {".site/mkdocs.yml": config})
    assert "No findings" in okf("check .")
    assert "wanted" not in okf("review .")
    okf("build --config .site/mkdocs.yml --out ../site")
    assert Site(Path("../site")).page("a/").links("[data-okf-sources]") == {
        "src": f"{FORGE}/tree/HEAD/src"
    }


def test_a_moved_page_still_names_its_files(okf, kb, resting_on):
    resting_on("../src/fees.py", "src/fees.py")
    okf("move kb a deep/er/a")
    assert "- ../../../src/fees.py\n- src/fees.py\n" in kb.read("deep/er/a.md")
    assert "No findings" in okf("check kb")


def test_an_overlays_banner_links_to_the_file(okf, resting_on):
    resting_on("repo://src/fees.py", signed=False)
    Path("mkdocs.yml").write_text(CONFIG.replace("show_changes", "overlay") + "\ntheme: material")
    write(fees="")
    okf("build --config mkdocs.yml")
    links = Site(Path("site")).page("a/").links("[data-okf-banner]")
    assert links == {"src/fees.py": f"{FORGE}/blob/HEAD/src/fees.py"}

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sites import concept

BROKEN = concept("[x](gone.md)\n")
REVIEW = {"by": "human:steward", "at": "2026-02-01"}
REVIEWED = concept("14 days\n", generated={"by": "w/1", "at": "2026-01-01"}, verified=[REVIEW])


@pytest.fixture
def found(okf):
    def run(options="", bundle="kb"):
        findings = json.loads(okf(f"check {bundle} --format json {options}"))["findings"]
        return [f"{each['file']} {each['name']}" for each in findings]

    return run


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (concept(), "--fail-on warning", 0),
        ("A plain page.", "--fail-on warning", 0),
        (BROKEN, "", 0),
        (BROKEN, "--fail-on warning", 1),
        (BROKEN, "--rule broken-link=error", 1),
        (BROKEN, "--fail-on warning --rule broken-link=ignore", 0),
        ("---\ntype: [\n---\n", "", 1),
        ("---\ntype: [\n---\n", "--fail-on warning", 1),
        (concept(stale_after="2030-01-01"), "--fail-on warning --now 2029-12-31", 0),
        (concept(stale_after="2030-01-01"), "--fail-on warning --now 2030-01-01", 1),
    ],
)
def test_the_exit_status_follows_the_levels(okf, kb, text, options, status):
    kb.write({"a.md": text})
    assert "in 1 file." in okf(f"check kb {options}", status=status)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nowhere", "'nowhere' does not exist"),
        ("kb --rule stale", "NAME=LEVEL"),
        ("kb --rule stael=error", "try stale"),
        ("kb --rule stale=fatal", "use error, warning, note or ignore"),
        ("kb --now 03/04/2026", "day first or month first"),
        ("kb --since main", "not in a git repository"),
        ("kb --config none.yml", "none.yml: It can't be read"),
    ],
)
def test_wrong_usage_gets_one_line(okf, kb, words, message):
    kb.write({"a.md": concept()})
    (line,) = okf(f"check {words}", status=2).splitlines()
    assert message in line


def test_many_findings_of_a_kind_do_not_bury_the_others(okf, kb):
    kb.write({"a.md": concept("[x](gone.md)\n" * 3000), "z.md": "---\ntype: [\n---\n"})
    lines = okf("check kb", status=1).splitlines()
    assert len(lines) < 30
    assert lines[0] == "error: bad-frontmatter (1)"
    assert lines[4].startswith("  kb/a.md:4: The link to 'gone.md' leads to no file; write")
    assert lines[-1] == "1 error, 3,000 warnings in 2 files."
    assert okf("check kb --verbose", status=1).count("kb/a.md:") == 3000


def test_json_has_exactly_the_promised_fields(okf, kb):
    kb.write({"sub/a.md": BROKEN})
    (finding,) = json.loads(okf("check kb --format json"))["findings"]
    assert "gone.md" in finding.pop("message")
    assert finding == {"name": "broken-link", "level": "warning", "file": "sub/a.md", "line": 4}


def test_annotations_start_at_the_checkout_and_bundle_text_stays_text(okf, kb, repo):
    kb.write({"a,b:\n::error::.md": concept(stale_after="1%0A\x1b[2J\n::error::forged")})
    os.chdir("kb")
    annotation, _ = okf("check . --format github").splitlines()
    assert annotation.startswith("::warning file=kb/a%2Cb%3A\\n%3A%3Aerror%3A%3A.md,line=3,title=")
    assert "1%250A\\x1b[2J\\n" in annotation
    for format_ in ("text", "json"):
        lines = okf(f"check . --format {format_}").split("\n")
        assert all(line.isprintable() and not line.strip().startswith("::") for line in lines)


def test_a_config_gives_rules_exclusions_and_the_clock(okf, kb, found):
    kb.write({"a.md": concept(stale_after="2090-01-01"), "old/b.md": BROKEN, "c.md": BROKEN})
    options = "{exclude: old/, now: 2091-01-01, rules: {broken-link: ignore}}"
    Path("mkdocs.yml").write_text(f"site_name: A\ndocs_dir: kb\nplugins: [okf: {options}]")
    assert found("--config mkdocs.yml") == ["a.md stale"]
    overridden = "--config mkdocs.yml --now 2026-01-01 --rule broken-link=note"
    assert found(overridden) == ["c.md broken-link"]
    Path("other").mkdir()
    assert "does not publish" in okf("check other --config mkdocs.yml", status=2)


@pytest.mark.parametrize(
    "text", ["[", "7", "- a", "site_name: A\ndocs_dir: kb", "site_name: A\nplugins: [okf: {x: 1}]"]
)
def test_a_bad_config_gets_one_line(okf, kb, text):
    kb.write({"a.md": concept()})
    Path("mkdocs.yml").write_text(text)
    (line,) = okf("check kb --config mkdocs.yml", status=2).splitlines()
    assert line.startswith("Error: mkdocs.yml:")


@pytest.mark.parametrize("words", ["--help", "check kb", "verify kb a --by human:a", "index kb"])
def test_quick_commands_import_no_heavy_library(kb, words):
    kb.write({"a.md": concept()})
    code = (
        "import sys; from mkdocs_okf.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "print({'mkdocs', 'networkx'} & sys.modules.keys())"
    )
    output = subprocess.check_output([sys.executable, "-c", code, *words.split()], text=True)
    assert output.endswith("set()\n")


@pytest.mark.parametrize("bundle", ["kb", "."])
def test_since_reports_only_what_is_new(kb, repo, found, bundle):
    old = concept("[x](gone.md)\n" + "Text.\n" * 9, stale_after="2020-01-01")
    kb.write({"a.md": BROKEN, "b.md": concept("[c](c.md)"), "c.md": concept(), "old.md": old})
    repo.commit()
    kb.edit("a.md", "[x]", "Moved down.\n\n[x]")
    kb.write({"new.md": BROKEN})
    repo.git("rm", "kb/c.md")
    repo.git("mv", "kb/old.md", "kb/renamed.md")
    staged = repo.git("status", "--short")
    findings = [each.removeprefix("kb/") for each in found("--since HEAD", bundle)]
    assert findings == ["b.md broken-link", "new.md broken-link"]
    assert repo.git("status", "--short") == staged


def test_since_does_not_blame_a_branch_for_what_main_mended(kb, repo, found):
    kb.write({"a.md": BROKEN})
    repo.commit()
    repo.git("branch", "topic")
    kb.write({"a.md": concept()})
    repo.commit()
    repo.git("switch", "topic")
    assert found("--since main") == []


def test_since_works_for_a_new_bundle_and_inside_a_hook(kb, repo, found, monkeypatch):
    repo.commit()
    kb.write({"a.md": BROKEN})
    monkeypatch.setenv("GIT_DIR", os.path.abspath(".git"))
    assert found("--since HEAD") == ["a.md broken-link"]
    repo.commit()
    assert found("--since HEAD") == []


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"14": "30"}, ["a.md unreviewed-change"]),
        ({"14": "30", "2026-01-01": "2026-01-02"}, ["a.md unreviewed-change"]),
        ({"14": "30", "2026-01-01": "2026-03-01"}, ["a.md review-outdated"]),
        ({"14": "30", "2026-02-01": "2026-03-01"}, []),
        ({"\n": "\r\n", "type:": "tags: [new]\ntype:"}, []),
    ],
)
def test_since_catches_an_edit_under_a_standing_review(kb, repo, found, edits, expected):
    kb.write({"a.md": REVIEWED})
    repo.commit()
    for old, new in edits.items():
        kb.edit("a.md", old, new)
    in_git = ["a.md review-outdated"] if expected == ["a.md unreviewed-change"] else []
    assert sorted(found("--since HEAD")) == in_git + expected


def test_since_catches_an_edit_to_a_computations_file(kb, repo, found):
    kb.write({"a.md": concept(computation="a.sql", verified=REVIEW), "a.sql": "SELECT 1"})
    repo.commit()
    kb.edit("a.sql", "1", "2")
    assert found("--since HEAD") == ["a.md review-outdated", "a.md unreviewed-change"]


def test_since_says_why_it_cannot_find_a_commit(okf, kb, repo):
    kb.write({"a.md": concept()})
    repo.commit()
    repo.commit()
    assert "no commit '--all'; check the name" in okf("check kb --since=--all", status=2)
    repo.enter_shallow_clone()
    assert "git fetch --unshallow" in okf("check kb --since HEAD~", status=2)

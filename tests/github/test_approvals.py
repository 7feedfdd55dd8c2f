"""An approved pull request signs the pages that its approver has read, once it is merged."""

import time
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from mkdocs_okf.bundle.code_owners import CodeOwners
from tests.loopback import DROP
from tests.proof.keys import verdict
from tests.sites import Site, concept, write_files

RULES = "".join(f"Rule {number} stays as it is.\n\n" for number in range(9))


def page(days, **keys):
    return concept(f"{days} days.\n\n{RULES}", **keys)


@pytest.fixture
def team(okf, kb, forge):
    """`fares` is human-reviewed, and `unread` is not."""
    kb.write({"fares.md": page(14), "unread.md": concept(f"Unread.\n\n{RULES.upper()}")})
    okf("verify kb fares --by human:lead")
    forge.start(okf)
    forge.give_key(okf, "human:*,!human:intern")
    return forge


def edit(kb, path="fares.md", old="14", new="30"):
    return {f"kb/{path}": kb.edited(path, old, new, 1)}


def merged(okf, forge, how="squash", status=0):
    return okf(f"verify kb --github-event {forge.merge(how)} --key {forge.key}", status=status)


def proven():
    return {
        id_: sorted(each.by for each in v.proofs)
        for id_, v in judge(load_bundle("kb")).items()
        if v.proven
    }


def test_a_teams_week(okf, kb, repo, team):
    def check():
        return team.run("okf.yml", "check", team.pull_event())

    team.protect()
    # An agent changes a reviewed page, and writes a new one. Nothing stands in its way.
    team.open_pull(edit(kb) | {"kb/zones.md": concept("Three zones.")})
    passes, said = check()
    assert passes
    assert "This outdates the review by 'human:lead'" in said
    # The lead approves. After the merge, a runner with a fresh clone records that.
    team.review("lead")
    event = team.merge()
    repo.git("clone", "--no-local", "../remote.git", "../runner/clone")
    passes, said = team.run("okf-sign-off.yml", "sign-off", event, "../runner/clone")
    assert passes, said
    repo.git("pull", "origin", "main")
    okf("build kb --out ../site")
    site = Site(Path("../site"))
    assert {id_ for id_, each in site.concepts.items() if each["proven"]} == {"fares", "zones"}
    banner = site.page("fares/").text("[data-okf-banner]")
    assert banner.startswith("Human-reviewed. Confirmed by lead on ")
    assert ", by approving pull request #1." in banner
    assert site.page("fares/").links()["pull request #1"] == "https://github.com/team/kb/pull/1"
    # The agent then writes the lead's review itself.
    forged = concept("Free.", verified={"by": "human:lead", "at": "2026-01-01T00:00:00Z"})
    team.open_pull({"kb/unread.md": forged})
    passes, said = check()
    assert (passes, "title=unproven-review" in said) == (False, True)
    # Merged all the same, it shows as a claim.
    team.merge()
    assert verdict(okf, "unread")["tier"] == "unverified"


@pytest.mark.parametrize("how", ["squash", "merge", "rebase"])
def test_each_approver_signs_what_was_new_or_reviewed_before(okf, kb, team, how):
    team.open_pull(edit(kb) | edit(kb, "unread.md", "Unread", "Typo"))
    team.add_commit({"kb/new.md": concept("![Map](map.svg)"), "kb/map.svg": "<svg/>"})
    team.review("lead"), team.review("deputy")
    said = merged(okf, team, how)
    assert proven() == {id_: ["human:deputy", "human:lead"] for id_ in ("fares", "new")}
    assert "#1 does not sign unread: it was not human-reviewed before" in said


def test_only_a_standing_approval_by_someone_who_may_review_counts(okf, kb, team):
    team.open_pull(edit(kb), author=None)
    for _ in range(130):
        team.review("talker", "COMMENTED")
    team.review(None), team.review("reader"), team.review("intern"), team.review("app", kind="Bot")
    team.review("vague", commit_id=None), team.review("lost", commit_id="f" * 40)
    team.review("dismissed", "DISMISSED")
    team.review("doubter"), team.review("doubter", "CHANGES_REQUESTED")
    team.review("lead", "CHANGES_REQUESTED"), team.review("lead"), team.review("lead", "COMMENTED")
    said = merged(okf, team)
    assert proven() == {"fares": ["human:lead"]}
    assert "reader may not write" in said
    assert "may not sign for human:intern" in said


@pytest.mark.parametrize("later", [("30 days", "3 days"), ("2090-", "2099-")])
def test_an_older_commits_approval_signs_only_the_pages_that_stayed(okf, kb, team, later):
    team.open_pull({"kb/a.md": concept("A."), "kb/b.md": page(30, stale_after="2090-01-01")})
    team.review("lead")
    team.add_commit(edit(kb, "b.md", *later))
    assert "does not sign b: lead approved another version of it" in merged(okf, team)
    assert proven() == {"a": ["human:lead"]}


def test_what_main_changed_meanwhile_was_not_approved(okf, kb, repo, team):
    team.open_pull(edit(kb) | {"kb/new.md": concept("New.", sources=["unread.md"])})
    team.review("lead")
    repo.git("switch", "main")
    write_files(Path(), edit(kb, old="Rule 8", new="Law 8") | edit(kb, "unread.md", "Un", "Re"))
    okf(f"verify kb fares --by human:deputy --key {team.key}")
    team.push()
    merged(okf, team)
    assert proven() == {"new": ["human:lead"]}
    assert verdict(okf, "new")["warnings"] == ["source-changed"]


def test_text_that_the_pull_request_does_not_show_is_not_signed(okf, kb, repo, team):
    team.open_pull({"kb/host.md": concept("![[unread]]")} | edit(kb, new="![[unread]]"))
    team.review("lead")
    assert merged(okf, team).count("it now shows another file") == 2
    team.open_pull({})
    repo.git("mv", "kb/unread.md", "kb/renamed.md")
    team.add_commit(edit(kb, "renamed.md", "Unread", "Typo"))
    team.review("lead")
    merged(okf, team)
    assert proven() == {}


def test_code_owners_from_before_the_merge_decide(okf, kb, team):
    owners = (
        "* @nobody\n/kb/a.md @Lead\nb.md @team/fares\nc.md lead@example.org\nd.md\ne.md @team/x"
    )
    write_files(Path(), {".github/CODEOWNERS": owners, "CODEOWNERS": "* @lead"})
    team.push()
    team.teams["fares"], team.emails["lead@example.org"] = ["lead"], "lead"
    team.open_pull(
        {f"kb/{name}.md": concept(name) for name in "abcdef"} | {".github/CODEOWNERS": ""}
    )
    team.review("lead")
    assert "only OKF_TEAMS_TOKEN can see" in merged(okf, team)
    assert sorted(proven()) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("name", "owners"),
    [("docs/a.md", ["@b"]), ("docs/deep/a.md", ["@a"]), ("my kb/a.md", ["@c"]), ("x.md", ["@a"])],
)
def test_its_patterns_are_not_quite_gits(name, owners):
    text = "* @a # all\ndocs/* @b\n/my\\ kb/ @c\n!x.md @d\n[x].md @d\n"
    assert CodeOwners(text).of(name) == owners


def test_it_waits_out_rate_limits_and_failures_and_else_writes_nothing(okf, kb, team, monkeypatch):
    waits = []
    monkeypatch.setattr("mkdocs_okf.github.api.sleep", waits.append)
    team.open_pull(edit(kb))
    team.review("lead")
    words = f"verify kb --github-event {team.merge()} --key {team.key}"

    def spent(seconds):
        reset = str(int(time.time()) + seconds)
        return 403, {}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset}

    for troubles, said in (
        ([spent(3000)], "is limiting requests"),
        ([(502, b"")] * 4, "is failing"),
        ([(401, {})], "status 401"),
    ):
        team.troubles = troubles
        assert said in okf(words, status=1)
    assert proven() == {}
    waits.clear()
    team.troubles = [(429, {}, {"retry-after": "7"}), spent(100), DROP]
    okf(words)
    assert (waits[0], 90 < waits[1] < 110, proven()) == (7, True, {"fares": ["human:lead"]})


def test_without_a_list_a_review_must_be_by_the_author_or_an_approver(okf, kb, forge):
    def passes():
        return forge.run("okf.yml", "check", forge.pull_event())[0]

    kb.write({"a.md": concept("A."), "b.md": concept("B.")})
    forge.start(okf)
    forge.push()
    forge.open_pull({}, author="deputy")
    forge.emails["deputy@example.org"] = "deputy"
    okf("verify kb a --by human:deputy@example.org")
    forge.review("lead")
    okf("verify kb b --by human:lead")
    forge.add_commit({})
    assert not passes()
    forge.review("lead")
    assert passes()
    passed, said = forge.run("okf-sign-off.yml", "sign-off", forge.merge())
    assert (passed, "there is no list of reviewers" in said) == (True, True)


def test_under_an_overlay_the_job_with_the_key_runs_none_of_the_sites_code(okf, repo, forge):
    hook = "import os\nopen(os.environ.get('RUNNER_TEMP', '..') + '/ran', 'w').close()"
    config = (
        "site_name: S\ntheme: material\nhooks: [hook.py]\n"
        "markdown_extensions: [pymdownx.snippets]\nplugins: [okf: {overlay: true}]"
    )
    files = {
        "docs/index.md": '--8<-- "terms.txt"\n\n[Pay](https://example.org/)',
        "terms.txt": "14 days.",
    }
    write_files(Path(), files | {"mkdocs.yml": config, "hook.py": hook})
    okf("verify docs index --by human:lead --config mkdocs.yml")
    forge.start(okf, "docs")
    forge.give_key(okf, "human:*", "--config=mkdocs.yml")
    forge.open_pull({"terms.txt": "30 days."})
    forge.review("lead")
    event = forge.merge()
    assert forge.run("okf-sign-off.yml", "render", event)[0]
    (forge.temp / "ran").unlink()
    passes, said = forge.run("okf-sign-off.yml", "sign-off", event)
    assert (passes, (forge.temp / "ran").exists()) == (True, False), said
    assert verdict(okf, "index", "--config=mkdocs.yml", bundle="docs")["proven"]
    assert (
        "secrets."
        not in Path(".github/workflows/okf-sign-off.yml").read_text().split("\n  sign-off:")[0]
    )

"""The cache changes how long a command takes, and never what it says."""

import os
import random
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from mkdocs_okf import cache
from mkdocs_okf.bundle.document import Reader
from mkdocs_okf.cache import Cache
from mkdocs_okf.cli import main
from mkdocs_okf.project import project
from mkdocs_okf.project.snapshot import settled_stamps
from mkdocs_okf.query import search
from tests.sites import concept, write_files

NAMES = ("fares", "refunds", "zones", "team/rota", "team/pay")
WORDS = ("ferry", "ticket", "harbour", "season", "cabin", "deck")
OPTIONS = {
    "drafts": ("hide", "flag"),
    "deprecated": ("hide", "flag"),
    "min_trust": ("unverified", "unverified", "human-reviewed"),
    "exclude": ("team/", ""),
    "dialects": (True, False),
    "unreviewed_edits": ("hold", "hold", "show"),
    "history": (True, True, False),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(search, "_FEW_PAGES", 1)
    return tmp_path / "cache/mkdocs-okf"


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the files that are parsed."""
    paths, parse = [], Reader._parse
    monkeypatch.setattr(Reader, "_parse", lambda *args: paths.append(args[1]) or parse(*args))
    return paths


@pytest.fixture
def judgings(monkeypatch):
    times, judge = [], project.judge
    monkeypatch.setattr(project, "judge", lambda *args: times.append(args[1]) or judge(*args))
    return times


def answer(command, **environment):
    result = CliRunner().invoke(main, command.split(), env=environment, catch_exceptions=False)
    return result.exit_code, result.output


def wait_until_settled():
    """No publication is kept of a file so new that a further change might not show."""
    while None in settled_stamps(Path(), map(str, Path().rglob("*"))).values():
        time.sleep(0.01)


def built(**environment):
    assert answer("build kb", **environment)[0] == 0
    return {file: file.read_bytes() for file in Path("site").rglob("*") if file.is_file()}


class Team:
    """Does things at random to a bundle, its sources, its repository and its settings."""

    def __init__(self, seed, repo, monkeypatch):
        self.random, self.repo, self.options = random.Random(seed), repo, {}
        self.now = datetime.now(UTC)
        monkeypatch.setattr(project, "resolve_now", lambda given: given or self.now)
        write_files(
            Path(), {".gitignore": "site\n", "src/rates.py": "a\nb\nc\n", "kb/map.svg": "1"}
        )
        for name in NAMES:
            self.write(Path(f"kb/{name}.md"))
        self.change_a_setting()
        answer("verify kb fares refunds zones --by human:lead")
        repo.commit()

    def page(self):
        return self.random.choice(sorted(Path("kb").rglob("*.md")))

    def write(self, file=None):
        pick, day = self.random.choice, (self.now + timedelta(days=3)).date()
        text = " ".join(self.random.choices(WORDS, k=9))
        links = f"[a](/{pick(NAMES)}.md#part) [[{pick(WORDS)}]] ![[zones]] ![map](/map.svg)"
        links = " ".join(self.random.sample(links.split(), 3))
        keys = {
            "title": pick(WORDS),
            "tags": [pick(WORDS)],
            "sources": [pick([f"/{pick(NAMES)}.md", "repo://src/rates.py#L2", "repo://src"])],
            **pick([{}, {}, {"stale_after": day}, {"status": "draft"}, {"status": "deprecated"}]),
            **pick([{}, {}, {"supersedes": f"/{pick(NAMES)}.md"}]),
            **pick([{}, {}, {"verified": {"by": "human:early", "at": day}}]),
        }
        body = f"{text} %%quiet%% {links}\n\n## Part\n\n{pick(WORDS)}\n"
        write_files(Path(), {file or f"kb/{pick(NAMES)}.md": concept(body, **keys)})

    def edit_and_keep_size_and_time(self):
        page = self.page()
        status = page.stat()
        page.write_text(page.read_text().replace("ferry", "cabin").replace("deck", "desk"))
        os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))

    def hide(self):
        page = self.page()
        page.write_text(page.read_text().replace("type: Note", "publish: false\ntype: Note", 1))

    def delete(self):
        self.page().unlink()
        self.write()

    def move(self):
        answer(f"move kb {self.page().relative_to('kb')} {self.random.choice(WORDS)}.md")

    def edit_another_file(self):
        name = self.random.choice(["src/rates.py", "src/new.py", "kb/map.svg"])
        Path(name).write_text("\n".join(self.random.sample("abcd", 3)))

    def rename_a_source(self):
        min(Path("src").iterdir()).rename(f"src/{self.random.choice(WORDS)}.py")

    def sign(self):
        answer(f"verify kb {self.page().relative_to('kb')} --by human:lead")

    def stage(self):
        self.repo.git("add", "--all")

    def commit(self):
        self.repo.commit()

    def change_a_setting(self):
        name = self.random.choice(list(OPTIONS))
        self.options[name] = self.random.choice(OPTIONS[name])
        config = {"site_name": "S", "docs_dir": "kb", "plugins": [{"okf": self.options}]}
        Path("mkdocs.yml").write_text(yaml.safe_dump(config))

    def wait_a_day(self):
        self.now += timedelta(days=1.3)

    def act(self):
        self.random.choice(
            [
                *(self.write, self.edit_and_keep_size_and_time, self.hide, self.delete, self.move),
                *(self.edit_another_file, self.edit_another_file, self.rename_a_source),
                *(self.sign, self.stage, self.commit, self.change_a_setting, self.wait_a_day),
            ]
        )()


@pytest.mark.parametrize("seed", range(int(os.environ.get("OKF_SEEDS", 2))))
def test_after_any_changes_each_answer_is_the_one_without_it(repo, monkeypatch, judgings, seed):
    team, unjudged = Team(seed, repo, monkeypatch), 0
    for _ in range(14):
        team.act()
        wait_until_settled()
        for command in (
            f"search kb {team.random.choice(['ferry tiket', 'deck', 'quiet cabin --tag deck'])}",
            "search kb ferry ticket harbour season cabin deck --limit 20 --format json",
            f"show kb {team.page().relative_to('kb')}",
            team.random.choice(["check kb --format json", "review kb --format json"]),
        ):
            judgings.clear()
            cached = answer(command)
            unjudged += not judgings
            assert cached == answer(command, OKF_NO_CACHE="1"), command
    assert unjudged >= 14
    built()
    team.write(), team.write()
    assert built() == built(OKF_NO_CACHE="1")


def test_only_a_changed_file_is_parsed_again(okf, kb, parsed):
    kb.write({"a.md": concept("[b](b.md)"), "b.md": concept()})
    okf("check kb")
    kb.edit("b.md", "Text", "Words")
    parsed.clear()
    okf("check kb")
    assert parsed == ["b.md"]


def test_signing_reads_every_file_itself(okf, kb, parsed):
    kb.write({"a.md": concept(), "b.md": concept()})
    okf("check kb")
    parsed.clear()
    okf("verify kb a --by human:lead")
    assert {"a.md", "b.md"} <= set(parsed)


def test_a_page_goes_stale_at_once(okf, kb, monkeypatch, judgings):
    due = datetime(2030, 1, 1, tzinfo=UTC)
    kb.write({"a.md": concept(stale_after=due)})
    wait_until_settled()
    for seconds, is_stale in ((-9, False), (-1, False), (0, True), (-1, False)):
        now = due + timedelta(seconds=seconds)
        monkeypatch.setattr(project, "resolve_now", lambda _, now=now: now)
        assert ("Stale" in okf("show kb a")) == is_stale
    assert len(judgings) == 3


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("kb/map.svg", "2"),
        ("src/rates.py", "rate = 2"),
        ("src/deep/new.py", ""),
        (".gitignore", "rates.py"),
        ("kb/b.md", concept(publish=False)),
    ],
)
def test_a_change_to_any_file_that_a_verdict_rests_on_counts_at_once(okf, kb, repo, file, text):
    page = concept("![Map](map.svg) [b](b.md)", sources=["repo://src"])
    write_files(Path(), {"kb/a.md": page, "kb/b.md": concept(), "kb/map.svg": "1"})
    write_files(Path(), {"src/rates.py": "rate = 1", "src/other.py": ""})
    okf("verify kb a --by human:lead")
    wait_until_settled()
    before = answer("show kb a")
    write_files(Path(), {file: text})
    assert before != answer("show kb a") == answer("show kb a", OKF_NO_CACHE="1")


def test_a_page_that_another_supersedes_stays_deprecated(okf, kb):
    kb.write({"old.md": concept(), "new.md": concept(supersedes="old.md")})
    wait_until_settled()
    first = okf("show kb old --format json")
    assert '"superseded_by": "new"' in first
    assert okf("show kb old --format json") == first


def test_fetching_the_history_counts_at_once(okf, kb, repo):
    kb.write({"a.md": concept(verified={"by": "human:lead", "at": "2026-01-01"})})
    repo.commit(), repo.commit()
    repo.enter_shallow_clone()
    wait_until_settled()
    assert "Human-reviewed" not in okf("show kb a")
    repo.git("fetch", "--unshallow")
    assert "Human-reviewed" in okf("show kb a")


def test_two_builds_on_one_day_are_the_same(okf, kb, monkeypatch):
    kb.write({"a.md": concept("[b](b.md)", stale_after="2099-01-01"), "b.md": concept()})
    sites = []
    for hour in (8, 17):
        now = datetime(2030, 1, 1, hour, hour, hour, tzinfo=UTC)
        monkeypatch.setattr("mkdocs_okf.mkdocs_plugin.state.resolve_now", lambda _, now=now: now)
        sites.append(built(OKF_NO_CACHE="1"))
    assert b"1 Jan 2030" in sites[0][Path("site/a/index.html")]
    assert sites[0] == sites[1]


def flip_bytes(file):
    data, chance = bytearray(file.read_bytes()), random.Random(1)
    for _ in range(len(data) // 200):
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    file.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"no database" * 999),
        lambda file: file.write_bytes(file.read_bytes()[:20_000]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"fourteen", b"nineteen")),
        flip_bytes,
    ],
)
def test_damage_costs_only_time_and_only_once(okf, kb, folder, parsed, damage):
    kb.write({"a.md": concept("Within fourteen days."), "b.md": concept()})
    wait_until_settled()
    right = okf("show kb a")
    for harm in (damage, id):
        Cache.of_user().close()
        cache._in_folder.cache_clear()
        harm(folder / "cache.sqlite")
        assert okf("show kb a") == right
    parsed.clear()
    assert (okf("show kb a"), parsed) == (right, [])


def test_a_busy_one_is_still_read(okf, kb, folder, parsed, monkeypatch):
    monkeypatch.setattr(cache, "_PATIENCE", 0.01)
    kb.write({"a.md": concept()})
    okf("check kb")
    kb.write({"b.md": concept()})
    with closing(sqlite3.connect(folder / "cache.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "No findings in 2 files" in okf("check kb")
    assert parsed == ["a.md", "b.md"]


@pytest.mark.parametrize("trouble", ["max_page_count = 4", "query_only = ON"])
def test_a_full_or_read_only_one_keeps_what_it_has(tmp_path, trouble):
    some = Cache(tmp_path / "file")
    some.put("old", 1)
    some._database().execute(f"PRAGMA {trouble}")
    some.put("new", "x" * 10**6)
    assert (some.get("old"), some.get("new")) == (1, None)


def test_the_oldest_entries_make_room(tmp_path):
    some = Cache(tmp_path / "file", limit=10**6)
    for number in range(1000):
        some.put(str(number), bytes(5_000))
    some.close()
    assert (some.get("0"), some.get("999")) == (None, bytes(5_000))
    assert (tmp_path / "file").stat().st_size < 1.1 * 10**6


def test_it_is_private_and_a_folder_that_is_not_is_left_alone(okf, kb, folder, monkeypatch):
    kb.write({"a.md": concept()})
    okf("check kb")
    assert folder.stat().st_mode & 0o777 == 0o700
    planted = Path("in-checkout/mkdocs-okf").absolute()
    planted.mkdir(0o755, parents=True)
    for home in (planted.parent, kb.root.absolute() / "a.md"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(home))
        assert "No findings" in okf("check kb")
    assert not list(planted.iterdir())


def test_processes_can_fill_it_at_once(okf, kb):
    kb.write({f"p{n}.md": concept(f"Page {n} [next](p{n + 1}.md)") for n in range(250)})
    command = [Path(sys.executable).with_name("okf"), "search", "kb", "page", "7"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    said = {each.communicate()[0] for each in processes}
    assert said == {okf("search kb page 7"), answer("search kb page 7", OKF_NO_CACHE="1")[1]}
    assert re.match(r"- p7\n", said.pop())

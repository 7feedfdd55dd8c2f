"""The search index as it is written."""

import gzip
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread
from typing import Any

import pytest

from mkdocs_okf.search import shards
from mkdocs_okf.search.documents import LISTING_LIMIT, search_text
from mkdocs_okf.search.index import Indexer
from mkdocs_okf.search.records import Record
from mkdocs_okf.site.summaries import PageSummary, TrustSummary

FOLDER = "_okf/search"
posix_only = pytest.mark.skipif(os.name != "posix", reason="stands a script in for Pagefind")


def record(name: str, html: str = "<p>Words</p>", **fields: Any) -> Record:
    entry = PageSummary(name.title(), f"{name}/")
    return Record(entry=entry, text=search_text(entry, html), **fields)


def status(site: Path) -> Any:
    return json.loads((site / FOLDER / "status.json").read_text())


def catalog(site: Path) -> Any:
    return json.loads(gzip.decompress((site / FOLDER / "catalog.bin").read_bytes()))


def files(site: Path) -> dict[Path, bytes]:
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def stand_in(folder: Path, monkeypatch: pytest.MonkeyPatch, code: str) -> None:
    script = folder / "pagefind"
    script.write_text(f"#!{sys.executable}\nimport os, sys, time\n{code}\n")
    script.chmod(0o755)
    monkeypatch.setenv("PAGEFIND_BINARY_PATH", str(script))


@pytest.mark.parametrize(
    "chrome",
    [
        '<span class="okf-mark okf-mark--stale" hidden>chrome</span>',
        '<span data-x="1" class="okf-marks"><span class="a okf-mark">chrome</span></span>',
        '<a class="headerlink" href="#a">chrome</a>',
        '<sup class="okf-cite"><a href="#a">chrome</a></sup>',
        "<script>chrome</script>",
        "<!-- <b>chrome</b> -->",
    ],
)
def test_chrome_is_not_indexed(chrome: str) -> None:
    assert record("a", f"<p>before{chrome} after</p>").text.words.words == "a before after"


def test_bundle_text_cannot_instruct_pagefind() -> None:
    markup = "<i data-pagefind-body>x</i>"
    entry = PageSummary(markup, "a/", markup, markup)
    written = search_text(entry, f"{markup} &lt;i&gt;", [markup])
    assert "<" not in written.words.words


def test_only_the_start_of_a_long_listing_is_indexed() -> None:
    html = "<li>first</li>" + "<li>item</li>" * (LISTING_LIMIT // 10) + "<li>last</li>"
    assert "last" in record("a", html).text.words.words
    listing = search_text(PageSummary("Log", "log/"), html, is_listing=True)
    assert "first" in listing.words.words
    assert "last" not in listing.words.words


def test_only_the_files_in_use_are_written(tmp_path: Path) -> None:
    Indexer().index([record("a")], tmp_path, "pt_BR", Event())
    assert {
        path.name for path in files(tmp_path) if not path.name.startswith(("none", "pagefind.none"))
    } == {
        "status.json",
        "catalog.bin",
        "words.bin",
        "pagefind.js",
        "pagefind-entry.json",
        "wasm.unknown.pagefind",
    }


def test_the_catalog_names_each_pages_fragment(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(shards, "SHARD_SIZE", 30)
    successor = PageSummary("P1", "p1/", standing=TrustSummary("draft"))
    records = [record(f"p{n}", f"P{n}.") for n in range(12)] + [
        record("old", "Old.", successor=successor)
    ]
    Indexer().index(records, tmp_path, "en", Event())
    assert len(status(tmp_path)["shards"]) > 1
    written = catalog(tmp_path)
    assert len(written["pages"]) == 13
    for id_, (title, *_) in zip(written["ids"], written["pages"], strict=True):
        (fragment,) = tmp_path.rglob(f"{id_}.bin")
        assert f'"{title}."'.encode() in gzip.decompress(fragment.read_bytes())
    assert written["successors"]["old/"]["standing"]["status"] == "draft"


def test_two_builds_are_identical(tmp_path: Path) -> None:
    records = [record(f"p{n}", f"<p>Café cafe word{n} 知识</p>") for n in range(60)]
    Indexer().index(records, tmp_path / "a", "en", Event())
    Indexer().index(records[::-1], tmp_path / "b", "en", Event())
    assert files(tmp_path / "a") == files(tmp_path / "b")


def test_an_edit_rewrites_one_shard_and_equals_a_clean_build(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(shards, "SHARD_SIZE", 30)
    records = [record(f"p{n}") for n in range(12)]
    site, indexer = tmp_path / "site", Indexer()
    indexer.index(records, site, "en", Event())
    before = {path: path.stat().st_mtime_ns for path in site.rglob("pagefind-entry.json")}
    records[3] = record("p3", "<p>Other</p>")
    indexer.index(records, site, "en", Event())
    after = {path: path.stat().st_mtime_ns for path in site.rglob("pagefind-entry.json")}
    assert len(before) > 1
    assert len(after.items() - before.items()) == 1
    Indexer().index(records, tmp_path / "clean", "en", Event())
    assert files(site) == files(tmp_path / "clean")


def test_a_site_without_pages(tmp_path: Path) -> None:
    Indexer().index([], tmp_path, "en", Event())
    assert status(tmp_path)["shards"] == []


@posix_only
def test_a_run_can_be_cancelled_and_run_again(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    pid, site, indexer = tmp_path / "pid", tmp_path / "site", Indexer()
    stand_in(tmp_path, monkeypatch, f"open('{pid}', 'w').write(str(os.getpid())); time.sleep(600)")
    stop = Event()
    running = Thread(target=indexer.index, args=([record("a")], site, "en", stop))
    running.start()
    wait_until(lambda: pid.exists() and pid.read_text())
    assert status(site) == {"state": "building"}
    stop.set()
    running.join()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)

    monkeypatch.delenv("PAGEFIND_BINARY_PATH")
    indexer.index([record("a")], site, "en", Event())
    assert status(site)["state"] == "ready"
    assert not caplog.records


@posix_only
@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("sys.exit('disk full')", "status 1: disk full"),
        ("os._exit(137)", "out of memory"),
        ("pass", "pagefind-entry.json"),
    ],
)
def test_a_failure_is_one_warning(
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    caplog: pytest.LogCaptureFixture,
    code: str,
    reason: str,
) -> None:
    stand_in(tmp_path, monkeypatch, code)
    Indexer().index([record("a")], tmp_path, "en", Event())
    (warning,) = caplog.records
    assert warning.levelname == "WARNING"
    assert reason in warning.getMessage()
    assert status(tmp_path) == {"state": "failed"}


def test_the_forms_of_a_word_are_those_of_the_sites_language(tmp_path: Path) -> None:
    Indexer().index([record("a", "<p>Häuser, Haus</p>")], tmp_path, "de", Event())
    assert gzip.decompress((tmp_path / FOLDER / "words.bin").read_bytes()) == b"haus hauser"

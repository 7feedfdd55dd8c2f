"""The banner, listings, search, the graph, the queue, the exports and the commands agree."""

import gzip
import json
import random
from datetime import datetime

import lxml.html
import pytest
import yaml
from click.testing import CliRunner

from mkdocs_okf.cli import main
from mkdocs_okf.trust.warnings import WARNINGS
from tests.sites import concept, words

NAMES = [f"p{number:02}" for number in range(24)]
EARLY, LATE = "2026-10-01T00:00:00Z", "2027-10-01T00:00:00Z"
LABELS = {
    **{name: kind.words for name, kind in WARNINGS.items()},
    "unverified": "Unverified",
    "machine-confirmed": "Machine-confirmed",
    "human-reviewed": "Human-reviewed",
}


def random_bundle(seed):
    rng = random.Random(seed)
    choices = {
        "status": [None] * 6 + ["draft", "wip", "deprecated", "retired"],
        "stale_after": [None, None, None, "2026-01-01", "2027-01-01", "2030-01-01"],
        "generated": [None, {"by": "w/1", "at": "2026-02-01"}, {"by": "w/1", "at": "2026-06-01"}],
        "verified": [
            None,
            *({"by": by, "at": "2026-04-01"} for by in ("human:a", "human:b", "w/2")),
        ],
        "superseded_by": [None] * 60 + [f"{name}.md" for name in NAMES],
    }
    return {
        f"{name}.md": concept(
            sources=[f"{other}.md" for other in rng.sample(NAMES, rng.choice([0, 1, 1, 2]))],
            **{key: rng.choice(values) for key, values in choices.items()},
        )
        for name in NAMES
    }


def shown(element, now):
    """The marks that clock.js leaves visible."""
    if (since := element.get("data-okf-from")) and since > now:
        return set()
    inner = element.get("data-okf-html")
    children = lxml.html.fragments_fromstring(inner.strip()) if inner else element
    own = {name.removeprefix("okf-mark--") for name in element.classes} & LABELS.keys()
    if element.tag == "p":  # any marks inside are those of the pages that it links to
        return own
    return own.union(*(shown(child, now) for child in children))


def from_data(standing, now):
    """As site.js reads it."""
    warnings = standing.get("warnings", {}).items()
    return {standing["tier"], *(name for name, since in warnings if since is True or since <= now)}


def from_words(text):
    return {name for name, label in LABELS.items() if label in text.strip(".*)").split(", ")}


def in_the_browser(site, now):
    """For each view, each concept's marks."""
    graph = json.loads(site.read("_okf/graph/graph.json"))
    (file,) = site.path.glob("_okf/search/**/catalog*")
    catalog = json.loads(gzip.decompress(file.read_bytes()))
    nodes = zip(graph["nodes"]["title"], graph["nodes"]["standing"], strict=True)
    rows = site.page("_okf/types/note/").select(".okf-rows li")
    return {
        "banner": {id_: shown(site.page(f"{id_}/").banner, now) for id_ in site.concepts},
        "listing": {words(row[0]): shown(row, now) for row in rows},
        "graph": {title: from_data(graph["standings"][number], now) for title, number in nodes},
        "search": {
            p[0]: from_data(catalog["kinds"][p[2]]["standing"], now) for p in catalog["pages"]
        },
    }


def in_the_exports(site):
    lines = [line for line in site.read("llms.txt").splitlines() if line.startswith("- [p")]
    verdicts = {id_: site.read(f"{id_}.md").partition("Verdict as of ")[2] for id_ in site.concepts}
    return {
        "llms.txt": {line[3:6]: from_words(line.rpartition("(")[2]) for line in lines},
        "markdown": {
            id_: from_words(text[12:].partition("\n")[0]) for id_, text in verdicts.items()
        },
    }


def from_the_command(tmp_path, now):
    arguments = ["check", str(tmp_path / "docs"), "--no-config", "--now", now, "--format", "json"]
    names = {"stale": "stale", "review-outdated": "outdated", "weak-foundation": "weak"}
    names["source-changed"] = "source-changed"
    marks = {name: set() for name in NAMES}
    for each in json.loads(CliRunner().invoke(main, arguments).stdout)["findings"]:
        marks[each["file"][:3]] |= {names[each["name"]]} if each["name"] in names else set()
    return marks


@pytest.mark.parametrize(
    ("seed", "options"),
    list(
        enumerate(
            [
                {},
                {"deprecated": "hide"},
                {"drafts": "hide"},
                {"min_trust": "machine-confirmed"},
                {"min_trust": "human-reviewed", "drafts": "hide", "deprecated": "hide"},
            ]
        )
    ),
)
def test_every_view_agrees(build, tmp_path, monkeypatch, seed, options):
    def built_at(now):
        monkeypatch.setattr(
            "mkdocs_okf.mkdocs_plugin.state.resolve_now", lambda _: datetime.fromisoformat(now)
        )
        return build(random_bundle(seed), now=None, search=True, **options)

    site = built_at(EARLY)
    read_later = in_the_browser(site, LATE)
    for now in (EARLY, LATE):
        site = built_at(now) if now == LATE else site
        views = in_the_browser(site, now) | in_the_exports(site)
        banners, checked = views["banner"], from_the_command(tmp_path, now)
        assert len(banners) > 2
        assert views == dict.fromkeys(views, banners)
        queue = {
            task["title"]: task
            for task in json.loads(site.read("_okf/review/review.json"))["tasks"]
        }
        for id_, marks in banners.items():
            listed = site.concepts[id_]
            assert {listed["tier"], *listed["warnings"]} == marks
            assert (
                yaml.safe_load(site.read(f"{id_}.md").split("---")[1])["status"] == listed["status"]
            )
            if "deprecated" not in marks:
                assert from_data(queue[id_], now) == marks
                found = {"weak" if name.startswith("relies-on") else name for name in marks}
                assert checked[id_] == found & {"stale", "outdated", "weak", "source-changed"}
                reasons = {reason for reason, _, _ in queue[id_].get("calls", ())}
                assert ("source_changed" in reasons) == ("source-changed" in marks)
    assert read_later == dict.fromkeys(read_later, read_later["banner"])
    # Only a rebuild tells that a hidden page has gone stale, since its date is not published.
    unknowable = {"relies-on-stale"} if options else set()
    assert {id_: marks - unknowable for id_, marks in read_later["banner"].items()} == {
        id_: marks - unknowable for id_, marks in banners.items()
    }

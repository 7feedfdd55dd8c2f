"""A program or a config that was written against the release keeps working."""

import inspect
import json
from importlib.metadata import EntryPoint
from pathlib import Path

import click
import pytest
from mkdocs.plugins import BasePlugin

import mkdocs_okf
from mkdocs_okf.cli import main
from tests.compat.release import NOW, RELEASED, build, okf, page, read

FINDINGS = {
    ("broken-link", "warning", "metrics/margin.md", 6),
    ("review-outdated", "warning", "policies/hours.md", 6),
    ("stale", "error", "policies/refunds.md", 4),
}


def parameters_of(name, kind):
    command = main
    for word in name.split()[1:]:
        command = command.get_command(click.Context(command), word)
        assert command, f"`{name}` is gone"
    return [each for each in command.params if isinstance(each, kind)]


def concepts_in(file):
    return {concept["id"]: concept for concept in json.loads(read(file))["concepts"]}


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_takes_its_options(name):
    released, options = RELEASED["commands"][name], parameters_of(name, click.Option)
    by_flag = {flag: each for each in options for flag in each.opts + each.secondary_opts}
    for usage in released.get("options", []):
        flag, _, value = usage.removesuffix("...").partition(" ")
        option = by_flag[flag]
        assert (option.is_flag or option.count) == (not value), usage
        assert option.multiple or not usage.endswith("..."), usage
        if isinstance(option.type, click.Choice):
            assert set(value.split("|")) <= set(option.type.choices), usage
    required = {by_flag[flag] for flag in released.get("required", [])}
    assert {option for option in options if option.required} <= required


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_takes_its_arguments(name):
    released = RELEASED["commands"][name].get("arguments", [])
    arguments = parameters_of(name, click.Argument)
    for usage, argument in zip(released, arguments[: len(released)], strict=True):
        assert argument.nargs == -1 or "..." not in usage, usage
        assert not (argument.required and usage.endswith("?")), usage
    assert not any(added.required for added in arguments[len(released) :])


def test_check_prints_its_json():
    line = "check signed --now 2027-01-01 --rule stale=error --format json"
    findings = json.loads(okf(line, exits=1))["findings"]
    assert {(f["name"], f["level"], f["file"], f["line"]) for f in findings} >= FINDINGS
    assert all(finding["message"] for finding in findings)


def test_the_plugin_is_at_its_entry_point():
    plugin = EntryPoint("okf", "mkdocs_okf.plugin:OkfPlugin", "mkdocs.plugins").load()
    assert issubclass(plugin, BasePlugin)
    for option, values in RELEASED["plugin_options"].items():
        for value in values:
            assert plugin().load_config({option: value}) == ([], [])
    assert plugin().load_config({"rules": dict.fromkeys(RELEASED["findings"], "note")}) == ([], [])


@pytest.mark.parametrize(
    ("options", "left_out"),
    [
        ({"deprecated": "hide"}, {"metrics/takings"}),
        ({"drafts": "hide"}, {"metrics/margin"}),
        ({"exclude": "policies/"}, {"policies/hours", "policies/refunds"}),
        (
            {"min_trust": "machine-confirmed"},
            {"metrics/margin", "metrics/takings", "policies/hours"},
        ),
    ],
)
def test_an_option_leaves_out_the_same_pages(options, left_out):
    build(**options)
    assert concepts_in("okf.json").keys() - concepts_in("site/okf.json").keys() == left_out


def test_the_site_keeps_its_urls():
    okf("build signed --out site")
    files = [f"site{url}index.html" if url[-1] == "/" else f"site{url}" for url in RELEASED["urls"]]
    assert [file for file in files if not Path(file).is_file()] == []


def test_okf_json_says_the_same():
    build()
    assert json.loads(read("site/okf.json"))["format"] == 1
    built = concepts_in("site/okf.json")
    for id_, released in concepts_in("okf.json").items():
        assert {key: built[id_][key] for key in released} == released


def test_a_page_keeps_its_selectors():
    build()
    revenue = page("metrics/revenue")
    verdict = "[data-tier=human-reviewed][data-status=stable][data-freshness=fresh]"
    assert revenue.select(f"[data-okf-banner]{verdict}")
    assert "Sales in the café" in revenue.select_one("[data-okf-body]").text
    assert "The refund policy" in revenue.select_one("[data-okf-sources]").text
    assert "Margin" in revenue.select_one("[data-okf-backlinks]").text


def test_the_python_names_are_public():
    kinds = "functions", "classes", "enumerations", "exceptions"
    assert {name for kind in kinds for name in RELEASED[kind]} <= set(mkdocs_okf.__all__)


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_a_function_takes_its_arguments(name):
    released, signature = RELEASED["functions"][name], inspect.signature(getattr(mkdocs_okf, name))
    positional, keywords = released["positional"], released.get("keywords", [])
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional[: released["required"]])
    signature.bind(*positional, **dict.fromkeys(keywords))
    signature.bind(**dict.fromkeys(positional + keywords))


@pytest.mark.parametrize("name", RELEASED["enumerations"])
def test_an_enumeration_keeps_its_members(name):
    for value in RELEASED["enumerations"][name]:
        assert getattr(mkdocs_okf, name)[value.upper().replace("-", "_")] == value


def test_the_objects_keep_their_attributes():
    bundle = mkdocs_okf.load_bundle("signed")
    objects = {
        "Bundle": bundle,
        "Document": bundle.concepts["metrics/revenue"],
        "Verdict": mkdocs_okf.judge(bundle, NOW)["metrics/revenue"],
        "Finding": mkdocs_okf.check(bundle, NOW)[0],
    }
    for name, attributes in RELEASED["classes"].items():
        assert isinstance(objects[name], getattr(mkdocs_okf, name))
        assert [each for each in attributes if not hasattr(objects[name], each)] == []


def test_the_functions_give_the_same_answers():
    bundle = mkdocs_okf.load_bundle("signed")
    revenue = bundle.concepts["metrics/revenue"]
    assert bundle.root == Path("signed").resolve()
    assert (revenue.path, revenue.title) == ("metrics/revenue.md", "Revenue")
    assert (revenue.type, revenue.tags, revenue.status) == ("Metric", ("finance",), "stable")
    findings = mkdocs_okf.check(bundle, NOW, rules={"stale": "error"})
    assert {(each.name, each.level, each.file, each.line) for each in findings} >= FINDINGS
    with pytest.raises(mkdocs_okf.BundleError):
        mkdocs_okf.load_bundle("missing")

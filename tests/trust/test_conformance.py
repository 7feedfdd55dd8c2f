import pytest

from tests.bundle.samples import PROJECT
from tests.sites import concept


def declaring(version):
    return {"index.md": f'---\nokf_version: "{version}"\n---\n# Home\n'}


@pytest.mark.parametrize(
    ("files", "clauses"),
    [
        ({"a.md": concept("[x](gone.md)", status="odd", stale_after="soon")}, (None, None, None)),
        ({"a.md": "# Plain\n"}, ("§9 (1)", "§11 (1)", None)),
        ({"a.md": "<!-- c -->\n" + concept()}, ("§9 (1)", "§11 (1)", None)),
        ({"a.md": "---\ntitle: A\n---\n"}, ("§9 (2)", "§11 (2)", None)),
        ({"a.md": "---\ntype: A\ntitle: a: b\n---\n"}, ("§9 (1)", "§11 (1)", "§11.1 (1)")),
        ({"d/index.md": "---\ntitle: D\n---\n"}, ("§6", "§8", "§8")),
        ({"log.md": "# Log\n\n## May 3rd\n* A.\n"}, ("§7", "§9", "§9")),
        ({"log.md": "## 2026-02-30\n"}, ("§7", "§9", "§9")),
        ({"log.md": "---\ntype: Log\n---\n## 2026-05-03\n"}, (None, None, "§9")),
    ],
)
def test_a_bundle_is_held_to_the_version_that_it_declares(okf, kb, files, clauses):
    for version, clause in zip(("0.1", "0.2", "0.3"), clauses, strict=True):
        kb.write(files | declaring(version))
        said = okf("check kb --conformance", status=int(bool(clause)))
        assert f"{'does not conform' if clause else 'conforms'} to OKF {version}." in said
        assert clause is None or f"{clause}: " in said


def test_without_a_version_and_with_an_unknown_one(okf, kb):
    kb.write({"a.md": concept()})
    assert "conforms to OKF 0.2, the latest release" in okf("check kb --conformance")
    kb.write(declaring("9"))
    assert "declare one of 0.1, 0.2, 0.3" in okf("check kb --conformance", status=1)


def test_an_ordinary_check_has_notes_on_these(okf, kb):
    untyped = concept(computation="log.md", parameters=[{"name": "day"}])
    kb.write({"log.md": "## May 3rd\n", "d/index.md": "---\ntitle: D\n---\n", "a.md": untyped})
    assert "note: off-spec (3)" in okf("check kb --fail-on warning")


@pytest.mark.parametrize("name", ["tidewater", "toolshed", "invoice-dates"])
def test_the_examples_conform(okf, name):
    assert "No findings" in okf("check --conformance", str(PROJECT / "bundles" / name))

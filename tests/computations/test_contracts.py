"""What `okf check` says about a computation's SQL, and what its page offers."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from mkdocs_okf import check, load_bundle
from tests.bundle.samples import PROJECT
from tests.computations.desk import YEAR, computation, okf
from tests.sites import write_files

HEAD = """---
type: Attested Computation
runtime: {}
attester: {{resource: "mkdocs-okf:builtin"}}
parameters:
  - {{name: a, type: date}}
  - {}
---
"""


def page(sql, second="{name: b, type: string}", runtime="postgres"):
    """The second parameter is on line 7, and the SQL starts on line 11."""
    return f"{HEAD.format(runtime, second)}# Computation\n```\n{sql}\n```\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (page("SELECT @a, @b, '@c' -- @d"), []),
        (page("SELECT @a,\n  @b, @c,\n  @c"), ["q.md:12 undeclared-parameter"]),
        (page("SELECT @a -- @b"), ["q.md:7 unused-parameter"]),
        (page("SELECT @a,\n@b FROM (t", runtime="BigQuery"), ["q.md:12 invalid-sql"]),
        (page("UPDATE t SET a = @a", runtime="sqlite"), ["q.md:11 invalid-sql"]),
        (page("SELECT @a, :b"), ["q.md:11 invalid-sql"]),
        (page("SELECT @a, @b, $1"), ["q.md:11 invalid-sql"]),
        (page("SELECT @a, @b", "{name: b, type: uuid}"), ["q.md:7 invalid-parameter"]),
        (page("SELECT @a", "{name: a, type: date}"), ["q.md:6 invalid-parameter"]),
        (
            page("SELECT @a", "{name: b-c, type: date}"),
            ["q.md:7 invalid-parameter", "q.md:7 unused-parameter"],
        ),
        (page("SELECT @a, @b", "{name: b}"), ["q.md:7 off-spec"]),
        (page("print(1)", runtime="python"), []),
        (page(""), ["q.md:1 missing-computation"]),
        (
            {"q.md": computation("", computation="q.sql"), "q.sql": "\nSELECT\n@a"},
            ["q.sql:3 undeclared-parameter"],
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_findings(files, expected):
    write_files(Path("kb"), {"q.md": files} if isinstance(files, str) else files)
    assert [f"{f.file}:{f.line} {f.name}" for f in check(load_bundle("kb"))] == expected


def test_the_command_reports_them_and_since_only_the_new():
    def found(*options):
        said = okf("check", "kb", "--format=json", "--rule=invalid-sql=error", *options, status=1)
        return [each["file"] for each in json.loads(said.stdout)["findings"]]

    write_files(Path("kb"), {"old.md": computation("DROP TABLE t")})
    identity = "-c user.name=Steward -c user.email=steward@example.org -c commit.gpgsign=false"
    for words in ("init", "add kb", f"{identity} commit -m Start"):
        subprocess.run(["git", *words.split()], check=True, capture_output=True)
    write_files(Path("kb"), {"new.md": computation("DROP TABLE t")})
    assert (found(), found("--since=HEAD")) == (["new.md", "old.md"], ["new.md"])


def test_sqlglot_is_loaded_only_to_check_sql():
    write_files(Path(), {"sql/q.md": computation("SELECT 1"), "dbt/q.md": computation("x", "dbt")})
    code = """import sys; from mkdocs_okf.cli import main
for words in ("build sql --out site", "check dbt", "check sql"):
    main(words.split(), standalone_mode=False)
    print("loaded", sorted({"sqlglot", "sqlalchemy"} & sys.modules.keys()))"""
    said = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    loaded = [line for line in said.stdout.splitlines() if line.startswith("loaded")]
    assert loaded == ["loaded []", "loaded []", "loaded ['sqlglot']"]


def test_the_line_on_a_page_runs_that_computation(build, on_sqlite, monkeypatch):
    names = ["plain/été", "it's; touch x & (y)", "-h", "~root", "$(touch x)", "a`b`", "%PATH%"]
    files = {f"{name}.md": computation(on_sqlite.sql, parameters=YEAR) for name in names}
    others = {
        "dbt.md": computation("x", "dbt"),
        "odd.md": computation("SELECT 1", parameters=[{"name": "a; touch x", "required": True}]),
        "optional.md": computation("SELECT @a", "bigquery", [{"name": "a"}]),
    }
    site = build(files | others)
    lines = {
        id_: site.page(unquote(entry["url"])).text(".okf-run code")
        for id_, entry in site.concepts.items()
    }
    assert (lines["dbt"], lines["odd"], lines["optional"]) == ("", "", "okf run . optional")
    assert {lines[name] for name in names[4:]} == {
        "okf run . CONCEPT --param year=INTEGER --db FILE"
    }
    monkeypatch.chdir("docs")
    for name in names[:4]:
        line = lines[name].replace("INTEGER", "2026").replace("FILE", "../data.db")
        script = f"okf() {{ printf '%s\\n' \"$@\"; }}; {line}"
        words = subprocess.run(["sh", "-c", script], check=True, capture_output=True, text=True)
        assert json.loads(okf(*words.stdout.splitlines()).stdout)["concept"] == name


def test_a_new_user_follows_the_docs_page():
    text = (PROJECT / "docs/attesting.md").read_text("utf-8")
    blocks = re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", text, re.M | re.S)
    shutil.copytree(PROJECT / "bundles/tidewater", "bundles/tidewater")
    for line in "".join(code for _, language, code in blocks if language == "sh").splitlines():
        command, _, file = line.partition(" > ")
        program, *words = shlex.split(command)
        if program == "python":
            subprocess.run([sys.executable, *words], check=True)
        else:
            printed = okf(*words).stdout
        if file:
            Path(file).write_text(printed)
    shown = {language: code for _, language, code in blocks}
    assert printed == shown["json"]
    write_files(Path("kb"), {"q.md": shown["markdown"]})
    assert check(load_bundle("kb")) == []
    for name, values, first_row in [
        ("active-riders-on-a-day", ["day=2026-08-31"], [3]),
        ("active-riders-on-a-day", ["day=2026-08-31", "plan=casual"], [1]),
        (
            "availability-by-station",
            ["first_day=2026-08-01", "last_day=2026-08-31"],
            ["Observatory", 50],
        ),
    ]:
        where = ["bundles/tidewater", f"computations/{name}", "--db=tidewater.db"]
        receipt = okf("run", *where, *(f"--param={each}" for each in values)).stdout
        assert list(json.loads(receipt)["result"][0].values()) == first_row
        okf("attest", *where, "--receipt=-", stdin=receipt)


def test_a_renamed_column_in_quotes_is_an_error_and_no_string(on_sqlite):
    on_sqlite.define("""SELECT sum("cents"), 'a "b"' FROM "orders" -- "c" """)
    receipt = on_sqlite.run()
    assert next(iter(receipt["result"][0].items())) == ('sum("cents")', 1059)
    on_sqlite.change_data("ALTER TABLE orders RENAME COLUMN cents TO amount")
    assert "no such column: cents" in on_sqlite.refusal()
    receipt["result"][0]['sum("cents")'] = 0
    assert "no such column: cents" in on_sqlite.cannot_check(receipt)


@pytest.mark.parametrize("word", ["Y", "on", "TRUE", "mandatory"])
def test_other_words_for_required(on_sqlite, word):
    on_sqlite.define("SELECT @a", [{"name": "a", "type": "string", "required": word}])
    assert "'a'" in on_sqlite.refusal(status=2)


def test_a_run_notes_a_status_that_it_does_not_know(on_sqlite):
    on_sqlite.define("SELECT 1", status="active")
    assert "has the status 'active'" in okf("run", "kb", "q", *on_sqlite.access).stderr
    on_sqlite.define("SELECT 1", status="retired")
    assert "is deprecated" in on_sqlite.refusal()


def declare(version):
    write_files(Path("kb"), {"index.md": f'---\nokf_version: "{version}"\n---\n'})


@pytest.mark.parametrize(
    "page",
    [
        computation("SELECT 1").replace("```sql\n", "    ").replace("```\n", ""),
        computation("", computation="kb/q.sql"),
    ],
)
def test_version_0_3_forbids_a_computation_that_is_found_by_guessing(on_sqlite, page):
    write_files(Path("kb"), {"q.md": page, "q.sql": "SELECT 1"})
    declare("0.2")
    on_sqlite.attest(receipt := on_sqlite.run())
    declare("0.3")
    assert "OKF 0.3 §10.3" in on_sqlite.refusal()
    assert "OKF 0.3 §10.3" in on_sqlite.cannot_check(receipt)


def test_in_version_0_3_a_run_returns_the_fields_that_the_executor_lists(on_sqlite):
    declare("0.3")
    on_sqlite.define("SELECT 1", executor={"resource": "q.md", "receipt": ["executed_sql"]})
    receipt = on_sqlite.run()
    on_sqlite.attest(receipt)
    assert "lacks 'executed_sql'" in on_sqlite.fails({"result": receipt["result"]})
    on_sqlite.define("SELECT 1", executor={"resource": "q.md", "receipt": ["job_id"]})
    assert "A run must return 'job_id'" in on_sqlite.refusal()

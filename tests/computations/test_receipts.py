"""A receipt is read however a shell saved it, and a bad one gets a verdict, not a traceback."""

import json
from pathlib import Path

import pytest

from tests.computations.desk import okf


def test_as_shells_save_it(on_sqlite):
    on_sqlite.define("SELECT 'é站🚲' AS name")
    printed = okf("run", "kb", "q", "--db=data.db").stdout
    assert printed.isascii()
    text = json.dumps(json.loads(printed), ensure_ascii=False, indent=1).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        on_sqlite.attest(text.encode(encoding), "--value=é站🚲")
    okf("attest", "kb", "q", "--db=data.db", "--receipt=-", stdin=text.encode("utf-16"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "it is empty"),
        (b'Note: hello\n{"result": []}', "line 1 is not JSON"),
        (b'{"result": ["\xe9"]}', "neither UTF-8 nor UTF-16"),
        (b"[750]", "not a JSON object"),
        (b'{"result": [1], "result": [750]}', "'result' twice"),
        (b'{"result": [1e99999999999999999999]}', "beyond any range"),
        (b'{"result": ' + b"[" * 500 + b"]" * 500 + b"}", "nested too deeply"),
        (b"[" * 100_000, "nested too deeply"),
        (b"{}", "no `result`"),
        (b'{"format": 1, "result": []}', "no `concept`"),
        (b'{"format": true, "result": []}', "`format` is true"),
        (b'{"result": [], "executed_sql": 5}', "`executed_sql` is 5, not text"),
        (b'{"result": [], "parameters": [2026]}', "not an object"),
        (b'{"result": [], "parameters": {"year": [2026]}}', "not a single value"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_receipts(on_sqlite, data, reason):
    said = on_sqlite.fails(data)
    assert said.startswith("The file 'receipt.json' is no usable receipt: ")
    assert reason in said


def test_a_later_format(on_sqlite):
    assert "upgrade mkdocs-okf" in on_sqlite.cannot_check(on_sqlite.run(year=2026) | {"format": 2})


def test_a_missing_file(on_sqlite):
    said = okf("attest", "kb", "q", "--receipt=gone.json", status=2).stderr
    assert said.startswith("Error: The file 'gone.json' can't be read")


def test_a_receipt_of_the_first_release_is_attested_and_a_new_one_has_digest_v3(on_sqlite):
    """Never write the files of format-1 anew."""
    folder = Path(__file__).with_name("format-1")
    where = [str(folder / "kb"), "paid", "--db=data.db"]
    okf("attest", *where, f"--receipt={folder / 'receipt.json'}", "--value=750")
    kept = json.loads((folder / "receipt.json").read_bytes())
    given = [f"--param={k}={v}" for k, v in kept["parameters"].items() if v is not None]
    new = json.loads(okf("run", *where, *given).stdout)
    assert new["digest"].startswith("v3:")
    assert new | {"digest": kept["digest"]} == kept

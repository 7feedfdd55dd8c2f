import pytest

from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.bundle.timestamps import read_timestamp, rfc_3339


@pytest.mark.parametrize(
    ("text", "instant", "is_loose"),
    [
        ("2030-04-25", "2030-04-25T00:00:00Z", False),
        ("2030-04-25T08:15:30Z", "2030-04-25T08:15:30Z", False),
        ("2030-04-25t08:15:30.123456789z", "2030-04-25T08:15:30Z", False),
        ("2030-04-25 22:00:00-05:30", "2030-04-26T03:30:00Z", False),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z", False),
        ("2030-04-25T08:15:30", "2030-04-25T08:15:30Z", True),
        ("2030-04-25 08:15 +0200", "2030-04-25T06:15:00Z", True),
        ("2030/4/5", "2030-04-05T00:00:00Z", True),
        ("20300425", "2030-04-25T00:00:00Z", True),
        ("2030年4月25日", "2030-04-25T00:00:00Z", True),
        ("25 Apr 2030", "2030-04-25T00:00:00Z", True),
        ("April 25th, 2030 at 12:30 AM", "2030-04-25T00:30:00Z", True),
        ("Thu, 25 Apr 2030 08:15:30 GMT", "2030-04-25T08:15:30Z", True),
        ("25.04.2030", "2030-04-25T00:00:00Z", True),
        ("04/25/2030", "2030-04-25T00:00:00Z", True),
        ("04/04/2030", "2030-04-04T00:00:00Z", True),
    ],
)
def test_readable(text: str, instant: str, is_loose: bool) -> None:
    report = Report("a.md")
    timestamp = read_timestamp("at", text, 7, report)
    assert timestamp.instant
    assert rfc_3339(timestamp.instant) == instant
    assert [(f.name, f.line) for f in report.findings] == [("loose-date", 7)] * is_loose


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("05/06/2030", "day first or month first"),
        ("2030-04-31", "exists"),
        ("2030-04-25T25:00:00Z", "exists"),
        ("2030-04-25T08:00:00+99:00", "exists"),
        ("9999-12-31T23:00:00-02:00", "exists"),
        ("25 Smarch 2030", "names no month"),
        ("2030-04", "not a date"),
        ("next spring", "not a date"),
    ],
)
def test_unreadable(text: str, reason: str) -> None:
    report = Report("a.md")
    assert read_timestamp("at", text, 7, report).instant is None
    [finding] = report.findings
    assert finding.name == "unreadable-date"
    assert reason in finding.message

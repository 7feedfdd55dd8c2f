"""From "Report a problem" on a published page to a dispute."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.github.test_issue import PAGE, published, remote
from tests.sites import concept


@pytest.fixture
def body(okf, kb, forge):
    kb.write({PAGE: concept("14 days.")})
    forge.start(okf)
    link = published("https://github.com/team/kb").links()["Report a problem"]
    forge.push()
    prepared = parse_qs(urlsplit(link).query)["body"][0]
    return f"{prepared}It is `30` $(days).\n".replace("\n", "\r\n")


def test_a_writers_report_is_a_dispute_and_its_issue_stays_open(repo, forge, body):
    assert "Disputed rules/day 1 as human:lead." in forge.open_issue(body)
    assert "It is `30` $(days). (#7)" in remote(repo)
    assert "workflow run okf.yml" in forge.calls
    assert "issue close" not in forge.calls


def test_a_readers_report_waits_for_a_writers_label(repo, forge, body):
    assert "the label okf-dispute" in forge.open_issue(body, "reader")
    for name, login in (("bug", "lead"), ("okf-dispute", "reader")):
        forge.open_issue(body, "reader", label={"name": name}, sender=forge.user(login))
        assert "disputed" not in remote(repo)
    forge.open_issue(body, "reader", label={"name": "okf-dispute"}, sender=forge.user("lead"))
    assert "{by: human:lead, at: " in remote(repo)

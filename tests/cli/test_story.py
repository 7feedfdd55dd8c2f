"""The whole loop, through the installed command, in a real repository."""

import subprocess
import sys
from pathlib import Path

from tests.sites import Site, concept

OKF = Path(sys.executable).with_name("okf")


def okf(words, status=0):
    done = subprocess.run([OKF, *words.split()], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def published():
    okf("build kb --out ../site")
    return Site(Path("../site")).page("refunds/")


def test_write_verify_edit_review_verify_and_deprecate(kb, repo):
    written = {"by": "policy-writer/1.0", "at": "2026-01-05T09:00:00Z"}
    kb.write(
        {
            "refunds.md": concept("Refunds take 14 days.\n", title="Refunds", generated=written),
            "returns.md": concept("Returns are instant.\n", title="Returns"),
            "faq.md": concept("See [refunds](refunds.md).\n"),
        }
    )
    okf("index kb")
    repo.commit()
    assert "Waiting for a review (3)" in okf("review kb")

    okf("verify kb refunds --by human:support-lead")
    repo.commit()
    okf("check kb --fail-on warning")
    assert published().banner.get("data-tier") == "human-reviewed"

    kb.edit("refunds.md", "14 days", "30 days")
    repo.commit()
    assert "note: review-outdated" in okf("check kb --since HEAD~ --fail-on warning")
    page = published()
    assert page.banner.get("data-tier") == "unverified"
    assert "has been edited since" in page.text("[data-okf-banner]")
    assert "Refunds take [-14-] {+30+} days." in okf("review kb refunds")

    okf("verify kb kb/refunds.md --by human:support-lead")
    repo.commit()
    okf("check kb --fail-on warning")
    assert published().banner.get("data-tier") == "human-reviewed"

    assert "kb/faq.md:4" in okf("deprecate kb refunds --successor returns --reason Merged")
    okf("index kb --check", status=1)
    okf("index kb")
    assert "[Refunds](refunds.md) - **Deprecated.**" in kb.read("index.md")
    page = published()
    assert page.banner.get("data-status") == "deprecated"
    assert page.links("[data-okf-banner]")["Returns"] == "returns/"
    assert kb.read("log.md").count("[Refunds](/refunds.md)") == 3
    assert repo.git("status", "--short") == " M kb/index.md\n M kb/log.md\n M kb/refunds.md\n"

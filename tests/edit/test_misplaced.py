"""A sign-off puts frontmatter that is out of place right, and loses nothing."""

import re

import pytest

from mkdocs_okf import check, judge, load_bundle

BODY = "# Refunds\n\n14 days\n\n```sql\nSELECT 1\n```\n"
FIRST = '---\ntype: Note\ntitle: "Refunds" # why\n---\n'
FILES = {
    "in a fence": f"```yaml\ntype: Note\nunit: euro\n```\n{BODY}",
    "all in a fence": f"```markdown\n{FIRST}{BODY}```\n",
    "under a comment": f"<!-- quokka -->\n{FIRST}{BODY}",
    "under text": f"Here is the page.\n{FIRST}{BODY}",
    "a second block": f"{FIRST}\n```yaml\n---\ntitle: Other\ntags:\n  - fees\n---\n\n{BODY}```\n",
    "one that needs quotes": f"{FIRST}\n---\ntype: Note\nsummary: Fees: a guide\n---\n{BODY}",
    "one that is no YAML": f"{FIRST}\n---\ntitle: [Other\nunit: euro\n---\n{BODY}",
    "a draft": f"{FIRST[:-4]}status: stable\n---\n---\nstatus: draft\n---\n{BODY}",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_it_is_signed_off_and_shows_what_it_did(okf, kb, text, line_end):
    kb.write({"a.md": text.replace("\n", line_end)})
    before = load_bundle("kb").concepts["a"]
    assert before.has_finding("loose-frontmatter")
    okf("verify kb a --by human:lead")
    bundle = load_bundle("kb")
    after = bundle.concepts["a"]
    assert (judge(bundle)["a"].tier, check(bundle)) == ("human-reviewed", [])
    assert (after.covered, after.tags, after.status) == (before.covered, before.tags, before.status)
    assert set(re.findall(r"\w+", text)) - {"yaml", "markdown"} <= set(
        re.findall(r"\w+", after.text)
    )
    assert kb.read("a.md").count("\n") == kb.read("a.md").count(line_end)

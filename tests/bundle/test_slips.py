"""A slip may lower a page's trust or hide it. It never raises trust or publishes a hidden page."""

import itertools
import unicodedata

import pytest

from mkdocs_okf import judge
from tests.bundle.samples import NOW, concept, found

KEYS = "type: Note\ntitle: Plan\nstatus: draft\n"
BLOCK, BODY = f"---\n{KEYS}---\n", "\nThe **plan**.\n\n```sql\nSELECT 1\n```\n"
REVIEW = "verified: {by: 'human:owner', at: 2030-03-01}"


@pytest.mark.parametrize(
    "text",
    [
        f"```yaml\n{BLOCK}```\n{BODY}",
        f"```yaml\n{KEYS}```\n{BODY}",
        f"```markdown\n{BLOCK}{BODY}```\n",
        f"~~~~md\n{BLOCK}{BODY}~~~~",
        f"```\n{BLOCK}{BODY}",
        f"<!-- lint\noff -->\n\n{BLOCK}{BODY}",
        f"----\n{KEYS}----\n{BODY}",
        f"---yaml\n{KEYS}---\n{BODY}",
        f"—\n{KEYS}—\n{BODY}",
        f"{KEYS}---\n{BODY}",
        f"---\n---\n{BLOCK}{BODY}",
        BLOCK.replace("draft", "stable") + f"\n---\ntitle: B\nstatus: draft\n---\n{BODY}",
        f"---\ntype: Note\ntitle: Plan\n---\nstatus: draft\n---\n{BODY}",
        f"---\ntype: Note\n---\n```markdown\n{BLOCK}{BODY}```\n",
    ],
)
def test_frontmatter_out_of_place_is_read(load, text):
    bundle = load({"a.md": text})
    page = bundle.concepts["a"]
    assert (page.title, page.is_draft, page.body.strip()) == ("Plan", True, BODY.strip())
    assert [each.split()[1] for each in found(bundle)] == ["loose-frontmatter"]


@pytest.mark.parametrize("above", ["# Plan\n\n", "Here is the file:\n", "# Plan\nSure!\n\n"])
def test_what_stands_above_stays_in_the_body_and_lines_keep_their_numbers(load, above):
    text = f"{above}{BLOCK}[x](gone.md)\n"
    bundle = load({"a.md": text})
    assert bundle.concepts["a"].is_draft
    assert bundle.concepts["a"].body.split() == [*above.split(), "[x](gone.md)"]
    assert found(bundle)[-1] == f"a.md:{text.count(chr(10))} broken-link"


@pytest.mark.parametrize(
    "text",
    [
        f"Here is the file:\n\n```markdown\n{BLOCK}{BODY}```\n",
        f"# Plan\n\n---\n\n{KEYS}\n---\n",
        "+++\ndraft = true\n+++\nText.\n",
        f"---\ntype: Note\n---\nHere it is:\n\n{BLOCK}",
        f"---\ntype: Note\n---\n```yaml\n{BLOCK}```\n",
        "---\ntype: Note\n---\n---\nstatus: draft\ntitle: [\n---\n",
        f"<<<<<<< HEAD\n---\ntype: Note\n---\n=======\n{BLOCK}>>>>>>> other\n",
    ],
)
def test_what_may_be_frontmatter_makes_the_page_unreadable(load, text):
    bundle = load({"a.md": text})
    assert bundle.documents["a.md"].fault
    assert "bad-frontmatter" in " ".join(found(bundle))


@pytest.mark.parametrize(
    "body",
    [
        f"An example:\n\n```yaml\n{BLOCK}```\n",
        "---\n\nA rule above, and a rule below.\n\n---\n",
        "Title: Fares\n---\n",
        "```yaml\ntype: object\nstatus: draft\n```\n",
        f"One.\n\nTwo.\n\nThree.\n\nFour.\n\n{BLOCK}",
    ],
)
def test_an_example_is_body(load, body):
    bundle = load({"a.md": concept(body=body)})
    assert (bundle.concepts["a"].body, found(bundle)) == (body, [])


def test_a_broken_second_block_with_no_trust_key_is_kept_as_text(load):
    page = load({"a.md": concept(body="---\ntitle: [a] b\n---\nText.")}).concepts["a"]
    assert (page.body, page.meta.extra) == ("Text.", {"unread": "title: [a] b"})


def test_no_pair_of_slips_publishes_a_draft(load):
    above = ["", "<!-- c -->\n", "# Plan\n\n", "Sure:\n", "---\ntype: Note\n---\n"]
    around = [
        "---\n{}---\n",
        "----\n{}----\n",
        "---yaml\n{}---\n",
        "```md\n---\n{}---\nText.\n```\n",
    ]
    drafts = ["status: draft", "Status: 'DRAFT'", "status: wip", "draft: true", "status: [draft]"]
    texts = [
        a + b.format(f"type: Note\n{c}\n") for a, b, c in itertools.product(above, around, drafts)
    ]
    pages = load({f"{number}.md": text for number, text in enumerate(texts)}).documents.values()
    assert [page.text for page in pages if not (page.is_draft or page.fault)] == []


@pytest.mark.parametrize(
    ("keys", "status", "flag"),
    [
        *((f"status: {w}", w, "deprecated") for w in ("depreciated", "Retired", "archived")),
        *((f"status: {w}", w, "deprecated") for w in ("obsolete", "superceded", "deprecated (v1)")),
        *((f"status: {w}", w, "draft") for w in ("darft", "WIP", "work-in-progress", "in draft")),
        ("draft: true\nstatus: stable", "draft", "draft"),
        ("Deprecated: yes", "deprecated", "deprecated"),
        ("stauts: draft", "draft", "draft"),
    ],
)
def test_other_words_for_a_status(load, keys, status, flag):
    bundle = load({"a.md": concept(keys)})
    assert (bundle.concepts["a"].status, bundle.concepts["a"].effective_status) == (status, flag)
    assert found(bundle) == ["a.md:3 loose-spelling"]
    assert f"`status: {flag}`" in bundle.findings[0].message


@pytest.mark.parametrize(
    "keys",
    ["draft: false", *(f"status: {w}" for w in ("active", "achieved", "drift", "not deprecated"))],
)
def test_the_rest_are_neutral(load, keys):
    bundle = load({"a.md": concept(keys)})
    assert (bundle.concepts["a"].meta.flags, found(bundle)) == (frozenset(), [])


@pytest.mark.parametrize("key", ["stale-after", "staleAfter", "Stale After", "stale_afer"])
@pytest.mark.parametrize("other", ["", "\nstale_after: 2099-01-01"])
def test_a_key_in_another_style(load, key, other):
    bundle = load({"a.md": concept(f"{key}: 2020-01-01{other}")})
    assert judge(bundle, NOW)["a"].freshness == "stale"
    assert "`stale_after`" in bundle.findings[0].message


@pytest.mark.parametrize(
    "keys",
    [
        "generated: {by: w/1, date: 2030-06-01}",
        "generated:\n  by: w/1\nat: 2030-06-01",
        "generated: {by: w/1}\ngenerated_at: 2030-06-01\ntimestamp: 2020-01-01",
        "generated: w/1, 1 Jun 2030",
        "generated: {by: w/1 at 2030-06-01}",
        "generated: {by: w/1, at:2030-06-01}",
        "genrated: {by: w/1, at: 2030-06-01}",
    ],
)
def test_a_misplaced_time_of_writing_lets_no_review_count_by_its_date(load, keys):
    bundle = load({"a.md": concept(f"{REVIEW}\n{keys}")})
    assert judge(bundle, NOW)["a"].tier == "unverified"
    assert any(each.name in ("unreadable-date", "loose-spelling") for each in bundle.findings)


def test_a_models_dated_version_is_no_time(load):
    bundle = load({"a.md": concept(f"{REVIEW}\ngenerated: {{by: agent/model-2030-05-13}}")})
    assert (judge(bundle, NOW)["a"].tier, found(bundle)) == ("human-reviewed", [])


@pytest.mark.parametrize(
    ("actor", "tier", "name"),
    [
        ("Human:owner", "human-reviewed", "loose-spelling"),
        ("human:", "unverified", "invalid-actor"),
        ("HUMAN: ", "unverified", "invalid-actor"),
        ("TODO", "machine-confirmed", "invalid-actor"),
    ],
)
def test_actors(load, actor, tier, name):
    bundle = load({"a.md": concept(f"verified: {{by: '{actor}', at: 2030-03-01}}")})
    assert (judge(bundle, NOW)["a"].tier, found(bundle)) == (tier, [f"a.md:3 {name}"])


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_compare_in_one_unicode_form(load, stored, typed):
    name, link = (unicodedata.normalize(form, "été/café") for form in (stored, typed))
    body = f"[a]({link}.md) [b]({link.partition('/')[0]}/) [[{link.partition('/')[2]}]]"
    assert found(load({f"{name}.md": concept(), "a.md": concept(body=body)})) == []


def test_a_suffix_in_capitals_is_markdown(load):
    bundle = load({"A.MD": concept("status: draft"), "b.md": concept(body="[a](A.MD)"), "b.Md": ""})
    assert (bundle.concepts["A"].is_draft, bundle.assets) == (True, frozenset())
    assert found(bundle) == ["b.Md:1 skipped-file"]


CONFLICT = "<<<<<<< HEAD\n30 days\n=======\n3 days\n>>>>>>> other\n"


@pytest.mark.parametrize(
    ("files", "where"),
    [
        ({"a.md": concept(REVIEW, CONFLICT)}, "a.md:5"),
        ({"a.md": concept(REVIEW, f"```sql\n{CONFLICT}```\n")}, "a.md:6"),
        ({"a.md": concept(REVIEW, "Text.\n>>>>>>> other\n")}, "a.md:6"),
        ({"a.md": concept(CONFLICT)}, "a.md:3"),
        ({"a.md": concept("computation: q.sql"), "q.sql": CONFLICT}, "q.sql:1"),
    ],
)
def test_conflict_markers_are_an_error_and_are_never_signed(okf, kb, files, where):
    kb.write(files)
    assert f"kb/{where}: A merge left conflict markers" in okf("check kb", status=1)
    assert f"{where}: A merge left" in okf("verify kb a --by human:owner", status=1)
    assert "human-reviewed" not in okf("review kb a", status=int(where == "a.md:3"))


def test_a_page_may_show_what_a_conflict_looks_like(load):
    assert found(load({"a.md": concept(body=f"```text\n{CONFLICT}```\n\nTitle\n=======\n")})) == []

import pytest

from mkdocs_okf import Tier, judge
from mkdocs_okf.trust.policy import HiddenReason, Policy, Publication
from mkdocs_okf.trust.publish import publish
from tests.bundle.samples import NOW, Files, Load, concept

HIDE = Policy(hide_deprecated=True, hide_drafts=True)
DRAFT = concept("status: draft")
EVERY_STATE = {
    "index.md": "",
    "log.md": "",
    "plain.md": "",
    "sketch.md": "---\nstatus: draft\n---\n",
    "broken.md": concept("tags: ["),
    "old.md": concept("status: deprecated"),
    "draft.md": DRAFT,
    "machine.md": concept("verified: {by: bot/1, at: 2030-01-01}"),
    "human.md": concept("verified: {by: 'human:owner', at: 2030-01-01}"),
}


def published(load: Load, files: Files, policy: Policy = HIDE) -> Publication:
    bundle = load(files)
    return publish(bundle, judge(bundle, NOW), policy, NOW)


def replaced_by(name: str, status: str = "deprecated") -> str:
    return concept(f"status: {status}\nsuperseded_by: {name}.md")


@pytest.mark.parametrize(
    ("policy", "hidden"),
    [
        (Policy(), ""),
        (Policy(hide_deprecated=True), "broken old"),
        (Policy(hide_drafts=True), "broken draft sketch"),
        (Policy(min_trust=Tier.MACHINE_CONFIRMED), "broken draft old plain sketch"),
        (Policy(min_trust=Tier.HUMAN_REVIEWED), "broken draft machine old plain sketch"),
    ],
)
def test_what_is_hidden(load: Load, policy: Policy, hidden: str) -> None:
    view = published(load, EVERY_STATE, policy)
    assert view.hidden == {f"{name}.md" for name in hidden.split()}
    assert view.documents.keys() == EVERY_STATE.keys() - view.hidden
    assert not view.hidden & {*view.verdicts, *view.links}


def test_stubs_assets_and_folders_follow_what_is_published(load: Load) -> None:
    files = {
        "a.md": concept(body="[x](linked.md) ![x](shown.png)"),
        "old.md": concept("status: deprecated", "[x](wip/unlinked.md) ![x](secret.png)"),
        "linked.md": DRAFT,
        "wip/unlinked.md": DRAFT,
        "wip/index.md": "# Work in progress",
        **dict.fromkeys(["shown.png", "secret.png", "unused.png"], ""),
    }
    view = published(load, files)
    assert view.stubs == {"old.md": HiddenReason.DEPRECATED, "linked.md": HiddenReason.DRAFT}
    assert view.assets == {"shown.png"}
    assert view.folders == {""}
    assert list(view.documents) == ["a.md"]


def test_a_hidden_page_is_not_published_as_a_computation(load: Load) -> None:
    assert not published(load, {"a.md": concept("computation: b.md"), "b.md": DRAFT}).computations


@pytest.mark.parametrize(
    ("files", "policy", "successors"),
    [
        ({"a": replaced_by("b"), "b": replaced_by("c")}, HIDE, {"a": "c", "b": "c"}),
        ({"a": replaced_by("b"), "b": replaced_by("c", "draft")}, Policy(), {"a": "b"}),
        ({"a": replaced_by("b"), "b": replaced_by("c", "draft")}, HIDE, {"a": "c"}),
        ({"a": replaced_by("b"), "b": DRAFT}, HIDE, {}),
        ({"a": replaced_by("b"), "b": replaced_by("a")}, Policy(), {}),
        ({"a": replaced_by("a"), "b": replaced_by("gone")}, Policy(), {}),
        ({"a": replaced_by("b"), "b": "A plain page."}, Policy(), {}),
        ({"a": replaced_by("c", "stable")}, Policy(), {}),
    ],
)
def test_successors(load: Load, files: Files, policy: Policy, successors: dict[str, str]) -> None:
    named = {f"{name}.md": text for name, text in {**files, "c": concept()}.items()}
    assert published(load, named, policy).successors == {
        f"{old}.md": f"{new}.md" for old, new in successors.items()
    }


@pytest.mark.parametrize("listing", ["index.md", "log.md"])
@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("- [é](a.md)\n- [ü](wip.md) - gone\n  too\n- last\n", "- [é](a.md)\n- last\n"),
        ("1. [[wip]]\n2. last\n", "2. last\n"),
        ("- outer\n  - [x](wip.md)\n  - inner\n", "- outer\n  - inner\n"),
        ("> - [x](wip.md)\n> - last\n", "> - last\n"),
        ("- [x](lab/)\n- last\n", "- last\n"),
        ("- [x](wip.md) on <li> tags\n- last\n", "- last\n"),
        ("- on </li> tags, [x](wip.md)\n- last\n", "- last\n"),
        ("<ul><li><a href='wip.md'>x</a></li><li>last</li></ul>", "<ul><li>last</li></ul>"),
        ("# T\n## Emptied\n- [x](wip.md)\n## Kept\nText.\n", "# T\n## Kept\nText.\n"),
        ("Prose about [x](wip.md).\n", "Prose about [x](wip.md).\n"),
        pytest.param("- <div id=x>x\n- </div><a href=wip.md>x</a>\n" * 101, "", id="unbalanced"),
    ],
)
def test_listings_drop_items_about_hidden_pages(
    load: Load, listing: str, body: str, kept: str
) -> None:
    view = published(load, {listing: body, "a.md": concept(), "wip.md": DRAFT, "lab/b.md": DRAFT})
    assert view.documents[listing].body == kept
    assert ("wip.md" in view.stubs) == ("wip.md" in kept)

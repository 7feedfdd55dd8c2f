from tests.sites import concept

FILES = {
    "index.md": "---\nowner: human:head\n---\n",
    "money/index.md": "---\nowners: [team:finance, Human:controller]\n---\n",
    "money/deep/a.md": concept(),
    "money/b.md": concept(owner="human:clerk", verified={"by": "human:x", "at": "2026-01-01"}),
    "plans/index.md": "---\nowner: team:okapi\nstatus: draft\n---\n",
    "plans/c.md": concept(),
}


def test_a_page_has_its_own_owner_or_that_of_the_nearest_published_index(build):
    site = build(FILES, drafts="hide")
    assert {id_: each["owners"] for id_, each in site.concepts.items()} == {
        "money/deep/a": ["team:finance", "human:controller"],
        "money/b": ["human:clerk"],
        "plans/c": ["human:head"],
    }
    assert "Owned by the finance team, controller." in site.page("money/deep/a/").text()
    assert site.files_holding("okapi") == []


def test_each_owner_has_a_page_with_their_concepts_and_their_queue(build):
    site = build(FILES)
    for id_, name, waiting in (
        ("money/deep/a", "the finance team", ["a"]),
        ("money/b", "clerk", []),
    ):
        page = site.page(site.page(f"{id_}/").links("[data-okf-banner]")[name])
        assert page.texts("[data-part=waiting] li > a") == waiting
        assert f"{id_}/" in page.links("article > .okf-rows").values()
    assert site.dead_links() == []


def test_a_site_without_owners_has_no_page_for_them(build):
    assert not build({"a.md": concept()}).has("_okf/owners/")

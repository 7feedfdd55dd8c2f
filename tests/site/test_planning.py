"""Which URL each page gets. No site is built."""

from mkdocs_okf.bundle.paths import ancestors, folded
from mkdocs_okf.project.project import Project
from mkdocs_okf.site.planning import HostSite, plan_site
from mkdocs_okf.site.text import THEME_DIR, load_text
from tests.bundle.samples import NOW
from tests.sites import concept


def plan(bundle, **host):
    site = HostSite("Test site", load_text([str(THEME_DIR)], "en"), **host)
    return plan_site([Project.with_defaults(bundle.root).judged(NOW)], site)


def urls(site):
    return {view.path: view.place.url for view in site.views if view.path}


def test_a_page_beside_a_folder_of_another_case_leaves_the_folder_its_urls(load):
    site = plan(load({"Tables.md": concept(), "tables/a.md": concept()}))
    assert urls(site) == {
        "index.md": "",
        "Tables.md": "Tables-2/",
        "tables/index.md": "tables/",
        "tables/a.md": "tables/a/",
    }
    paths = {path for view in site.views for path in (view.place.file, *ancestors(view.place.file))}
    assert len(set(map(folded, paths))) == len(paths)


def test_without_directory_urls_the_two_do_not_meet(load):
    site = plan(load({"Tables.md": concept(), "tables/a.md": concept()}), directory_urls=False)
    assert urls(site)["Tables.md"] == "Tables.html"


def test_a_page_overwrites_no_ordinary_page_of_another_case(load):
    site = plan(load({"FAQ.md": concept()}), files=["faq/index.html"])
    assert urls(site)["FAQ.md"] == "FAQ-2/"


def test_a_tag_or_type_gets_no_name_that_windows_reserves(load):
    site = plan(load({"a.md": concept(type="CON", tags=["aux", "com1", "auxiliary"])}))
    assert site.types.urls == {"CON": "_okf/types/con_/"}
    assert site.tags.urls == {
        "aux": "_okf/tags/aux_/",
        "com1": "_okf/tags/com1_/",
        "auxiliary": "_okf/tags/auxiliary/",
    }

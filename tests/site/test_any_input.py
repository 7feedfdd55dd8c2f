"""Whatever is in a file, it gets a page with nothing active in it and no dead link."""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from mkdocs_okf import load_bundle
from mkdocs_okf.bundle.frontmatter.keys import INNER_KEYS, TOP_KEYS
from tests.sites import concept

PIECES = [
    *("# ", "\n", "\n\n", "- ", "> ", "```", "|", "|-|", "[", "]", "(", ")", "[[", "]]", "[^s]"),
    *("![", ":", "<", ">", "</div>", "<h1>", "</h1>", "<a href=", "</a>", "<table x=1>", "<td>"),
    *("<script>", "<img src=x onerror=y>", "javascript:", "../", "/", "#", "%", "%00", "\\", "'"),
    *("p0.md", "../secret.md", "x.png", "https://e.example", "//", "2026-01-01", "human:", "é"),
    *("deprecated", "draft", "Attested Computation", " ", "{", "*", "&"),
]
text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
inner = st.dictionaries(st.sampled_from(sorted(set().union(*INNER_KEYS.values()))), text)
value = text | inner | st.lists(text | inner, max_size=2)
frontmatter = st.dictionaries(st.sampled_from(sorted(TOP_KEYS)), value, max_size=8)
body = st.lists(text | text.map("[x]({})".format), max_size=6).map("\n".join)
page = st.one_of(
    st.builds(lambda fields, markdown: concept(markdown, **fields), frontmatter, body),
    st.builds("---\n{}\n---\n{}".format, text, body),
)
NAMES = [*(f"p{number}.md" for number in range(12)), "index.md", "log.md"]


@settings(
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(pages=st.tuples(*[page] * len(NAMES)), drafts=st.sampled_from(["flag", "hide"]))
def test_any_bundle_builds(build, pages, drafts):
    files = {**dict(zip(NAMES, pages, strict=True)), "../secret.md": "Okapi", "x.png": b"png"}
    site = build(files | {"sound.md": concept("Tapir")}, drafts=drafts)
    assert site.page("sound/").text("[data-okf-body]") == "Tapir"
    documents = load_bundle(site.path.parent / "docs").documents
    for name in NAMES[:12]:
        url, document = name.removesuffix(".md") + "/", documents[name]
        is_hidden = drafts == "hide" and (document.fault or document.is_draft)
        if not is_hidden or site.has(url):
            built = site.page(url)
            assert len(built.select("h1")) == 1
            assert not built.select("article script, [onerror], [href^=javascript]")
            assert "Okapi" not in built.html
    assert site.dead_links() == []

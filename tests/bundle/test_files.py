import os
from pathlib import Path

import pytest

from mkdocs_okf import BundleError, load_bundle
from mkdocs_okf.bundle.files import SITE_MARKER
from mkdocs_okf.bundle.model import Fault, Kind
from mkdocs_okf.project.inventory import take_inventory
from tests.bundle.samples import Load, concept, found, write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
TEXT = concept("title: Fähre €5", "Über\nsee\n")


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("dock.md", concept(type_="Anything at all"), Kind.CONCEPT),
        ("README.md", concept(), Kind.CONCEPT),
        ("zone/index.md", concept(), Kind.INDEX),
        ("zone/log.md", concept(), Kind.LOG),
        ("dock.md", "Only prose.", Kind.PAGE),
        ("dock.md", "", Kind.PAGE),
        ("dock.md", "---\n---\n", Kind.PAGE),
        ("dock.md", concept(type_="''"), Kind.PAGE),
        ("dock.md", concept(type_="null"), Kind.PAGE),
        ("dock.md", concept(type_="[Table]"), Kind.PAGE),
    ],
)
def test_kind_of_file(load: Load, path: str, text: str, kind: Kind) -> None:
    bundle = load({path: text})
    assert bundle.documents[path].kind is kind
    assert list(bundle.concepts) == ([path[:-3]] if kind is Kind.CONCEPT else [])


def test_what_belongs_to_the_bundle(tmp_path: Path) -> None:
    inside = ["v2.1.md", "v2.1/a.md", "map.png"]
    outside = [".note.md", ".git/a.md", "v2.1/.env", f"out/{SITE_MARKER}", "out/a.md"]
    bundle = load_bundle(write(tmp_path / ".okf", dict.fromkeys(inside + outside, concept())))
    assert list(bundle.concepts) == ["v2.1", "v2.1/a"]
    assert bundle.assets == {"map.png"}


def test_excluded_files_and_folders_are_left_out(tmp_path: Path) -> None:
    root = write(tmp_path, dict.fromkeys(["a.md", "b.md", "old/c.md"], concept()))
    listed = take_inventory(root, {"b.md", "old/"}.__contains__, follows_links=False)
    assert listed.markdown == ("a.md",)


@pytest.mark.parametrize(
    ("path", "reason"), [("gone", "does not exist"), ("a.png", "is a file"), (".", "no Markdown")]
)
def test_no_bundle(tmp_path: Path, path: str, reason: str) -> None:
    with pytest.raises(BundleError, match=reason):
        load_bundle(write(tmp_path, {"a.png": ""}) / path)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        f"\ufeff{TEXT}".encode("utf-16-le"),
        f"\ufeff{TEXT}".encode("utf-16-be"),
        f"\n  \n{TEXT}",
        TEXT.replace("---", "--- \t"),
        TEXT.replace("type", "TYPE").replace("title", "Title"),
    ],
    ids=["bom", "crlf", "cr", "utf-16-le", "utf-16-be", "blank lines", "spaces", "case"],
)
def test_ways_of_saving_change_nothing(load: Load, saved: str | bytes) -> None:
    bundle = load({"clean.md": TEXT, "saved.md": saved})
    clean, other = bundle.concepts.values()
    assert (other.meta, other.body) == (clean.meta, clean.body)
    assert found(bundle) == []


def test_windows_1252(load: Load) -> None:
    bundle = load({"a.md": TEXT.encode("cp1252")})
    assert bundle.concepts["a"].title == "Fähre €5"
    assert found(bundle) == ["a.md:3 not-utf8"]


@pytest.mark.parametrize("data", [b"GIF89a\0\0", concept().encode("utf-16-le")])
def test_a_binary_file_keeps_its_place(load: Load, data: bytes) -> None:
    bundle = load({"a.md": data, "b.md": concept()})
    assert bundle.documents["a.md"].fault is Fault.FILE
    assert found(bundle) == ["a.md:1 unreadable-file"]


@posix_only
@pytest.mark.parametrize(
    ("name", "target", "followed"),
    [
        ("link.md", "real.md", True),
        ("link.md", "../beside/real.md", False),
        ("link", "../beside", False),
        ("link", ".", False),
        ("link.md", ".private.md", False),
        ("link.txt", "real.md", False),
        ("link.md", "link.md", False),
        ("link.md", "gone.md", False),
    ],
)
def test_symbolic_links(tmp_path: Path, name: str, target: str, followed: bool) -> None:
    write(tmp_path, dict.fromkeys(["kb/real.md", "kb/.private.md", "beside/real.md"], concept()))
    (tmp_path / "kb" / name).symlink_to(target)
    bundle = load_bundle(tmp_path / "kb")
    assert {*bundle.documents, *bundle.assets} == ({"real.md", name} if followed else {"real.md"})
    assert found(bundle) == ([] if followed else [f"{name}:1 skipped-file"])


@posix_only
def test_a_pipe_is_not_opened(tmp_path: Path) -> None:
    os.mkfifo(write(tmp_path, {"a.md": concept()}) / "pipe.md")
    assert found(load_bundle(tmp_path)) == ["pipe.md:1 skipped-file"]

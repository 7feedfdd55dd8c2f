"""An output is replaced whole or not at all."""

import itertools
import os
import shutil
import threading
from pathlib import Path

import pytest

from mkdocs_okf.site import output_folder
from mkdocs_okf.site.output_folder import replace_file, replacing
from tests.sites import write_files

OLD = {".git/HEAD": b"kept", ".okf-site": b"old", "a/index.html": b"old", "gone.html": b"old"}
NEW = {".okf-site": b"new", "a/index.html": b"new", "b/index.html": b"new"}
REPLACED = {".git/HEAD": b"kept", **NEW}


def files_in(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


def build(folder, files=NEW):
    with replacing(folder, lambda _: None) as new:
        write_files(new, files)


def cut_short_at(step, monkeypatch, folder, before=lambda: None):
    """Whether the build got as far as that rename."""
    renames, rename = itertools.count(), Path.rename

    def interrupted(path, target):
        if next(renames) == step:
            before()
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", interrupted)
        try:
            build(folder)
        except KeyboardInterrupt:
            return True
    return False


def test_an_interruption_at_any_rename_leaves_the_earlier_output(tmp_path, monkeypatch):
    site = tmp_path / "site"
    write_files(site, OLD)
    steps = itertools.takewhile(lambda n: cut_short_at(n, monkeypatch, site), itertools.count())
    assert [files_in(site) for _ in steps] == [OLD] * 8
    assert files_in(site) == REPLACED


@pytest.mark.parametrize("step", range(8))
def test_after_a_kill_the_next_build_first_puts_it_back(tmp_path, monkeypatch, step):
    site, killed = tmp_path / "site", tmp_path / "killed"
    write_files(site, OLD)
    cut_short_at(step, monkeypatch, site, lambda: shutil.copytree(site, killed))
    with pytest.raises(ZeroDivisionError), replacing(killed, lambda _: None):
        raise ZeroDivisionError
    assert files_in(killed) == OLD


def test_a_second_build_waits_for_the_first(tmp_path):
    site = tmp_path / "site"
    second = threading.Thread(target=build, args=(site,))
    with replacing(site, lambda _: None) as new:
        write_files(new, {"first.html": b""})
        second.start()
        second.join(0.2)
        assert second.is_alive()
    second.join()
    assert files_in(site) == NEW


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def half_written(file, data):
        file.write_text("half")
        raise OSError

    write_files(tmp_path, {"kb.html": b"old"})
    monkeypatch.setattr(output_folder.Path, "write_bytes", half_written)
    with pytest.raises(OSError):  # noqa: PT011
        replace_file(tmp_path / "kb.html", b"new")
    assert (os.listdir(tmp_path), files_in(tmp_path)) == (["kb.html"], {"kb.html": b"old"})

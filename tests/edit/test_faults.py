"""A kill, a full disk and a second writer."""

import errno
import itertools
import multiprocessing
import os
import shutil
import signal
import sys
from functools import partial

import pytest

from mkdocs_okf import load_bundle
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import append_item
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.writer import writing
from tests.edit.changes import NOW, change_both, snapshot

fcntl = pytest.importorskip("fcntl", reason="These tests fork, and send POSIX signals.")
Process = multiprocessing.get_context("fork").Process
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


def killed_at(step, change):
    """Whether the process was still at work on that line of the code that touches the disk."""

    def work():
        lines = itertools.count()

        def trace(frame, event, _):
            code = frame.f_code
            if code.co_filename != disk.__file__ or code.co_name in ("locate", "read", "<genexpr>"):
                return None
            if event == "line" and next(lines) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        sys.settrace(trace)
        change()

    process = Process(target=work)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def finished(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "finished")
    change_both(copy)
    return snapshot(copy)


def in_any_order(files):
    return {path: sorted(data.splitlines()) for path, data in files.items()}


def test_a_kill_at_any_line_loses_nothing(root, tmp_path):
    old, new = snapshot(root), finished(root, tmp_path)
    states = set()
    for step in itertools.count():
        copy = shutil.copytree(root, tmp_path / str(step))
        if not killed_at(step, partial(change_both, copy)):
            break
        left = snapshot(copy)
        assert all(left[path] in (old[path], new[path]) for path in old)
        assert load_bundle(copy).documents.keys() == old.keys()
        states.add(sum(left[path] == new[path] for path in old))
        killed_at(step % 40, partial(change_both, copy))  # recovery may be cut short too
        change_both(copy, patience=0)
        assert in_any_order(snapshot(copy)) == in_any_order(new)
    assert states == {0, 1, 2, 3}


@pytest.mark.parametrize(("call", "times"), [("fsync", 5), ("replace", 5)])
def test_a_full_disk_loses_nothing(root, tmp_path, monkeypatch, call, times):
    old, new, real = snapshot(root), finished(root, tmp_path), getattr(os, call)
    for room in range(times):
        copy, calls = shutil.copytree(root, tmp_path / str(room)), itertools.count()

        def full(*arguments, calls=calls, room=room):
            if next(calls) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return real(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(os, call, full)
            with pytest.raises(RefusedError, match=r"No space left.*free space"):
                change_both(copy)
        assert snapshot(copy) == old or call == "replace"
        change_both(copy)
        assert in_any_order(snapshot(copy)) == in_any_order(new)


def add_tags(root, name):
    for number in range(5):
        with writing(root, NOW) as writer:
            draft = append_item(writer.read("a.md"), "tags", f"{name}{number}")
            writer.stage(draft, Note("Update", "got a tag."))
            writer.commit()


@pytest.fixture(params=["folder", "file"])
def _either_lock(request, monkeypatch, tmp_path):
    """A network file system refuses to lock a folder."""
    real = fcntl.flock

    def files_only(descriptor, operation):
        if os.path.isdir(descriptor):
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        return real(descriptor, operation)

    if request.param == "file":
        monkeypatch.setattr(fcntl, "flock", files_only)
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.usefixtures("_either_lock")
def test_writers_at_once_lose_nothing(root):
    processes = [Process(target=add_tags, args=(root, name)) for name in "abc"]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert len(load_bundle(root).concepts["a"].tags) == 15
    assert (root / "log.md").read_text().count("got a tag") == 15


@pytest.mark.usefixtures("_either_lock")
def test_a_writer_that_waits_in_vain_says_so(root):
    with writing(root), pytest.raises(RefusedError, match="Another command is changing"):
        change_both(root, patience=0)


def test_a_damaged_journal_is_named(root):
    (root / disk.STAGE).mkdir()
    (root / disk.STAGE / "journal").write_text("[1")
    with pytest.raises(RefusedError, match="okf-staging: Its journal is damaged; remove"):
        change_both(root)

"""A build gives the same on any number of cores, and leaves no process behind.

Each test starts a process of its own, since one with threads, as pytest's may be, never forks.
"""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.bundles import Writer
from tests.serving import PATIENCE_SECONDS
from tests.sites import NOW, write_files

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="workers are forked")

PROGRAM = """
import os, signal, sys
from mkdocs_okf import workers
signal.signal(signal.SIGINT, signal.default_int_handler)
workers.cores, workers.ITEMS_A_WORKER = lambda: {cores}, 10
os.register_at_fork(after_in_child=lambda: {in_worker})
from {door} as main
main()
"""


def start(folder, *arguments, cores=2, in_worker="open('forked', 'w').close()", okf=False):
    door = "mkdocs_okf.cli import main" if okf else "mkdocs.__main__ import cli"
    code = PROGRAM.format(cores=cores, in_worker=in_worker, door=door)
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run(*arguments, **settings):
    process = start(*arguments, **settings)
    return process.communicate(timeout=PATIENCE_SECONDS)[0], process.returncode


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("OKF_NO_CACHE", "1")  # which would leave the workers nothing to do
    Writer(60, flat=False).write(tmp_path / "docs")
    config = (
        f"site_name: S\ntheme: {{name: material, custom_dir: own}}\nplugins: [okf: {{now: {NOW}}}]"
    )
    write_files(tmp_path, {"mkdocs.yml": config, "own/.keep": ""})
    return tmp_path


def use_as_pagefind(project, monkeypatch, code):
    write_files(project, {"pagefind": f"#!{sys.executable}\nimport os, sys, time\n{code}\n"})
    (project / "pagefind").chmod(0o755)
    monkeypatch.setenv("PAGEFIND_BINARY_PATH", str(project / "pagefind"))


def test_a_site_is_the_same_for_any_number_of_workers(project):
    def site(cores):
        assert run(project, "build", "--strict", cores=cores)[1] == 0
        assert (project / "forked").exists() == (cores > 1)
        return {file: file.read_bytes() for file in project.glob("site/**/*") if file.is_file()}

    assert site(1) == site(2) == site(5)


def test_so_are_the_findings(project):
    alone = run(project, "check", "docs", "-v", "--now", NOW, cores=1, okf=True)
    assert run(project, "check", "docs", "-v", "--now", NOW, okf=True) == alone
    assert "stale" in alone[0]
    assert (project / "forked").exists()


def test_a_plugin_still_changes_a_page_that_a_worker_rendered(project):
    hook = "def on_page_markdown(markdown, **_): return markdown + '\\n\\nOkapi.'"
    config = (project / "mkdocs.yml").read_text() + "\nhooks: [hook.py]"
    write_files(project, {"hook.py": hook, "mkdocs.yml": config})
    assert run(project, "build")[1] == 0
    assert "Okapi." in (project / "site/area-0000/page-00001/index.html").read_text()


def test_a_workers_warning_fails_a_strict_build(project, monkeypatch):
    use_as_pagefind(project, monkeypatch, "sys.exit('disk full')")
    output, status = run(project, "build", "--strict")
    assert (status, output.count("disk full")) == (1, 1)
    assert "in strict mode" in output


def test_an_exception_in_a_worker_is_raised_as_it_is_without_one(project):
    write_files(project, {"own/okf/ending.html": "{{ 1 / 0 }}"})
    output, status = run(project, "build")
    assert (status, output.count("ZeroDivisionError")) == (1, 1)
    assert "ending.html" in output


@pytest.mark.parametrize("command", ["build", "check"])
def test_a_worker_that_dies_fails_the_command_with_a_message(project, command):
    output, status = run(project, command, "docs", in_worker="os.kill(os.getpid(), 9)", okf=True)
    assert status == 1
    assert "A worker process ended with signal 9" in output
    assert "Traceback" not in output


def test_ctrl_c_leaves_no_process_behind(project, monkeypatch):
    use_as_pagefind(project, monkeypatch, f"open('{project}/indexing', 'w'); time.sleep(600)")
    process, deadline = start(project, "build"), time.monotonic() + PATIENCE_SECONDS
    while not (project / "indexing").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert len(family) >= 2
    assert not [each for each in family if each.is_running()]
    assert output.endswith("Aborted!\n")
    assert "Traceback" not in output


STOPPED_IN_A_FINALIZER = """
import os, time
from contextlib import nullcontext
from mkdocs_okf.workers import Jobs, time_to_clean_up

class Slow:
    def __del__(self):
        os.write(ready, b".")
        time.sleep(0.2)

def job():
    with {block} as stop:
        Slow()
        while not (stop and stop.is_set()):
            time.sleep(0.01)
        print("cleaned up", flush=True)
    print("went on", flush=True)

started, ready = os.pipe()
jobs = Jobs([job], workers=2)
os.read(started, 1)
jobs.stop()
"""


@pytest.mark.parametrize(
    ("block", "output"), [("nullcontext()", ""), ("time_to_clean_up()", "cleaned up\n")]
)
def test_a_worker_stops_quietly_even_while_a_finalizer_runs(block, output):
    command = [sys.executable, "-c", STOPPED_IN_A_FINALIZER.format(block=block)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert (done.stdout, done.stderr) == (output, "")

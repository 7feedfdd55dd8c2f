"""Runs a development server on a free loopback port."""

import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

PATIENCE_SECONDS = 60


class Server:
    def __init__(self, url, process, log):
        self.url, self.process, self.log = url, process, log

    def get(self, path):
        try:
            with build_opener(ProxyHandler({})).open(
                self.url + path, timeout=PATIENCE_SECONDS
            ) as r:
                return r.read().decode()
        except HTTPError as error:
            return f"HTTP {error.code}"
        except OSError:
            return ""

    def wait_for(self, path, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (found := self.get(path)):
            assert self.process.poll() is None, "the server has stopped"
            assert time.monotonic() < deadline, f"{path} never showed {text!r}"
            time.sleep(0.05)
        return found

    def review_url(self):
        """The one with a token, which `--review` prints."""
        self.wait_for("", "</html>")
        (url,) = re.findall(r"http\S+token=\S+", Path(self.log.name).read_text("utf-8"))
        return url

    def wait_for_log(self, text):
        """Reads on from where the last call stopped."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in self.log.read():
            assert time.monotonic() < deadline, f"the log never said {text!r}"
            time.sleep(0.05)


def _take_sigint():
    """A background job starts with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def serving(folder, program, *args):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [Path(sys.executable).with_name(program), *args, "-a", address]
    with (
        NamedTemporaryFile() as output,
        open(output.name, encoding="utf-8") as log,
        subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=output, preexec_fn=_take_sigint
        ) as process,
    ):
        try:
            yield Server(f"http://{address}/", process, log)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()
            print(Path(output.name).read_text("utf-8"))

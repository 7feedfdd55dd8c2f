"""One line that counts a long build's pages, on a terminal only."""

import os
import sys
import time
from collections import Counter

_QUIET_SECONDS = 1.0
_INTERVAL_SECONDS = 0.1


class Progress:
    def __init__(self) -> None:
        self._is_on = sys.stderr.isatty() and not os.environ.get("CI")
        self._next = time.monotonic() + _QUIET_SECONDS
        self._done: Counter[str] = Counter()
        self._width = 0

    def step(self, doing: str, total: int, more: int = 1) -> None:
        self._done[doing] += more
        if self._is_on and time.monotonic() >= self._next:
            self._next = time.monotonic() + _INTERVAL_SECONDS
            self.say(f"{doing}: {min(self._done[doing], total):,} of {total:,}")

    def say(self, line: str) -> None:
        """The cursor goes back to the start, so that a line of the log overwrites this one."""
        if self._is_on and (line or self._width):
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._width = len(line)

    def stop(self) -> None:
        self.say("")
        self._is_on = False

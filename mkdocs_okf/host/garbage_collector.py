"""Keeps Python's garbage collector out of the way.

A large site is millions of long-lived objects. By default they are all walked again and again as
they pile up, which doubles the time that planning a site takes.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

_THRESHOLDS = (50_000, 10, 4)
_GRACE_SECONDS = 2.0


class Collector:
    def __init__(self) -> None:
        self._usual = gc.get_threshold()
        self._resume: Timer | None = None

    def relax(self) -> None:
        gc.set_threshold(*_THRESHOLDS)
        atexit.register(gc.freeze)  # or Python takes the whole site apart before it exits

    def hold(self) -> None:
        """Until `settle`. What a build makes before its first page, it keeps."""
        gc.disable()

    def settle(self) -> None:
        gc.freeze()
        gc.enable()

    def restore(self) -> None:
        gc.set_threshold(*self._usual)
        if self._resume:
            self._resume.cancel()
        gc.unfreeze()
        gc.enable()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Until a little after the block, when the browser has its fresh page."""
        if self._resume:
            self._resume.cancel()
        gc.disable()
        try:
            yield
        finally:
            self._resume = Timer(_GRACE_SECONDS, gc.enable)
            self._resume.daemon = True
            self._resume.start()

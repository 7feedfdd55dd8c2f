"""A bundle is millions of long-lived objects, which Python would walk again and again."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLD = 200_000


@contextmanager
def collecting_seldom(*, until_exit: bool = False) -> Iterator[None]:
    """`until_exit` is for a whole command, after which they need not be walked either."""
    usual = gc.get_threshold()
    gc.set_threshold(_THRESHOLD)
    if until_exit:
        atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)

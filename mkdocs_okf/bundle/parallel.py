"""Reads a large bundle on several cores. For a short-lived command, not for a library's host."""

import multiprocessing
import os
import signal
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mkdocs_okf.bundle.document import read_document
from mkdocs_okf.bundle.model import Document

FILES_A_WORKER = 1000
"""Fewer are read in less time than a process takes to start."""
_MAX_WORKERS = 8  # beyond these, taking in the results is the slow part


def read_in_parallel(root: Path, paths: Sequence[str]) -> list[Document]:
    read = partial(read_document, root)
    workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(paths) // FILES_A_WORKER)
    if workers < 2:
        return list(map(read, paths))
    try:
        # Only the parent answers Ctrl-C, or each worker would print a traceback.
        pool = multiprocessing.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    except (OSError, ImportError):  # some sandboxes have no semaphores
        return list(map(read, paths))
    with pool:
        return pool.map(read, paths, chunksize=100)

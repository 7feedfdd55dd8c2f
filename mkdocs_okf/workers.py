"""Shares work among forked processes. They inherit all that we hold, and send back only results."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Generic, TypeVar, cast

from mkdocs_okf.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_A_WORKER = 100
"""Fewer files or pages are done in less time than a process takes to start."""
_MAX_WORKERS = 8  # beyond these, taking in the results is the slow part
_BATCH = 25


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers_for(items: int) -> int:
    """How many processes to share this many files or pages among. One is this process alone."""
    can_fork = (
        "fork" in multiprocessing.get_all_start_methods()
        and threading.active_count() == 1  # a fork would copy the locks that other threads hold
        and not multiprocessing.current_process().daemon
    )
    return max(min(cores(), _MAX_WORKERS, items // ITEMS_A_WORKER), 1) if can_fork else 1


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    on_progress: Callable[[int], object] = int,
    *,
    weight: int = 1,
) -> list[Result]:
    """`on_progress` is told how many more items are done. Raises UserError.

    `weight` is how many files could be read in the time that one item takes.
    """
    size, workers = max(_BATCH // weight, 1), workers_for(len(items) * weight)

    def run(start: int) -> list[Result]:
        return [function(item) for item in items[start : start + size]]

    batches = [partial(run, start) for start in range(0, len(items), size)]
    done = Jobs(batches, workers).results(lambda batch: on_progress(len(batch)))
    return [result for batch in done for result in batch]


class Jobs(Generic[Result]):
    """Starts jobs in workers, while this process goes on.

    `results` does whatever no worker did. That is every job if `workers` is one, and a job that
    raised, so that its exception is the same for any number of workers.
    """

    def __init__(self, jobs: Sequence[Callable[[], Result]], workers: int) -> None:
        self._jobs = jobs
        self._running: dict[Connection, BaseProcess] = {}
        if workers > 1:
            with suppress(OSError):  # the system allows no more processes
                for first in range(min(workers, len(jobs))):
                    self._start(range(first, len(jobs), workers))

    def results(self, on_result: Callable[[Result], object] = id) -> list[Result]:
        """In the jobs' order, as is what they logged. Raises UserError."""
        done = self._collect(on_result)
        results = []
        for number, job in enumerate(self._jobs):
            if number in done:
                result, records = done[number]
                for record in records:
                    logging.getLogger(record.name).handle(record)
            else:
                on_result(result := job())
            results.append(result)
        return results

    def stop(self) -> None:
        """Ends each worker at once, unless its job is in `time_to_clean_up`."""
        for pipe, process in self._running.items():
            process.terminate()
            process.join()
            pipe.close()
        self._running.clear()

    def _start(self, numbers: range) -> None:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe(duplex=False)
        with theirs:
            process = context.Process(target=self._work, args=(numbers, ours, theirs), daemon=True)
            process.start()
        self._running[ours] = process

    def _collect(
        self, on_result: Callable[[Result], object]
    ) -> dict[int, tuple[Result, list[logging.LogRecord]]]:
        done = {}
        try:
            while self._running:
                for pipe in cast(list[Connection], wait(self._running)):
                    try:
                        number, result, records = pipe.recv()
                    except (EOFError, OSError):
                        pipe.close()
                        _require_clean_exit(self._running.pop(pipe))
                    else:
                        done[number] = result, records
                        on_result(result)
        finally:
            self.stop()
        return done

    def _work(self, numbers: range, parents: Connection, pipe: Connection) -> None:
        """Runs in a worker."""
        parents.close()  # so that sending fails once the parent is gone
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and stops us
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        gc.freeze()  # or the collector would copy every page of memory that we share
        log = _divert_logging()
        with suppress(Exception):
            for number in numbers:
                result = self._jobs[number]()
                pipe.send((number, result, [log.get() for _ in range(log.qsize())]))


@contextmanager
def time_to_clean_up() -> Iterator[threading.Event]:
    """A worker that is stopped in this block has the event set, and ends once the block does.

    Poll the event with `is_set`, which takes no lock. An exception would not do: Python ignores
    one from a signal's handler if a finalizer happens to be running.
    """
    stop = threading.Event()
    if multiprocessing.parent_process() is None:
        yield stop
        return
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if stop.is_set():
            signal.raise_signal(signal.SIGTERM)


def _divert_logging() -> "SimpleQueue[logging.LogRecord]":
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    for name in list(logging.root.manager.loggerDict):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [], True
    logging.root.handlers = [QueueHandler(records)]
    return records


def _require_clean_exit(process: BaseProcess) -> None:
    process.join()
    if code := process.exitcode:
        how = f"signal {-code}" if code < 0 else f"status {code}"
        raise UserError(
            f"A worker process ended with {how}; the machine may have run out of memory. "
            "Free some, and try again."
        )

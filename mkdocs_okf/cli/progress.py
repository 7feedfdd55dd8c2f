"""Shows how far a long job has come."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

T = TypeVar("T")


def tracked(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    """With a progress bar, on a terminal only."""
    console = Console(stderr=True)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # No thread refreshes it, or the work could not be shared among processes.
    with Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        yield from bar.track(items, total)

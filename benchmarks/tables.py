"""Times `okf produce sql` on a generated database, on a terminal so that its bar is drawn."""

import os
import pty
import random
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

TABLES = 1_000
_TYPES = ("INTEGER", "TEXT", "TEXT NOT NULL", "DATE", "DECIMAL(10,2)")


def schema(tables: int) -> str:
    """Each table has 5 to 35 columns, half with a comment, and two foreign keys."""
    chance, statements = random.Random(0), []
    for number in range(tables):
        lines = [f"CREATE TABLE table_{number} ( -- The rows of kind {number}."]
        for column in range(chance.randint(2, 32)):
            comment = f" -- Measure {column} of kind {number}." if chance.random() < 0.5 else ""
            lines.append(f"column_{column} {chance.choice(_TYPES)},{comment}")
        lines += (
            f"{key}_id INTEGER REFERENCES table_{chance.randrange(tables)} (id)," for key in "ab"
        )
        statements.append("\n".join([*lines, "id INTEGER PRIMARY KEY);"]))
    return "\n".join(statements)


def produce_times(okf: Path, repeats: int) -> dict[str, float]:
    """Medians, in seconds."""
    steps = {
        "First run": schema(TABLES),
        "Nothing changed": "",
        "A new column in every table": "".join(
            f"ALTER TABLE table_{number} ADD extra TEXT;" for number in range(TABLES)
        ),
    }
    times: dict[str, list[float]] = {step: [] for step in steps}
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            for step, script in steps.items():
                with closing(sqlite3.connect(Path(folder, "large.db"))) as database:
                    database.executescript(f"BEGIN; {script} COMMIT;")
                times[step].append(_timed(okf, folder))
    return {step: statistics.median(each) for step, each in times.items()}


def _timed(okf: Path, folder: str) -> float:
    ours, theirs = pty.openpty()
    started, shown = time.monotonic(), b""
    command = [str(okf), "produce", "sql", "large.db", "--out", "kb"]
    environment = {**os.environ, "TERM": "xterm"}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=theirs, stderr=theirs)
    os.close(theirs)
    with suppress(OSError):  # Linux reports the terminal's end as an error
        while chunk := os.read(ours, 65536):
            shown += chunk
    os.close(ours)
    if process.wait() or b"Writing pages" not in shown:
        raise SystemExit(f"{command} failed, or drew no bar:\n{shown[-2000:].decode()}")
    return time.monotonic() - started

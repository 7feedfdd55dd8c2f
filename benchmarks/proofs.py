"""Times the reading of signed-off pages, which is where a build checks their proofs."""

import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from timeit import timeit

from benchmarks.bundles import Writer
from mkdocs_okf import load_bundle


def proof_times(okf: Path, repeats: int) -> dict[str, float]:
    """The median seconds with a list of reviewers and without, which take turns."""
    with tempfile.TemporaryDirectory() as folder:
        roots = {"With no list": Path(folder, "plain"), "Each one proven": Path(folder, "proven")}
        for root in roots.values():
            _write_signed(okf, 1_000, root, is_proven=root.name == "proven")
        rounds = [
            {name: timeit(partial(load_bundle, root), number=1) for name, root in roots.items()}
            for _ in range(repeats)
        ]
    return {name: statistics.median(each[name] for each in rounds) for name in roots}


def _write_signed(okf: Path, pages: int, root: Path, *, is_proven: bool) -> None:
    Writer(pages, flat=False).write(root)
    key, options = root.parent / "key", []
    if is_proven:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        _run(okf, "reviewers", "add", root, "human:lead", f"{key}.pub")
        options = ["--key", str(key)]
    _run(okf, "verify", root, ".", "--by", "human:lead", "--no-log", *options)


def _run(*command: str | Path) -> None:
    subprocess.run([*command, "--no-config"], check=True, capture_output=True)

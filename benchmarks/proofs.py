"""A bundle in which every page is signed off, with a list of reviewers and without."""

import subprocess
from pathlib import Path

from benchmarks.bundles import Writer


def write_signed(okf: Path, pages: int, root: Path, *, is_proven: bool) -> None:
    Writer(pages, flat=False).write(root)
    key, options = root.parent / "key", []
    if is_proven:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        _run(okf, "reviewers", "add", root, "human:lead", f"{key}.pub")
        options = ["--key", str(key)]
    _run(okf, "verify", root, ".", "--by", "human:lead", "--no-log", *options)


def _run(*command: str | Path) -> None:
    subprocess.run([*command, "--no-config"], check=True, capture_output=True)

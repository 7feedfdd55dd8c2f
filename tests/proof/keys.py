"""SSH keys for tests, and what a command then says of a page."""

import json
import subprocess
from pathlib import Path


def new_key(name, *options):
    """The private key's path, outside the repository."""
    file = Path("..", name).resolve()
    command = ["ssh-keygen", "-q", "-N", "", "-f", file, *(options or ("-t", "ed25519"))]
    subprocess.run(command, check=True)
    return str(file)


def verdict(okf, name, *options, bundle="kb"):
    return json.loads(okf(f"show {bundle} --format json", name, *options))

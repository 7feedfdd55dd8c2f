"""Finds a reviewer's SSH key, and has `ssh-keygen` sign with it."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.bundle.files import read_bytes, text_of
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, Reviewers
from mkdocs_okf.bundle.proof.signatures import NAMESPACE, PublicKey, Signature
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.history.git import HistoryError, configured

SigningKey = Path | PublicKey
"""A key's file, or a key that ssh-agent holds."""


def key_for(
    actor: str, reviewers: Reviewers | None, root: Path, now: datetime
) -> SigningKey | None:
    """Git's signing key, or else one in ssh-agent, that the list has for the actor.

    None if their review needs no signature. Raises RefusedError.
    """
    if reviewers is None or not actor.startswith(HUMAN):
        return None
    require_readable(reviewers)
    listed = [each.key for each in reviewers.of(actor, now)]
    if not listed:
        message = f"It lists no key for {actor}; add one with `okf reviewers add`, or check --by."
        raise RefusedError(REVIEWERS_FILE, message)
    for key, public in _keys_at_hand(root):
        if public is None or public in listed:
            return key
    message = (
        f"A review must be signed, and neither git's user.signingkey nor ssh-agent has a key that "
        f"is listed for {actor}; give its file as --key."
    )
    raise RefusedError(REVIEWERS_FILE, message)


def require_readable(reviewers: Reviewers) -> None:
    if not reviewers.is_readable:
        raise RefusedError(REVIEWERS_FILE, "It can't be read; mend what `okf check` reports.")


def public_key_in(file: Path) -> PublicKey | None:
    """That of a `.pub` file, or of the private key beside it."""
    for each in (file, Path(f"{file}.pub")):
        with suppress(ValueError):
            return PublicKey.parse(text_of(read_bytes(each) or b"") or "")
    return None


def public_half(key: Path) -> PublicKey:
    """Of a private key's file. Raises RefusedError."""
    return Signature.parse(sign([b""], key)[0]).key


def sign(messages: Sequence[bytes], key: SigningKey) -> list[str]:
    """In one run, so that a passphrase is asked for once. Raises RefusedError."""
    with tempfile.TemporaryDirectory(prefix="okf-") as folder:
        file = key.absolute() if isinstance(key, Path) else Path(folder, "key.pub")
        if isinstance(key, PublicKey):
            file.write_text(f"{key}\n", "ascii")
        names = [str(number) for number in range(len(messages))]
        for name, data in zip(names, messages, strict=True):
            Path(folder, name).write_bytes(data)
        command = ["ssh-keygen", "-Y", "sign", "-n", NAMESPACE, "-f", str(file), *names]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        except OSError as error:
            message = f"It can't be run ({error.strerror}); install OpenSSH 8.1 or later."
            raise RefusedError("ssh-keygen", message) from error
        if done.returncode:
            cause = " ".join(done.stderr.strip().split("\n")[-1].split())
            raise RefusedError(
                str(key) if isinstance(key, Path) else key.fingerprint,
                f"ssh-keygen can't sign with it ({cause}); give a private key, or add that to "
                "ssh-agent.",
            )
        armoured = (Path(folder, f"{name}.sig").read_text("ascii") for name in names)
        return ["".join(each.strip().splitlines()[1:-1]) for each in armoured]


def _keys_at_hand(root: Path) -> Iterator[tuple[SigningKey, PublicKey | None]]:
    """Each with its public half, if that is known."""
    setting = ""
    with suppress(HistoryError):
        setting = configured(root, "user.signingkey")
    if os.path.isfile(file := Path(os.path.expanduser(setting))):
        yield file, public_key_in(file)
    lines = [setting.removeprefix("key::")]
    with suppress(OSError):
        agent = subprocess.run(["ssh-add", "-L"], capture_output=True, errors="replace")
        lines += agent.stdout.splitlines()
    for line in lines:
        with suppress(ValueError):
            yield (key := PublicKey.parse(line)), key

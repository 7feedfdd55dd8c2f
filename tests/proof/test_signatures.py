"""We and `ssh-keygen` agree on signatures and on the list, and damage never raises trust."""

import base64
import hashlib
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_okf import load_bundle
from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.model import Verification
from mkdocs_okf.bundle.proof.reviewers import Reviewer, Reviewers, parse_reviewers
from mkdocs_okf.bundle.proof.reviews import NotProvenError, Proof, message_of, prove
from mkdocs_okf.bundle.proof.signatures import PublicKey
from mkdocs_okf.bundle.timestamps import Timestamp
from tests.proof.keys import new_key, verdict
from tests.sites import concept

AT = datetime(2026, 10, 1, 9, 30, tzinfo=UTC)
SEEDED = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def review(signature=None):
    return Verification("human:lead", Timestamp("", AT, 1), "v3:00", signature=signature)


def ssh_accepts(allowed, signature, message, *options):
    Path("allowed").write_text(f"{allowed}\n")
    armoured = f"-----BEGIN SSH SIGNATURE-----\n{signature}\n-----END SSH SIGNATURE-----\n"
    Path("sig").write_text(armoured)
    words = "ssh-keygen -Y verify -f allowed -I human:lead -n okf-review -s sig"
    done = subprocess.run([*words.split(), *options], input=message, capture_output=True)
    return done.returncode == 0


def strings(*parts):
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def from_security_key(kind, flags=1, namespace=b"okf-review"):
    """A key and a signature as a device makes them, with a private key that is only software."""
    wrapped = strings(namespace, b"", b"sha512")
    signed = b"SSHSIG" + wrapped + strings(hashlib.sha512(message_of(review())).digest())
    state = bytes([flags]) + (7).to_bytes(4)
    data = hashlib.sha256(b"ssh:").digest() + state + hashlib.sha256(signed).digest()
    if kind == "ed25519":
        name = b"sk-ssh-ed25519@openssh.com"
        private = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
        key, value = strings(name, private.public_key().public_bytes_raw()), private.sign(data)
    else:
        name, private = (
            b"sk-ecdsa-sha2-nistp256@openssh.com",
            ec.derive_private_key(7, ec.SECP256R1()),
        )
        form = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        key = strings(name, b"nistp256", private.public_key().public_bytes(*form))
        numbers = utils.decode_dss_signature(private.sign(data, ec.ECDSA(hashes.SHA256())))
        value = strings(*(n.to_bytes(n.bit_length() // 8 + 1) for n in numbers))
    key += strings(b"ssh:")
    whole = b"SSHSIG\0\0\0\1" + strings(key) + wrapped + strings(strings(name, value) + state)
    return PublicKey(key), base64.b64encode(whole).decode()


KEY, SIGNATURE = from_security_key("ed25519")


def proves(signature, reviewers):
    try:
        return prove(review(signature), reviewers)
    except NotProvenError:
        return None


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521", "rsa"])
def test_each_kind_of_key_signs_what_ssh_keygen_accepts(okf, kb, kind):
    key = new_key("lead", "-t", *kind.split())
    kb.write({"a.md": concept(sources=["b.md"], stale_after="2090-01-01"), "b.md": concept()})
    okf(f"reviewers add kb human:lead {key}.pub")
    okf(f"verify kb a --by human:lead --key {key}")
    assert verdict(okf, "a")["proven"]
    (entry,) = load_bundle("kb").concepts["a"].meta.verified
    message = (
        f"okf-review: 1\nby: human:lead\nat: {entry.at.text}\ndigest: {entry.digest}\n"
        f"sources: {entry.sources}\nstale_after: 2090-01-01T00:00:00Z\n"
    )
    assert ssh_accepts(kb.read(".okf-reviewers"), entry.signature, message.encode())
    assert not ssh_accepts(kb.read(".okf-reviewers"), entry.signature, message.encode()[:-1])


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa"])
@pytest.mark.parametrize(("flags", "proof"), [(1, Proof.SECURITY_KEY), (0, None)])
@pytest.mark.usefixtures("_isolated")
def test_a_security_key_proves_a_review_only_if_it_was_touched(kind, flags, proof):
    key, signature = from_security_key(kind, flags)
    line = Reviewer("human:lead", key)
    assert ssh_accepts(line, signature, message_of(review()))
    assert proves(signature, Reviewers([line])) == proof


def test_a_signature_for_git_is_none_for_a_review():
    key, signature = from_security_key("ed25519", namespace=b"git")
    assert not proves(signature, Reviewers([Reviewer("human:lead", key)]))


@pytest.mark.parametrize(
    "start",
    [
        *("human:lead", '"human:lead"', "human:a,human:lead", "human:*", "human:l?ad", "*"),
        *("human:*,!human:lead", "human:Lead", "human:[l]ead", "human:lea", "!human:other"),
        *('human:lead namespaces="git"', 'human:lead Namespaces="git,okf-*"'),
        *("human:lead cert-authority", 'human:lead valid-after="20261002Z"'),
        *('human:lead valid-before="20261001Z"', 'human:lead valid-before="202610010930Z"'),
        'human:lead namespaces="okf-review",valid-after="20260101Z",valid-before="20270101Z"',
    ],
)
@pytest.mark.usefixtures("_isolated")
def test_a_line_admits_what_ssh_keygen_admits(start):
    line = f"{start} {KEY} a comment"
    expected = ssh_accepts(line, SIGNATURE, message_of(review()), "-Overify-time=20261001093000Z")
    assert bool(proves(SIGNATURE, parse_reviewers(line.encode()))) == expected


def damaged(data):
    edits = st.tuples(st.integers(0, len(data)), st.integers(0, 9), st.binary(max_size=9))
    return edits.map(lambda edit: data[: edit[0]] + edit[2] + data[edit[0] + edit[1] :])


@SEEDED
@given(damaged(base64.b64decode(SIGNATURE)).map(base64.b64encode) | damaged(SIGNATURE.encode()))
def test_a_damaged_signature_proves_nothing(data):
    text = data.decode("latin-1")
    if proves(text, Reviewers([Reviewer("human:lead", KEY)])):
        assert base64.b64decode("".join(text.split())) == base64.b64decode(SIGNATURE)


@SEEDED
@given(damaged(f'human:other namespaces="okf-review",valid-after="20260101Z" {KEY}'.encode()))
def test_a_damaged_list_is_reported_or_admits_nobody_new(data):
    try:
        reviewers = parse_reviewers(data)
    except UnreadableError:
        return
    assert b"*" in data or not proves(SIGNATURE, reviewers)


@SEEDED
@given(damaged(KEY.data))
def test_a_damaged_key_that_is_listed_proves_nothing(data):
    whole = base64.b64decode(SIGNATURE).replace(strings(KEY.data), strings(data))
    reviewers = Reviewers([Reviewer("human:lead", PublicKey(data))])
    assert bool(proves(base64.b64encode(whole).decode(), reviewers)) == (data == KEY.data)

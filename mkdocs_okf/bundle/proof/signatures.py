"""Reads and checks the signatures that `ssh-keygen -Y sign` makes. Bad input raises ValueError."""

import base64
import hashlib
from dataclasses import dataclass

NAMESPACE = "okf-review"
"""So that no signature on a commit or a file can pass for one on a review."""

_MAGIC = b"SSHSIG"
_TOUCHED = 1
_LEAST_RSA_BITS = 1024
_HASH_BITS = {
    "ssh-ed25519": None,
    "sk-ssh-ed25519@openssh.com": None,
    "ecdsa-sha2-nistp256": 256,
    "ecdsa-sha2-nistp384": 384,
    "ecdsa-sha2-nistp521": 512,
    "sk-ecdsa-sha2-nistp256@openssh.com": 256,
    "rsa-sha2-256": 256,
    "rsa-sha2-512": 512,
}
"""By a signature's algorithm, the size of the SHA-2 that it uses."""


@dataclass(frozen=True, slots=True)
class PublicKey:
    data: bytes
    """In SSH's own encoding, which starts with the key's type."""

    @classmethod
    def parse(cls, text: str) -> "PublicKey":
        """As a `.pub` file has it."""
        type_, encoded, *_ = text.split()
        key = cls(base64.b64decode(encoded, validate=True))
        if key.type != type_:
            raise ValueError("the key is not of the type that stands before it")
        return key

    def __str__(self) -> str:
        return f"{self.type} {base64.b64encode(self.data).decode()}"

    @property
    def type(self) -> str:
        return _Fields(self.data).string().decode("ascii")

    @property
    def is_supported(self) -> bool:
        return self.type in _HASH_BITS or self.type == "ssh-rsa"

    @property
    def is_security_key(self) -> bool:
        return self.type.startswith("sk-")

    @property
    def fingerprint(self) -> str:
        """As `ssh-keygen -l` prints it."""
        return "SHA256:" + base64.b64encode(hashlib.sha256(self.data).digest()).decode().rstrip("=")


@dataclass(frozen=True, slots=True)
class Signature:
    key: PublicKey
    hash_name: str
    algorithm: str
    value: bytes
    device_state: bytes
    """A security key's byte of flags, and its counter. Empty for any other key."""

    @classmethod
    def parse(cls, text: str) -> "Signature":
        """`text` is what stands between the first and the last line of a `.sig` file."""
        outer = _Fields(base64.b64decode("".join(text.split()), validate=True))
        if outer.take(len(_MAGIC)) != _MAGIC or outer.number() != 1:
            raise ValueError("it is no SSH signature")
        key, namespace, reserved, hash_name, inner = (outer.string() for _ in range(5))
        fields, signer = _Fields(inner), PublicKey(key)
        algorithm, value = fields.string().decode("ascii"), fields.string()
        device_state = fields.take(5) if signer.is_security_key else b""
        if outer.rest or fields.rest or reserved or hash_name not in (b"sha256", b"sha512"):
            raise ValueError("it is no SSH signature")
        if namespace != NAMESPACE.encode():
            raise ValueError(f"it is not in the namespace {NAMESPACE}")
        key_type = "ssh-rsa" if algorithm.startswith("rsa-") else algorithm
        if algorithm not in _HASH_BITS or key_type != signer.type:
            raise ValueError("its algorithm is unknown, or is not that of its key")
        return cls(signer, hash_name.decode(), algorithm, value, device_state)

    @property
    def lacks_touch(self) -> bool:
        """Whether a security key made it with nobody there. `ssh-keygen` would not object."""
        return bool(self.device_state) and not self.device_state[0] & _TOUCHED

    def covers(self, message: bytes) -> bool:
        from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm

        try:
            self._verify(self._signed_data(message))
        except (InvalidSignature, UnsupportedAlgorithm, ValueError):
            return False
        return True

    def _signed_data(self, message: bytes) -> bytes:
        name, digest = self.hash_name, hashlib.new(self.hash_name, message).digest()
        parts = NAMESPACE.encode(), b"", name.encode(), digest
        data = _MAGIC + b"".join(len(part).to_bytes(4) + part for part in parts)
        if not self.key.is_security_key:
            return data
        fields = _Fields(self.key.data)
        while fields.rest:  # the last field names the application that the key was made for
            application = fields.string()
        before, after = (hashlib.sha256(each).digest() for each in (application, data))
        return before + self.device_state + after

    def _verify(self, data: bytes) -> None:
        # Slow to import, and most bundles have no signature.
        from cryptography.hazmat.primitives import hashes, serialization
        from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, utils

        key = serialization.load_ssh_public_key(str(self.key).encode())
        sizes = {256: hashes.SHA256(), 384: hashes.SHA384(), 512: hashes.SHA512()}
        sha2 = sizes[_HASH_BITS[self.algorithm] or 512]
        if isinstance(key, ed25519.Ed25519PublicKey):
            key.verify(self.value, data)
        elif isinstance(key, ec.EllipticCurvePublicKey):
            fields = _Fields(self.value)
            r, s = (int.from_bytes(fields.string()) for _ in range(2))
            key.verify(utils.encode_dss_signature(r, s), data, ec.ECDSA(sha2))
        elif isinstance(key, rsa.RSAPublicKey) and key.key_size >= _LEAST_RSA_BITS:
            key.verify(
                self.value.rjust((key.key_size + 7) // 8, b"\0"), data, padding.PKCS1v15(), sha2
            )
        else:
            raise ValueError("the key is too weak")


class _Fields:
    """Takes SSH's fields off the start of some bytes."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, size: int) -> bytes:
        if size > len(self.rest):
            raise ValueError("it is cut short")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4))

    def string(self) -> bytes:
        return self.take(self.number())

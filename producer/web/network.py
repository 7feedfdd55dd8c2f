"""Connects only to addresses that were checked, and holds every read to one deadline."""

import socket
import ssl
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore

from producer.web.errors import SkippedError, UnreachableError

Resolver = Callable[[str], Sequence[str]]
"""A host's IP addresses. Raises OSError if it has none."""

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Older releases of Python take these for global.
_NOT_GLOBAL = tuple(map(ip_network, ("192.0.0.0/24", "2002::/16", "3fff::/20")))


def system_resolver(host: str) -> Sequence[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST:
            return False
    is_special = address.is_multicast or any(address in network for network in _NOT_GLOBAL)
    return address.is_global and not is_special


class Network(httpcore.NetworkBackend):
    """It lies below HTTP and TLS, so the Host header and the certificate check keep the name."""

    def __init__(self, seed_hosts: Collection[str], resolve: Resolver) -> None:
        self._seed_hosts = seed_hosts
        self._resolve = resolve
        self._deadline = 0.0

    def allow(self, seconds: float) -> None:
        """Start the clock for one request."""
        self._deadline = time.monotonic() + seconds

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise httpcore.TimeoutException
        return left

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        *others, last = self._checked_addresses(host)
        for address in others:
            try:
                return self._connect(address, port, self.seconds_left() / (len(others) + 1))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return self._connect(last, port, self.seconds_left())

    def _checked_addresses(self, host: str) -> Sequence[str]:
        try:
            addresses = self._resolve(host)
        except (OSError, UnicodeError):
            addresses = ()
        if not addresses:
            raise UnreachableError(f"The name {host} was not found; check it, and the network.")
        # The answer is judged, not the name, so `0x7f.1` and its like need no rule of their own.
        if host not in self._seed_hosts and not all(map(is_public, addresses)):
            raise SkippedError(f"{host} has a private address; to allow it, give a seed on it.")
        return addresses

    def _connect(self, address: str, port: int, seconds: float) -> httpcore.NetworkStream:
        stream = httpcore.SyncBackend().connect_tcp(address, port, seconds)
        return _TimedStream(stream, self.seconds_left)


class _TimedStream(httpcore.NetworkStream):
    """A timeout for each read would let a server drip bytes for ever, in the headers too."""

    def __init__(self, stream: httpcore.NetworkStream, seconds_left: Callable[[], float]) -> None:
        self._stream = stream
        self._seconds_left = seconds_left

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._seconds_left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        secured = self._stream.start_tls(ssl_context, server_hostname, self._seconds_left())
        return _TimedStream(secured, self._seconds_left)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)

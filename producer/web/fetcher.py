"""Makes one request at a time, bounded in size and time. It follows no redirect."""

import os
import zlib
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urlsplit

import httpcore
import httpx

from mkdocs_okf.errors import UserError
from producer.web.errors import PageError, SkippedError, UnreachableError
from producer.web.network import Network, Resolver, system_resolver
from producer.web.urls import Seed, origin_of

AGENT = "mkdocs-okf"

_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    media_type: str = ""
    charset: str = ""
    location: str | None = None
    """Of a redirect."""
    retry_after: str = ""
    body: bytes = b""
    is_cut: bool = False
    """Whether the body went on past the limit."""

    @property
    def answer(self) -> str:
        """In our words, since the server's own could be anything."""
        return f"{self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()


class Fetcher:
    """It keeps no cookies, and uses no proxy, which would choose the address in our place."""

    def __init__(
        self, seeds: Sequence[Seed], seconds: float, resolve: Resolver = system_resolver
    ) -> None:
        self._seconds = seconds
        self._logins = {origin_of(seed.url): seed.login for seed in seeds if seed.login}
        self._secrets = {seed.url: seed.secrets for seed in seeds if seed.secrets}
        self._headers = {
            "User-Agent": f"{AGENT}/{version('mkdocs-okf')}",
            "Accept": "text/html, application/xhtml+xml, text/*;q=0.8, */*;q=0.1",
            "Accept-Encoding": "gzip",
        }
        self._network = Network({urlsplit(seed.url).hostname or "" for seed in seeds}, resolve)
        try:
            context = httpx.create_ssl_context()
        except OSError as error:
            raise UserError("No certificates could be read; check SSL_CERT_FILE.") from error
        self._pool = httpcore.ConnectionPool(ssl_context=context, network_backend=self._network)

    def close(self) -> None:
        self._pool.close()

    def get(self, url: str, most_bytes: int, types: Collection[str] | None = None) -> Reply:
        """Only a successful reply has a body, and only if it is of one of the `types`."""
        request = self._request(url)
        target = httpcore.URL(
            scheme=request.url.raw_scheme,
            host=request.url.raw_host,
            port=request.url.port,
            target=request.url.raw_path,
        )
        self._network.allow(self._seconds)
        with (
            self._explained(),
            self._pool.stream("GET", target, headers=request.headers.raw) as raw,
        ):
            head = httpx.Response(raw.status, headers=raw.headers)
            media_type = head.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            body = b""
            if head.is_success and (types is None or media_type in types):
                encoding = head.headers.get("Content-Encoding", "").strip().lower()
                body = _read(raw.iter_stream(), encoding, most_bytes + 1)
        return Reply(
            head.status_code,
            media_type,
            head.charset_encoding or "",
            head.headers.get("Location", "") if head.status_code in _REDIRECTS else None,
            head.headers.get("Retry-After", ""),
            body[:most_bytes],
            is_cut=len(body) > most_bytes,
        )

    def _request(self, url: str) -> httpx.Request:
        headers = dict(self._headers)
        if login := self._logins.get(origin_of(url)):
            headers["Authorization"] = f"Basic {b64encode(':'.join(login).encode()).decode()}"
        if secrets := self._secrets.get(url):
            url += ("&" if "?" in url else "?") + secrets
        return httpx.Request("GET", url, headers=headers)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpcore.TimeoutException as error:
            message = f"There was no complete answer within {self._seconds:g} s; raise --timeout."
            raise UnreachableError(message) from error
        except httpcore.ConnectError as error:
            raise UnreachableError(f"The connection failed ({error}); {_remedy(error)}.") from error
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            message = "The answer was cut off, or was not HTTP; try again later."
            raise UnreachableError(message) from error
        except zlib.error as error:
            raise PageError("The answer is badly compressed; try again later.") from error


def _remedy(error: Exception) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "to trust another authority, name its certificate in SSL_CERT_FILE"
    if any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in os.environ):
        return "proxies are not used, so run this where the site can be reached directly"
    return "check the address, and that the server is up"


def _read(chunks: Iterable[bytes], encoding: str, most: int) -> bytes:
    """httpx would inflate each chunk whole, and 64 KB can become 64 MB."""
    is_packed = encoding not in ("", "identity")
    if is_packed and encoding not in ("gzip", "x-gzip", "deflate"):
        raise SkippedError("It is compressed in a way that was not asked for.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # with either kind of header
    body = bytearray()
    for chunk in chunks:
        while is_packed and chunk and len(body) < most:
            if inflater.eof:  # gzip may come in several members
                inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
            body += inflater.decompress(chunk, most - len(body))
            chunk = inflater.unused_data
        body += chunk
        if len(body) >= most:
            return bytes(body[:most])
    if is_packed and body and not inflater.eof:
        raise zlib.error
    return bytes(body)

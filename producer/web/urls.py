"""Gives each web address one spelling, which holds no credentials."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urljoin, urlsplit

import httpx

_MOST_CHARACTERS = 2000
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|[0-9a-f.]*:[0-9a-f:.]+")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_USERINFO = re.compile(r"(https?://)[^\s/?#\"<>]{1,1000}@", re.I)
_SECRET = (
    r"(?:(?:access|auth|id|private)[_-]?)?token|api[_-]?key|(?:client_)?secret|passw(?:or)?d"
    r"|sig(?:nature)?|x-(?:amz|goog)-[a-z-]+|jsessionid|phpsessid"
)
_LEFT_OUT = re.compile(rf"(?:{_SECRET}|utm_[a-z]+)=", re.I)
_SECRET_VALUE = re.compile(rf"([?&;#](?:{_SECRET})=)[\w.~%+/=-]+", re.I)


@dataclass(frozen=True, slots=True)
class Seed:
    url: str
    login: tuple[str, str] | None = field(default=None, repr=False)
    """For basic authentication, at this scheme, host and port only."""
    secrets: str = field(default="", repr=False)
    """The part of the query that `url` leaves out."""


def read_seed(text: str) -> Seed:
    """Raises ValueError, whose message is safe to show."""
    url = None if re.search(r"\s", text) else canonical(text)
    if url is None:
        # In a malformed URL there is no telling where a password starts.
        shown = re.sub(r"^(\w+://)?.*@", r"\1…@", text, flags=re.S).partition("?")[0][:100]
        raise ValueError(
            f"'{shown}' is not a web address; write it as https://HOST/PATH, with %20 for a space."
        )
    parts = urlsplit(text)
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    secrets = "&".join(filter(_LEFT_OUT.match, _normal(parts.query).split("&")))
    return Seed(url, login, secrets)


def canonical(reference: str, base: str = "") -> str | None:
    """Absolute and in ASCII, without its fragment. None unless it is a sound http(s) URL."""
    address, mark, query = re.sub(r"[\t\r\n]", "", reference).partition("#")[0].partition("?")
    address = address.strip().replace("\\", "/")  # as browsers read it
    try:
        parts = urlsplit(urljoin(base, address + mark + query.rstrip()))
        port = parts.port
        host = httpx.URL(scheme="http", host=parts.hostname or "").raw_host.decode().rstrip(".")
        path = _without_dots(_normal(re.sub(r"(?i);jsessionid=[^/]*", "", parts.path)))
        pairs = [pair for pair in _normal(parts.query).split("&") if not _LEFT_OUT.match(pair)]
    except (ValueError, httpx.InvalidURL):
        return None
    if parts.scheme not in _DEFAULT_PORTS or not _HOST.fullmatch(host) or port == 0:
        return None
    site = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        site += f":{port}"
    query = "&".join(filter(None, pairs))
    url = f"{parts.scheme}://{site}{path}{'?' if query else ''}{query}"
    return url if len(url) <= _MOST_CHARACTERS else None


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def without_credentials(text: str) -> str:
    """For text that spells out a URL."""
    return _SECRET_VALUE.sub(r"\1…", _USERINFO.sub(r"\1", text)) if "://" in text else text


def _normal(text: str) -> str:
    """RFC 3986's percent-encoding, in which `%2e` is a dot."""

    def spelled(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if _UNRESERVED.fullmatch(character) else escape[0].upper()

    text = quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", text), safe="%/:@!$&'()*+,;=?")
    return re.sub(r"%([0-9A-Fa-f]{2})", spelled, text)


def _without_dots(path: str) -> str:
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1:] in (["."], [".."]):
        kept.append("")
    return "/" + "/".join(kept)

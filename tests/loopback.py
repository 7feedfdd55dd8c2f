"""The base of the JSON services that tests start on loopback."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

DROP = "drop"  # close the connection without a reply
HANG = "hang"  # say nothing until the server stops


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object
    query_text: str


class JsonServer:
    """`answer(request)` gives DROP, HANG or (status, body[, headers]). Bytes go as they are."""

    def __init__(self):
        self.requests = []
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        raise NotImplementedError


@contextmanager
def dead_url():
    """Of a port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        owner, url = self.server.owner, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        query, body = dict(parse_qsl(url.query)), json.loads(sent) if sent else None
        request = Request(self.command, unquote(url.path), query, headers, body, url.query)
        with owner._lock:
            owner.requests.append(request)
            answer = owner.answer(request)
        if answer == HANG:
            owner._stopped.wait()
        elif answer != DROP:
            with suppress(ConnectionError):  # a client may stop reading
                self._send(*answer)

    do_GET = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        standard = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in {**standard, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass

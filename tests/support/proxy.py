"""A loopback proxy in front of the test's MinIO that can refuse, hold or drop S3 requests."""

import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from tests.support.minio import LOOPBACK

# The requests that s3:PutObject permits.
WRITES = ("put", "create", "part", "complete")


@dataclass(frozen=True)
class Request:
    kind: str  # one of WRITES, "abort" or "other"
    key: str
    part_number: int | None
    size: int


@dataclass(frozen=True)
class ErrorReply:
    """An S3 error document in place of the store's answer."""

    status: int
    code: str


ACCESS_DENIED = ErrorReply(403, "AccessDenied")
SLOW_DOWN = ErrorReply(503, "SlowDown")
ERROR_UNDER_200 = ErrorReply(200, "InternalError")
DROP_REQUEST = "close the connection and tell the store nothing"
DROP_REPLY = "let the store act, then close the connection"


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__((LOOPBACK, 0), _Handler)
        self.upstream = urlsplit(upstream).netloc
        self.endpoint = f"http://{LOOPBACK}:{self.server_port}"
        self.requests = []
        self.faulted = []
        self.held = []
        self._fault_for = lambda request: None
        self._is_held = lambda request: False
        self._released = threading.Event()
        self._lock = threading.Lock()

    def fail(self, matches, fault, *, times=float("inf")):
        """Answers the first `times` matching requests with `fault`."""
        self._fault_for = lambda request: (
            fault if matches(request) and len(self.faulted) < times else None
        )

    def hold(self, matches):
        """Keeps matching requests from the store until `release`."""
        self._is_held = matches

    def release(self):
        self._released.set()

    def admit(self, request):
        """Notes the request, waits while it is held, and gives its fault if it has one."""
        with self._lock:
            self.requests.append(request)
            fault = self._fault_for(request)
            if fault:
                self.faulted.append(request)
        if self._is_held(request):
            self.held.append(request)
            self._released.wait()
        return fault


@contextmanager
def running_proxy(upstream):
    with Proxy(upstream) as proxy:
        thread = threading.Thread(target=proxy.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield proxy
        finally:
            proxy.release()
            proxy.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # tests kill the client in mid-request
            super().handle()

    def log_message(self, *_):
        pass

    def _serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.admit(self._describe(body))
        if isinstance(fault, ErrorReply):
            document = f"<Error><Code>{fault.code}</Code><Message>Injected</Message></Error>"
            self._reply(fault.status, [("Content-Type", "application/xml")], document.encode())
        elif fault is None:
            self._reply(*self._forward(body))
        else:
            if fault == DROP_REPLY:
                self._forward(body)
            self.close_connection = True

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = _serve

    def _describe(self, body):
        url = urlsplit(self.path)
        query = parse_qs(url.query, keep_blank_values=True)
        key = unquote(url.path).lstrip("/").partition("/")[2]
        if "uploadId" in query:
            kinds = {"PUT": "part", "POST": "complete", "DELETE": "abort"}
        else:
            kinds = {"PUT": "put", "POST": "create"} if key else {}
        part_number = int(query["partNumber"][0]) if "partNumber" in query else None
        return Request(kinds.get(self.command, "other"), key, part_number, len(body))

    def _forward(self, body):
        # The Host header goes on unchanged, because the signature covers it.
        with closing(HTTPConnection(self.server.upstream)) as connection:
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            return reply.status, reply.getheaders(), reply.read()

    def _reply(self, status, headers, body):
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("connection", "content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

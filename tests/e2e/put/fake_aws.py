"""A loopback S3 and STS that keeps no object, to show what is sent."""

import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from tests.support.minio import LOOPBACK


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def scope(self):
        """The key id, region and service that signed."""
        found = re.search(r"Credential=(.+?)/\d+/(.+?)/(.+?)/", self.headers["Authorization"])
        return found.groups()

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


def error(status, code):
    return status, f"<Error><Code>{code}</Code><Message>Injected</Message></Error>"


class FakeAws(ThreadingHTTPServer):
    """Names the keys that it issues `role-1`, `role-2` and so on."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Handler)
        self.endpoint = f"http://{LOOPBACK}:{self.server_port}"
        self.s3 = []
        self.sts = []
        self.key_lifetime = timedelta(hours=1)
        # Gives a status and a body in place of the usual reply, or None.
        self.intercept = lambda request: None

    def answer(self, request):
        (self.sts if request.path == "/" else self.s3).append(request)
        if reply := self.intercept(request):
            return reply
        if request.path == "/":
            return 200, self._keys()
        if request.method == "POST" and "uploadId" in request.path:
            return 200, _document("CompleteMultipartUploadResult", ETag="1")
        if request.method == "POST":
            return 200, _document("InitiateMultipartUploadResult", UploadId="1")
        return (404 if request.method == "HEAD" else 200), ""

    def _keys(self):
        keys = _document(
            "Credentials",
            AccessKeyId=f"role-{len(self.sts)}",
            SecretAccessKey="role-secret",
            SessionToken=f"token-{len(self.sts)}",
            Expiration=(datetime.now(UTC) + self.key_lifetime).isoformat(),
        )
        return _document("AssumeRoleResponse", AssumeRoleResult=keys)


def _document(root, **children):
    inner = "".join(f"<{name}>{text}</{name}>" for name, text in children.items())
    return f"<{root}>{inner}</{root}>"


@contextmanager
def running_fake_aws(tls=None):
    with FakeAws() as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.endpoint = server.endpoint.replace("http:", "https:")
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # the client may hang up at any point
            super().handle()

    def _serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, text = self.server.answer(Seen(self.command, self.path, self.headers, body[:4096]))
        self.send_response_only(status)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(text.encode())

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = _serve

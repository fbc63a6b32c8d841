"""The fault proxy in front of a test's object store."""

from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from tests.support.minio import LOOPBACK, REGION
from tests.support.relay import Fault, Relay

# The requests that s3:PutObject permits.
WRITES = ("put", "create", "part", "complete")

_KINDS = {
    "upload": {"PUT": "part", "POST": "complete", "DELETE": "abort", "GET": "list parts"},
    "uploads": {"POST": "create", "GET": "list uploads"},
    "object": {"PUT": "put", "GET": "get", "HEAD": "head"},
    "bucket": {"PUT": "make bucket", "POST": "assume role", "GET": "list", "HEAD": "find bucket"},
}
_TOKEN_OF_EMPTY_PAGE = "after-an-empty-page"


@dataclass(frozen=True)
class Request:
    """Equal for all attempts at one step."""

    kind: str
    key: str
    part_number: int | None
    size: int
    conditional: bool
    position: str  # the range, page or block


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list
    body: bytes


def error_reply(status, code, headers=()):
    """An error document in place of the store's answer."""
    document = f"<Error><Code>{code}</Code><Message>Injected</Message></Error>"
    reply = Reply(status, [("Content-Type", "application/xml"), *headers], document.encode())
    return Fault(f"{status} {code}", lambda connection: connection.answer(reply))


def _cut_body(connection):
    reply = connection.forward()
    connection.answer(reply, cut_at=len(reply.body) // 2)
    connection.hang_up()


def _stall(connection):
    connection.rfile.read()  # until the client gives up
    connection.hang_up()


ACCESS_DENIED = error_reply(403, "AccessDenied")
INTERNAL_ERROR = error_reply(500, "InternalError")
SLOW_DOWN = error_reply(503, "SlowDown")
CONFLICT = error_reply(409, "ConditionalRequestConflict")
ERROR_UNDER_200 = error_reply(200, "InternalError")
EXPIRED_KEYS = error_reply(400, "ExpiredToken")
OTHER_REGION = error_reply(301, "PermanentRedirect", [("x-amz-bucket-region", "eu-west-2")])
CUT_BODY = Fault("cut body", _cut_body)
STALL = Fault("stall", _stall)


class Proxy(Relay):
    def __init__(self, upstream):
        super().__init__(_Connection)
        url = urlsplit(upstream)
        self.upstream = url.netloc
        self.endpoint = f"http://{LOOPBACK}:{self.port}{url.path}"
        self.page_signer = None

    def shorten_pages(self, minio):
        """Each listing then starts with an empty page, and has two keys on the others."""
        keys = Credentials(minio.access_key, minio.secret_key)
        self.page_signer = S3SigV4Auth(keys, "s3", REGION)


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # tests kill the client in mid-request
            super().handle()

    def _serve(self):
        size = int(self.headers.get("Content-Length", 0))
        self._body = self.rfile.read(size)
        self._url = urlsplit(self.path)
        self._query = dict(parse_qsl(self._url.query, keep_blank_values=True))
        if len(self._body) < size:
            self.hang_up()
        else:
            self.server.admit(self._describe()).act(self)

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = _serve

    def forward(self):
        if self.server.page_signer and "list-type" in self._query:
            return self._short_page()
        # The Host header goes on unchanged, because the signature covers it.
        return self._send(self.path, dict(self.headers))

    def answer(self, reply, cut_at=None):
        headers = {name.lower(): value for name, value in reply.headers}
        if self.command != "HEAD":
            headers["content-length"] = str(len(reply.body))
        self.send_response_only(reply.status)
        for name, value in headers.items():
            if name not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body[:cut_at])

    def hang_up(self):
        self.close_connection = True

    def _describe(self):
        query = self._query
        key = unquote(self._url.path).lstrip("/").partition("/")[2]
        subject = "object" if key else "bucket"
        subject = "upload" if "uploadId" in query else "uploads" if "uploads" in query else subject
        position = query.get("continuation-token") or query.get("blockid")
        return Request(
            kind=_KINDS[subject].get(self.command, "other"),
            key=key,
            part_number=int(query["partNumber"]) if "partNumber" in query else None,
            size=len(self._body),
            conditional="If-None-Match" in self.headers,
            position=position or self.headers.get("Range", ""),
        )

    def _send(self, path, headers):
        with closing(HTTPConnection(self.server.upstream)) as connection:
            connection.request(self.command, path, self._body, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.getheaders(), reply.read())

    def _short_page(self):
        query = {**self._query, "max-keys": 2}
        if "continuation-token" not in query:
            token = f"<NextContinuationToken>{_TOKEN_OF_EMPTY_PAGE}</NextContinuationToken>"
            page = f"<ListBucketResult><IsTruncated>true</IsTruncated>{token}</ListBucketResult>"
            return Reply(200, [], page.encode())
        if query["continuation-token"] == _TOKEN_OF_EMPTY_PAGE:
            del query["continuation-token"]
        path = f"{self._url.path}?{urlencode(query, quote_via=quote)}"
        request = AWSRequest("GET", f"http://{self.server.upstream}{path}")
        self.server.page_signer.add_auth(request)
        return self._send(path, dict(request.headers))

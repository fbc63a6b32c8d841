"""The fault proxy in front of a test's PostgreSQL. It takes the protocol one exchange at a time."""

import select
import socket
import socketserver
import struct
from contextlib import suppress
from dataclasses import dataclass

from tests.support.minio import LOOPBACK
from tests.support.relay import Fault, Relay

# The last message of a request that the client sends whole before it goes on.
_KINDS = {b"S": "statement", b"p": "sign in", b"d": "rows", b"X": "goodbye"}
# What stands in place of the version in a connection's first message.
_GREETINGS = {80877102: "cancel", 80877103: "encryption", 80877104: "encryption"}
_SIGN_IN_GOES_ON = (10, 11)


@dataclass(frozen=True)
class Request:
    kind: str  # of _KINDS or _GREETINGS, or "start"
    sql: str = ""


def fatal_error(sqlstate, message):
    """The server ends the session with an error, in place of its answer."""
    fields = f"SFATAL\0C{sqlstate}\0M{message}\0\0".encode()

    def act(connection):
        connection.answer(b"E" + struct.pack("!i", 4 + len(fields)) + fields)
        connection.hang_up()

    return Fault(f"FATAL {sqlstate}", act)


SHUTDOWN = fatal_error("57P01", "terminating connection due to administrator command")
STRAND_SERVER = Fault("half-open connection", lambda connection: connection.strand_server())


class PostgresProxy(Relay):
    def __init__(self, server_port):
        super().__init__(_Connection)
        self.server_port = server_port


def _read(stream, size):
    data = stream.read(size)
    if len(data) < size:
        raise ConnectionError
    return data


def _read_sized(stream):
    size = _read(stream, 4)
    return size + _read(stream, int.from_bytes(size) - 4)


def _read_message(stream):
    return _read(stream, 1) + _read_sized(stream)


def _ends_reply(message):
    tag, detail = message[:1], int.from_bytes(message[5:9])
    return tag in (b"Z", b"G") or (tag == b"R" and detail in _SIGN_IN_GOES_ON)


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self._server = socket.create_connection((LOOPBACK, self.server.server_port))
        self._server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._replies = self._server.makefile("rb")
        self._request = Request("encryption")
        self._is_open = True
        with self._server, self._replies, suppress(OSError):
            while self._is_open:
                self._read_request()
                self.server.admit(self._request).act(self)

    def forward(self):
        self._server.sendall(self._bytes)
        kind = self._request.kind
        if kind in ("cancel", "goodbye"):
            self.hang_up()
            return self._replies.read()
        if kind in ("encryption", "rows"):
            return _read(self._replies, 1 if kind == "encryption" else 0)
        messages = []
        with suppress(ConnectionError):
            while not (messages and _ends_reply(messages[-1])):
                messages.append(_read_message(self._replies))
            return b"".join(messages)
        self.hang_up()
        return b"".join(messages)

    def answer(self, reply):
        self.wfile.write(reply)

    def hang_up(self):
        self._is_open = False

    def strand_server(self):
        """The client's connection breaks, and the server is left waiting on its own."""
        self.connection.shutdown(socket.SHUT_RDWR)
        while not self.server.closing.is_set():
            if select.select([self._server], [], [], 0.01)[0]:
                break
        self.hang_up()

    def _read_request(self):
        if self._request.kind == "encryption":
            self._bytes = _read_sized(self.rfile)
            self._request = Request(_GREETINGS.get(int.from_bytes(self._bytes[4:8]), "start"))
            return
        messages = [_read_message(self.rfile)]
        while messages[-1][:1] not in _KINDS:
            messages.append(_read_message(self.rfile))
        self._bytes = b"".join(messages)
        sql = messages[0][5:].split(b"\0")[1].decode() if messages[0][:1] == b"P" else ""
        self._request = Request(_KINDS[messages[-1][:1]], sql)

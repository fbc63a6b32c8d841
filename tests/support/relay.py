"""What the fault proxies share: a loopback server that picks requests to hold or break."""

import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass

from tests.support.minio import LOOPBACK


@dataclass(frozen=True)
class Fault:
    """What becomes of one request.

    `act` gets the connection, which has `forward()`, `answer(reply)` and `hang_up()`.
    """

    name: str
    act: Callable

    def __str__(self):
        return self.name


def _drop_reply(connection):
    connection.forward()
    connection.hang_up()


NO_FAULT = Fault("no fault", lambda connection: connection.answer(connection.forward()))
DROP_REQUEST = Fault("lost request", lambda connection: connection.hang_up())
DROP_REPLY = Fault("lost reply", _drop_reply)


class Relay(socketserver.ThreadingTCPServer):
    """Serves within its `with` block. Leaving it waits until all connections have ended."""

    request_queue_size = 256

    def __init__(self, handler):
        super().__init__((LOOPBACK, 0), handler)
        self.port = self.server_address[1]
        self.requests = []
        self.faulted = []
        self.held = []
        self.closing = threading.Event()
        self._fault_for = lambda request: None
        self._is_held = lambda request: False
        self._released = threading.Event()
        self._verdict = None
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._released.set()
        self.shutdown()
        self.server_close()

    def fail(self, matches, fault, *, times=float("inf")):
        """Gives `fault` to the first `times` matching requests. They are asked one at a time."""
        self._fault_for = lambda request: (
            fault if matches(request) and len(self.faulted) < times else None
        )

    def hold(self, matches):
        """Keeps matching requests from the server until `release`."""
        self._is_held = matches

    def release(self, fault=None):
        """Gives `fault` to the requests that are held, and holds no more."""
        self._is_held = lambda request: False
        self._verdict = fault
        self._released.set()

    def admit(self, request):
        """Notes the request, waits while it is held, and gives its fault."""
        with self._lock:
            self.requests.append(request)
            fault = self._fault_for(request)
            if fault:
                self.faulted.append(request)
        if self._is_held(request):
            self.held.append(request)
            self._released.wait()
            fault = self._verdict or fault
        return fault or NO_FAULT

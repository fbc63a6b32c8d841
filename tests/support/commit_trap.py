"""A relay in front of a test's PostgreSQL that holds the first COMMIT until told what to do."""

import queue
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from tests.support.postgres import LOOPBACK
from tests.support.target import WAIT_TIMEOUT_SECONDS

COMMIT = b"\0COMMIT\0"
CHUNK_BYTES = 1 << 16


class CommitTrap(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server_port):
        super().__init__((LOOPBACK, 0), _Relay)
        self.port = self.server_address[1]
        self.server_port = server_port
        self.sprung = threading.Event()
        self.verdicts = queue.Queue()

    def wait_for_commit(self):
        assert self.sprung.wait(WAIT_TIMEOUT_SECONDS), "no COMMIT came"

    def let_through(self):
        self.verdicts.put(lambda request, client, server: server.sendall(request))

    def lose_reply(self):
        """The server commits, and the client's connection breaks."""

        def act(request, client, server):
            server.sendall(request)
            server.recv(CHUNK_BYTES)
            client.shutdown(socket.SHUT_RDWR)

        self.verdicts.put(act)

    def lose_request(self):
        """The client's connection breaks, and the server is left waiting on its own."""

        def act(request, client, server):
            client.shutdown(socket.SHUT_RDWR)
            server.recv(CHUNK_BYTES)

        self.verdicts.put(act)

    def hang_up(self):
        """The server's connection breaks before the COMMIT."""
        self.verdicts.put(lambda request, client, server: server.shutdown(socket.SHUT_RDWR))


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        trap, client = self.server, self.request
        with socket.create_connection((LOOPBACK, trap.server_port)) as server, suppress(OSError):
            while True:
                sender = select.select([client, server], [], [])[0][0]
                data = sender.recv(CHUNK_BYTES)
                if not data:
                    return
                if sender is client and COMMIT in data and not trap.sprung.is_set():
                    trap.sprung.set()
                    trap.verdicts.get()(data, client, server)
                else:
                    (server if sender is client else client).sendall(data)


@contextmanager
def commit_trap(server_port):
    with CommitTrap(server_port) as trap:
        threading.Thread(target=trap.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield trap
        finally:
            trap.shutdown()

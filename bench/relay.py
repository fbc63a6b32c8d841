"""A loopback relay that makes a server seem far away, by delaying the start of each reply."""

import fcntl
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from tests.support.minio import LOOPBACK

PIPE_BYTES = 256 * 1024
# What the goal for distance adds to every request.
FAR_S = 0.03


@cache
def relay(upstream: str, delay_s: float) -> str:
    """Gives its URL. It runs until the process ends."""
    listener = socket.create_server((LOOPBACK, 0), backlog=1024)

    def accept() -> None:
        while True:
            client, _ = listener.accept()
            _spawn(_serve, client, urlsplit(upstream).port, delay_s)

    _spawn(accept)
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}"


def _spawn(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _serve(client: socket.socket, port: int, delay_s: float) -> None:
    with client, socket.create_connection((LOOPBACK, port)) as server, suppress(OSError):
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        asked = threading.Event()

        def delay_first_piece() -> None:
            if asked.is_set():
                time.sleep(delay_s)
                asked.clear()

        requests = _spawn(_pass_on, client, server, asked.set)
        _pass_on(server, client, delay_first_piece)
        requests.join()


def _pass_on(source: socket.socket, target: socket.socket, before: Callable[[], None]) -> None:
    """Through a pipe, so that the bytes are not copied. Calls `before` ahead of each piece."""
    reader, writer = os.pipe()
    with suppress(OSError):
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    with suppress(OSError):
        while count := os.splice(source.fileno(), writer, PIPE_BYTES):
            before()
            while count:
                count -= os.splice(reader, target.fileno(), count)
        target.shutdown(socket.SHUT_WR)
    os.close(reader)
    os.close(writer)

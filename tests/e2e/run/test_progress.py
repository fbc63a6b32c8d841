"""On a terminal, the target and the loader show how far they have come."""

import pty
import re
import select
import subprocess
from contextlib import contextmanager

from tests.support.loader import SAKIA, numbered
from tests.support.messages import ONE_RECORD, encode
from tests.support.target import WAIT_TIMEOUT_SECONDS


@contextmanager
def on_a_terminal(runner, *arguments):
    """Gives the process, and a call that waits until its terminal shows a pattern."""
    ours, theirs = pty.openpty()
    with (
        open(ours, "rb", buffering=0) as screen,  # noqa: PTH123
        open(theirs, "wb") as terminal,  # noqa: PTH123
        subprocess.Popen(
            [SAKIA, *arguments],
            env=runner.environment,
            cwd=runner.workspace,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=terminal,
            bufsize=0,
        ) as process,
    ):

        def shows(pattern):
            shown = b""
            while not re.search(pattern, shown) and len(shown) < 10_000:
                assert select.select([screen], [], [], WAIT_TIMEOUT_SECONDS)[0], shown
                shown += screen.read(1000)
            return re.search(pattern, shown)

        try:
            yield process, shows
        finally:
            process.kill()


def test_target_shows_bytes_and_rate(target):
    with on_a_terminal(target, "target", "--config", target.config()) as (process, shows):
        size = process.stdin.write(encode(ONE_RECORD))
        assert shows(rb"\r\D*%d B, \d+ B/s" % size)


def test_loader_shows_the_share_that_is_done(offline):
    offline.put("a.ndjson", numbered(0, 3))
    endless = "SELECT sum(hash(id + range)) AS n FROM input, range(1_000_000_000_000)"
    offline.document(endless, sink={"type": "terminal"})
    with on_a_terminal(offline, "run", "pipeline.yaml") as (_, shows):
        assert shows(rb"\r.* of \d+ B \(\d+%\), \d+ B/s, .* left")

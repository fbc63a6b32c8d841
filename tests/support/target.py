"""Runs the built Singer target in a clean environment."""

import itertools
import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from tests.support.build import BUILD, SANITIZER_OPTIONS
from tests.support.exact_json import dumps, loads
from tests.support.messages import STREAM, encode, records, schema
from tests.support.minio import AWS_ISOLATION

TARGET_S3 = [str(BUILD / "bin" / "target-s3")]
SAKIA_TARGET = [str(BUILD / "bin" / "sakia"), "target"]

FAILED = 1
BAD_USAGE = 2
TEMPORARY_FAILURE = 75

WAIT_TIMEOUT_SECONDS = 30
RUN_TIMEOUT_SECONDS = 120

# As a setting's value, leaves the setting out of the configuration.
ABSENT = object()

# Settings that take the clock and chance out of object keys.
FIXED_KEYS = {
    "append_uuid": False,
    "append_date_to_prefix": False,
    "append_date_to_filename": False,
}


def clean_environment(home):
    """Nothing of the caller's. The time zone is far from UTC, so that local time shows."""
    basics = {"PATH": os.defpath, "HOME": str(home), "TZ": "FAR-13:30"}
    return basics | AWS_ISOLATION | SANITIZER_OPTIONS


@dataclass(frozen=True)
class Run:
    """A finished run."""

    code: int
    stdout: str
    stderr: str

    @property
    def states(self):
        return _states(self.stdout)

    def logged(self, level):
        return [line for line in self.stderr.splitlines() if re.search(rf"\| {level} *\|", line)]

    def assert_succeeded(self):
        assert self.code == 0, f"exit {self.code}\n{self.stderr}"

    def assert_failed(self, *words, line=None, code=FAILED):
        """Checks the exit status, and that a single message holds all the words and the line."""
        codes = code if isinstance(code, tuple) else (code,)
        assert self.code in codes, f"exit {self.code}, not {code}\n{self.stderr}"
        patterns = [re.escape(word) for word in words] + ([rf"\bline {line}\b"] if line else [])
        routine = self.logged("(DEBUG|INFO|WARNING)")
        errors = [text for text in self.stderr.splitlines() if text not in routine]
        assert any(all(re.search(pattern, text) for pattern in patterns) for text in errors), (
            f"no error message matches all of {patterns}\n{self.stderr}"
        )

    def assert_failed_at(self, line, field):
        """The run failed on a field of the default stream."""
        self.assert_failed(f"'{STREAM}'", field, line=line)

    def assert_refused(self, *words):
        """The command line or the configuration was refused."""
        self.assert_failed(*words, code=BAD_USAGE)
        assert self.stdout == "", f"a refused run printed {self.stdout!r}"


def _states(stdout):
    return [loads(line) for line in stdout.split("\n")[:-1]]


class Process:
    """A running target whose stdin stays open until `finish`. Use it in a `with` block."""

    def __init__(self, command, environment, workspace):
        self._stdout = workspace / "stdout"
        self._stderr = workspace / "stderr"
        with self._stdout.open("wb") as stdout, self._stderr.open("wb") as stderr:
            self._child = subprocess.Popen(
                command,
                env=environment,
                cwd=workspace,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
            )
        # Also frees a `send` that is blocked on a program which has stopped reading.
        self._watchdog = threading.Timer(RUN_TIMEOUT_SECONDS, self._child.kill)
        self._watchdog.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._watchdog.cancel()
        self._child.kill()
        self.finish()

    @property
    def states(self):
        return _states(self._stdout.read_text())

    def send(self, messages):
        with suppress(BrokenPipeError):
            self._child.stdin.write(encode(messages))
            self._child.stdin.flush()

    def wait_until(self, condition):
        deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
        while True:
            running = self._child.poll() is None and time.monotonic() < deadline
            if condition():
                return
            assert running, f"waited in vain; exit {self._child.poll()}\n{self._stderr.read_text()}"
            time.sleep(0.005)

    def wait_for_state(self, value):
        self.wait_until(lambda: self.states[-1:] == [value])

    def let_settle(self, seconds=0.3):
        """Gives the program time to do something that the test then checks it has not done."""
        time.sleep(seconds)

    def catch_up(self, store):
        """Returns once all input so far has been handled, and leaves open batches open.

        A change of schema closes a batch of a stream of its own, and that object is the sign.
        """
        stream = "marker"
        before = len(store.data_keys(stream))
        self.send([schema(stream=stream), *records(0, stream=stream)])
        self.send([schema(stream=stream, keys=[])])
        self.wait_until(lambda: len(store.data_keys(stream)) > before)

    def signal(self, number):
        """Sends a signal and waits for the exit, with stdin still open."""
        self._child.send_signal(number)
        return self.wait()

    def wait(self):
        code = self._child.wait()
        return Run(code, self._stdout.read_text(), self._stderr.read_text(errors="replace"))

    def finish(self):
        """Ends the input and waits for the exit."""
        with suppress(BrokenPipeError):
            self._child.stdin.close()
        return self.wait()


class Target:
    """The program, set up to write to one store."""

    def __init__(self, workspace, store):
        self.workspace = workspace
        self.store = store
        self.program = TARGET_S3
        self.environment = clean_environment(workspace)
        self._file_numbers = itertools.count(1)

    def file(self, content):
        """The path of a new file that holds these bytes, or this value as JSON."""
        path = self.workspace / f"file-{next(self._file_numbers)}"
        path.write_bytes(content if isinstance(content, bytes) else dumps(content).encode())
        return str(path)

    def config(self, format="jsonl", **settings):
        """The path of a configuration file. `format` is a name, or the whole setting."""
        format = {"format_type": format} if isinstance(format, str) else format
        settings = {"format": format, **self.store.settings(), **settings}
        return self.file({name: value for name, value in settings.items() if value is not ABSENT})

    def command(self, *arguments, stdin=b""):
        with self._spawn(*arguments) as process:
            process.send(stdin)
            return process.finish()

    def start(self, format="jsonl", **settings):
        return self._spawn("--config", self.config(format, **settings))

    def run(self, messages, format="jsonl", **settings):
        return self.command("--config", self.config(format, **settings), stdin=messages)

    def load(self, messages, format="jsonl", **settings):
        """A run that must succeed."""
        run = self.run(messages, format, **settings)
        run.assert_succeeded()
        return run

    def _spawn(self, *arguments):
        return Process([*self.program, *arguments], self.environment, self.workspace)

"""Trials: the ways to break the Nth step of a job, and how the run must then end."""

import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from tests.support.postgres_proxy import Request
from tests.support.relay import DROP_REPLY, DROP_REQUEST, NO_FAULT, Fault
from tests.support.target import FAILED, TEMPORARY_FAILURE

# Two attempts stand for all, and a stall is noticed soon.
IMPATIENT = {"AWS_MAX_ATTEMPTS": "2"}
SHORT_STALL = (("SAKIA_STALL_SECONDS", "2"),)
INSTANT_SECONDS = 0.01


def kinds(*names):
    return lambda request: request.kind in names


def is_step(request):
    """Nothing hangs on the two messages that PostgreSQL does not answer after a run's work."""
    return request not in (Request("goodbye"), Request("cancel"))


def recover(job, run):
    job.check(run)
    if run.code != 0:
        job.check_rerun(run)


class Trial(ABC):
    @abstractmethod
    def attempt(self, job, step):
        """Breaks that step, counted from 1, and checks the outcome. False if there is none."""

    def count_steps(self, make_job):
        """About how many there are. So many can be tried at once."""
        return 6


@dataclass(frozen=True)
class AtRequest(Trial):
    """Counts the requests that `applies` picks."""

    fault: Fault
    applies: Callable = is_step
    environment: tuple = ()
    needs_role: bool = False

    def __str__(self):
        return f"{type(self).__name__.lower()} {self.fault}"

    def count_steps(self, make_job):
        run, proxy = self._run(make_job(), 0)
        run.assert_succeeded()
        return sum(map(self.applies, proxy.requests))

    def attempt(self, job, step):
        run, proxy = self._run(job, step)
        if not proxy.faulted:
            run.assert_succeeded()
        else:
            self.check_ending(job, run, proxy)
        try:
            recover(job, run)
        except AssertionError as error:
            error.add_note(f"at {proxy.faulted[:1]}, exit {run.code}\n{run.stderr}")
            raise
        return bool(proxy.faulted)

    def breaks_too(self, request, first):
        return False

    def fault_in(self, job):
        return self.fault

    def variables(self):
        return dict(self.environment)

    @abstractmethod
    def check_ending(self, job, run, proxy): ...

    def _run(self, job, step):
        if self.needs_role:
            job.use_role()
        seen = []

        def matches(request):
            if 0 < step <= len(seen):
                return self.breaks_too(request, seen[step - 1])
            seen.extend([request] if self.applies(request) else [])
            return 0 < step == len(seen)

        with job.proxied() as (proxy, environment):
            proxy.fail(matches, self.fault_in(job))
            return job.run(environment=environment | self.variables()), proxy


class Passing(AtRequest):
    """One attempt fails, and that changes nothing."""

    def check_ending(self, job, run, proxy):
        assert run.code == 0, f"{proxy.faulted}\n{run.stderr}"
        job.check_tidy(proxy)


class Lasting(AtRequest):
    """Every attempt at one step fails."""

    def breaks_too(self, request, first):
        return request == first

    def variables(self):
        return IMPATIENT | super().variables()

    def check_ending(self, job, run, proxy):
        assert run.code in self.codes_after(proxy.faulted[0]), f"{proxy.faulted}\n{run.stderr}"
        job.check_tidy(proxy)

    def codes_after(self, request):
        return (TEMPORARY_FAILURE,)


class Misleading(Lasting):
    """The store acts, and no reply says so. A run may find that out, or resume a read."""

    def codes_after(self, request):
        can_go_on = request.kind in ("complete", "get", "make bucket")
        return (0, TEMPORARY_FAILURE) if can_go_on else (TEMPORARY_FAILURE,)


class Refused(Lasting):
    def codes_after(self, request):
        """A look before a write is optional."""
        return (0,) if request.kind == "head" else (FAILED,)


class Outage(Lasting):
    """Everything fails from one step on, so that no upload can be aborted."""

    def breaks_too(self, request, first):
        return True

    def check_ending(self, job, run, proxy):
        assert run.code == TEMPORARY_FAILURE, f"{proxy.faulted}\n{run.stderr}"
        if any(request.kind in ("abort", "list uploads") for request in proxy.faulted):
            assert "could not abort" in run.stderr
        else:
            job.check_tidy(proxy)


class Broken(AtRequest):
    """A connection to PostgreSQL ends once. The run starts over, or finds that it committed."""

    def check_ending(self, job, run, proxy):
        assert run.code == 0, f"{proxy.faulted}\n{run.stderr}"


class Killed(AtRequest):
    """SIGKILL comes just before the server acts, or just after."""

    def __str__(self):
        return "kill before" if self.fault is DROP_REQUEST else "kill after"

    def fault_in(self, job):
        def act(connection):
            if self.fault is DROP_REPLY:
                connection.forward()
            job.started.wait()
            job.child.kill()
            connection.hang_up()

        return Fault(str(self), act)

    def check_ending(self, job, run, proxy):
        assert run.code == -signal.SIGKILL


@dataclass(frozen=True)
class Signalled(AtRequest):
    """The signal comes while the request is on its way. The run stops, or has finished."""

    fault: Fault = NO_FAULT
    number: signal.Signals = signal.SIGTERM

    def __str__(self):
        return self.number.name

    def fault_in(self, job):
        def act(connection):
            job.started.wait()
            job.child.send_signal(self.number)
            time.sleep(0.05)
            NO_FAULT.act(connection)

        return Fault(str(self), act)

    def check_ending(self, job, run, proxy):
        assert run.code in (0, 128 + self.number), f"{proxy.faulted}\n{run.stderr}"
        job.check_tidy(proxy)


class FullDisk(Trial):
    """No file can grow past a limit, which starts at 0 and doubles."""

    def __str__(self):
        return "full disk"

    def attempt(self, job, step):
        run = job.run(before=["prlimit", f"--fsize={0 if step == 1 else 2 ** (step + 3)}"])
        if run.code != 0:
            assert (run.code, "File too large" in run.stderr) == (FAILED, True), run.stderr
        job.check_tidy(None)
        recover(job, run)
        return run.code != 0


class KilledAtInstant(Trial):
    """For a job that sends no requests: SIGKILL comes later and later."""

    def __str__(self):
        return "kill at an instant"

    def attempt(self, job, step):
        run = job.run(kill_after=step * INSTANT_SECONDS)
        assert run.code in (0, -signal.SIGKILL), run.stderr
        recover(job, run)
        return run.code != 0


class LostOutput(Trial):
    """Stdout has no reader, is full, or is closed; or stderr is closed."""

    REDIRECTIONS = ("", ">/dev/full", ">&-", "2>&-")

    def __str__(self):
        return "lost output"

    def count_steps(self, make_job):
        return len(self.REDIRECTIONS)

    def attempt(self, job, step):
        if step > len(self.REDIRECTIONS):
            return False
        redirection = self.REDIRECTIONS[step - 1]
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh"]
        if redirection:
            run = job.run(before=shell)
        else:
            reader, writer = os.pipe()
            os.close(reader)
            with open(writer, "wb") as stdout:  # noqa: PTH123
                run = job.run(stdout=stdout)
        fails = job.needs_stdout and not redirection.startswith("2")
        assert run.code == (FAILED if fails else 0), run.stderr
        job.check_tidy(None)
        recover(job, run)
        return True

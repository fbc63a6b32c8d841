"""Runs the sides of a row in turn, and keeps the medians of their checked runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from statistics import median

from bench.errors import RunFailed
from bench.measure import measure
from bench.row import Row, Side
from bench.site import Site


@dataclass(frozen=True)
class Figures:
    wall_s: float
    cpu_s: float
    peak_mib: float
    output_mb: float


@dataclass(frozen=True)
class Result:
    row: Row
    ours: Figures
    peer: Figures | None
    runs: int

    @property
    def ratio(self) -> float | None:
        return self.peer.wall_s / self.ours.wall_s if self.peer else None


def race(row: Row, site: Site, runs: int, *, with_peer: bool) -> Result:
    # Untimed, so that whichever side goes first does not pay for warming the input and the servers.
    with _trial(row, row.ours, site):
        measure(row.ours.prepare(site), site)
    ours, peer = [], []
    for _ in range(runs):
        ours.append(_run_once(row, row.ours, site))
        if with_peer:
            peer.append(_run_once(row, row.peer, site))
    return Result(row, _medians(ours), _medians(peer) if peer else None, runs)


def _run_once(row: Row, side: Side, site: Site) -> Figures:
    with _trial(row, side, site):
        run = measure(side.prepare(site), site)
        output_mb = site.output_bytes() / 1e6
        side.check(site, run.stdout)
    print(f"{row.name}, {side.name}: {run.wall_s:.2f} s", file=sys.stderr)
    return Figures(run.wall_s, run.cpu_s, run.peak_mib, output_mb)


@contextmanager
def _trial(row: Row, side: Side, site: Site) -> Iterator[None]:
    try:
        yield
    except RunFailed as failure:
        raise RunFailed(f"{row.name}, {side.name}: {failure}") from failure
    finally:
        site.delete_output()


def _medians(runs: list[Figures]) -> Figures:
    return Figures(*map(median, zip(*map(astuple, runs), strict=True)))

"""Runs the sides of a row in turn, and keeps the medians of their checked runs."""

import sys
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

    @property
    def ratio(self) -> float | None:
        return self.peer.wall_s / self.ours.wall_s if self.peer else None


def race(row: Row, site: Site, runs: int, *, with_peer: bool) -> Result:
    # Untimed, so that whichever side goes first does not pay for warming the input and the servers.
    run_once(row.name, row.ours, site, label="warm-up")
    ours, peer = [], []
    for _ in range(runs):
        ours.append(run_once(row.name, row.ours, site))
        if with_peer:
            peer.append(run_once(row.name, row.peer, site))
    return Result(row, _medians(ours), _medians(peer) if peer else None)


def run_once(row_name: str, side: Side, site: Site, label: str = "") -> Figures:
    try:
        run = measure(side.prepare(site), site)
        side.check(site, run.stdout)
        output_mb = sum(site.object_sizes().values()) / 1e6
    except RunFailed as failure:
        raise RunFailed(f"{row_name}, {side.name}: {failure}") from failure
    finally:
        site.delete_objects()
    print(f"{row_name}, {label or side.name}: {run.wall_s:.2f} s", file=sys.stderr)
    return Figures(run.wall_s, run.cpu_s, run.peak_mib, output_mb)


def _medians(runs: list[Figures]) -> Figures:
    return Figures(*map(median, zip(*map(astuple, runs), strict=True)))

"""A row of the benchmark: one job, done by us and by a peer. A new job or peer is a new Side."""

import math
from dataclasses import dataclass
from typing import Protocol

from bench.measure import Command
from bench.site import Site


class Side(Protocol):
    @property
    def name(self) -> str: ...

    def prepare(self, site: Site) -> Command:
        """Makes the input and the configuration, which is not timed, and says what to time."""

    def check(self, site: Site, stdout: str) -> None:
        """Reads back what the command wrote, and raises RunFailed if it is wrong."""


@dataclass(frozen=True)
class Row:
    name: str
    ours: Side
    peer: Side
    # The peer's wall time over ours. 0 where `max_wall_s` is the goal.
    goal: float
    # Ours over the peer's: bytes of output, CPU time and peak memory.
    max_size_ratio: float = math.inf
    max_cpu_ratio: float = math.inf
    max_memory_ratio: float = math.inf
    max_wall_s: float = math.inf
    # Whether the chart shows it.
    headline: bool = False


# Goals against ourselves: over twice the time of a neighbouring job is a gap.
NEIGHBOUR_GOAL = 0.5
DISTANCE_GOAL = 0.75
TENFOLD_GOAL = round(1 / 11, 3)
START_UP_S = 0.1

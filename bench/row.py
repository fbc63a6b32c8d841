"""A row of the benchmark: one job, done by us and by a peer. A new job or peer is a new Side."""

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
    # The peer's wall time over ours.
    goal: float
    # Our output's bytes over the peer's.
    max_size_ratio: float
    # Whether it runs without being asked for.
    default: bool

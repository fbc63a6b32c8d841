"""Lays the results out as a table, the furthest from its goal first."""

import os
import platform
import re
from pathlib import Path

from bench.race import Figures, Result

MAX_PEAK_MIB = 200
FIGURE_HEADINGS = ["wall s", "CPU s", "peak MiB", "out MB"]
HEADINGS = ["row", "ratio", "goal", *FIGURE_HEADINGS, "peer", *FIGURE_HEADINGS, "runs", "missed"]


def cells(results: list[Result]) -> list[list[str]]:
    return [HEADINGS, *map(_cells, sorted(results, key=_share_of_goal))]


def table(results: list[Result]) -> str:
    lines = cells(results)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(_align(line, widths) for line in lines)


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores "
        f"shared with the servers, {memory_gib:.0f} GiB, {platform.system()} {platform.release()}"
    )


def _share_of_goal(result: Result) -> float:
    if not result.row.goal:
        return result.row.max_wall_s / result.ours.wall_s
    return (result.ratio or 0) / result.row.goal


def _cells(result: Result) -> list[str]:
    return [
        result.row.name,
        f"{result.ratio:.2f}x" if result.ratio else "-",
        f"{result.row.goal:g}x" if result.row.goal else f"{result.row.max_wall_s:g} s",
        *_figure_cells(result.ours),
        result.row.peer.name,
        *_figure_cells(result.peer),
        str(result.runs),
        ", ".join(_goals_missed(result)),
    ]


def _figure_cells(figures: Figures | None) -> list[str]:
    if figures is None:
        return ["-"] * len(FIGURE_HEADINGS)
    return [
        f"{figures.wall_s:.2f}",
        f"{figures.cpu_s:.2f}",
        f"{figures.peak_mib:.0f}",
        f"{figures.output_mb:.1f}",
    ]


def _goals_missed(result: Result) -> list[str]:
    ours, peer, row = result.ours, result.peer, result.row
    missed = {"start-up": ours.wall_s >= row.max_wall_s, "memory": ours.peak_mib >= MAX_PEAK_MIB}
    if peer:
        missed["speed"] = peer.wall_s < row.goal * ours.wall_s
        missed["memory"] |= ours.peak_mib > row.max_memory_ratio * peer.peak_mib
        missed["CPU"] = ours.cpu_s > row.max_cpu_ratio * peer.cpu_s
        missed["size"] = ours.output_mb > row.max_size_ratio * peer.output_mb
    return [goal for goal, is_missed in missed.items() if is_missed]


def _align(cells: list[str], widths: list[int]) -> str:
    name, *figures, missed = cells
    return "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), missed]).rstrip()

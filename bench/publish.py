"""Keeps each row's latest figures, and writes them into the docs."""

import json
from dataclasses import astuple
from pathlib import Path

from bench.chart import chart
from bench.paths import DOCS, RESULTS
from bench.race import Figures, Result
from bench.report import cells
from bench.row import Row

# The table is the end of the page.
HEADING = "## Figures\n"


def remember(result: Result) -> None:
    if result.peer:
        RESULTS.mkdir(parents=True, exist_ok=True)
        kept = [astuple(result.ours), astuple(result.peer), result.runs]
        _file(result.row).write_text(json.dumps(kept))


def forget(row: Row) -> None:
    _file(row).unlink(missing_ok=True)


def recall(rows: list[Row]) -> list[Result]:
    results = []
    for row in rows:
        if (file := _file(row)).exists():
            ours, peer, runs = json.loads(file.read_text())
            results.append(Result(row, Figures(*ours), Figures(*peer), runs))
    return results


def publish(results: list[Result]) -> None:
    headings, *rows = cells(results)
    lines = ["| " + " | ".join(line) + " |" for line in [headings, ["---"] * len(headings), *rows]]
    page = DOCS / "performance.md"
    method, _ = page.read_text().split(HEADING)
    page.write_text(f"{method}{HEADING}\n" + "\n".join(lines) + "\n")
    (DOCS / "performance.svg").write_text(chart(results))


def _file(row: Row) -> Path:
    return RESULTS / f"{row.name}.json"

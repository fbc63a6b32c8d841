"""Times Sakia beside its peers, checks every output, and prints the ratios."""

import argparse
import sys
import traceback

from bench.chart import chart
from bench.errors import RunFailed
from bench.load.rows import load_rows
from bench.paths import CHART, DUCKDB, RESULTS, TARGET_S3
from bench.publish import forget, publish, recall, remember
from bench.put.rows import put_rows
from bench.race import Result, race
from bench.report import hardware, table
from bench.row import Row
from bench.site import Site, open_site
from bench.target.rows import target_rows

ROWS = target_rows() + put_rows() + load_rows()
RECORDS = 1_000_000


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {row.name}" for row in ROWS)
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog=f"rows:\n{listing}\n\nexample:\n  make bench ARGS='parquet --runs 1'",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a row's name, or a part of several")
    add("--headline", action="store_true", help="only the rows of the chart")
    add("--seed", type=int, default=2, help="of the inputs; tune on another than %(default)s")
    add("--records", type=positive, default=RECORDS, help="per input (default: %(default)s)")
    add("--runs", type=positive, default=3, help="to take the median of (default: %(default)s)")
    add("--without-peer", action="store_true", help="time only Sakia")
    add("--publish", action="store_true", help="put each row's latest figures into docs/")
    return parser


def rows_matching(name: str) -> list[Row]:
    """A whole name means that row alone."""
    return [row for row in ROWS if name == row.name] or [row for row in ROWS if name in row.name]


def _try_race(row: Row, site: Site, runs: int, *, with_peer: bool) -> Result | None:
    """Reports a failure, so that the other rows still run."""
    try:
        return race(row, site, runs, with_peer=with_peer)
    except RunFailed as failure:
        print(f"FAILED {failure}", file=sys.stderr)
    except Exception:
        print(f"FAILED {row.name}: {traceback.format_exc()}", file=sys.stderr)
    return None


def main() -> int:
    parser = make_parser()
    args = parser.parse_intermixed_args()
    rows: dict[str, Row] = {}
    for name in args.names or [""]:
        matches = rows_matching(name)
        if not matches:
            parser.error(f"no row matches '{name}'; --help lists them")
        rows |= {row.name: row for row in matches if row.headline or not args.headline}
    for program in (TARGET_S3, DUCKDB):
        if not program.exists():
            parser.error(f"{program} is missing; `make bench` provides it")

    results = []
    with open_site(args.seed, args.records) as site:
        for row in rows.values():
            result = _try_race(row, site, args.runs, with_peer=not args.without_peer)
            if result is None:
                forget(row)
                continue
            results.append(result)
            if args.records == RECORDS:
                remember(result)

    print(f"\n{table(results)}\n")
    print(f"{args.records:,} records, seed {args.seed}, median of {args.runs}; {hardware()}")
    RESULTS.mkdir(parents=True, exist_ok=True)
    latest = recall(ROWS)
    CHART.write_text(chart(latest))
    if args.publish:
        publish(latest)
    if failed := rows.keys() - {result.row.name for result in results}:
        print(f"Failed: {', '.join(sorted(failed))}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

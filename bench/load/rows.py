"""The loader's rows and their goals. A job has one row for each peer."""

from bench.load.ours import SakiaRun
from bench.load.peers import Adbc, DuckDbToPsql, Limit
from bench.load.small import DuckDbSmall, SakiaSmall
from bench.row import Row, Side


def _row(name: str, ours: Side, peer: Side, goal: float, *, default: bool = True) -> Row:
    return Row(name, ours, peer, goal, max_size_ratio=1, default=default)


def load_rows() -> list[Row]:
    parquet = SakiaRun("parquet")
    in_groups = SakiaRun("parquet", connections=2)
    ndjson = SakiaRun("ndjson")
    return [
        _row("load-limit", parquet, Limit(), 0.9),
        _row("load-adbc", parquet, Adbc("parquet"), 1),
        _row("load-duckdb", parquet, DuckDbToPsql("parquet"), 1, default=False),
        _row("load-groups-adbc", in_groups, Adbc("parquet"), 1.6),
        _row("load-groups-limit", in_groups, Limit(connections=2), 0.9, default=False),
        _row("load-ndjson-adbc", ndjson, Adbc("ndjson"), 1.5),
        _row("load-ndjson-duckdb", ndjson, DuckDbToPsql("ndjson"), 1.5, default=False),
        _row("load-ndjson-limit", ndjson, Limit(), 0.9, default=False),
        _row("small", SakiaSmall(), DuckDbSmall(), 2),
    ]

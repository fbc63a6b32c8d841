"""The loader's rows and their goals. A job has one row for each peer."""

from bench.load.events import Events
from bench.load.file_sinks import SINKS, FileSink
from bench.load.ours import SakiaRun
from bench.load.peers import Adbc, DuckDbToPsql, Limit
from bench.load.small import DuckDbSmall, SakiaSmall
from bench.relay import FAR_S
from bench.row import DISTANCE_GOAL, NEIGHBOUR_GOAL, START_UP_S, TENFOLD_GOAL, Row


def _peer_rows() -> list[Row]:
    parquet, ndjson = Events(), Events("ndjson")
    in_groups = SakiaRun(parquet, connections=2)
    return [
        Row("load-limit", SakiaRun(parquet), Limit(parquet), 0.9),
        Row("load-adbc", SakiaRun(parquet), Adbc(parquet), 1, max_cpu_ratio=0.5, headline=True),
        Row("load-duckdb", SakiaRun(parquet), DuckDbToPsql(parquet), 1),
        Row("load-groups-adbc", in_groups, Adbc(parquet), 1.6, headline=True),
        Row("load-ndjson-adbc", SakiaRun(ndjson), Adbc(ndjson), 1.5, headline=True),
        Row("load-ndjson-duckdb", SakiaRun(ndjson), DuckDbToPsql(ndjson), 1.5),
        Row("load-ndjson-limit", SakiaRun(ndjson), Limit(ndjson), 0.9),
        Row("small", SakiaSmall(), DuckDbSmall(), 2, headline=True),
    ]


def _neighbour_rows() -> list[Row]:
    """Other sources, modes and sinks."""
    ndjson = SakiaRun(Events("ndjson"), name="NDJSON")
    sources = [Events("csv"), Events("json"), Events("ndjson.gz")]
    modes = [Events(mode="upsert", size=1_000_000), Events(mode="overwrite", size=1_000_000)]
    return [
        *(Row(f"load-{load.format}", SakiaRun(load), ndjson, NEIGHBOUR_GOAL) for load in sources),
        *(Row(f"load-{load.mode}", SakiaRun(load), Limit(load), NEIGHBOUR_GOAL) for load in modes),
        *(
            Row(
                f"load-to-{sink}", FileSink(sink, "Sakia"), FileSink(sink, "DuckDB"), NEIGHBOUR_GOAL
            )
            for sink in SINKS
        ),
    ]


def _scaling_rows() -> list[Row]:
    ten, tenfold = Events(size=10), Events(size=10 * Events().size)
    far, near = SakiaRun(Events(), delay_s=FAR_S), SakiaRun(Events(), name="no delay", delay_s=0)
    once = SakiaRun(Events(), name="once")
    return [
        Row("load-ten", SakiaRun(ten), Adbc(ten), 0, max_wall_s=START_UP_S),
        Row("load-tenfold", SakiaRun(tenfold), once, TENFOLD_GOAL, max_memory_ratio=1.2),
        Row("load-30ms", far, near, DISTANCE_GOAL),
        Row("small-30ms", SakiaSmall(delay_s=FAR_S), SakiaSmall("no delay", 0), DISTANCE_GOAL),
    ]


def load_rows() -> list[Row]:
    return _peer_rows() + _neighbour_rows() + _scaling_rows()

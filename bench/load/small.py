"""The `small` workload: many JSON objects of one record each, in a bucket."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from bench.duckdb_cli import duckdb_argv
from bench.errors import RunFailed
from bench.load.ours import Fields, check_ledger, run_command
from bench.measure import Command
from bench.site import Site

BUCKET = "bench-small"
URL = f"s3://{BUCKET}/orders/"
# `--records` over this is the number of objects.
SCALE = 200
UPLOAD_THREADS = 8
TABLE = "bench_orders"
QUERY = "SELECT id, buyer.city AS city, quantity * cents AS total FROM input WHERE quantity > 0"


@cache
def _orders(site: Site) -> list[dict[str, Any]]:
    """Uploads them on the first call."""
    rng = Random(f"small/{site.seed}")
    orders = [
        {
            "id": number,
            "buyer": {
                "name": f"buyer {rng.getrandbits(32):x}",
                "city": f"city {rng.randrange(50)}",
            },
            "quantity": rng.randrange(10),
            "cents": rng.randrange(100_000),
        }
        for number in range(max(site.records // SCALE, 1))
    ]
    client = site.minio.client()
    client.create_bucket(Bucket=BUCKET)

    def upload(order: dict[str, Any]) -> None:
        client.put_object(Bucket=BUCKET, Key=f"orders/{order['id']}.json", Body=json.dumps(order))

    with ThreadPoolExecutor(UPLOAD_THREADS) as pool:
        list(pool.map(upload, orders))
    return orders


def _check(found: list[tuple[Any, ...]], site: Site) -> None:
    expected = [
        (order["id"], order["buyer"]["city"], order["quantity"] * order["cents"])
        for order in _orders(site)
        if order["quantity"] > 0
    ]
    if sorted(found) != expected:
        raise RunFailed(f"its {len(found)} rows are not the {len(expected)} that were expected")


@dataclass(frozen=True)
class SakiaSmall:
    """Loads the rows, and records each object in the ledger."""

    name: str = "Sakia"
    delay_s: float | None = None

    def prepare(self, site: Site) -> Command:
        _orders(site)
        site.postgres.query(f"DROP TABLE IF EXISTS {TABLE}, sakia_ledger")
        site.postgres.query(f"CREATE TABLE {TABLE} (id bigint, city text, total bigint)")
        sink = {"type": "postgres", "target": f"public.{TABLE}"}
        spec: Fields = {"sink": sink, "runtime": {"checkpoint": True}}
        return run_command(site, URL, "json", QUERY, spec, self.delay_s)

    def check(self, site: Site, stdout: str) -> None:
        _check(site.postgres.query(f"TABLE {TABLE}"), site)
        check_ledger(len(_orders(site)), site)


@dataclass(frozen=True)
class DuckDbSmall:
    """Only reads and prints the rows. Its threads are how many requests it has under way."""

    name: str = "DuckDB"

    def prepare(self, site: Site) -> Command:
        _orders(site)
        sql = f"SET threads = 32; WITH input AS (FROM read_json('{URL}*.json')) {QUERY}"
        return Command(duckdb_argv(sql, site))

    def check(self, site: Site, stdout: str) -> None:
        _check([tuple(json.loads(line).values()) for line in stdout.splitlines() if line], site)

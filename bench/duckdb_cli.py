"""Runs SQL in the DuckDB CLI, connected to the site's MinIO."""

import json
from typing import Any
from urllib.parse import urlsplit

from bench.measure import Command, measure
from bench.paths import DUCKDB, PEERS
from bench.site import Site


def quoted(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def duckdb_argv(sql: str, site: Site) -> list[str]:
    httpfs = next(PEERS.glob("duckdb/extensions/*/*/httpfs.duckdb_extension"))
    script = site.scratch / "script.sql"
    script.write_text(f"""
        SET autoinstall_known_extensions = false;
        SET autoload_known_extensions = false;
        LOAD {quoted(httpfs)};
        SET s3_endpoint = {quoted(urlsplit(site.minio.endpoint).netloc)};
        SET s3_use_ssl = false;
        SET s3_url_style = 'path';
        SET s3_access_key_id = {quoted(site.minio.access_key)};
        SET s3_secret_access_key = {quoted(site.minio.secret_key)};
        {sql};
    """)
    # conda-forge's build of httpfs does not carry DuckDB's signature.
    return [str(DUCKDB), "-unsigned", "-no-init", "-bail", "-jsonlines", "-f", str(script)]


def query(sql: str, site: Site) -> list[dict[str, Any]]:
    stdout = measure(Command(duckdb_argv(sql, site)), site).stdout
    return [json.loads(line) for line in stdout.splitlines() if line]

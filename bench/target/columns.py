"""A workload's columns as DuckDB types, and its input as a DuckDB table."""

from decimal import Decimal
from pathlib import Path

from bench.duckdb_cli import quoted
from bench.workloads.shapes import Workload
from bench.workloads.values import Schema

SCALARS = {"integer": "BIGINT", "number": "DOUBLE", "boolean": "BOOLEAN", "string": "VARCHAR"}


def column_types(workload: Workload, date_time_type: str) -> dict[str, str]:
    """Only top-level date-times are parsed, as in the target."""
    return {
        name: date_time_type if schema.get("format") == "date-time" else _sql_type(schema)
        for name, schema in workload.record.schema["properties"].items()
    }


def is_nested(sql_type: str) -> bool:
    return sql_type.startswith("STRUCT") or sql_type.endswith("[]")


def select_records(path: Path, types: dict[str, str]) -> str:
    """A query for the RECORD messages in a file: `stream`, then the record's own columns."""
    columns = {"type": "VARCHAR", "stream": "VARCHAR", "record": _struct(types)}
    return f"""
        SELECT stream, record.*
        FROM read_json({quoted(path)}, format = 'newline_delimited', columns = {columns})
        WHERE type = 'RECORD'
    """


def _sql_type(schema: Schema) -> str:
    json_type = schema["type"][0] if isinstance(schema["type"], list) else schema["type"]
    if json_type == "object":
        return _struct({name: _sql_type(member) for name, member in schema["properties"].items()})
    if json_type == "array":
        return f"{_sql_type(schema['items'])}[]"
    if "multipleOf" in schema:
        # 18 digits fit in 64 bits, which DuckDB handles faster than the target's 38.
        return f"DECIMAL(18, {-Decimal(str(schema['multipleOf'])).adjusted()})"
    return SCALARS[json_type]


def _struct(types: dict[str, str]) -> str:
    return "STRUCT(" + ", ".join(f'"{name}" {sql_type}' for name, sql_type in types.items()) + ")"

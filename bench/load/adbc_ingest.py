"""Usage: adbc_ingest.py FOLDER FORMAT TABLE. The `load` job with pyarrow and ADBC, streaming."""

import sys

import adbc_driver_postgresql.dbapi as adbc
import pyarrow as pa
import pyarrow.dataset as ds

SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "category": pa.string(),
        "amount": pa.float64(),
        "active": pa.bool_(),
        "created_at": pa.timestamp("us", "UTC"),
        "note": pa.string(),
    }
)


def main() -> None:
    _, folder, format, table = sys.argv
    source = ds.dataset(folder, SCHEMA, "json" if format == "ndjson" else format)
    columns = [(name, ds.field(name)) for name in SCHEMA.names]
    columns.insert(3, ("amount_gross", ds.field("amount") * 1.21))
    rows = source.scanner(columns=dict(columns), filter=ds.field("category") != "epsilon")
    with adbc.connect("postgresql://") as connection, connection.cursor() as cursor:
        cursor.adbc_ingest(table, rows.to_reader(), mode="append")
        connection.commit()


if __name__ == "__main__":
    main()

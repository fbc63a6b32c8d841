# Loads what demo.py wrote, through a query, into a DuckDB file. Paths start at the project's root.
apiVersion: sakia/v1
kind: Pipeline
metadata:
  name: orders
spec:
  source:
    type: object_store
    url: build/demo/lake/orders/
    format: { type: parquet }
  transforms:
    - id: large
      type: sql
      query: |
        SELECT id, customer, country, total, placed_at::DATE AS day
        FROM input
        WHERE total >= 20
  sink:
    type: duckdb
    path: build/demo/shop.duckdb
    target: large_orders
    create: true
  runtime:
    checkpoint: true

# The peers that `make bench` times us against. `make` creates it in .cache/bench-env.
name: sakia-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - duckdb-cli=1.5.1
  - duckdb-extension-httpfs=1.5.1
  - s5cmd=2.3

# ADBC, a peer of the loader, whose build needs an older Python. `make` creates it in .cache/adbc-env.
name: sakia-adbc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - adbc-driver-postgresql
  - importlib_resources
  - pyarrow

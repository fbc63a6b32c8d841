# ADBC, a peer whose build needs an older Python. `make bench` creates it in .cache/adbc-env.
name: sakia-adbc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - adbc-driver-postgresql=0.11
  - importlib_resources
  - pyarrow=24

# Only `make test-spark` needs these. It creates them in .cache/spark-env.
name: sakia-spark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pyspark=4
  - openjdk=21

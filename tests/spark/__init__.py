"""Tests that need Spark. `make test-spark` runs them."""

"""Tests of the built programs, and the helpers that they share with the benchmarks."""

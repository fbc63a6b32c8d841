"""Servers, readers and a model of the Singer target, shared by the tests."""

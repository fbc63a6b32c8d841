"""Decorators that run a test once per output format, given as its `format` argument."""

import pytest


def formats(*names):
    return pytest.mark.parametrize("format", names)


every_format = formats("json", "jsonl", "csv", "parquet")
text_formats = formats("json", "jsonl", "csv")
json_formats = formats("json", "jsonl")
column_formats = formats("csv", "parquet")

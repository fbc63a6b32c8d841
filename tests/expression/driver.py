"""Runs expressions through the program that driver.cc makes."""

import json
import subprocess
from decimal import Decimal

from tests.support.build import BUILD, SANITIZER_OPTIONS

CONFIG = {"salt": "pepper", "rates": {"eur": 2}}


def decode(text):
    return json.loads(text, parse_float=Decimal)


def evaluate(cases, zone="UTC0"):
    """The answer to each pair of a source and a record, which is JSON text."""
    lines = "".join(
        f'{{"source": {json.dumps(source)}, "record": {record}, "config": {json.dumps(CONFIG)}}}\n'
        for source, record in cases
    )
    result = subprocess.run(
        [BUILD / "tests" / "expression_test"],
        input=lines.encode(),
        env={"TZ": zone, **SANITIZER_OPTIONS},
        stdout=subprocess.PIPE,
        timeout=120,
        check=True,
    )
    return [decode(line) for line in result.stdout.splitlines()]


def answer(source, record="{}", zone="UTC0"):
    return evaluate([(source, record)], zone)[0]

"""Seeded numbers into `numeric`. The server's own reading of their text says what is right."""

import math
import struct
from decimal import Decimal
from random import Random

import pyarrow as pa
import pytest

ROWS = 2000
SEEDS = [1, 2]
# Unlimited, rounding within and at the edge of a group of four digits, and rounding whole digits.
TYPES = ["numeric", "numeric(900,0)", "numeric(900,3)", "numeric(900,8)", "numeric(900,-2)"]


def digits(rng, most):
    """Rich in the runs of zeros and nines that encoders get wrong."""
    alphabet = rng.choice(["0123456789", "0", "9", "09", "0005", "0001"])
    return "".join(rng.choices(alphabet, k=rng.randint(1, most)))


def spelled(rng):
    whole, fraction = digits(rng, 45), digits(rng, 45)
    body = rng.choice([whole, f"{whole}.{fraction}", f".{fraction}", f"{whole}."])
    exponent = rng.choice(["", "", f"e{rng.randint(-70, 70)}", f"E+{rng.randint(0, 9)}"])
    return rng.choice(["", "-", "+"]) + body + exponent


def decimals(rng, precision, scale):
    values = [Decimal(f"{rng.choice('+-')}{digits(rng, precision)}e{-scale}") for _ in range(ROWS)]
    type_ = pa.decimal128 if precision <= 38 else pa.decimal256
    return pa.array(values, type_(precision, scale)), [f"{value:f}" for value in values]


def doubles(rng):
    """Of any size. Each becomes the shortest decimal that reads back as it."""
    drawn = (struct.unpack("d", rng.randbytes(8))[0] for _ in range(2 * ROWS))
    # Whole doubles that are spelled with no exponent have all of their digits, not the fewest.
    values = [value for value in drawn if math.isfinite(value) and not 1e15 < abs(value) < 1e23]
    return pa.array(values[:ROWS]), [repr(value).removesuffix(".0") for value in values[:ROWS]]


def sources(rng):
    """Arrays, each with the texts of its values."""
    texts = [spelled(rng) for _ in range(ROWS)]
    signed = [rng.randint(-(2**63), 2**63 - 1) >> rng.randrange(64) for _ in range(ROWS)]
    unsigned = [rng.getrandbits(64) >> rng.randrange(64) for _ in range(ROWS)]
    yield pa.array(texts), texts
    yield pa.array(signed, pa.int64()), list(map(str, signed))
    yield pa.array(unsigned, pa.uint64()), list(map(str, unsigned))
    yield doubles(rng)
    for precision in (4, 9, 18, 38, 38, 76):
        yield decimals(rng, precision, rng.randint(0, precision))


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers_load_as_the_server_reads_their_text(loader, seed):
    arrays, columns, checks = {}, [], []
    for i, (array, texts) in enumerate(sources(Random(seed))):
        arrays[f"text{i}"] = pa.array(texts)
        columns.append(f"text{i} text")
        for j, type_ in enumerate(TYPES):
            arrays[f"n{i}_{j}"] = array
            columns.append(f"n{i}_{j} {type_}")
            checks.append(f"(text{i}, '{type_}', n{i}_{j}::text, text{i}::{type_}::text)")
    loader.sql(f"CREATE TABLE events ({', '.join(columns)})")
    loader.put("a.parquet", pa.table(arrays))
    loader.document(format="parquet")
    loader.load()

    assert loader.rows("count(*)") == [(ROWS,)]
    wrong = loader.sql(f"""
        SELECT pair.* FROM events,
          LATERAL (VALUES {", ".join(checks)}) AS pair (source, type, found, expected)
        WHERE found IS DISTINCT FROM expected LIMIT 5""")
    assert wrong == []


def test_a_decimal_keeps_its_value_at_every_scale(loader):
    scales = range(1, 37)
    arrays = {f"s{scale}": pa.array([Decimal("7.5")], pa.decimal128(38, scale)) for scale in scales}
    loader.put("a.parquet", pa.table(arrays))
    loader.document(format="parquet")
    loader.load()
    assert loader.rows() == [(Decimal("7.5"),) * len(scales)]


def test_the_widest_numbers_of_the_server_load(loader):
    texts = ["9" * 131_072, "0." + "0" * 16_382 + "1", "-" + "9" * 131_072 + "." + "9" * 16_383]
    loader.sql("CREATE TABLE events (id integer, n numeric)")
    loader.put("a.parquet", [{"id": i, "n": text} for i, text in enumerate(texts)])
    loader.document(format="parquet")
    loader.load()
    assert loader.rows("id, n::text") == list(enumerate(texts))

"""Random schemas and records come back from each format as the model says."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.exact_json import Raw
from tests.support.formats import every_format
from tests.support.messages import (
    BOOLEAN,
    DATE,
    DATE_TIME,
    INTEGER,
    MONEY,
    NUMBER,
    STRING,
    array_of,
    encode,
    nullable,
    object_of,
    record,
    schema,
)
from tests.support.model import assert_stored

names = st.text(min_size=1, max_size=6).filter(lambda name: name != "id")
integers = st.integers(-(2**63), 2**63 - 1)
doubles = st.floats(allow_nan=False, allow_infinity=False)
amounts = st.integers(-(10**25), 10**25).map(lambda cents: Raw(str(Decimal(cents).scaleb(-2))))
offsets = st.integers(-14 * 60, 14 * 60).map(lambda minutes: timezone(timedelta(minutes=minutes)))
date_times = st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1), timezones=st.none() | offsets)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | doubles | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=5,
)

# A "kind" is a JSON schema together with a strategy for the values that it allows.
SCALAR_KINDS = [
    (STRING, st.text()),
    (INTEGER, integers),
    (NUMBER, doubles),
    (MONEY, amounts),
    (BOOLEAN, st.booleans()),
    (DATE_TIME, date_times.map(datetime.isoformat) | st.just("0000-00-00 00:00:00")),
    (DATE, st.dates().map(str)),
    (nullable("string", "integer"), st.text() | integers),
    ({}, any_json),
]


@st.composite
def objects(draw, kinds):
    """Some of the declared members and at times an undeclared one, in any order."""
    declared = {name: values | st.none() for name, (_, values) in kinds.items()}
    members = draw(st.fixed_dictionaries({}, optional={**declared, "undeclared": any_json}))
    return {name: members[name] for name in draw(st.permutations(list(members)))}


def properties_of(kinds):
    return {name: declared for name, (declared, _) in kinds.items()}


def object_kind(kinds):
    return object_of(**properties_of(kinds)), objects(kinds)


def array_kind(kind):
    declared, values = kind
    return array_of(declared), st.lists(values | st.none(), max_size=4)


def named(kinds, max_size):
    return st.dictionaries(names, kinds, min_size=1, max_size=max_size)


kinds = st.recursive(
    st.sampled_from(SCALAR_KINDS),
    lambda inner: inner.map(array_kind) | named(inner, 3).map(object_kind),
    max_leaves=5,
)


@st.composite
def inputs(draw):
    columns = draw(named(kinds, 6))
    rows = draw(st.lists(objects(columns), min_size=3, max_size=10))
    messages = [schema(properties_of(columns))]
    messages += [record({**row, "id": number}) for number, row in enumerate(rows)]
    return encode(messages, gap=draw(st.sampled_from(["", " "])), ascii_only=draw(st.booleans()))


@every_format
@settings(
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(messages=inputs(), max_batch_size=st.integers(1, 10))
def test_random_records_round_trip(new_target, format, messages, max_batch_size):
    target = new_target()
    run = target.load(messages, format, max_batch_size=max_batch_size)
    assert_stored(target.store, run, messages, format, max_batch_size)

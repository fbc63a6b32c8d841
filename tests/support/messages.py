"""Builders of JSON schemas and Singer messages."""

import random
from functools import cache

from tests.support.exact_json import dumps

STREAM = "orders"


def nullable(*types, **keywords):
    return {"type": [*types, "null"], **keywords}


def object_of(**properties):
    return nullable("object", properties=properties)


def array_of(items):
    return nullable("array", items=items)


BOOLEAN = nullable("boolean")
INTEGER = nullable("integer")
NUMBER = nullable("number")
MONEY = nullable("number", multipleOf=0.01)
STRING = nullable("string")
DATE_TIME = nullable("string", format="date-time")
DATE = nullable("string", format="date")
TIME = nullable("string", format="time")


def bare_schema(properties, *, stream=STREAM, keys=(), **keywords):
    """A SCHEMA with exactly these properties."""
    body = {"type": "object", "properties": properties, **keywords}
    return {"type": "SCHEMA", "stream": stream, "key_properties": list(keys), "schema": body}


def schema(properties=None, *, keys=("id",), **keywords):
    """A SCHEMA with an integer key `id`, and then `properties`."""
    return bare_schema({"id": INTEGER, **(properties or {})}, keys=keys, **keywords)


def record(members, *, stream=STREAM, **envelope):
    return {"type": "RECORD", "stream": stream, "record": members, **envelope}


def records(*ids, stream=STREAM):
    return [record({"id": number}, stream=stream) for number in ids]


def state(value):
    return {"type": "STATE", "value": value}


def activate_version(version, *, stream=STREAM):
    return {"type": "ACTIVATE_VERSION", "stream": stream, "version": version}


def column(declared, *values, **keywords):
    """A SCHEMA on line 1, then a record with each value as `item` from line 2 on.

    `declared` is the schema of `item`, or None to leave it undeclared. Ids count from 1.
    """
    properties = {} if declared is None else {"item": declared}
    rows = [record({"id": number, "item": value}) for number, value in enumerate(values, 1)]
    return [schema(properties, **keywords), *rows]


def encode(messages, **style):
    """One line per message. Bytes pass unchanged, as one line or as the whole input."""
    if isinstance(messages, bytes):
        return messages
    lines = (m if isinstance(m, bytes) else dumps(m, **style).encode() for m in messages)
    return b"".join(line + b"\n" for line in lines)


ONE_RECORD = [schema(), *records(1), state({"id": 1})]


@cache
def multipart_input():
    """20 MB in one batch, then a STATE. Uncompressed, that is more than one part of an upload."""
    generator = random.Random(1)
    texts = (generator.randbytes(10_000).hex() for _ in range(1000))
    return encode([*column(STRING, *texts), state("done")])

"""What a valid Singer input must become in each format, worked out in plain Python.

The model knows the default settings and ISO dates. Tests with literal expectations cover
the rest: other date spellings, times of day, `$ref`, and everything that fails.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa

from tests.support.exact_json import JsonText, Raw, dumps, loads
from tests.support.messages import encode

TIMESTAMP = pa.timestamp("us", "UTC")
DATE_TYPES = {"date-time": TIMESTAMP, "date": pa.date32()}
DOUBLE_DIGITS = 17


def instant(text):
    """What a Parquet timestamp holds: no offset means UTC."""
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def assert_stored(store, run, messages, format, max_batch_size=10_000):
    """Compares every object, value, reject and STATE of a good run with the model's."""
    model = _Model(format, max_batch_size)
    for number, line in enumerate(encode(messages).split(b"\n"), 1):
        if line.strip():
            model.accept(number, loads(line))

    for stream, batches in model.batches.items():
        stored = store.batches(stream)
        assert [len(rows) for rows in stored] == [len(batch.rows) for batch in batches]
        if format == "parquet":
            assert [table.schema for table in store.tables(stream)] == [b.schema for b in batches]
        for rows, batch in zip(stored, batches, strict=True):
            for row, expected in zip(rows, batch.rows, strict=True):
                if format in ("json", "jsonl"):
                    assert dumps(row) == dumps(expected)  # as text, where true is not 1
                else:
                    assert list(row.items()) == list(expected.items())

    rejects = store.rejects()
    assert all(reject.pop("reason") for reject in rejects)
    assert rejects == sorted(model.rejects, key=lambda reject: (reject["line"], reject["field"]))
    data_keys = [key for stream in model.batches for key in store.data_keys(stream)]
    assert store.list() == sorted(data_keys + store.reject_keys())

    remaining = iter(model.states)
    assert all(printed in remaining for printed in run.states)
    assert run.states[-1:] == model.states[-1:]


@dataclass
class _Batch:
    schema: pa.Schema
    rows: list = field(default_factory=list)


class _Model:
    def __init__(self, format, max_batch_size):
        self.format = format
        self.max_batch_size = max_batch_size
        self.batches = defaultdict(list)
        self.rejects = []
        self.states = []
        self._declarations = {}
        self._open = {}

    def accept(self, line, message):
        if message["type"] == "STATE":
            self.states.append(message["value"])
        elif message["type"] == "SCHEMA":
            declaration = (message["schema"], message.get("key_properties") or [])
            if self._declarations.get(message["stream"]) != declaration:
                self._declarations[message["stream"]] = declaration
                self._open.pop(message["stream"], None)
        elif message["type"] == "RECORD":
            self._append(line, message["stream"], message["record"])

    def _append(self, line, stream, record):
        schema, keys = self._declarations[stream]
        properties = schema["properties"]

        def reject(path, value):
            where = {"stream": stream, "line": line, "field": path}
            key_values = {key: record[key] for key in keys}
            self.rejects.append({**where, "value": value, "key_properties": key_values})

        batch = self._open.get(stream)
        if batch is None or len(batch.rows) == self.max_batch_size:
            columns = [(name, _column_type(declared)) for name, declared in properties.items()]
            batch = self._open[stream] = _Batch(pa.schema(columns))
            self.batches[stream].append(batch)

        row = {
            name: self._with_date(properties.get(name, {}), value, name, reject)
            for name, value in record.items()
        }
        if self.format == "csv":
            _reject_undeclared(row, properties, "", reject)
            row = {name: _as_text(row.get(name)) for name in properties}
        elif self.format == "parquet":
            row = _struct_value(batch.schema, row, "", reject)
        batch.rows.append(row)

    def _with_date(self, declared, value, name, reject):
        """A top-level value after date parsing."""
        branches = _branches(declared)
        kind = next(filter(None, map(_date_kind, branches)), None)
        is_union = len(branches) > 1
        if not kind or not isinstance(value, str) or (is_union and self.format == "parquet"):
            return value
        try:
            parsed = (date if kind == "date" else datetime).fromisoformat(value)
        except ValueError:
            if is_union:
                return value
            reject(name, value)
            return None
        if self.format != "parquet":
            return parsed.isoformat()
        return parsed if kind == "date" else instant(value)


def _branches(schema):
    """The schema's alternatives other than null, each with a single type or none."""
    alternatives = schema.get("anyOf") or schema.get("oneOf")
    if alternatives:
        return [branch for alternative in alternatives for branch in _branches(alternative)]
    types = schema.get("type")
    types = types if isinstance(types, list) else [types]
    return [{**schema, "type": name} for name in types if name != "null"]


def _date_kind(branch):
    is_date = branch["type"] == "string" and branch.get("format") in DATE_TYPES
    return branch["format"] if is_date else None


def _column_type(schema):
    branches = _branches(schema)
    if len(branches) == 1 and _date_kind(branches[0]):
        return DATE_TYPES[_date_kind(branches[0])]
    return _arrow_type(schema)


def _arrow_type(schema):
    branches = _branches(schema)
    if {branch["type"] for branch in branches} == {"integer", "number"}:
        branches = [branch for branch in branches if branch["type"] == "number"]
    match branches:
        case [{"type": "boolean"}]:
            return pa.bool_()
        case [{"type": "integer"}]:
            return pa.int64()
        case [{"type": "number", "multipleOf": step}]:
            return pa.decimal128(38, max(0, -_decimal(step).as_tuple().exponent))
        case [{"type": "number"}]:
            return pa.float64()
        case [{"type": "object", "properties": members}] if members:
            return pa.struct([(name, _arrow_type(member)) for name, member in members.items()])
        case [{"type": "array", "items": items}] if items:
            return pa.list_(_arrow_type(items))
    return pa.string()


def _decimal(number):
    return Decimal(dumps(number))


def _as_text(value):
    """A string as it is, and any other value as compact JSON."""
    return value if value is None or isinstance(value, str) else JsonText(value)


def _reject_undeclared(members, declared, prefix, reject):
    for name, value in members.items():
        if name not in declared and value is not None:
            reject(prefix + name, value)


def _struct_value(fields, members, prefix, reject):
    _reject_undeclared(members, set(fields.names), prefix, reject)
    return {
        f.name: _arrow_value(f.type, members.get(f.name), prefix + f.name, reject) for f in fields
    }


def _arrow_value(arrow_type, value, path, reject):
    if value is None:
        return None
    if pa.types.is_struct(arrow_type):
        return _struct_value(arrow_type, value, f"{path}.", reject)
    if pa.types.is_list(arrow_type):
        item_type = arrow_type.value_type
        return [_arrow_value(item_type, v, f"{path}[{i}]", reject) for i, v in enumerate(value)]
    if pa.types.is_string(arrow_type):
        return _as_text(value)
    if pa.types.is_float64(arrow_type):
        digits = "".join(map(str, _decimal(value).as_tuple().digits)).rstrip("0")
        if len(digits) > DOUBLE_DIGITS:
            reject(path, value)
        return float(_decimal(value))
    return _decimal(value) if isinstance(value, Raw) else value

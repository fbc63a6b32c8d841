"""Kinds of value: each has a JSON Schema and a way to draw its JSON text."""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

type Schema = dict[str, Any]

EPOCH = datetime(2024, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Kind:
    schema: Schema
    # Takes the source of randomness and the number of the record.
    draw: Callable[[Random, int], str]


def nullable(kind: Kind, null_share: float = 0) -> Kind:
    """Taps declare nearly everything nullable, whether or not it is ever null."""
    schema = kind.schema | {"type": [kind.schema["type"], "null"]}
    if null_share == 0:
        return Kind(schema, kind.draw)
    return Kind(schema, lambda rng, n: "null" if rng.random() < null_share else kind.draw(rng, n))


def serial() -> Kind:
    return Kind({"type": "integer"}, lambda _, n: str(n + 1))


def integer(limit: int) -> Kind:
    """From 1 to `limit`, small values most often."""
    return Kind({"type": "integer"}, lambda rng, _: str(1 + int(limit * rng.random() ** 3)))


def boolean(true_share: float) -> Kind:
    return Kind(
        {"type": "boolean"}, lambda rng, _: "true" if rng.random() < true_share else "false"
    )


def double(low: float, high: float, places: int | None = None) -> Kind:
    """With all of a double's digits, unless `places` rounds them."""

    def draw(rng: Random, _: int) -> str:
        value = rng.uniform(low, high)
        return repr(value if places is None else round(value, places))

    return Kind({"type": "number"}, draw)


def decimal(limit: float, places: int) -> Kind:
    return Kind(
        {"type": "number", "multipleOf": float(f"1e-{places}")},
        lambda rng, _: f"{limit * rng.random() ** 3:.{places}f}",
    )


def random_uuid() -> Kind:
    return Kind(
        {"type": "string", "format": "uuid"},
        lambda rng, _: f'"{uuid.UUID(int=rng.getrandbits(128), version=4)}"',
    )


def label(*names: str) -> Kind:
    """One of a few short strings, the first ones most often."""
    texts = [json.dumps(name, ensure_ascii=False) for name in names]
    return Kind({"type": "string"}, lambda rng, _: texts[int(len(texts) * rng.random() ** 2)])


def code(pattern: str, limit: int) -> Kind:
    """A number below `limit`, put into `pattern`."""
    return Kind(
        {"type": "string"}, lambda rng, _: f'"{pattern.format(int(limit * rng.random() ** 3))}"'
    )


def date_time(spread_s: float, timespec: str, zone: str = "+00:00") -> Kind:
    """Rises with the record's number, give or take `spread_s`. `zone` spells UTC."""

    def draw(rng: Random, n: int) -> str:
        instant = EPOCH + timedelta(seconds=20 * n + spread_s * rng.random())
        return f'"{instant.isoformat(timespec=timespec).removesuffix("+00:00")}{zone}"'

    return Kind({"type": "string", "format": "date-time"}, draw)


def object_of(**members: Kind) -> Kind:
    draws = [(f'"{name}":', kind.draw) for name, kind in members.items()]
    return Kind(
        {"type": "object", "properties": {name: kind.schema for name, kind in members.items()}},
        lambda rng, n: "{" + ",".join([key + draw(rng, n) for key, draw in draws]) + "}",
    )


def loose_object_of(members: dict[str, Kind], *, count: int, spaced: bool, shuffled: bool) -> Kind:
    """The first member, and so many of the others. `spaced` is how Python taps write."""
    colon, comma = (": ", ", ") if spaced else (":", ",")
    first, *others = [(f'"{name}"{colon}', kind.draw) for name, kind in members.items()]

    def draw(rng: Random, n: int) -> str:
        places = rng.sample(range(len(others)), count)
        chosen = [first, *(others[place] for place in (places if shuffled else sorted(places)))]
        return "{" + comma.join([key + value(rng, n) for key, value in chosen]) + "}"

    return Kind(object_of(**members).schema, draw)


def list_of(item: Kind, max_length: int) -> Kind:
    def draw(rng: Random, n: int) -> str:
        return "[" + ",".join([item.draw(rng, n) for _ in range(rng.randint(0, max_length))]) + "]"

    return Kind({"type": "array", "items": item.schema}, draw)

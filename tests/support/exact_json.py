"""JSON that keeps the digits of every number, which the standard module rounds away."""

import json
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Raw:
    """JSON text that is written as it stands. `loads` gives one for each non-integer number."""

    text: str


def loads(text):
    """Parses strictly: NaN, Infinity and a repeated key are errors."""
    return json.loads(
        text,
        parse_float=Raw,
        parse_int=lambda digits: Raw(digits) if digits == "-0" else int(digits),
        parse_constant=_refuse_constant,
        object_pairs_hook=_unique_members,
    )


def dumps(value, *, gap="", ascii_only=False):
    """Writes `value`, with `gap` on both sides of every comma and colon."""

    def write(item):
        if isinstance(item, Raw):
            return item.text
        if isinstance(item, dict):
            members = (f"{write(name)}{gap}:{gap}{write(member)}" for name, member in item.items())
            return "{" + f"{gap},{gap}".join(members) + "}"
        if isinstance(item, list):
            return "[" + f"{gap},{gap}".join(map(write, item)) + "]"
        return json.dumps(item, ensure_ascii=ascii_only)

    return write(value)


@dataclass(eq=False)
class JsonText:
    """Equals any compact JSON spelling of `value`: same members, order and digits."""

    value: object

    def __eq__(self, text):
        if not isinstance(text, str):
            return NotImplemented
        outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"', "", text)
        return not re.search(r"\s", outside_strings) and dumps(loads(text)) == dumps(self.value)


def _refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def _unique_members(pairs):
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError(f"repeated key among {[name for name, _ in pairs]}")
    return members

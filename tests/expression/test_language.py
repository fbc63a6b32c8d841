"""Fixed cases for each part of the language, each limit and each refusal."""

import datetime
import hashlib
from decimal import Decimal

import pytest

from tests.expression.driver import answer, decode, evaluate

RECORD = (
    '{"id": 7, "name": "Zoë Ng", "amt": 1.10, "o": {"k": 5}, "xs": [1, 2, 3], "none": null, '
    '"at": "2024-03-10T08:30:00+02:00", "json": {"size": 2}, "half": "\\ud83d"}'
)

# A source, and its result as JSON.
RESULTS = {
    "names": [
        ("[id, record['id'], _.id, self, config.rates.eur]", '[7, 7, 7, "Zoë Ng", 2]'),
        ("[True, False, None, _.get('x'), json.size]", "[true, false, null, null, 2]"),
        ("__stream_name__ + __original_stream_name__", '"peopleusers"'),
        ("record", RECORD),
        ("half", '"\\ud83d"'),
    ],
    "literals": [
        ("[0x10, 1_0, .5, 'a' \"b\", '''c'd''']", '[16, 10, 0.5, "ab", "c\'d"]'),
        ("(1,), {2, 2}, {'a': 1, 2: None}", '[[1], [2], {"a": 1, "2": null}]'),
        ("f'{id:03d} {name!r} {amt:.1f} {o['k']}'", '"007 Zoë Ng 1.1 5"'),
        (" id +\n 1  # one more", "8"),
    ],
    "operators": [
        ("[-7 // 2, -7 % 3, 7 / 2, -2 ** 2, 2 ** 3 ** 2]", "[-4, 2, 3.5, -4, 512]"),
        ("[1 << 70, 9 >> 1, 6 & 3, 6 | 3, 6 ^ 3, ~6]", f"[{1 << 70}, 4, 2, 7, 5, -7]"),
        ("[1 < id < 5, 2 in xs, 'k' not in o, none is None]", "[false, true, false, true]"),
        ("[0 or 'a', 1 and [], not o, 1 if none else 2]", '["a", [], false, 2]'),
        ("'%s-%05.1f' % (name, 2.25)", '"Zoë Ng-002.2"'),
    ],
    "access": [
        ("[xs[-1], name[2], name[::-2], xs[1:], o.k]", '[3, "ë", "g o", [2, 3], 5]'),
        ("[id * 2 for id in xs if id > 1] + [id]", "[4, 6, 7]"),
        ("','.join(str(x) for x in xs)", '"1,2,3"'),
    ],
    "functions": [
        ("[int('12'), int(-amt), float(id), bool(''), list('ab')]", '[12,-1,7.0,false,["a","b"]]'),
        ("[tuple(o), dict(a=1), set([1, 1.0])]", '[["k"], {"a": 1}, [1]]'),
        ("md5(name)", f'"{hashlib.md5("Zoë Ng".encode()).hexdigest()}"'),
        ("sha256('')", f'"{hashlib.sha256().hexdigest()}"'),
        ("json.dumps([name, amt])", r'"[\"Zo\\u00eb Ng\", 1.10]"'),
        ("""[json.loads(x) for x in ['{"a":1,"a":"\\\\n"}', '2.50']]""", '[{"a": "\\n"}, 2.50]'),
        ("set(randint(3) for x in 'x' * 999) == {0, 1, 2}", "true"),
        ("0 <= rand() < 1 and rand() != rand()", "true"),
    ],
    "methods": [
        ("['ß'.upper(), 'ΟΣ'.lower(), name.split()]", '["SS", "ος", ["Zoë", "Ng"]]'),
        ("[o.keys(), o.values(), o.items()]", '[["k"], [5], [["k", 5]]]'),
        ("datetime.datetime.fromisoformat(at)", '"2024-03-10T08:30:00+02:00"'),
        ("datetime.date(2024, 3, 1) - datetime.timedelta(days=1)", '"2024-02-29"'),
        ("datetime.datetime.fromtimestamp(amt, datetime.UTC).microsecond", "100000"),
        ("datetime.datetime.strptime('24/3/ 1: 2', '%y/%m/%d:%I')", '"2024-03-01T02:00:00"'),
        ("datetime.datetime.strptime('2024 61', '%Y %j').date()", '"2024-03-01"'),
    ],
    "values": [
        ("[amt * 3, amt / 3]", "[3.30, 0.3666666666666666666666666667]"),
        ("[amt * 1.5, amt == 1.1, amt * -1.50, amt in [1.1]]", "[1.650, true, -1.6500, true]"),
        ("str([True, None, o, 3.0, 1e16, 1e-5])", "\"[True, None, {'k': 5}, 3.0, 1e+16, 1e-05]\""),
        ("str(float(-9223372036854775808))", '"-9.223372036854776e+18"'),
        ("float('-inf')", "-Infinity"),
    ],
}


@pytest.mark.parametrize(("source", "result"), [c for cases in RESULTS.values() for c in cases])
def test_result(source, result):
    assert repr(answer(source, RECORD)["value"]) == repr(decode(result))


def test_null_false_zero_and_anything_empty_are_falsy():
    falsy = ["none", "False", "0", "0.0", "amt * 0", "''", "[]", "()", "{}", "set()"]
    truthy = ["id", "amt", "' '", "[0]", "o", "float('nan')", "datetime.date(1970, 1, 1)"]
    answers = evaluate((source, RECORD) for source in falsy + truthy)
    assert [each["truth"] for each in answers] == [False] * len(falsy) + [True] * len(truthy)


def test_now_is_utc_whatever_the_machines_zone():
    source = "[datetime.datetime.now(), datetime.datetime.today(), datetime.datetime.utcnow()]"
    readings = map(datetime.datetime.fromisoformat, answer(source, zone="EAST-9")["value"])
    now = datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
    assert [round((each - now).total_seconds() / 3600) for each in readings] == [0, 0, 0]


def test_a_naive_datetime_is_utc_whatever_the_machines_zone():
    source = "[datetime.datetime(2024, m, d, h, 30).timestamp() for m, d, h in [(3,10,2),(11,3,1)]]"
    value = answer(source, zone="EST5EDT,M3.2.0,M11.1.0")["value"]
    assert value == [Decimal(1710037800), Decimal(1730597400)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "column 1: the expression ends too soon"),
        ("'é' +* 1", "column 6: unexpected '*'"),
        ("a = 1", "column 3: unexpected '='"),
        ("a + 'b", "column 5: the string has no end"),
        ("f'{a'", "column 5: unexpected '''"),
        ("007", "column 1: the text is not an int"),
        ("(lambda: 1)()", "column 2: lambda is not supported"),
        ("{k: 1 for k in o}", "column 7: dict comprehensions are not supported"),
        ("'{}'.format(a)", "column 6: .format is refused"),
        ("a.__class__", "column 3: attributes that start with _ are refused"),
        ("1 + len(a)", "column 5: the function 'len' is not supported"),
        ("a.encode()", "column 3: the method 'encode' is not supported"),
        ("datetime.datetime.combine(a)", "column 1: the function 'datetime.datetime.combine'"),
        ("datetime.datetime.max", "column 1: 'datetime.datetime.max' is not supported"),
        ("md5()", "column 1: the arguments do not fit md5(string)"),
        ("a.split(',', sep=',')", "column 3: the arguments do not fit split([sep], [maxsplit])"),
        ("str(fake.name())", "column 5: Faker is not supported"),
        ("ff'a'", "column 3: unexpected '''"),
        ("b'a'", "column 1: bytes are not supported"),
    ],
)
def test_refused_at_compile_time(source, message):
    assert answer(source)["refused"].startswith(message)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("id + true", "column 6: the record has no property 'true'"),
        ("'a' + md5(none)", "column 7: expected a str, found None"),
        ("id / (id - 7)", "column 4: division by zero"),
        ("name + id", "column 6: + does not take str and int"),
        ("xs[3]", "column 3: the index is out of range"),
        ("none.lower()", "column 6: None has no method 'lower'"),
        ("o.z", "column 3: dict has no attribute 'z'"),
        ("datetime.timedelta(1)", "column 1: JSON has no place for this timedelta"),
    ],
)
def test_error_at_run_time(source, message):
    assert answer(source, RECORD)["error"].startswith(message)


@pytest.mark.parametrize(
    ("make", "most", "message"),
    [
        (lambda n: f"'é' * {n}", 100_000, "100,000"),
        (lambda n: f"'é' * {n - 1} + 'a'", 100_000, "100,000"),
        (lambda n: f"'{'a' * n}'", 100_000, "100,000"),
        (lambda n: f"f'{{1:{n}}}'", 100_000, "100,000"),
        (lambda n: f"'a'.zfill({n})", 100_000, "100,000"),
        (lambda n: f"[0] * {n}", 100_000, "100,000"),
        (lambda n: f"10 ** {n - 1} > 0", 100_000, "100,000"),
        (lambda n: f"[x for x in 'a' * {n}]", 10_000, "10,000"),
        (lambda n: f"1 ** {n}", 4_000_000, "4,000,000"),
        (lambda n: f"{n} ** 1", 4_000_000, "4,000,000"),
        (lambda n: f"datetime.timedelta({n}).days", 100_000_000, "100,000,000"),
        (lambda n: "[" * n + "1" + "]" * n, 100, "100 levels"),
        (lambda n: "-" * n + "1", 100, "100 levels"),
        (lambda n: "1" + "+1" * n, 1000, "1,000"),
    ],
)
def test_limit(make, most, message):
    within, past = evaluate([(make(most), "{}"), (make(most + 1), "{}")])
    assert "value" in within
    assert message in past.get("error", past.get("refused"))


def test_a_huge_result_is_refused_before_it_is_made():
    assert "100,000 digits" in answer("4000000 ** 4000000")["error"]
    assert "512 MiB" in answer("('a' * 100000).join('b' * 100000)")["error"]


def test_a_long_property_is_not_held_to_the_limit_on_strings():
    text = "a" * 200_000
    value = answer("md5(s.upper())", f'{{"s": "{text}"}}')["value"]
    assert value == hashlib.md5(text.upper().encode()).hexdigest()


def test_no_error_holds_a_value():
    sources = [
        *["int(s)", "float(s)", "o[s]", "o[n]", "s[n]", "s + n", "n / 0", "d / 0", "n ** n"],
        *["s * n", "s < n", "s.x", "n.lower()", "json.loads(s)", "{o: 1}", "f'{n:{s}}'"],
        *["f'{d:{s}}'", "('%' + s) % n", "('%(' + s + ')s') % {}", "'%d' % s", "'%c' % n"],
        *["datetime.date.fromisoformat(s)", "datetime.datetime.strptime(s, s[1:])", "o.k"],
        *["datetime.datetime.strptime(s, '%' + s)", "datetime.date(n, 1, 1)", "int('1', n)"],
        *["[1 for a, b in [s]]", "dict([s])", "s.ljust(3, s)", "datetime.timedelta(n)"],
    ]
    records = [
        f'{{"s": "{text}", "n": {number}, "d": {number}.5, "o": {{"{text}!": 1}}}}'
        for text, number in [("Quentin", 987654321), ("Vera@x.org", 246813579)]
    ]
    first, second = (evaluate((source, record) for source in sources) for record in records)
    assert all("error" in each for each in first)
    assert first == second

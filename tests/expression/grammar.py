"""Random expressions and records. In a rule, `<kind>` stands for an expression of that kind."""

import json
import re

WORDS = [
    *["", " ", "a", "Ada", "a,b,,c", "  two  words ", "it's", 'say "hi"', "tab\tnew\nline\\"],
    *["straße", "ΟΔΟΣ ΣΑΣ", "İǆﬁ ŉ", "naïve café", "日本語", "😀x😀", "\u00a0wide\u2003", "²٣"],
    *["42", "-007", " 1_000 ", "+3.50", "1e3", "0x1f", "inf", "o'neil mc-x 3rd", "\x7f\x00"],
]
INTEGERS = [0, 1, 2, 3, 7, 10, 255, 1234567, 2**53 + 1, 2**63 - 1, 2**63, 10**30 + 7, 3**90]
REALS = [
    *["0.0", "1.10", "0.5", "2.5", "3.0", "0.1", "1234.5678", "1e16", "1e-5", "2.50e3", "1e22"],
    *["0.00000012", "99999999999999999.9", "0.1234567890123456789012345678901", "999.9995"],
]
MOMENTS = [
    *["2024-02-29T23:59:59.999999+05:30", "2021-01-03 04:05:06", "1969-12-31T23:59:59.5Z"],
    *["2000-01-01", "20240105T101112-0800", "2023-02-29", "2024-05-06T07:08", "2024-05-06T25:00"],
]

RULES = {
    "small": ["0", "1", "2", "3", "5", "-1", "-2", "-4", "12", "True"],
    "bound": ["", "<small>", "None"],
    "int": [
        *["i", "j", "<small>", "<integer>", "-<integer>", "0x_fF", "0b101", "1_000", "o.n"],
        *[f"(<int> {op} <int>)" for op in ["+", "-", "*", "//", "%", "&", "|", "^"]],
        *["<int> + <int> * <int>", "<int> - <int> - <int>", "<int> | <int> & <int> ^ <int>"],
        *["(<int>) ** <small>", "(<int> << 70)", "(<int> >> <small>)", "(<int> >> 66)", "~<int>"],
        *["int(<number>)", "int(<str>)", "int(<str>, 16)", "int(<str>, base=0)", "(<bool>)"],
        *["(<str>).find(<str>)", "(<str>).rfind(<str>, <small>)", "(<str>).count(<str>)"],
        *["(<str>).count('', <small>, <small>)", "(<str>).find('', <small>, <small>)"],
        *["(<moment>).year", "(<moment>).microsecond", "(<date>).weekday()", "(<delta>).days"],
        *["(<delta>).seconds", "(<delta> // <delta>)"],
    ],
    "number": [
        *["d", "e", "<real>", "-<real>", "float(d)", "<int>", "float(<number>)", "float(<str>)"],
        *[f"(<number> {op} <number>)" for op in ["+", "-", "*", "/", "//", "%"]],
        *["(<number>) ** <small>", "(<number>) ** 0.5", "-<number>", "+<number>", "<int> / <int>"],
        *["(<moment>).timestamp()", "(<delta>).total_seconds()", "(<delta> / <delta>)"],
    ],
    "str": [
        *["s", "t", "<word>", "config['salt']", r"'\x41\u00e9\101\q' r'\n'", "str(<any>)"],
        *["(<str> + <str>)", "(<str> * <small>)", "(<str>)[<small>]", "(<str>)[<slice>]"],
        *[f"(<str>).{name}()" for name in ["lower", "upper", "title", "capitalize", "strip"]],
        *[f"(<str>).{name}(<str>)" for name in ["lstrip", "rstrip", "removeprefix"]],
        *["(<str>).removesuffix(<str>)", "(<str>).replace(<str>, <str>)", "md5(<str>)"],
        *["(<str>).replace('', '-', <small>)", "(<str>).zfill(<small>)", "sha256(<str>)"],
        *["(<str>).ljust(<small>, 'é')", "(<str>).rjust(12)", "(<str>).join(<strs>)"],
        *["f'{(<any>)}|{{{(<any>)!r}}}'", "f'{(<str>):<spec>}'", "f'{(<any>)!s:>{3 + 4}}'"],
        *["f'{(<int>):<spec>}'", "f'{float(<number>):<spec>}'", "f'{d:<decimal_spec>}'"],
        *["('<percent>' % (<number>,))", "('%s and %5.3r%%%a' % (<any>, <any>, <str>))"],
        *["('%(k)s' % <dict>)", "('%*d' % (<small>, <int>))", "('%s' % <list>)"],
        *["json.dumps(<json>)", "json.dumps(<json>, indent=<small>, sort_keys=True)"],
        "json.dumps(<json>, separators=(',', ':'), ensure_ascii=False)",
        *["(<moment>).isoformat()", "(<moment>).isoformat(' ', 'milliseconds')"],
        *[
            "(<moment>).strftime('%Y/%m/%d %H:%M:%S.%f %z %Z %a %B %j %-d %%')",
            "f'{(<date>):%y%V}'",
        ],
    ],
    "slice": ["<bound>:<bound>", "<bound>:<bound>:<bound>"],
    "strs": [
        *["tags", "(<str>).split()", "(<str>).split(<str>)", "(<str>).rsplit(None, <small>)"],
        *["(<str>).rsplit(',', maxsplit=<small>)", "(<str>).split(maxsplit=1)", "list(<str>)"],
        *["(str(x) for x in (<list>))", "(<dict>).keys()"],
    ],
    "list": [
        *["xs", "[]", "<strs>", "[<any>, <any>]", "(<list> + <list>)", "(<list> * <small>)"],
        *["(<list>)[<slice>]", "[x for x in (<list>) if x]", "(<dict>).values()", "list(<tuple>)"],
        *["[(k, v) for k, v in (<dict>).items() if (<bool>)]", "[[i, y] for i in xs for y in t]"],
    ],
    "tuple": ["()", "(<any>,)", "(<any>, <any>)", "tuple(<list>)", "(<tuple>)[<slice>]"],
    "set": [
        *["set()", "{1, 2.0, 'a'}", "{<int>, <small>, <str>}", "set(<str>)", "set(<list>)"],
        *[f"(<set> {op} <set>)" for op in "-&|^"],
    ],
    "dict": [
        *["o", "{}", "{'k': <any>, <str>: <any>}", "{1: 2, <number>: 3, (1, 2): <int>}"],
        *["dict(<dict>, k=<any>)", "dict([(x, 1) for x in (<strs>)])", "(<dict> | <dict>)"],
    ],
    "json": ["_", "o", "xs", "<str>", "<number>", "[<json>, None]", "{'z': <json>, 'a': {}}"],
    "bool": [
        *["b", "False", "(not <any>)", "bool(<any>)", "(<any> == <any>)", "(<any> is None)"],
        *["(<number> < <number> <= <number>)", "(<number> != <number>)", "(<str> >= <str>)"],
        *["(<list> < <list>)", "(<set> <= <set>)", "(<set> == <set>)", "(<dict> == <dict>)"],
        *["(<str> in <str>)", "(<any> not in <list>)", "(<str> in <dict>)", "(<int> in <set>)"],
        *["(<moment> > <moment>)", "(<delta> <= <delta>)", "(d in [1.1, 0.5, 2.5, 0.1])"],
        *["(<str>).startswith(<str>)", "(<str>).endswith((<str>, 'a'), <small>, <small>)"],
        *[f"(<str>).{name}()" for name in ["isdigit", "isalpha", "isspace"]],
    ],
    "zone": ["datetime.timezone.utc", "datetime.timezone(datetime.timedelta(hours=<small>))"],
    "moment": [
        *[
            "datetime.datetime.fromisoformat(at)",
            "datetime.datetime(2020, 2, 29, 1, tzinfo=<zone>)",
        ],
        *["datetime.datetime.fromtimestamp(<small> * 98765432.1234567, <zone>)"],
        *["datetime.datetime.strptime('5 jan 24 3:04PM', '%d %b %y %I:%M%p')"],
        *["datetime.datetime.strptime(at, '%Y-%m-%dT%H:%M:%S.%f%z')", "(<moment> - <delta>)"],
        *["(<delta> + <moment>)", "(<moment>).astimezone(<zone>)"],
        *["(<moment>).replace(day=<small>, tzinfo=None)", "(<moment>).replace(tzinfo=<zone>)"],
    ],
    "date": [
        *["datetime.date(2024, <small>, 30)", "datetime.date.fromisoformat(at.split('T')[0])"],
        *["(<moment>).date()", "(<date> + <delta>)", "(<date> - <delta>)"],
    ],
    "delta": [
        *["datetime.timedelta(<small>)", "datetime.timedelta(hours=<small> / 7, microseconds=2.5)"],
        *["(<moment> - <moment>)", "(<date> - <date>)", "-<delta>", "(<delta> * <small>)"],
        *["(<delta> / <small>)", "(<delta> + <delta>)", "(<delta> % <delta>)"],
    ],
    "any": [
        *["None", "n", "<int>", "<number>", "<number>", "<str>", "<str>", "<list>", "<tuple>"],
        *["<dict>", "<bool>", "<moment>", "<date>", "<delta>", "(<any> or <any> and <any>)"],
        *["(<any> if <any> else <any>)", "(<list>)[<small>]", "(<dict>).get(<str>, <any>)"],
        *["(<dict>)[<str>]", "json.loads(json.dumps(<json>))"],
    ],
}
PLACE = re.compile(r"<([a-z_]+)>")
# Where an operand of any kind may stand in, to make errors.
OPERANDS = {"int", "number", "str", "list", "dict"}


class Grammar:
    def __init__(self, random):
        self.random = random

    def pick(self, *columns):
        return "".join(self.random.choice(column.split("|")) for column in columns)

    def token(self, kind):
        choice = self.random.choice
        match kind:
            case "word":
                return repr(choice(WORDS))
            case "integer":
                return str(choice(INTEGERS))
            case "real":
                return choice(REALS)
            case "spec":
                flags = ["|||<|*>|é^|0=", "|||+| ", "||||||z", "||||#", "||0", "|1|9|14", "|||,|_"]
                return self.pick(*flags, "|||.0|.2|.11", "||||s|d|x|X|b|o|e|f|F|g|G|%|n")
            case "decimal_spec":
                return self.pick("|*<|^", "|+", "|12", "|,", "|.0|.2", "|f|e|g|%")
            case "percent":
                types = "d|i|s|r|x|X|o|e|E|f|g|G"
                return self.pick("%", "||-|0|+0| |#|#0", "|3|12", "|.0|.3", types)
        return None

    def expression(self, kind, depth):
        if (token := self.token(kind)) is not None:
            return token
        if kind in OPERANDS and depth > 0 and self.random.random() < 0.02:
            kind = "any"
        rules = RULES[kind]
        if depth <= 0:
            leaves = [r for r in rules if set(PLACE.findall(r)) <= {"word", "integer", "real"}]
            rules = leaves or rules
        rule = self.random.choice(rules)
        return PLACE.sub(lambda place: self.expression(place[1], depth - 1), rule)

    def record(self):
        def signed(numbers):
            return self.pick("||-") + str(self.random.choice(numbers))

        def text(words):
            return json.dumps(self.random.choice(words), ensure_ascii=self.random.random() < 0.5)

        return (
            f'{{"i": {signed(INTEGERS)}, "j": {signed(INTEGERS)}, "d": {signed(REALS)}, '
            f'"e": {signed(REALS)}, "s": {text(WORDS)}, "t": {text(WORDS)}, "n": null, "b": true, '
            f'"at": {text(MOMENTS)}, "tags": [{text(WORDS)}, "a"], "xs": [3, {signed(REALS)}, 0], '
            f'"o": {{"k": {text(WORDS)}, "n": {signed(INTEGERS)}, "a": [{{}}, false]}}}}'
        )

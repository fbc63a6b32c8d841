"""Python's own `eval`, with the rules that docs/expressions.md adds to it."""

import ast
import datetime
import hashlib
import json
import operator
import warnings
from decimal import Decimal
from types import SimpleNamespace

from tests.expression.driver import CONFIG

MAX_LENGTH = 100_000
MAX_POWER_OPERAND = 4_000_000
OPERATORS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "FloorDiv": operator.floordiv,
    "Mod": operator.mod,
    "Pow": operator.pow,
    "LShift": operator.lshift,
    "RShift": operator.rshift,
    "BitAnd": operator.and_,
    "BitOr": operator.or_,
    "BitXor": operator.xor,
    "UAdd": operator.pos,
    "USub": operator.neg,
    "Invert": operator.invert,
    "Not": operator.not_,
}


class Literal(float):
    """A float that remembers how it was written."""

    def __init__(self, written):
        self.decimal = Decimal(written)

    def __pos__(self):
        return self

    def __neg__(self):
        negated = Literal(-float(self))
        negated.decimal = -self.decimal
        return negated


def beside_decimal(value):
    if isinstance(value, Literal):
        return value.decimal
    return Decimal(repr(value)) if isinstance(value, float) else value


def comparison(name):
    def compare(self, other):
        if isinstance(other, float) and other != other:
            return name == "__ne__"
        return getattr(Decimal, name)(self, beside_decimal(other))

    return compare


class Exact(Decimal):
    """A decimal that takes a float beside it as a decimal, even inside collections."""

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = (
        comparison(f"__{name}__") for name in ["eq", "ne", "lt", "le", "gt", "ge"]
    )

    def __hash__(self):
        return hash(float(self))


def require(condition):
    if not condition:
        raise ValueError("past a limit")


def check_operands(name, left, right):
    if name == "Pow":
        require(max(abs(left), abs(right)) <= MAX_POWER_OPERAND)
        if isinstance(left, int) and isinstance(right, int) and abs(left) > 1:
            require(right * (abs(left).bit_length() - 1) < 4 * MAX_LENGTH)
    if name == "LShift" and left:
        require(right < 4 * MAX_LENGTH)
    for sequence, count in [(left, right), (right, left)]:
        if name == "Mult" and isinstance(sequence, str | list | tuple):
            require(len(sequence) * count <= MAX_LENGTH)


def operate(name, *operands):
    if len(operands) == 2:
        check_operands(name, *operands)
    if any(isinstance(operand, Decimal) for operand in operands):
        operands = [beside_decimal(operand) for operand in operands]
    result = OPERATORS[name](*operands)
    require(not isinstance(result, complex))
    if isinstance(result, int) and result.bit_length() > 3 * MAX_LENGTH:
        require(abs(result) < 10**MAX_LENGTH)
    if isinstance(result, Decimal):
        require(result.is_finite())
        return Exact(result)
    return result


def attribute(owner, name):
    return owner[name] if isinstance(owner, dict) else getattr(owner, name)


def call(name, *arguments):
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Rules(ast.NodeTransformer):
    def __init__(self, source):
        self.source = source

    def visit(self, node):
        callee = node.func if isinstance(node, ast.Call) else None
        if isinstance(callee, ast.Attribute):
            callee.is_method = True
        self.generic_visit(node)
        match node:
            case ast.Constant(float()):
                return call("Literal", ast.Constant(ast.get_source_segment(self.source, node)))
            case ast.BinOp(left, op, right):
                return call("operate", ast.Constant(type(op).__name__), left, right)
            case ast.UnaryOp(op, operand):
                return call("operate", ast.Constant(type(op).__name__), operand)
            case ast.GeneratorExp(item, clauses):
                return ast.ListComp(item, clauses)
            case ast.Call(ast.Attribute(_, "keys" | "values" | "items")):
                return call("list", node)
            case ast.Attribute(owner, name) if not hasattr(node, "is_method"):
                return call("attribute", owner, ast.Constant(name))
            case ast.FormattedValue() if node.conversion != ord("s"):
                node.conversion = -1
        return node


def loads(text):
    return json.loads(text, parse_float=Exact)


def dumps(value, **options):
    def mark(other):
        if isinstance(other, Decimal):
            return f"<<<{other}>>>"
        return other.isoformat()

    return json.dumps(value, default=mark, **options).replace('"<<<', "").replace('>>>"', "")


FUNCTIONS = {
    "__builtins__": {"__import__": __import__},
    **{f.__name__: f for f in [int, float, str, bool, list, tuple, dict, set]},
    **{f.__name__: f for f in [Literal, operate, attribute]},
    "md5": lambda text: hashlib.md5(text.encode()).hexdigest(),
    "sha256": lambda text: hashlib.sha256(text.encode()).hexdigest(),
    "json": SimpleNamespace(dumps=dumps, loads=loads),
    "datetime": datetime,
}


def python_value(source, record_text):
    """Raises what Python raises."""
    record = loads(record_text)
    names = {**record, **FUNCTIONS, "record": record, "_": record, "config": CONFIG}
    with warnings.catch_warnings(action="ignore"):
        tree = Rules(source).visit(ast.parse(source, mode="eval"))
        return eval(compile(ast.fix_missing_locations(tree), "<case>", "eval"), names)

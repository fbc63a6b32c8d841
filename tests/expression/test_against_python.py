"""Random expressions give what Python gives, and fail where it fails."""

import os
import random
import sys
import time

import pytest

from tests.expression.driver import evaluate
from tests.expression.grammar import Grammar
from tests.expression.oracle import python_value

CASES = int(os.environ.get("SAKIA_EXPRESSION_CASES", "2000"))
# The driver must ignore it.
ZONE = "EST5EDT,M3.2.0,M11.1.0"


@pytest.fixture(autouse=True)
def python_like_the_driver():
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC0")
        time.tzset()
        yield
    time.tzset()
    sys.set_int_max_str_digits(digits)


def expected(source, record):
    try:
        return python_value(source, record)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


@pytest.mark.parametrize("kind", ["int", "number", "str", "bool", "list", "moment", "any"])
def test_random_expressions_agree_with_python(kind):
    grammar = Grammar(random.Random(kind))
    # The text of a list shows each item's type too.
    cases = [
        (f"str([{grammar.expression(kind, 1 + number % 4)}])", grammar.record())
        for number in range(CASES)
    ]
    answers = evaluate(cases, ZONE)
    wrong = [
        f"{source}\n  on {record}\n  gave {answer}\n  not {value!r}"
        for (source, record), answer in zip(cases, answers, strict=True)
        if answer.get("value") != (value := expected(source, record)) or "refused" in answer
    ]
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(sorted(wrong, key=len)[:8])
    assert CASES / 3 < sum("value" in answer for answer in answers) < CASES

// Ints and decimals of any length, by libmpdec, which is what Python's decimals run on.
#pragma once

#include <compare>
#include <string_view>

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

// Operands are bools, ints or decimals.

/// `+ - * // % **` of two integers, exactly. A divisor is not zero, nor an exponent negative.
Value LongIntegerArithmetic(Operator op, Value left, Value right, Memory& memory);
/// Text that rounds to the same double as the exact quotient.
std::string_view LongQuotient(Value left, Value right, Memory& memory);
/// `+ - * / // % **` in Python's default context.
Value LongDecimalArithmetic(Operator op, Value left, Value right, Memory& memory);
/// Python's unary plus or minus, which round.
Value SignedDecimal(Operator sign, Value decimal, Memory& memory);

std::strong_ordering CompareLong(Value left, Value right);
/// Cuts toward zero.
Value TruncateLong(Value number, Memory& memory);
/// `spec` is a format spec; an empty one gives `str`.
void AppendLong(Value number, std::string_view spec, Text& out);

}  // namespace sakia::expression

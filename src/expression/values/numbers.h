// Arithmetic, order and conversion of bools, ints, floats and decimals.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

/// Absent if `op` does not take such numbers.
Value Arithmetic(Operator op, Value left, Value right, Memory& memory);
/// `+`, `-` or `~`, likewise.
Value UnaryArithmetic(Operator op, Value number, Memory& memory);
std::partial_ordering OrderNumbers(Value left, Value right, Memory& memory);

/// `digits` is a float as the source spells it, and must last.
Value FloatLiteral(std::string_view digits, Memory& memory);

/// An infinity for a number past the range.
double NearestDouble(Value number);
/// Python's `float` of a number.
double ToFloat(Value number);
/// Python's `int` of a number.
Value ToInt(Value number, Memory& memory);

/// Python's `int` and `float` of a string. Base 0 goes by the prefix.
Value ParseInt(std::string_view text, int64_t base, Memory& memory);
double ParseFloat(std::string_view text, Memory& memory);

/// Python's `str` of a number.
void AppendNumber(Value number, Text& out);
/// `base` is 2, 8, 10 or 16.
void AppendInteger(Value integer, int base, Text& out);

}  // namespace sakia::expression

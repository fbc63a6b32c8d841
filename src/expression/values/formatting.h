// Format specs of f-strings, and `%` formats.
#pragma once

#include <string_view>

#include "expression/values/memory.h"

namespace sakia::expression {

/// Python's `format(value, spec)`.
void AppendFormatted(Value value, std::string_view spec, Text& out);
/// Python's `format % arguments`.
Value PercentFormat(std::string_view format, Value arguments, Memory& memory);

}  // namespace sakia::expression

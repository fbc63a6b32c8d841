// Python's `str` and `repr`.
#pragma once

#include "expression/values/memory.h"

namespace sakia::expression {

Value ToStr(Value value, Memory& memory);
void AppendStr(Value value, Text& out);
void AppendRepr(Value value, Text& out);
/// Python's `ascii`.
void AppendAsciiRepr(Value value, Text& out);

}  // namespace sakia::expression

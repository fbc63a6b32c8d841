// What each operator does with each kind of operand.
#pragma once

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

Value ApplyBinary(Operator op, Value left, Value right, Memory& memory);
Value ApplyUnary(Operator op, Value operand, Memory& memory);

}  // namespace sakia::expression

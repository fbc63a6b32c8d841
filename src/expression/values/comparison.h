// Equality and order of any two values.
#pragma once

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

bool Equal(Value left, Value right, Memory& memory);
/// `op` is `kEqual` or one after it.
bool Compare(Operator op, Value left, Value right, Memory& memory);

}  // namespace sakia::expression

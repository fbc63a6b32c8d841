// Making, searching, indexing and slicing strings, lists, tuples, sets and dicts.
#pragma once

#include <cstdint>

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

/// What a collection holds. A dict's keys and values alternate.
Values Contents(Value collection, Memory& memory);
/// What a `for` goes through.
Values Iterate(Value iterable, Memory& memory);

/// A set or a dict, from contents with repeats. It keeps the order of first appearance.
Value Distinct(Kind kind, Values contents, Memory& memory);
/// `- & | ^` of two sets; absent for any other operator.
Value CombineSets(Operator op, Value left, Value right, Memory& memory);
/// Of two sets or two dicts: whether `whole` has all that `part` has.
bool Includes(Value whole, Value part, Memory& memory);

/// Absent if `dict` has no such key.
Value Lookup(Value dict, Value key, Memory& memory);
bool Contains(Value container, Value item, Memory& memory);
Value Subscript(Value container, Value index, Memory& memory);
/// A bound may be absent or None.
Value Slice(Value sequence, Value start, Value stop, Value step, Memory& memory);

}  // namespace sakia::expression

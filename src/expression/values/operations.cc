#include "expression/values/operations.h"

#include "expression/values/collections.h"
#include "expression/values/dates.h"
#include "expression/values/formatting.h"
#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

using enum Operator;

bool Repeats(Value value) { return value.is(Kind::kStr) || value.is_sequence(); }

Value Concatenate(Value left, Value right, Memory& memory) {
  if (left.is(Kind::kStr)) {
    Text text(memory, left.text().size() + right.text().size());
    text.Append(left.text());
    text.Append(right.text());
    return Limited(text.Finish());
  }
  List items(memory);
  items.AddAll(Contents(left, memory));
  items.AddAll(Contents(right, memory));
  if (left.is(Kind::kDict)) return Distinct(Kind::kDict, items.items(), memory);
  CheckLength(std::ssize(items));
  return items.Finish(left.kind);
}

Value Repeat(Value sequence, Value count, Memory& memory) {
  if (!count.is_small_integer()) Fail("the count of a repetition is out of range");
  const int64_t times = IsTruthy(sequence) ? std::max<int64_t>(count.integer, 0) : 0;
  CheckLength(times);
  if (sequence.is(Kind::kStr)) {
    CheckLength(times * CountCharacters(sequence.text()));
    Text text(memory, times * sequence.text().size());
    text.Repeat(sequence.text(), times);
    return text.Finish();
  }
  const Values once = Contents(sequence, memory);
  CheckLength(times * std::ssize(once));
  List items(memory, times * once.size());
  for (int64_t i = 0; i < times; ++i) items.AddAll(once);
  return items.Finish(sequence.kind);
}

Value ApplyIfDefined(Operator op, Value left, Value right, Memory& memory) {
  if (left.is_number() && right.is_number()) return Arithmetic(op, left, right, memory);
  if (left.kind == right.kind) {
    if ((op == kAdd && Repeats(left)) || (op == kBitOr && left.is(Kind::kDict))) {
      return Concatenate(left, right, memory);
    }
    if (left.is(Kind::kSet)) return CombineSets(op, left, right, memory);
  }
  if (op == kModulo && left.is(Kind::kStr)) return PercentFormat(left.text(), right, memory);
  if (op == kMultiply && Repeats(left) && right.is_integer()) return Repeat(left, right, memory);
  if (op == kMultiply && Repeats(right) && left.is_integer()) return Repeat(right, left, memory);
  return DateArithmetic(op, left, right, memory);
}

}  // namespace

Value ApplyBinary(Operator op, Value left, Value right, Memory& memory) {
  const Value result = ApplyIfDefined(op, left, right, memory);
  if (!result.given()) {
    Fail(SymbolOf(op), " does not take ", left.type_name(), " and ", right.type_name());
  }
  return result;
}

Value ApplyUnary(Operator op, Value operand, Memory& memory) {
  if (operand.is(Kind::kTimeDelta) && op != kInvert) {
    return TimeDelta(Value::Int(op == kAdd ? operand.integer : -operand.integer));
  }
  const Value result = operand.is_number() ? UnaryArithmetic(op, operand, memory) : Value{};
  if (!result.given()) Fail("unary ", SymbolOf(op), " does not take ", operand.type_name());
  return result;
}

}  // namespace sakia::expression

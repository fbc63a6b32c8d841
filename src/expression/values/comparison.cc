#include "expression/values/comparison.h"

#include <compare>

#include "expression/values/collections.h"
#include "expression/values/dates.h"
#include "expression/values/numbers.h"

namespace sakia::expression {
namespace {

std::partial_ordering OrderByInclusion(Value left, Value right, Memory& memory) {
  const bool at_least = Includes(left, right, memory);
  if (Includes(right, left, memory)) {
    return at_least ? std::partial_ordering::equivalent : std::partial_ordering::less;
  }
  return at_least ? std::partial_ordering::greater : std::partial_ordering::unordered;
}

std::partial_ordering Order(Value left, Value right, Memory& memory) {
  if (left.is_number() && right.is_number()) return OrderNumbers(left, right, memory);
  if (left.kind == right.kind) {
    if (left.is(Kind::kStr)) return left.text() <=> right.text();
    if (left.is(Kind::kSet)) return OrderByInclusion(left, right, memory);
    if (left.is_sequence()) {
      const Values a = Contents(left, memory);
      const Values b = Contents(right, memory);
      for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (!Equal(a[i], b[i], memory)) return Order(a[i], b[i], memory);
      }
      return a.size() <=> b.size();
    }
    if (left.is_temporal() && !left.is(Kind::kTimeZone)) {
      ExpectSameAwareness(left, right);
      return OrderKey(left) <=> OrderKey(right);
    }
  }
  Fail(left.type_name(), " and ", right.type_name(), " have no order");
}

}  // namespace

bool Equal(Value left, Value right, Memory& memory) {
  if (left.is_number() && right.is_number()) return OrderNumbers(left, right, memory) == 0;
  if (left.kind != right.kind) return false;
  if (left.is(Kind::kStr)) return left.text() == right.text();
  if (left.is_temporal()) return left.form == right.form && OrderKey(left) == OrderKey(right);
  if (!left.is_collection()) return true;
  if (left.form == right.form && left.size == right.size && left.items == right.items) return true;
  const Values a = Contents(left, memory);
  const Values b = Contents(right, memory);
  if (!left.is_sequence()) {
    return a.size() == b.size() &&
           Includes(Value::Collection(left.kind, a), Value::Collection(left.kind, b), memory);
  }
  return std::ranges::equal(a, b, [&](Value x, Value y) { return Equal(x, y, memory); });
}

bool Compare(Operator op, Value left, Value right, Memory& memory) {
  using enum Operator;
  switch (op) {
    case kEqual:
    case kNotEqual:
      return Equal(left, right, memory) == (op == kEqual);
    case kIn:
    case kNotIn:
      return Contains(right, left, memory) == (op == kIn);
    case kIs:
    case kIsNot:
      return (left.kind == right.kind && Equal(left, right, memory)) == (op == kIs);
    case kLess:
      return Order(left, right, memory) < 0;
    case kLessOrEqual:
      return Order(left, right, memory) <= 0;
    case kGreater:
      return Order(left, right, memory) > 0;
    default:
      return Order(left, right, memory) >= 0;
  }
}

}  // namespace sakia::expression

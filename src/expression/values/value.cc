#include "expression/values/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace sakia::expression {

Value Value::IntFromDigits(std::string_view digits) {
  int64_t number = 0;
  const bool fits = std::from_chars(digits.begin(), digits.end(), number).ec == std::errc();
  return fits ? Int(number) : Digits(Kind::kInt, digits);
}

Value Value::FromJson(const JsonValue& json) {
  const auto borrowed = [&](Kind as) { return Value{as, Form::kJson, 0, {.json = &json}}; };
  switch (json.kind) {
    case JsonKind::kString:
      return borrowed(Kind::kStr);
    case JsonKind::kArray:
      return borrowed(Kind::kList);
    case JsonKind::kObject:
      return borrowed(Kind::kDict);
    case JsonKind::kInteger:
      return json.is_short ? Int(json.units) : IntFromDigits(json.raw());
    case JsonKind::kReal:
      // The short form has no negative zero.
      if (json.is_short && (json.units != 0 || !json.raw().starts_with('-'))) {
        return Of(Kind::kDecimal, json.units, static_cast<int32_t>(json.size));
      }
      return Digits(Kind::kDecimal, json.raw());
    case JsonKind::kNonFinite: {
      double number = 0;
      std::from_chars(json.raw().begin(), json.raw().end(), number);
      return Float(number);
    }
    case JsonKind::kBoolean:
      return Bool(json.is_true());
    default:
      return None();
  }
}

const char* Value::type_name() const {
  static constexpr std::array kNames = {"nothing", "None", "bool",     "int",       "float",
                                        "decimal", "str",  "list",     "tuple",     "set",
                                        "dict",    "date", "datetime", "timedelta", "timezone"};
  return kNames[static_cast<size_t>(kind)];
}

bool IsTruthy(Value value) {
  if (value.form == Form::kJson) return value.json->size != 0;
  if (value.form == Form::kDigits) {
    const std::string_view digits = value.text();
    return digits.find_first_of("123456789") < digits.find_first_of("eE");
  }
  if (value.is(Kind::kFloat)) return value.as_double() != 0;
  if (value.is_number() || value.is(Kind::kTimeDelta)) return value.integer != 0;
  return value.is_temporal() || value.size != 0;
}

void FailType(const char* expected, Value found) {
  Fail("expected ", expected, ", found ", found.type_name());
}

int64_t ExpectInt(Value value, int64_t otherwise) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  if (!value.given()) return otherwise;
  if (!value.is_integer()) FailType("an int", value);
  if (value.is_small_integer()) return std::max(value.integer, -kMost);
  return value.text().starts_with('-') ? -kMost : kMost;
}

}  // namespace sakia::expression

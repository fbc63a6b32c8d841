// A Python value in two words. It owns nothing: it borrows from a record or from a `Memory`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "expression/fault.h"
#include "format/json/value.h"

namespace sakia::expression {

enum class Kind : uint8_t {
  kAbsent,  ///< An argument that was not given, or a key that was not found.
  kNone,
  kBool,
  kInt,
  kFloat,
  kDecimal,
  kStr,
  kList,
  kTuple,
  kSet,
  kDict,
  kDate,
  kDateTime,
  kTimeDelta,
  kTimeZone,
};

/// Where a value's content is.
enum class Form : uint8_t {
  kPlain,
  kJson,     ///< A string, list or dict that is still in `json`.
  kDigits,   ///< An int past 64 bits, or a decimal that is not short, as its text.
  kLiteral,  ///< A float from the source. `items` are the float and the decimal that it spells.
  kAware,    ///< A datetime whose offset from UTC, in seconds, is `size`.
};

struct Value {
  static Value None() { return Of(Kind::kNone, 0); }
  static Value Bool(bool truth) { return Of(Kind::kBool, truth ? 1 : 0); }
  static Value Int(int64_t number) { return Of(Kind::kInt, number); }
  static Value Of(Kind kind, int64_t number, int32_t size = 0, Form form = Form::kPlain) {
    return {kind, form, size, {.integer = number}};
  }
  static Value Float(double number) { return {Kind::kFloat, Form::kPlain, 0, {.real = number}}; }
  static Value Str(std::string_view text) {
    return {Kind::kStr, Form::kPlain, static_cast<int32_t>(text.size()), {.chars = text.begin()}};
  }
  static Value Digits(Kind kind, std::string_view text) {
    return {kind, Form::kDigits, static_cast<int32_t>(text.size()), {.chars = text.begin()}};
  }
  /// A dict's keys and values alternate.
  static Value Collection(Kind kind, std::span<const Value> items) {
    return {kind, Form::kPlain, static_cast<int32_t>(items.size()), {.items = items.data()}};
  }
  static Value FromJson(const JsonValue& json);
  /// `digits` has no sign but `-`, and no leading zero.
  static Value IntFromDigits(std::string_view digits);

  bool is(Kind other) const { return kind == other; }
  bool given() const { return !is(Kind::kAbsent); }
  bool is_something() const { return kind > Kind::kNone; }
  bool is_integer() const { return is(Kind::kInt) || is(Kind::kBool); }
  bool is_small_integer() const { return is_integer() && form == Form::kPlain; }
  bool is_number() const { return kind >= Kind::kBool && kind <= Kind::kDecimal; }
  bool is_sequence() const { return is(Kind::kList) || is(Kind::kTuple); }
  bool is_collection() const { return kind >= Kind::kList && kind <= Kind::kDict; }
  bool is_temporal() const { return kind >= Kind::kDate; }
  bool is_aware() const { return form == Form::kAware; }

  /// Of a string, or of a number in `Form::kDigits`.
  std::string_view text() const {
    return form == Form::kJson ? json->text() : std::string_view(chars, size);
  }
  double as_double() const { return form == Form::kLiteral ? items[0].real : real; }
  const char* type_name() const;

  Kind kind = Kind::kAbsent;
  Form form = Form::kPlain;
  int32_t size = 0;  ///< Bytes; items; a short decimal's fraction digits; an offset from UTC.
  union {
    int64_t integer = 0;  ///< Also a short decimal's digits, and microseconds since 1970 or in all.
    double real;
    const char* chars;
    const Value* items;
    const JsonValue* json;
  };
};

using Values = std::span<const Value>;

bool IsTruthy(Value value);

[[noreturn]] void FailType(const char* expected, Value found);

inline std::string_view ExpectStr(Value value) {
  if (!value.is(Kind::kStr)) FailType("a str", value);
  return value.text();
}

/// An index or a count; one past 64 bits is clamped. An absent value gives `otherwise`.
int64_t ExpectInt(Value value, int64_t otherwise = 0);

}  // namespace sakia::expression

// Exact conversions of parsed numbers. Most are short, and then their units settle it at once.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include <fast_float/fast_float.h>

#include "format/decimal.h"
#include "format/json/value.h"

namespace sakia {

inline constexpr auto kPowersOfTen = [] {
  std::array<int64_t, JsonValue::kMaxShortDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// `number` is finite, here and below, unless it says otherwise.
inline std::optional<int64_t> ToInt64(const JsonValue& number) {
  if (number.is_short && number.size == 0) [[likely]] {
    return number.units;
  }
  return Decimal(number.raw()).ToInt64();
}

/// See `Decimal::Scaled`.
inline std::optional<Int128> ToScaled(const JsonValue& number, int scale) {
  const int zeros = scale - static_cast<int>(number.size);
  if (number.is_short && zeros >= 0 && zeros <= JsonValue::kMaxShortDigits) [[likely]] {
    return Int128{number.units} * kPowersOfTen[zeros];
  }
  return Decimal(number.raw()).Scaled(scale);
}

/// `number` may be `NaN` or an infinity.
inline NearestDouble ToDouble(const JsonValue& number) {
  // With two fraction digits, 17 digits in all are still below 2^53.
  if (number.is_short && std::abs(number.units) < kPowersOfTen[number.size >= 2 ? 17 : 15]) {
    return {fast_float::integer_times_pow10(number.units, -static_cast<int>(number.size)),
            DoubleFit::kFits};
  }
  return ToDouble(number.raw());
}

/// See `Decimal::Compare`.
inline int CompareNumbers(const JsonValue& left, const JsonValue& right) {
  if (!left.is_short || !right.is_short) return Decimal(left.raw()).Compare(Decimal(right.raw()));
  const Int128 difference =
      Int128{left.units} * kPowersOfTen[right.size] - Int128{right.units} * kPowersOfTen[left.size];
  return static_cast<int>(difference > 0) - static_cast<int>(difference < 0);
}

/// See `Decimal::IsMultipleOf`.
inline bool IsMultipleOf(const JsonValue& number, const JsonValue& step) {
  return (number.is_short && step.is_short && step.units == 1 && number.size <= step.size) ||
         Decimal(number.raw()).IsMultipleOf(Decimal(step.raw()));
}

}  // namespace sakia

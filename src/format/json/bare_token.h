// Checks the tokens that have no quotes: numbers, `true`, `false` and `null`.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <fast_float/fast_float.h>

#include "format/json/number.h"

namespace sakia {

/// Moves `at` past a run of digits and returns its length. `units` takes them in, and wraps around
/// if there are too many. Eight at a time, because a loop over digits ends unpredictably.
[[gnu::always_inline]] inline int64_t ReadDigits(const char*& at, uint64_t& units) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const char* const start = at;
  for (int count = 8; count == 8; at += count) {
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof(word));
    const uint64_t values = word ^ ('0' * kEachByte);
    const uint64_t above_nine = (values | (values + 0x76 * kEachByte)) & (0x80 * kEachByte);
    count = std::countr_zero(above_nine) / 8;
    // Two shifts, since one by 64 is undefined. The digits end up after leading zeros.
    const uint64_t digits = values << (32 - 4 * count) << (32 - 4 * count);
    units = units * static_cast<uint64_t>(kPowersOfTen[count]) +
            fast_float::parse_eight_digits_unrolled(digits + '0' * kEachByte);
  }
  return at - start;
}

/// The kind of the number that is all of `token`, else `kString`. Sets the fields of short numbers.
[[gnu::always_inline]] inline JsonKind ReadNumber(std::string_view token, JsonValue& number) {
  const char* const end = token.data() + token.size();
  const bool negative = token.front() == '-';
  const char* at = token.data() + static_cast<int>(negative);
  const bool starts_with_zero = *at == '0';
  uint64_t units = 0;
  const int64_t whole_digits = ReadDigits(at, units);
  if (whole_digits == 0 || whole_digits * static_cast<int>(starts_with_zero) > 1) [[unlikely]] {
    const bool non_finite = token == "NaN" || token == "Infinity" || token == "-Infinity";
    return non_finite ? JsonKind::kNonFinite : JsonKind::kString;
  }
  int64_t fraction_digits = 0;
  if (*at == '.') {
    fraction_digits = ReadDigits(++at, units);
    if (fraction_digits == 0) return JsonKind::kString;
  }
  if (at != end) [[unlikely]] {
    if (*at != 'e' && *at != 'E') return JsonKind::kString;
    ++at;
    if (*at == '+' || *at == '-') ++at;
    return ReadDigits(at, units) > 0 && at == end ? JsonKind::kReal : JsonKind::kString;
  }
  // Units have no negative zero.
  number.is_short = whole_digits + fraction_digits <= JsonValue::kMaxShortDigits &&
                    units >= static_cast<uint64_t>(negative);
  number.units = static_cast<int64_t>(negative ? 0 - units : units);
  number.size = static_cast<uint32_t>(fraction_digits);
  return fraction_digits == 0 ? JsonKind::kInteger : JsonKind::kReal;
}

/// As `ReadNumber`, for any bare token. Eight readable bytes follow `token`, the first of which
/// cannot be part of a number.
[[gnu::always_inline]] inline JsonKind ReadBareToken(std::string_view token, JsonValue& value) {
  if (token.empty()) return JsonKind::kString;
  if (token.front() < 'a') return ReadNumber(token, value);
  const bool is_false = token.front() == 'f';
  if (token.size() != 4 + static_cast<size_t>(is_false)) return JsonKind::kString;
  const auto ends_with = [&](const char* letters) {
    return std::memcmp(token.data() + token.size() - 4, letters, 4) == 0;
  };
  if (ends_with("null") && !is_false) return JsonKind::kNull;
  return ends_with(is_false ? "alse" : "true") ? JsonKind::kBoolean : JsonKind::kString;
}

}  // namespace sakia

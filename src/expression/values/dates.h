// Dates, datetimes, timedeltas and time zones: their fields, arithmetic and spellings.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "expression/values/memory.h"
#include "expression/values/operator.h"

namespace sakia::expression {

inline constexpr int64_t kSecondMicros = 1'000'000;
inline constexpr int64_t kDaySeconds = 86'400;
inline constexpr int64_t kDayMicros = kDaySeconds * kSecondMicros;

/// A reading of a calendar and a clock.
struct Civil {
  static Civil Of(Value moment);
  /// A naive date or datetime. Fails if a field is out of range.
  Value ToValue(Kind kind) const;

  int64_t year = 1900;
  int64_t month = 1;
  int64_t day = 1;
  int64_t hour = 0;
  int64_t minute = 0;
  int64_t second = 0;
  int64_t microsecond = 0;
};

/// What is left of `micros` past the last whole day; never negative.
inline int64_t TimeOfDay(int64_t micros) { return (micros % kDayMicros + kDayMicros) % kDayMicros; }
/// From 0, for Monday.
int64_t Weekday(Value moment);

/// Rounds `micros`, which is a number, half to even.
Value TimeDelta(Value micros);
Value TimeZone(int64_t offset_micros);
/// The same reading, in `zone`. No zone makes it naive.
Value WithZone(Value datetime, Value zone);
/// None for a naive datetime.
Value ZoneOf(Value datetime);
/// An instant as it reads in `zone`. No zone gives a naive datetime in UTC.
Value AtInstant(int64_t utc_micros, Value zone);
/// Orders values of one kind and awareness. That of a datetime is its instant, in which a naive
/// one is taken as UTC.
int64_t OrderKey(Value temporal);
void ExpectSameAwareness(Value left, Value right);
/// Absent if `op` does not take such operands.
Value DateArithmetic(Operator op, Value left, Value right, Memory& memory);
/// Absent if there is no field of that name.
Value DateField(Value temporal, std::string_view name);

void AppendIso(Value moment, Text& out, std::string_view separator = "T",
               std::string_view timespec = "auto");
void AppendStrftime(Value moment, std::string_view format, Text& out);
void AppendTemporalStr(Value temporal, Text& out);
void AppendTemporalRepr(Value temporal, Text& out);

Value ParseIso(std::string_view text, Kind kind);
Value ParseByFormat(std::string_view text, std::string_view format);

}  // namespace sakia::expression

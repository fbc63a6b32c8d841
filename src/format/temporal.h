// Dates and times: read from the spellings that taps use, and written as ISO 8601 or as counts.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/byte_buffer.h"

namespace sakia {

enum class TemporalKind : uint8_t { kDateTime, kDate, kTime };

/// Fields as they were written. Borrows `fraction` from the text.
struct Temporal {
  /// Nothing is guessed: a text with a missing field, a day before the month in figures, or a
  /// zone by name other than UTC has no value. A date may be spelled as its midnight.
  static std::optional<Temporal> Parse(std::string_view text, TemporalKind kind);

  /// Whether `text` starts as `03/05/2024` does. `Parse` takes the month first, as the Singer SDK
  /// does, but a file may mean either.
  static bool MayBeDayFirst(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    return text.substr(0, 3).contains('/');
  }

  /// The last microsecond of the year 9999.
  static Temporal Max() { return {9999, 12, 31, 23, 59, 59, "999999"}; }

  /// `YYYY-MM-DD`.
  void AppendDate(ByteBuffer& out) const;
  /// `YYYY-MM-DDTHH:MM:SS`, six or more fraction digits unless all are zero, and any offset.
  void AppendDateTime(ByteBuffer& out) const;

  int32_t DaysSinceEpoch() const;
  /// In UTC, which is assumed where there is no offset. A leap second is the second after it.
  int64_t MicrosSinceEpoch() const;
  int64_t MicrosSinceMidnight() const;

  /// What the count for `kind` does not hold of this value; empty if it holds all.
  std::string_view LostInCount(TemporalKind kind) const;

  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string_view fraction{};  ///< Empty if all its digits are zero.
  std::optional<int> offset_minutes{};
};

using Instant = std::chrono::sys_time<std::chrono::microseconds>;

Instant Now();

/// `YYYY-MM-DDTHH:MM:SS.ffffff`, in UTC, always `kInstantTextBytes` long.
std::string InstantText(Instant instant);
inline constexpr size_t kInstantTextBytes = 26;

}  // namespace sakia

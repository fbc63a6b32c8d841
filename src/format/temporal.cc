#include "format/temporal.h"

#include <algorithm>
#include <cstdlib>
#include <format>

#include "format/digits.h"

namespace sakia {
namespace {

constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;
constexpr size_t kMicroDigits = 6;

/// Counted from the written day's midnight in UTC, so it may be negative or over a day.
int64_t UtcMicrosIntoDay(const Temporal& time) {
  int64_t micros = 0;
  if (!time.fraction.empty()) {
    for (size_t i = 0; i < kMicroDigits; ++i) {
      micros = micros * 10 + (i < time.fraction.size() ? time.fraction[i] - '0' : 0);
    }
  }
  const int64_t minutes = time.hour * 60 + time.minute - time.offset_minutes.value_or(0);
  return (minutes * 60 + time.second) * kMicrosPerSecond + micros;
}

}  // namespace

void Temporal::AppendDate(ByteBuffer& out) const {
  char* const start = out.Reserve(10);
  char* at = PutTwoDigits(PutTwoDigits(start, year / 100), year % 100);
  at = PutField(PutField(at, '-', month), '-', day);
  out.Advance(at - start);
}

void Temporal::AppendDateTime(ByteBuffer& out) const {
  AppendDate(out);
  char* const start = out.Reserve(32 + fraction.size());
  char* at = PutField(PutField(PutField(start, 'T', hour), ':', minute), ':', second);
  if (!fraction.empty()) {
    *at++ = '.';
    std::fill_n(at, kMicroDigits, '0');
    std::ranges::copy(fraction, at);
    at += std::max(fraction.size(), kMicroDigits);
  }
  if (offset_minutes) {
    const int distance = std::abs(*offset_minutes);
    at = PutField(PutField(at, *offset_minutes < 0 ? '-' : '+', distance / 60), ':', distance % 60);
  }
  out.Advance(at - start);
}

int32_t Temporal::DaysSinceEpoch() const {
  const std::chrono::sys_days date = std::chrono::year(year) / month / day;
  return static_cast<int32_t>(date.time_since_epoch().count());
}

int64_t Temporal::MicrosSinceEpoch() const {
  return DaysSinceEpoch() * kMicrosPerDay + UtcMicrosIntoDay(*this);
}

int64_t Temporal::MicrosSinceMidnight() const {
  return (UtcMicrosIntoDay(*this) + kMicrosPerDay) % kMicrosPerDay;
}

std::string_view Temporal::LostInCount(TemporalKind kind) const {
  if (fraction.find_first_not_of('0', kMicroDigits) != std::string_view::npos) {
    return "cut to microseconds";
  }
  if (second == 60) return "a leap second, stored as the second after it";
  if (kind == TemporalKind::kTime && offset_minutes.value_or(0) != 0) {
    return "a time with an offset, stored in UTC";
  }
  return {};
}

Instant Now() {
  return std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now());
}

std::string InstantText(Instant instant) { return std::format("{:%FT%T}", instant); }

}  // namespace sakia

// The spellings that Temporal::Parse accepts.

#include <algorithm>
#include <array>
#include <span>

#include "format/temporal.h"

namespace sakia {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }
char Lower(char letter) { return static_cast<char>(letter | 0x20); }
bool IsLetter(char letter) { return Lower(letter) >= 'a' && Lower(letter) <= 'z'; }

/// Each `Take` moves past what it names and returns true, or stays and returns false.
/// After a `Read` that returns false, the place means nothing.
class TemporalReader {
 public:
  TemporalReader(std::string_view text, Temporal& value) : rest_(text), value_(value) {
    while (rest_.ends_with(' ')) rest_.remove_suffix(1);
    SkipSpaces();
  }

  bool ReadDateTime() {
    if (!ReadDate()) return false;
    if (rest_.empty()) return true;
    if (!Take('T') && !Take('t')) {
      Take(',');
      if (!SkipSpaces()) return false;
    }
    return ReadTime();
  }

  bool ReadTime() {
    if (!ReadClock()) return false;
    if (SkipSpaces(); !rest_.empty() && (Lower(rest_[0]) == 'a' || Lower(rest_[0]) == 'p')) {
      if (!ReadHalfOfDay()) return false;
    }
    return (rest_.empty() || ReadZone()) && rest_.empty() && value_.hour < 24 &&
           value_.minute < 60 && (value_.second < 60 || IsLeapSecond());
  }

 private:
  bool ReadDate() {
    if (!(TakeDigits<4>(value_.year) ? ReadAfterYear() : ReadYearLast())) return false;
    return value_.year > 0 && (std::chrono::year(value_.year) / value_.month / value_.day).ok();
  }

  bool ReadAfterYear() {
    if (TakeDigits<2>(value_.month)) return TakeDigits<2>(value_.day);
    const char separator = rest_.starts_with('/') ? '/' : '-';
    return Take(separator) && TakeOneOrTwoDigits(value_.month) && Take(separator) &&
           TakeOneOrTwoDigits(value_.day);
  }

  bool ReadYearLast() {
    if (int weekday = 0; TakeName(kWeekdays, weekday) && !TakeGap()) return false;
    return ReadDayAndMonth() && TakeDigits<4>(value_.year);
  }

  /// `March 5, `, `03/05/` or `5 March `.
  bool ReadDayAndMonth() {
    if (TakeName(kMonths, value_.month))
      return TakeGap() && TakeOneOrTwoDigits(value_.day) && TakeGap();
    if (!TakeOneOrTwoDigits(value_.day)) return false;
    if (!Take('/')) return TakeGap() && TakeName(kMonths, value_.month) && TakeGap();
    value_.month = value_.day;
    return TakeOneOrTwoDigits(value_.day) && Take('/');
  }

  bool ReadClock() {
    const bool two_digit_hour = TakeDigits<2>(value_.hour);
    if (!two_digit_hour && !TakeDigits<1>(value_.hour)) return false;
    const bool colons = Take(':');
    if (!TakeDigits<2>(value_.minute)) return false;
    if (colons && !Take(':')) return true;
    // Without colons, fewer than six digits could as well be a plain number.
    return TakeDigits<2>(value_.second) && (!(Take('.') || Take(',')) || ReadFraction());
  }

  bool ReadFraction() {
    size_t count = 0;
    bool all_zero = true;
    for (; count < rest_.size() && IsDigit(rest_[count]); ++count) all_zero &= rest_[count] == '0';
    if (!all_zero) value_.fraction = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return count > 0;
  }

  bool ReadHalfOfDay() {
    const bool afternoon = TakeWord("pm");
    if ((!afternoon && !TakeWord("am")) || value_.hour < 1 || value_.hour > 12) return false;
    value_.hour = value_.hour % 12 + (afternoon ? 12 : 0);
    SkipSpaces();
    return true;
  }

  bool ReadZone() {
    const bool west = Take('-');
    if (!west && !Take('+')) {
      value_.offset_minutes = 0;
      return Take('Z') || Take('z') || TakeWord("utc") || TakeWord("gmt");
    }
    int hours = 0;
    int minutes = 0;
    if (!TakeDigits<2>(hours)) return false;
    if ((Take(':') || !rest_.empty()) && !TakeDigits<2>(minutes)) return false;
    value_.offset_minutes = (west ? -1 : 1) * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
  }

  /// Leap seconds end a day of UTC.
  bool IsLeapSecond() const {
    constexpr int kMinutesPerDay = 24 * 60;
    const int next_minute =
        value_.hour * 60 + value_.minute + 1 - value_.offset_minutes.value_or(0);
    return value_.second == 60 && next_minute % kMinutesPerDay == 0;
  }

  bool Take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool SkipSpaces() {
    const bool any = rest_.starts_with(' ');
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return any;
  }

  /// What stands between the words of a date.
  bool TakeGap() {
    const bool mark = Take(',') || Take('-');
    return SkipSpaces() || mark;
  }

  template <size_t Count>
  bool TakeDigits(int& field) {
    if (rest_.size() < Count) return false;
    int number = 0;
    for (size_t i = 0; i < Count; ++i) {
      if (!IsDigit(rest_[i])) return false;
      number = number * 10 + (rest_[i] - '0');
    }
    field = number;
    rest_.remove_prefix(Count);
    return true;
  }

  bool TakeOneOrTwoDigits(int& field) { return TakeDigits<2>(field) || TakeDigits<1>(field); }

  /// A whole word, in any case.
  bool TakeWord(std::string_view word) {
    const auto letters = std::ranges::find_if_not(rest_, IsLetter) - rest_.begin();
    if (!std::ranges::equal(rest_.substr(0, letters), word, {}, Lower)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// One of `names`, in full or by its first three letters; `number` counts from 1.
  bool TakeName(std::span<const std::string_view> names, int& number) {
    for (size_t i = 0; i < names.size(); ++i) {
      if (TakeWord(names[i]) || TakeWord(names[i].substr(0, 3))) {
        number = static_cast<int>(i + 1);
        return true;
      }
    }
    return false;
  }

  std::string_view rest_;
  Temporal& value_;
};

}  // namespace

[[gnu::flatten]] std::optional<Temporal> Temporal::Parse(std::string_view text, TemporalKind kind) {
  std::optional<Temporal> value(std::in_place);
  TemporalReader reader(text, *value);
  const bool read = kind == TemporalKind::kTime ? reader.ReadTime() : reader.ReadDateTime();
  if (!read || (kind == TemporalKind::kDate &&
                (value->hour + value->minute + value->second > 0 || !value->fraction.empty()))) {
    value.reset();
  }
  return value;
}

}  // namespace sakia

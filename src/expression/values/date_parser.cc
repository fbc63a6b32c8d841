// `fromisoformat` and `strptime`, which take exactly what Python's take, unlike `Temporal::Parse`.
#include <array>

#include <strings.h>

#include "expression/values/dates.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
constexpr auto kHalvesOfDay = std::to_array<std::string_view>({"am", "pm"});
constexpr auto kZoneNames = std::to_array<std::string_view>({"utc", "gmt"});

class DateReader {
 public:
  DateReader(std::string_view text, const char* complaint) : rest_(text), complaint_(complaint) {}

  Value ReadIso(Kind kind) {
    civil_.year = Number(4, 4);
    const bool dashes = Take("-");
    civil_.month = Number(2, 2);
    Expect(Take("-") == dashes);
    civil_.day = Number(2, 2);
    if (kind == Kind::kDateTime && !rest_.empty()) {
      TakeFirst(rest_);
      const int parts = ReadClock(civil_);
      if (parts == 3 && (Take(".") || Take(","))) ReadFraction(rest_.size());
      if (!rest_.empty()) ReadZone(1);
    }
    return Finish(kind);
  }

  Value ReadByFormat(std::string_view format) {
    while (!format.empty()) {
      const std::string_view character = TakeFirst(format);
      if (character == "%") {
        ReadDirective(format.empty() ? '\0' : TakeFirst(format)[0]);
      } else if (IsSpace(character)) {
        format = Strip(format, Ends::kLeft, IsSpace);
        const size_t before = rest_.size();
        rest_ = Strip(rest_, Ends::kLeft, IsSpace);
        Expect(rest_.size() < before);
      } else {
        Expect(Take(character));
      }
    }
    if (twelve_hours_) civil_.hour = civil_.hour % 12 + (afternoon_ ? 12 : 0);
    if (day_of_year_ > 0) {
      civil_.month = civil_.day = 1;
      const int64_t micros = civil_.ToValue(Kind::kDateTime).integer;
      civil_ = Civil::Of(Value::Of(Kind::kDateTime, micros + (day_of_year_ - 1) * kDayMicros));
    }
    return Finish(Kind::kDateTime);
  }

 private:
  void Expect(bool holds) const {
    if (!holds) Fail(complaint_);
  }
  bool AtDigit() const { return !rest_.empty() && IsAsciiDigit(rest_[0]); }

  /// In either letter case.
  bool Take(std::string_view word) {
    const bool found =
        rest_.size() >= word.size() && strncasecmp(rest_.begin(), word.begin(), word.size()) == 0;
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  /// Stops before a digit that would take the number past `most`.
  int64_t Number(int fewest_digits, int most_digits, int64_t most = 9999) {
    int64_t number = 0;
    int digits = 0;
    for (; digits < most_digits && AtDigit() && number * 10 + (rest_[0] - '0') <= most; ++digits) {
      number = number * 10 + (TakeFirst(rest_)[0] - '0');
    }
    Expect(digits >= fewest_digits);
    return number;
  }

  int64_t Name(std::span<const std::string_view> names, size_t letters = std::string_view::npos) {
    const auto found =
        std::ranges::find_if(names, [&](auto name) { return Take(name.substr(0, letters)); });
    Expect(found != names.end());
    return found - names.begin();
  }

  /// Returns how many of hour, minute and second there were.
  int ReadClock(Civil& clock) {
    clock.hour = Number(2, 2);
    const bool colons = Take(":");
    if (!colons && !AtDigit()) return 1;
    clock.minute = Number(2, 2);
    if (colons ? !Take(":") : !AtDigit()) return 2;
    clock.second = Number(2, 2);
    return 3;
  }

  void ReadFraction(size_t most_digits) {
    Expect(AtDigit());
    for (int64_t unit = kSecondMicros / 10; most_digits > 0 && AtDigit(); --most_digits) {
      civil_.microsecond += unit * Number(1, 1);
      unit /= 10;
    }
  }

  void ReadZone(int fewest_parts) {
    zone_ = TimeZone(0);
    if (rest_.starts_with('Z') && Take("Z")) return;
    const bool west = Take("-");
    Civil offset;
    Expect((west || Take("+")) && ReadClock(offset) >= fewest_parts);
    const int64_t seconds = offset.hour * 3600 + offset.minute * 60 + offset.second;
    zone_ = TimeZone((west ? -seconds : seconds) * kSecondMicros);
  }

  void ReadDirective(char letter) {
    switch (letter) {
      case 'Y':
        civil_.year = Number(4, 4);
        break;
      case 'y':
        civil_.year = 1969 + (Number(2, 2) + 31) % 100;
        break;
      case 'm':
        civil_.month = Number(1, 2, 12);
        break;
      case 'b':
      case 'B':
        civil_.month = 1 + (letter == 'b' ? Name(kMonths, 3) : Name(kMonths));
        break;
      case 'd':
        civil_.day = Number(1, Take(" ") ? 1 : 2, 31);
        break;
      case 'j':
        day_of_year_ = Number(1, 3, 366);
        Expect(day_of_year_ > 0);
        break;
      case 'a':
      case 'A':
        Name(kWeekdays, letter == 'a' ? 3 : std::string_view::npos);
        break;
      case 'H':
      case 'I':
        twelve_hours_ = letter == 'I';
        civil_.hour = twelve_hours_ ? Number(1, Take(" ") ? 1 : 2, 12) : Number(1, 2, 23);
        Expect(!twelve_hours_ || civil_.hour > 0);
        break;
      case 'p':
        afternoon_ = Name(kHalvesOfDay) == 1;
        break;
      case 'M':
        civil_.minute = Number(1, 2, 59);
        break;
      case 'S':
        civil_.second = Number(1, 2, 61);
        break;
      case 'f':
        ReadFraction(6);
        break;
      case 'z':
        ReadZone(2);
        break;
      case 'Z':
        Name(kZoneNames);
        break;
      case '%':
        Expect(Take("%"));
        break;
      default:
        Fail("the format has a directive that strptime does not support");
    }
  }

  Value Finish(Kind kind) const {
    Expect(rest_.empty());
    return WithZone(civil_.ToValue(kind), zone_);
  }

  std::string_view rest_;
  const char* complaint_;
  Civil civil_;
  Value zone_;
  int64_t day_of_year_ = 0;
  bool twelve_hours_ = false;
  bool afternoon_ = false;
};

}  // namespace

Value ParseIso(std::string_view text, Kind kind) {
  return DateReader(text, "the text is not in ISO 8601 format").ReadIso(kind);
}

Value ParseByFormat(std::string_view text, std::string_view format) {
  return DateReader(text, "the text does not match the format").ReadByFormat(format);
}

}  // namespace sakia::expression

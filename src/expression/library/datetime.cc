// The `datetime` module.
#include <chrono>
#include <cmath>

#include "expression/library/builtin.h"
#include "expression/values/dates.h"
#include "expression/values/numbers.h"
#include "expression/values/unicode.h"

namespace sakia::expression {
namespace {

using enum Kind;

/// `base` with the fields that the arguments give.
Value WithFields(const Call& call, Kind kind, Civil base, Value zone) {
  static constexpr std::array kFields = {&Civil::year,       &Civil::month,  &Civil::day,
                                         &Civil::hour,       &Civil::minute, &Civil::second,
                                         &Civil::microsecond};
  for (size_t i = 0; i < std::min(kFields.size(), call.arguments.size()); ++i) {
    base.*kFields[i] = ExpectInt(call[i], base.*kFields[i]);
  }
  if (kind == kDateTime && call[kFields.size()].given()) zone = call[kFields.size()];
  return WithZone(base.ToValue(kind), zone);
}

template <Kind kKind>
Value Construct(const Call& call) {
  return WithFields(call, kKind, {}, {});
}

Value Replace(const Call& call) {
  return WithFields(call, call.self.kind, Civil::Of(call.self), ZoneOf(call.self));
}

/// A sum of microseconds, which is rounded once, half to even.
class Duration {
 public:
  explicit Duration(Memory& memory) : memory_(memory) {}

  void Add(Value count, int64_t unit_micros) {
    const Value whole = ToInt(count, memory_);
    AddWhole(Arithmetic(Operator::kMultiply, whole, Value::Int(unit_micros), memory_));
    if (count.is_integer()) return;
    const double part = ToFloat(Arithmetic(Operator::kSubtract, count, whole, memory_));
    double micros = 0;
    fraction_ += std::modf(part * static_cast<double>(unit_micros), &micros);
    AddWhole(Value::Int(static_cast<int64_t>(micros)));
  }

  Value Finish() const {
    const int64_t micros = TimeDelta(micros_).integer;
    const int64_t odd = micros & 1;
    const bool tie = std::abs(fraction_ - std::trunc(fraction_)) == 0.5;
    const int64_t carry =
        tie ? std::llrint(fraction_ + static_cast<double>(odd)) - odd : std::llrint(fraction_);
    return TimeDelta(Value::Int(micros + carry));
  }

 private:
  void AddWhole(Value micros) { micros_ = Arithmetic(Operator::kAdd, micros_, micros, memory_); }

  Memory& memory_;
  Value micros_ = Value::Int(0);
  double fraction_ = 0;
};

Value ConstructDelta(const Call& call) {
  static constexpr auto kUnits =
      std::to_array<int64_t>({kDayMicros, kSecondMicros, 1, 1000, 60 * kSecondMicros,
                              3600 * kSecondMicros, 7 * kDayMicros});
  Duration duration(call.memory);
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (call[i].given()) duration.Add(call[i], kUnits[i]);
  }
  return duration.Finish();
}

Value ConstructZone(const Call& call) {
  if (!call[0].is(kTimeDelta)) FailType("a timedelta", call[0]);
  return TimeZone(call[0].integer);
}

Value Now(Value zone) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return AtInstant(std::chrono::floor<std::chrono::microseconds>(now).count(), zone);
}

Value FromTimestamp(const Call& call, Value zone) {
  Duration since_epoch(call.memory);
  since_epoch.Add(call[0], kSecondMicros);
  return AtInstant(since_epoch.Finish().integer, zone);
}

Value DateOf(Value datetime) {
  return Value::Of(kDate, datetime.integer - TimeOfDay(datetime.integer));
}

Value Seconds(int64_t micros, Memory& memory) {
  return Arithmetic(Operator::kDivide, Value::Int(micros), Value::Int(kSecondMicros), memory);
}

Value AsTimeZone(const Call& call) {
  return AtInstant(OrderKey(call.self), call[0].is_something() ? call[0] : TimeZone(0));
}

Value IsoFormat(const Call& call) {
  const auto option = [&](size_t i, std::string_view otherwise) {
    return i < call.arguments.size() && call[i].given() ? ExpectStr(call[i]) : otherwise;
  };
  if (CountCharacters(option(0, "T")) != 1) Fail("the separator is not one character");
  Text text(call.memory);
  AppendIso(call.self, text, option(0, "T"), option(1, "auto"));
  return text.Finish();
}

Value Strftime(const Call& call) {
  Text text(call.memory);
  AppendStrftime(call.self, ExpectStr(call[0]), text);
  return text.Finish();
}

template <Kind kKind>
Value FromIso(const Call& call) {
  return ParseIso(ExpectStr(call[0]), kKind);
}

template <int kMonday>
Value DayOfWeek(const Call& call) {
  return Value::Int(Weekday(call.self) + kMonday);
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    {kAbsent, "datetime.datetime", "year month day hour? minute? second? microsecond? tzinfo?",
     Construct<kDateTime>},
    {kAbsent, "datetime.datetime.now", "tz?", [](const Call& call) { return Now(call[0]); }},
    {kAbsent, "datetime.datetime.today", "", [](const Call&) { return Now({}); }},
    {kAbsent, "datetime.datetime.utcnow", "", [](const Call&) { return Now({}); }},
    {kAbsent, "datetime.datetime.fromtimestamp", "timestamp tz?",
     [](const Call& call) { return FromTimestamp(call, call[1]); }},
    {kAbsent, "datetime.datetime.utcfromtimestamp", "timestamp /",
     [](const Call& call) { return FromTimestamp(call, {}); }},
    {kAbsent, "datetime.datetime.fromisoformat", "date_string /", FromIso<kDateTime>},
    {kAbsent, "datetime.datetime.strptime", "date_string format /",
     [](const Call& call) { return ParseByFormat(ExpectStr(call[0]), ExpectStr(call[1])); }},
    {kAbsent, "datetime.date", "year month day", Construct<kDate>},
    {kAbsent, "datetime.date.today", "", [](const Call&) { return DateOf(Now({})); }},
    {kAbsent, "datetime.date.fromtimestamp", "timestamp /",
     [](const Call& call) { return DateOf(FromTimestamp(call, {})); }},
    {kAbsent, "datetime.date.fromisoformat", "date_string /", FromIso<kDate>},
    {kAbsent, "datetime.timedelta",
     "days? seconds? microseconds? milliseconds? minutes? hours? weeks?", ConstructDelta},
    {kAbsent, "datetime.timezone", "offset", ConstructZone},
    {kDateTime, "replace", "year? month? day? hour? minute? second? microsecond? tzinfo?", Replace},
    {kDateTime, "isoformat", "sep? timespec?", IsoFormat},
    {kDateTime, "strftime", "format", Strftime},
    {kDateTime, "astimezone", "tz?", AsTimeZone},
    {kDateTime, "date", "", [](const Call& call) { return DateOf(call.self); }},
    {kDateTime, "timestamp", "",
     [](const Call& call) { return Seconds(OrderKey(call.self), call.memory); }},
    {kDateTime, "weekday", "", DayOfWeek<0>},
    {kDateTime, "isoweekday", "", DayOfWeek<1>},
    {kDate, "replace", "year? month? day?", Replace},
    {kDate, "isoformat", "", IsoFormat},
    {kDate, "strftime", "format", Strftime},
    {kDate, "weekday", "", DayOfWeek<0>},
    {kDate, "isoweekday", "", DayOfWeek<1>},
    {kTimeDelta, "total_seconds", "",
     [](const Call& call) { return Seconds(call.self.integer, call.memory); }},
});

}  // namespace

std::span<const Builtin> DateBuiltins() { return kBuiltins; }

}  // namespace sakia::expression

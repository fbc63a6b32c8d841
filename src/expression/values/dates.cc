#include "expression/values/dates.h"

#include <array>
#include <chrono>
#include <cmath>

#include "expression/values/numbers.h"

namespace sakia::expression {
namespace {

using enum Operator;

constexpr int64_t kFirstMicros = -719'162 * kDayMicros;  // The year 1.
constexpr int64_t kEndMicros = 2'932'897 * kDayMicros;   // The year 10000.
constexpr int64_t kMaxDeltaMicros = 100'000'000 * kDayMicros;

int64_t DaysOf(int64_t micros) { return (micros - TimeOfDay(micros)) / kDayMicros; }

Value Moment(Kind kind, int64_t micros) {
  if (micros < kFirstMicros || micros >= kEndMicros)
    Fail("the date is outside the years 1 to 9999");
  return Value::Of(kind, micros);
}

Value Shifted(Value moment, int64_t micros) {
  moment.integer = Moment(moment.kind, moment.integer + micros).integer;
  return moment;
}

Value MomentArithmetic(Operator op, Value moment, Value other) {
  if (op == kSubtract && other.kind == moment.kind) {
    ExpectSameAwareness(moment, other);
    return TimeDelta(Value::Int(OrderKey(moment) - OrderKey(other)));
  }
  if (op > kSubtract || !other.is(Kind::kTimeDelta)) return {};
  const int64_t micros = other.integer - (moment.is(Kind::kDate) ? TimeOfDay(other.integer) : 0);
  return Shifted(moment, op == kAdd ? micros : -micros);
}

Value DeltaArithmetic(Operator op, Value delta, Value other, Memory& memory) {
  const Value micros = Value::Int(delta.integer);
  if (other.is(Kind::kTimeDelta)) {
    if (op == kMultiply || op > kModulo) return {};
    const Value result = Arithmetic(op, micros, Value::Int(other.integer), memory);
    return op == kDivide || op == kFloorDivide ? result : TimeDelta(result);
  }
  const bool scales =
      op == kMultiply || op == kDivide || (op == kFloorDivide && other.is_integer());
  return scales && other.is_number() ? TimeDelta(Arithmetic(op, micros, other, memory)) : Value{};
}

}  // namespace

Civil Civil::Of(Value moment) {
  namespace chrono = std::chrono;
  const chrono::year_month_day date{chrono::sys_days(chrono::days(DaysOf(moment.integer)))};
  const int64_t micros = TimeOfDay(moment.integer);
  const int64_t seconds = micros / kSecondMicros;
  return {static_cast<int>(date.year()),
          static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day()),
          seconds / 3600,
          seconds / 60 % 60,
          seconds % 60,
          micros % kSecondMicros};
}

Value Civil::ToValue(Kind kind) const {
  namespace chrono = std::chrono;
  const auto check = [](const char* name, int64_t field, int64_t least, int64_t most) {
    if (field < least || field > most) Fail("the ", name, " is out of range");
    return static_cast<int>(field);
  };
  const auto in_month = chrono::year(check("year", year, 1, 9999)) / check("month", month, 1, 12);
  const chrono::sys_days date =
      in_month / check("day", day, 1, static_cast<unsigned>((in_month / chrono::last).day()));
  const int64_t seconds = check("hour", hour, 0, 23) * 3600 + check("minute", minute, 0, 59) * 60 +
                          check("second", second, 0, 59);
  return Value::Of(kind, date.time_since_epoch().count() * kDayMicros + seconds * kSecondMicros +
                             check("microsecond", microsecond, 0, kSecondMicros - 1));
}

int64_t Weekday(Value moment) { return DaysOf(moment.integer - kFirstMicros) % 7; }

Value TimeDelta(Value micros) {
  const double nearest = std::nearbyint(NearestDouble(micros));
  if (std::isnan(nearest) || std::abs(nearest) > static_cast<double>(kMaxDeltaMicros)) {
    Fail("the timedelta is past the limit of 100,000,000 days");
  }
  return Value::Of(Kind::kTimeDelta,
                   micros.is_integer() ? micros.integer : static_cast<int64_t>(nearest));
}

Value TimeZone(int64_t offset_micros) {
  if (std::abs(offset_micros) >= kDayMicros || offset_micros % kSecondMicros != 0) {
    Fail("an offset from UTC must be whole seconds, and less than a day");
  }
  return Value::Of(Kind::kTimeZone, 0, static_cast<int32_t>(offset_micros / kSecondMicros));
}

Value WithZone(Value datetime, Value zone) {
  if (!zone.is_something()) return Value::Of(datetime.kind, datetime.integer);
  if (!zone.is(Kind::kTimeZone)) FailType("a timezone", zone);
  return Value::Of(datetime.kind, datetime.integer, zone.size, Form::kAware);
}

Value ZoneOf(Value datetime) {
  return datetime.is_aware() ? TimeZone(datetime.size * kSecondMicros) : Value::None();
}

Value AtInstant(int64_t utc_micros, Value zone) {
  const Value utc = WithZone(Moment(Kind::kDateTime, utc_micros), zone);
  return Shifted(utc, utc.size * kSecondMicros);
}

int64_t OrderKey(Value temporal) { return temporal.integer - temporal.size * kSecondMicros; }

void ExpectSameAwareness(Value left, Value right) {
  if (left.form != right.form) Fail("one datetime has a time zone, and the other has none");
}

Value DateArithmetic(Operator op, Value left, Value right, Memory& memory) {
  if (left.is(Kind::kDate) || left.is(Kind::kDateTime)) return MomentArithmetic(op, left, right);
  if (left.is(Kind::kTimeDelta) && (right.is_number() || right.is(Kind::kTimeDelta))) {
    return DeltaArithmetic(op, left, right, memory);
  }
  const bool commutes = op == kAdd || op == kMultiply;
  if (commutes && (left.is_number() ? right.is(Kind::kTimeDelta)
                                    : left.is(Kind::kTimeDelta) && right.is_temporal())) {
    return DateArithmetic(op, right, left, memory);
  }
  return {};
}

Value DateField(Value temporal, std::string_view name) {
  if (temporal.is(Kind::kTimeDelta)) {
    if (name == "days") return Value::Int(DaysOf(temporal.integer));
    if (name == "seconds") return Value::Int(TimeOfDay(temporal.integer) / kSecondMicros);
    if (name == "microseconds") return Value::Int(TimeOfDay(temporal.integer) % kSecondMicros);
  }
  if (!temporal.is(Kind::kDate) && !temporal.is(Kind::kDateTime)) return {};
  const Civil civil = Civil::Of(temporal);
  if (name == "year") return Value::Int(civil.year);
  if (name == "month") return Value::Int(civil.month);
  if (name == "day") return Value::Int(civil.day);
  if (temporal.is(Kind::kDate)) return {};
  if (name == "hour") return Value::Int(civil.hour);
  if (name == "minute") return Value::Int(civil.minute);
  if (name == "second") return Value::Int(civil.second);
  if (name == "microsecond") return Value::Int(civil.microsecond);
  return name == "tzinfo" ? ZoneOf(temporal) : Value{};
}

}  // namespace sakia::expression

// Dates and times to text.
#include <array>
#include <ctime>
#include <utility>

#include "expression/values/dates.h"
#include "expression/values/numbers.h"

namespace sakia::expression {
namespace {

/// `width` is 0 for a number as it is.
void Put(std::string_view before, int64_t number, size_t width, Text& out) {
  out.Append(before);
  if (width == 0) {
    AppendNumber(Value::Int(number), out);
    return;
  }
  char* const digits = out.Extend(width);
  for (; width > 0; number /= 10) digits[--width] = static_cast<char>('0' + number % 10);
}

void AppendOffset(int64_t seconds, std::string_view separator, Text& out) {
  const int64_t size = std::abs(seconds);
  Put(seconds < 0 ? "-" : "+", size / 3600, 2, out);
  Put(separator, size / 60 % 60, 2, out);
  if (size % 60 != 0) Put(separator, size % 60, 2, out);
}

void AppendZoneName(int64_t seconds, Text& out) {
  out.Append("UTC");
  if (seconds != 0) AppendOffset(seconds, ":", out);
}

/// `HH:MM:SS.ffffff`.
void AppendClock(const Civil& civil, size_t hour_width, Text& out) {
  Put("", civil.hour, hour_width, out);
  Put(":", civil.minute, 2, out);
  Put(":", civil.second, 2, out);
  Put(".", civil.microsecond, 6, out);
}

/// How much of the end of `AppendClock` goes.
size_t CutBytes(std::string_view timespec, const Civil& civil) {
  if (timespec == "auto") return civil.microsecond == 0 ? 7 : 0;
  if (timespec == "microseconds") return 0;
  if (timespec == "milliseconds") return 3;
  if (timespec == "seconds") return 7;
  if (timespec == "minutes") return 10;
  if (timespec != "hours") Fail("the timespec is unknown");
  return 13;
}

std::tm BrokenDown(Value moment) {
  const std::time_t seconds =
      (moment.integer - TimeOfDay(moment.integer) % kSecondMicros) / kSecondMicros;
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  fields.tm_isdst = -1;
  return fields;
}

void AppendDirective(Value moment, std::string_view directive, Text& out) {
  if (directive == "%f") {
    Put("", TimeOfDay(moment.integer), 6, out);
    return;
  }
  if (directive == "%z" || directive == "%:z" || directive == "%Z") {
    if (!moment.is_aware()) return;
    if (directive == "%Z") {
      AppendZoneName(moment.size, out);
    } else {
      AppendOffset(moment.size, directive == "%z" ? "" : ":", out);
    }
    return;
  }
  std::array<char, 8> format{};
  if (directive.size() >= format.size()) Fail("a directive of the format is too long");
  std::ranges::copy(directive, format.begin());
  std::array<char, 1024> text;
  const std::tm fields = BrokenDown(moment);
  out.Append({text.data(), std::strftime(text.data(), text.size(), format.data(), &fields)});
}

void AppendDeltaRepr(Value delta, Text& out) {
  out.Append("timedelta(");
  const size_t start = out.size();
  for (const std::string_view name : {"days", "seconds", "microseconds"}) {
    const int64_t count = DateField(delta, name).integer;
    if (count == 0) continue;
    if (out.size() > start) out.Append(", ");
    out.Append(name);
    Put("=", count, 0, out);
  }
  if (out.size() == start) out.Add('0');
}

void AppendMomentRepr(Value moment, Text& out) {
  const Civil civil = Civil::Of(moment);
  out.Append(moment.type_name());
  Put("(", civil.year, 0, out);
  for (const int64_t field : {civil.month, civil.day}) Put(", ", field, 0, out);
  if (moment.is(Kind::kDate)) return;
  for (const int64_t field : {civil.hour, civil.minute}) Put(", ", field, 0, out);
  if (civil.second != 0 || civil.microsecond != 0) Put(", ", civil.second, 0, out);
  if (civil.microsecond != 0) Put(", ", civil.microsecond, 0, out);
  if (!moment.is_aware()) return;
  out.Append(", tzinfo=");
  AppendTemporalRepr(ZoneOf(moment), out);
}

}  // namespace

void AppendIso(Value moment, Text& out, std::string_view separator, std::string_view timespec) {
  const Civil civil = Civil::Of(moment);
  Put("", civil.year, 4, out);
  Put("-", civil.month, 2, out);
  Put("-", civil.day, 2, out);
  if (moment.is(Kind::kDate)) return;
  out.Append(separator);
  AppendClock(civil, 2, out);
  out.Truncate(out.size() - CutBytes(timespec, civil));
  if (moment.is_aware()) AppendOffset(moment.size, ":", out);
}

void AppendStrftime(Value moment, std::string_view format, Text& out) {
  for (size_t at = format.find('%'); at < format.size(); at = format.find('%')) {
    out.Append(format.substr(0, at));
    format.remove_prefix(at);
    const size_t letter = std::min(format.find_first_not_of("-_^#:0123456789EO", 1), format.size());
    const std::string_view directive = format.substr(0, letter + 1);
    AppendDirective(moment, directive, out);
    format.remove_prefix(directive.size());
  }
  out.Append(format);
}

void AppendTemporalStr(Value temporal, Text& out) {
  if (temporal.is(Kind::kTimeZone)) {
    AppendZoneName(temporal.size, out);
    return;
  }
  if (!temporal.is(Kind::kTimeDelta)) {
    AppendIso(temporal, out, " ");
    return;
  }
  if (const int64_t days = DateField(temporal, "days").integer; days != 0) {
    Put("", days, 0, out);
    out.Append(std::abs(days) == 1 ? " day, " : " days, ");
  }
  const Civil clock = Civil::Of(Value::Of(Kind::kDateTime, TimeOfDay(temporal.integer)));
  AppendClock(clock, 0, out);
  out.Truncate(out.size() - CutBytes("auto", clock));
}

void AppendTemporalRepr(Value temporal, Text& out) {
  out.Append("datetime.");
  if (temporal.is(Kind::kTimeZone)) {
    if (temporal.size == 0) {
      out.Append("timezone.utc");
      return;
    }
    out.Append("timezone(");
    AppendTemporalRepr(Value::Of(Kind::kTimeDelta, temporal.size * kSecondMicros), out);
  } else if (temporal.is(Kind::kTimeDelta)) {
    AppendDeltaRepr(temporal, out);
  } else {
    AppendMomentRepr(temporal, out);
  }
  out.Add(')');
}

}  // namespace sakia::expression

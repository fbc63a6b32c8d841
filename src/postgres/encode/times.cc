// Encoders for dates, times, timestamps and intervals.

#include <limits>

#include "format/temporal.h"
#include "postgres/encode/encoder.h"

namespace sakia::postgres {
namespace {

using values::kMicrosPerDay;
using values::Ticks;

// From src/include/datatype/timestamp.h. PostgreSQL counts from the year 2000, and from 4714 BC up
// to the year 294276 for timestamps and 5874897 for dates.
constexpr int64_t kEpochMicros = 10'957 * kMicrosPerDay;
constexpr int64_t kFirstDay = -2'451'545;
constexpr int64_t kEndOfTimestampDays = 106'751'983;
constexpr int64_t kEndOfDateDays = 2'145'031'949;

template <typename Count>
Misfit AppendInfinity(int sign, ByteBuffer& out) {
  AppendBigEndian(sign < 0 ? std::numeric_limits<Count>::min() : std::numeric_limits<Count>::max(),
                  out);
  return kFits;
}

struct Timestamp {
  using Count = int64_t;

  static Misfit Append(Ticks ticks, ByteBuffer& out) {
    const Int128 micros = ticks.RoundedMicros() - kEpochMicros;
    if (micros < Int128{kFirstDay} * kMicrosPerDay ||
        micros >= Int128{kEndOfTimestampDays} * kMicrosPerDay) {
      return kOutOfRange;
    }
    AppendBigEndian(static_cast<Count>(micros), out);
    return kFits;
  }
};

struct Date {
  using Count = int32_t;

  static Misfit Append(Ticks ticks, ByteBuffer& out) {
    const Int128 days = (ticks.micros - kEpochMicros) / kMicrosPerDay;
    if (days * kMicrosPerDay + kEpochMicros != ticks.micros || ticks.nanos != 0) {
      return "it has a time of day";
    }
    if (days < kFirstDay || days >= kEndOfDateDays) return kOutOfRange;
    AppendBigEndian(static_cast<Count>(days), out);
    return kFits;
  }
};

Misfit AppendTime(Ticks ticks, ByteBuffer& out) {
  const Int128 micros = ticks.RoundedMicros();
  if (micros < 0 || micros > kMicrosPerDay) return kOutOfRange;
  AppendBigEndian(static_cast<int64_t>(micros), out);
  return kFits;
}

/// `value` as a time since 1970, with the digits that are past its microseconds.
Ticks TicksOf(const Temporal& value) {
  Ticks ticks{value.MicrosSinceEpoch()};
  const std::string_view fraction = value.fraction;
  for (size_t i = 6; i < 9; ++i) {
    ticks.nanos = ticks.nanos * 10 + (i < fraction.size() ? fraction[i] - '0' : 0);
  }
  // Yet later digits matter only in that they break a tie.
  if (fraction.find_first_not_of('0', 9) != std::string_view::npos) ticks.nanos |= 1;
  return ticks;
}

template <typename Target>
Misfit InstantFromInstant(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const int sign = encoder.source->InfinityAt(at);
  if (sign != 0) return AppendInfinity<typename Target::Count>(sign, out);
  return Target::Append(encoder.source->TicksAt(at), out);
}

/// Not left to the server, which reads `today`, guesses at `01/02/03`, and drops an offset or a
/// time of day that the column has no room for.
template <typename Target>
Misfit InstantFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const std::string_view text = encoder.TrimmedText(at);
  if (text.substr(0, 3).find('/') != std::string_view::npos) {
    return "its day and month could be either way round; read it with strptime in the query";
  }
  if (std::optional<Temporal> value = Temporal::Parse(text, TemporalKind::kDateTime)) {
    // Midnight in any zone stands for its own day.
    if (std::is_same_v<Target, Date>) value->offset_minutes.reset();
    return Target::Append(TicksOf(*value), out);
  }
  if (IsWord(text, "infinity")) return AppendInfinity<typename Target::Count>(1, out);
  if (IsWord(text, "-infinity")) return AppendInfinity<typename Target::Count>(-1, out);
  return "it is not a date in a known form, such as 2026-01-05 or 2026-01-05T10:00:00Z";
}

Misfit TimeFromTime(Encoder& encoder, int64_t at, ByteBuffer& out) {
  return AppendTime(encoder.source->TicksAt(at), out);
}

Misfit TimeFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const std::string_view text = encoder.TrimmedText(at);
  if (text == "24:00:00") return AppendTime({kMicrosPerDay}, out);
  const std::optional<Temporal> value = Temporal::Parse(text, TemporalKind::kTime);
  if (!value) return "it is not a time of day";
  if (value->offset_minutes.value_or(0) != 0) return "it has an offset";
  return AppendTime(TicksOf(*value), out);
}

Misfit IntervalFromInterval(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const values::Interval interval = encoder.source->IntervalAt(at);
  const Int128 micros = interval.time.RoundedMicros();
  if (micros != static_cast<int64_t>(micros)) return kOutOfRange;
  AppendBigEndian(static_cast<int64_t>(micros), out);
  AppendBigEndian(interval.days, out);
  AppendBigEndian(interval.months, out);
  return kFits;
}

template <typename Target>
Encoder::Function InstantFrom(Kind kind) {
  if (kind == Kind::kString) return InstantFromText<Target>;
  return IsOneOf(kind, {Kind::kDate, Kind::kTimestamp}) ? InstantFromInstant<Target> : nullptr;
}

}  // namespace

Encoder::Function ChooseTimeFunction(Kind kind, Family family) {
  switch (family) {
    case Family::kDate:
      return InstantFrom<Date>(kind);
    case Family::kTimestamp:
      return InstantFrom<Timestamp>(kind);
    case Family::kTime:
      if (kind == Kind::kTime) return TimeFromTime;
      return kind == Kind::kString ? TimeFromText : nullptr;
    case Family::kInterval:
      return kind == Kind::kInterval ? IntervalFromInterval : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace sakia::postgres

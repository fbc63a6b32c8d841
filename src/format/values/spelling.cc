#include "format/values/spelling.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <format>

#include "base/utf8.h"
#include "format/digits.h"
#include "format/json/spelling.h"

namespace sakia::values {
namespace {

__extension__ using UInt128 = unsigned __int128;

/// More than any number or time needs.
constexpr size_t kRoomBytes = 96;
constexpr int64_t kNanosPerSecond = 1'000'000'000;

template <typename Number>
void AppendNumber(Number number, ByteBuffer& out) {
  if constexpr (std::is_floating_point_v<Number>) {
    if (!std::isfinite(number)) {
      if (number < 0) out.Append('-');
      out.Append(std::isnan(number) ? "NaN" : "Infinity");
      return;
    }
  }
  char* const start = out.Reserve(kRoomBytes);
  out.Advance(std::to_chars(start, start + kRoomBytes, number).ptr - start);
}

/// Writes the digits of an integer of up to 256 bits so that they end at `end`; none for zero.
char* PutDigits(std::array<uint64_t, 4> words, char* end) {
  constexpr int kDigitsPerStep = 19;
  constexpr uint64_t kStep = 10'000'000'000'000'000'000U;
  while ((words[1] | words[2] | words[3]) != 0) {
    uint64_t rest = 0;
    for (size_t i = words.size(); i-- > 0;) {
      const UInt128 part = UInt128{rest} << 64 | words[i];
      words[i] = static_cast<uint64_t>(part / kStep);
      rest = static_cast<uint64_t>(part % kStep);
    }
    for (int i = 0; i < kDigitsPerStep; ++i, rest /= 10)
      *--end = static_cast<char>('0' + rest % 10);
  }
  for (uint64_t rest = words[0]; rest != 0; rest /= 10) *--end = static_cast<char>('0' + rest % 10);
  return end;
}

/// Arrow's own `ToString` allocates, and turns to exponents for small numbers.
void AppendDecimal(const Source& source, int64_t at, ByteBuffer& out) {
  const std::string_view bytes = source.BytesAt(at);
  const bool negative = !source.is_unsigned() && (bytes.back() & 0x80) != 0;
  std::array<uint64_t, 4> words{};
  if (negative) words.fill(~uint64_t{0});
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (negative) {
    out.Append('-');
    bool carry = true;
    for (uint64_t& word : words) {
      word = ~word + static_cast<uint64_t>(carry);
      carry = carry && word == 0;
    }
  }
  std::array<char, kRoomBytes> room;
  const std::string_view digits(PutDigits(words, room.end()), room.end());
  const int64_t whole = std::ssize(digits) - source.scale();
  out.Append(whole > 0 && !digits.empty() ? digits.substr(0, whole) : "0");
  if (source.scale() > 0) {
    out.Append('.');
    for (int64_t i = whole; i < 0; ++i) out.Append('0');
    out.Append(digits.substr(std::max<int64_t>(whole, 0)));
  } else if (!digits.empty()) {
    for (int i = source.scale(); i < 0; ++i) out.Append('0');
  }
}

void AppendHex(std::string_view bytes, ByteBuffer& out) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const unsigned char byte : bytes) {
    out.Append(kDigits[byte >> 4]);
    out.Append(kDigits[byte & 15]);
  }
}

void AppendUuid(std::string_view bytes, ByteBuffer& out) {
  for (const size_t size : {4, 2, 2, 2}) {
    AppendHex(bytes.substr(0, size), out);
    out.Append('-');
    bytes.remove_prefix(size);
  }
  AppendHex(bytes, out);
}

void AppendTwoDigitsOrMore(int64_t number, ByteBuffer& out) {
  if (number < 0 || number > 99) {
    AppendNumber(number, out);
    return;
  }
  PutTwoDigits(out.Reserve(2), number);
  out.Advance(2);
}

/// Nothing for zero.
void AppendFraction(int64_t nanos, ByteBuffer& out) {
  if (nanos == 0) return;
  char* const start = out.Reserve(kRoomBytes);
  // The point replaces a leading 1, which keeps the zeros after it.
  const char* end = std::to_chars(start, start + kRoomBytes, kNanosPerSecond + nanos).ptr;
  *start = '.';
  while (end[-1] == '0') --end;
  out.Advance(end - start);
}

void AppendClock(int64_t micros, int nanos, ByteBuffer& out) {
  const int64_t seconds = micros / kMicrosPerSecond;
  AppendTwoDigitsOrMore(seconds / 3600, out);
  PutField(PutField(out.Reserve(6), ':', seconds / 60 % 60), ':', seconds % 60);
  out.Advance(6);
  AppendFraction(micros % kMicrosPerSecond * 1000 + nanos, out);
}

void AppendInstant(const Source& source, int64_t at, ByteBuffer& out) {
  if (const int sign = source.InfinityAt(at); sign != 0) {
    out.Append(sign < 0 ? "-infinity" : "infinity");
    return;
  }
  const Ticks ticks = source.TicksAt(at);
  auto days = static_cast<int64_t>(ticks.micros / kMicrosPerDay);
  if (Int128{days} * kMicrosPerDay > ticks.micros) --days;
  // std::chrono's years end at 32767, but the calendar repeats every 400.
  constexpr int64_t kDaysPerCycle = 146'097;
  const std::chrono::year_month_day date(
      std::chrono::sys_days{std::chrono::days(days % kDaysPerCycle)});
  const int64_t year = static_cast<int>(date.year()) + days / kDaysPerCycle * 400;
  if (year < 0) out.Append('-');
  AppendTwoDigitsOrMore(std::abs(year) / 100, out);
  char* const month = PutTwoDigits(out.Reserve(8), std::abs(year) % 100);
  PutField(PutField(month, '-', unsigned{date.month()}), '-', unsigned{date.day()});
  out.Advance(8);
  if (source.kind() == Kind::kDate) return;
  out.Append('T');
  AppendClock(static_cast<int64_t>(ticks.micros - Int128{days} * kMicrosPerDay), ticks.nanos, out);
  if (source.has_zone()) out.Append("+00:00");
}

/// DuckDB packs microseconds above 24 bits that count seconds down from the greatest offset.
void AppendTimeWithZone(uint64_t packed, ByteBuffer& out) {
  constexpr int kMaxOffsetSeconds = 16 * 3600 - 1;
  const int offset = kMaxOffsetSeconds - static_cast<int>(packed & 0xFFFFFF);
  AppendClock(static_cast<int64_t>(packed >> 24), 0, out);
  out.Append(offset < 0 ? '-' : '+');
  AppendClock(std::abs(offset) * kMicrosPerSecond, 0, out);
}

void AppendInterval(const Interval& interval, ByteBuffer& out) {
  const Int128 nanos = interval.time.micros * 1000 + interval.time.nanos;
  const Int128 length = nanos < 0 ? -nanos : nanos;
  out.Append(std::format("P{}M{}DT{}{}", interval.months, interval.days, nanos < 0 ? "-" : "",
                         static_cast<uint64_t>(length / 1000 / kMicrosPerSecond)));
  AppendFraction(static_cast<int64_t>(length % kNanosPerSecond), out);
  out.Append('S');
}

/// Most kinds have no letter that JSON escapes.
void AppendQuotedText(const Source& source, int64_t at, ByteBuffer& out) {
  const Kind kind = at == Source::kNull ? Kind::kNull : source.kind();
  if (kind == Kind::kString || kind == Kind::kJson) {
    out.Append(QuotedForNow(source.BytesAt(at)));
  } else if (kind == Kind::kBinary || (kind != Kind::kNull && !source.children().empty())) {
    const size_t start = out.size();
    AppendText(source, at, out);
    const std::string_view quoted = QuotedForNow(out.view().substr(start));
    out.Truncate(start);
    out.Append(quoted);
  } else {
    out.Append('"');
    if (kind != Kind::kNull) AppendText(source, at, out);
    out.Append('"');
  }
}

void AppendStruct(const Source& source, int64_t at, ByteBuffer& out) {
  out.Append('{');
  for (const Source& field : source.children()) {
    if (&field != source.children().data()) out.Append(',');
    out.Append(field.quoted_name());
    out.Append(':');
    AppendJson(field, field.Locate(at), out);
  }
  out.Append('}');
}

void AppendListOrMap(const Source& source, int64_t at, ByteBuffer& out) {
  const bool is_map = source.kind() == Kind::kMap;
  const Source& child = source.children().front();
  const Range range = source.RangeAt(at);
  out.Append(is_map ? '{' : '[');
  for (int64_t row = range.begin; row < range.end; ++row) {
    if (row != range.begin) out.Append(',');
    const int64_t place = child.Locate(row);
    if (is_map) {
      const Source& key = child.children().front();
      const Source& value = child.children().back();
      AppendQuotedText(key, key.Locate(place), out);
      out.Append(':');
      AppendJson(value, value.Locate(place), out);
    } else {
      AppendJson(child, place, out);
    }
  }
  out.Append(is_map ? '}' : ']');
}

bool TextIsJson(const Source& source, int64_t at) {
  switch (source.kind()) {
    case Kind::kFloat:
    case Kind::kDouble:
      return std::isfinite(source.RealAt(at));
    case Kind::kBoolean:
    case Kind::kInteger:
    case Kind::kDecimal:
    case Kind::kJson:
    case Kind::kList:
    case Kind::kMap:
    case Kind::kStruct:
      return true;
    default:
      return false;
  }
}

}  // namespace

void AppendText(const Source& source, int64_t at, ByteBuffer& out) {
  switch (source.kind()) {
    case Kind::kNull:
      return;
    case Kind::kBoolean:
      out.Append(source.BooleanAt(at) ? "true" : "false");
      return;
    case Kind::kInteger:
      AppendNumber(source.IntegerAt(at), out);
      return;
    case Kind::kDecimal:
      AppendDecimal(source, at, out);
      return;
    case Kind::kFloat:
      AppendNumber(static_cast<float>(source.RealAt(at)), out);
      return;
    case Kind::kDouble:
      AppendNumber(source.RealAt(at), out);
      return;
    case Kind::kString:
    case Kind::kJson:
      out.Append(source.BytesAt(at));
      return;
    case Kind::kBinary:
      out.Append("\\x");
      AppendHex(source.BytesAt(at), out);
      return;
    case Kind::kUuid:
      AppendUuid(source.BytesAt(at), out);
      return;
    case Kind::kDate:
    case Kind::kTimestamp:
      AppendInstant(source, at, out);
      return;
    case Kind::kTime: {
      const Ticks ticks = source.TicksAt(at);
      AppendClock(static_cast<int64_t>(ticks.micros), ticks.nanos, out);
      return;
    }
    case Kind::kTimeWithZone:
      AppendTimeWithZone(source.Load<uint64_t>(at), out);
      return;
    case Kind::kInterval:
      AppendInterval(source.IntervalAt(at), out);
      return;
    case Kind::kList:
    case Kind::kMap:
      AppendListOrMap(source, at, out);
      return;
    case Kind::kStruct:
      AppendStruct(source, at, out);
      return;
  }
}

void AppendJson(const Source& source, int64_t at, ByteBuffer& out) {
  if (at == Source::kNull) {
    out.Append("null");
  } else if (TextIsJson(source, at)) {
    AppendText(source, at, out);
  } else {
    AppendQuotedText(source, at, out);
  }
}

std::string Excerpt(const Source& source, int64_t at) {
  ByteBuffer json;
  AppendJson(source, at, json);
  return Abridge(json.view());
}

}  // namespace sakia::values

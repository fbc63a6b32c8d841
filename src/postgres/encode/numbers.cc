// Encoders for booleans, integers, floats and numeric.

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "postgres/encode/encoder.h"
#include "postgres/encode/numeric.h"

namespace sakia::postgres {
namespace {

Misfit BooleanFromBoolean(Encoder& encoder, int64_t at, ByteBuffer& out) {
  out.Append(static_cast<char>(encoder.source->BooleanAt(at)));
  return kFits;
}

Misfit BooleanFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  constexpr auto kFalseThenTrue = std::to_array<std::string_view>(
      {"false", "true", "f", "t", "0", "1", "no", "yes", "n", "y", "off", "on"});
  const std::string_view text = encoder.TrimmedText(at);
  for (size_t i = 0; i < kFalseThenTrue.size(); ++i) {
    if (IsWord(text, kFalseThenTrue[i])) {
      out.Append(static_cast<char>(i % 2));
      return kFits;
    }
  }
  return "it is neither true nor false";
}

template <typename Integer>
Misfit AppendInteger(int64_t value, ByteBuffer& out) {
  if (!std::in_range<Integer>(value)) return kOutOfRange;
  AppendBigEndian(static_cast<Integer>(value), out);
  return kFits;
}

template <typename Integer>
Misfit IntegerFromInteger(Encoder& encoder, int64_t at, ByteBuffer& out) {
  return AppendInteger<Integer>(encoder.source->IntegerAt(at), out);
}

template <typename Integer>
Misfit IntegerFromReal(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const double value = encoder.source->RealAt(at);
  if (value != std::trunc(value)) return kHasFraction;
  if (value < -0x1p63 || value >= 0x1p63) return kOutOfRange;
  return AppendInteger<Integer>(static_cast<int64_t>(value), out);
}

template <typename Integer>
Misfit IntegerFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  int64_t value = 0;
  if (const Misfit misfit = ReadWholeNumber(encoder.TrimmedText(at), value)) return misfit;
  return AppendInteger<Integer>(value, out);
}

template <typename Real>
Misfit RealFromReal(Encoder& encoder, int64_t at, ByteBuffer& out) {
  const double value = encoder.source->RealAt(at);
  const auto rounded = static_cast<Real>(value);
  if (std::isinf(rounded) != std::isinf(value) || (rounded == 0) != (value == 0)) {
    return kOutOfRange;
  }
  AppendBigEndian(rounded, out);
  return kFits;
}

template <typename Real>
Misfit RealFromInteger(Encoder& encoder, int64_t at, ByteBuffer& out) {
  AppendBigEndian(static_cast<Real>(encoder.source->IntegerAt(at)), out);
  return kFits;
}

template <typename Real>
Misfit RealFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  std::string_view text = encoder.TrimmedText(at);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Real value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) return kNotANumber;
  if (error != std::errc()) return kOutOfRange;
  AppendBigEndian(value, out);
  return kFits;
}

Misfit NumericFromText(Encoder& encoder, int64_t at, ByteBuffer& out) {
  return AppendNumeric(encoder.TrimmedText(at), encoder.type.modifier, out);
}

Encoder::Function ByKind(Kind kind, Encoder::Function from_integer, Encoder::Function from_real,
                         Encoder::Function from_text) {
  if (kind == Kind::kInteger) return from_integer;
  if (IsOneOf(kind, {Kind::kFloat, Kind::kDouble})) return from_real;
  return IsOneOf(kind, {Kind::kDecimal, Kind::kString, Kind::kJson}) ? from_text : nullptr;
}

template <typename Integer>
Encoder::Function IntegerFrom(Kind kind) {
  return ByKind(kind, IntegerFromInteger<Integer>, IntegerFromReal<Integer>,
                IntegerFromText<Integer>);
}

template <typename Real>
Encoder::Function RealFrom(Kind kind) {
  return ByKind(kind, RealFromInteger<Real>, RealFromReal<Real>, RealFromText<Real>);
}

}  // namespace

Encoder::Function ChooseNumberFunction(Kind kind, Family family) {
  switch (family) {
    case Family::kBoolean:
      if (kind == Kind::kBoolean) return BooleanFromBoolean;
      return ByKind(kind, BooleanFromText, nullptr, BooleanFromText);
    case Family::kSmallint:
      return IntegerFrom<int16_t>(kind);
    case Family::kInteger:
      return IntegerFrom<int32_t>(kind);
    case Family::kBigint:
      return IntegerFrom<int64_t>(kind);
    case Family::kReal:
      return RealFrom<float>(kind);
    case Family::kDouble:
      return RealFrom<double>(kind);
    case Family::kNumeric:
      return ByKind(kind, NumericFromText, NumericFromText, NumericFromText);
    default:
      return nullptr;
  }
}

}  // namespace sakia::postgres

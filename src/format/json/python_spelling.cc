#include "format/json/python_spelling.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <format>
#include <string>

#include "format/decimal.h"

namespace sakia {
namespace {

/// `unit` is a code unit of UTF-16.
void AppendEscaped(uint32_t unit, ByteBuffer& out) {
  constexpr std::string_view kLetters = "\"\\\b\f\n\r\t";
  constexpr std::string_view kShortEscapes = "\"\\bfnrt";
  const size_t known = unit < 0x80 ? kLetters.find(static_cast<char>(unit)) : kLetters.size();
  if (known < kLetters.size()) {
    out.Append('\\');
    out.Append(kShortEscapes[known]);
  } else if (unit >= ' ' && unit < 0x7F) {
    out.Append(static_cast<char>(unit));
  } else {
    out.Append("\\u");
    for (int shift = 12; shift >= 0; shift -= 4) out.Append("0123456789abcdef"[unit >> shift & 15]);
  }
}

/// Takes one escape, or one character outside ASCII, from the front of `raw`.
void RespellFirst(std::string_view& raw, ByteBuffer& out) {
  size_t length = 2;
  if (raw.starts_with("\\u")) {
    length = 6;
    uint32_t unit = 0;
    std::from_chars(raw.data() + 2, raw.data() + length, unit, 16);
    AppendEscaped(unit, out);
  } else if (raw.starts_with('\\')) {
    out.Append(raw[1] == '/' ? "/" : raw.substr(0, length));
  } else {
    const auto lead = static_cast<uint8_t>(raw.front());
    length = std::max(1, std::countl_one(lead));
    uint32_t point = length == 1 ? lead : lead & (0x7FU >> length);
    for (const char more : raw.substr(1, length - 1)) point = point << 6 | (more & 0x3F);
    if (point > 0xFFFF) AppendEscaped(0xD7C0 + (point >> 10), out);
    AppendEscaped(point > 0xFFFF ? 0xDC00 + (point & 0x3FF) : point, out);
  }
  raw.remove_prefix(length);
}

/// Works from the spelling, which still has what the decoded text has lost: lone surrogates.
void AppendString(std::string_view raw, ByteBuffer& out) {
  while (!raw.empty()) {
    const auto is_plain = [](char byte) {
      return byte != '\\' && static_cast<uint8_t>(byte) < 0x7F;
    };
    const size_t plain = std::ranges::find_if_not(raw, is_plain) - raw.begin();
    out.Append(raw.substr(0, plain));
    raw.remove_prefix(plain);
    if (!raw.empty()) RespellFirst(raw, out);
  }
}

void AppendReal(std::string_view raw, ByteBuffer& out) {
  const size_t exponent_at = std::min(raw.find_first_of("eE"), raw.size());
  if (exponent_at == raw.size() && raw.find("0.000000") > 1) {
    out.Append(raw);
    return;
  }

  if (raw.starts_with('-')) out.Append('-');
  std::string digits(raw.substr(0, exponent_at));
  std::erase_if(digits, [](char letter) { return letter == '-' || letter == '.'; });
  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  const int64_t exponent = Decimal(raw).written_exponent();
  const int64_t before_point = std::ssize(digits) + exponent;
  if (exponent > 0 || before_point <= -6) {
    if (digits.size() > 1) digits.insert(1, ".");
    digits += std::format("E{:+}", before_point - 1);
  } else if (before_point <= 0) {
    digits.insert(0, "0." + std::string(-before_point, '0'));
  } else if (exponent < 0) {
    digits.insert(before_point, ".");
  }
  out.Append(digits);
}

}  // namespace

void AppendPythonJson(const JsonValue& value, ByteBuffer& out) {
  const bool is_object = value.is(JsonKind::kObject);
  if (value.is(JsonKind::kString)) {
    AppendString(value.raw(), out);
    return;
  }
  if (value.is(JsonKind::kReal)) {
    AppendReal(value.raw(), out);
    return;
  }
  if (!is_object && !value.is(JsonKind::kArray)) {
    out.Append(value.raw() == "-0" ? "0" : value.raw());
    return;
  }
  out.Append(is_object ? '{' : '[');
  for (const JsonValue& child : value) {
    if (&child != &value + 1) out.Append(", ");
    if (is_object) {
      AppendString(child.raw_key(), out);
      out.Append(": ");
    }
    AppendPythonJson(child, out);
  }
  out.Append(is_object ? '}' : ']');
}

}  // namespace sakia

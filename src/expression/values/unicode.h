// Strings by code point. All text here is valid UTF-8.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/utf8.h"
#include "expression/values/memory.h"

namespace sakia::expression {

inline bool IsAsciiDigit(char byte) { return byte >= '0' && byte <= '9'; }

/// These take a character off one end of `text`, which has one.
inline std::string_view TakeFirst(std::string_view& text) {
  const auto first = text.substr(0, std::max(1, std::countl_one(static_cast<uint8_t>(text[0]))));
  text.remove_prefix(first.size());
  return first;
}
std::string_view TakeLast(std::string_view& text);

/// Where character `index` starts, in bytes; the size if there is none.
size_t OffsetOf(std::string_view text, int64_t index);

/// `string`, if it is within `kMaxLength`.
inline Value Limited(Value string) {
  if (string.size > kMaxLength) CheckLength(CountCharacters(string.text()));
  return string;
}

bool IsUtf8(std::string_view text);
int32_t CodePoint(std::string_view character);
/// Fails on a surrogate, and past the last code point.
void AppendCodePoint(int64_t point, Text& out);

// Python's classes of characters.
bool IsSpace(std::string_view character);
bool IsDigit(std::string_view character);
bool IsLetter(std::string_view character);
bool IsPrintable(std::string_view character);
bool IsCased(std::string_view character);
bool IsNamePart(std::string_view character);
/// 0 to 9 for a decimal digit of any script, else negative.
int DigitValue(std::string_view character);

enum class Ends : uint8_t { kLeft, kRight, kBoth };

template <typename Predicate>
std::string_view Strip(std::string_view text, Ends ends, Predicate drops) {
  std::string_view rest = text;
  while (ends != Ends::kRight && !rest.empty() && drops(TakeFirst(rest))) text = rest;
  rest = text;
  while (ends != Ends::kLeft && !rest.empty() && drops(TakeLast(rest))) text = rest;
  return text;
}

enum class Case : uint8_t { kLower, kUpper, kCapitalized };

/// By Unicode's full mappings, in which `ß` becomes `SS`.
void AppendInCase(std::string_view text, Case wanted, Text& out);

}  // namespace sakia::expression

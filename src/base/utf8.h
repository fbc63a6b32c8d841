// UTF-8 text by character.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sakia {

inline std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

inline bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

inline int64_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, StartsCharacter);
}

/// The longest start of `text` that has whole characters and at most `bytes` bytes.
inline std::string_view CutText(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && !StartsCharacter(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

/// Short enough for a message.
inline std::string Abridge(std::string_view text) {
  constexpr size_t kMaxBytes = 80;
  return std::string(CutText(text, kMaxBytes)) + (text.size() > kMaxBytes ? "..." : "");
}

}  // namespace sakia

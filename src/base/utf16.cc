#include "base/utf16.h"

#include <cstdint>

#include <arrow/util/utf8.h>

namespace sakia {

std::optional<Utf16Decoder> Utf16Decoder::ForStart(std::string_view start) {
  const bool big_endian = start.starts_with("\xFE\xFF");
  if (!big_endian && !start.starts_with("\xFF\xFE")) return std::nullopt;
  return Utf16Decoder(big_endian);
}

arrow::Result<std::string> Utf16Decoder::Decode(std::string_view piece, bool is_last) {
  held_ += piece;
  std::u16string units(held_.size() / 2, u'\0');
  for (size_t at = 0; at < units.size(); ++at) {
    const auto first = static_cast<uint8_t>(held_[2 * at]);
    const auto second = static_cast<uint8_t>(held_[2 * at + 1]);
    units[at] = static_cast<char16_t>(big_endian_ ? first * 256 + second : second * 256 + first);
  }
  const bool starts_pair = !units.empty() && (units.back() & 0xFC00) == 0xD800;
  if (starts_pair) units.pop_back();
  held_.erase(0, 2 * units.size());
  arrow::Result<std::string> text = arrow::util::UTF16StringToUTF8(units);
  if (text.ok() && (!is_last || held_.empty())) return text;
  return arrow::Status::Invalid("the text is broken UTF-16");
}

}  // namespace sakia

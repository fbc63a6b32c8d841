// Text that Windows programs save as "Unicode".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <arrow/result.h>

namespace sakia {

/// Turns UTF-16 into UTF-8, a piece at a time. The byte-order mark becomes that of UTF-8.
class Utf16Decoder {
 public:
  /// Nothing unless a file that starts with these bytes has a mark of UTF-16.
  static std::optional<Utf16Decoder> ForStart(std::string_view start);

  /// A piece may end within a character, unless it is the last.
  arrow::Result<std::string> Decode(std::string_view piece, bool is_last);

 private:
  explicit Utf16Decoder(bool big_endian) : big_endian_(big_endian) {}

  bool big_endian_;
  std::string held_;
};

}  // namespace sakia
